"""Commands that get Gatework ready: `setup`, `doctor` and `check`."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from gatework.cli.session import Session
from gatework.cli.setup_keys import forget_all, keys_to_keep
from gatework.types import GateworkError, Phrase

_OFFER = Phrase(
    "{variable} is set. Send your sources to {model}, for written and verified notes?",
    "发现 {variable}。要把原文发送给 {model}，生成经过核查的笔记吗？",
)
_REMEMBERED = Phrase("Saved. `gatework setup` changes it.", "已保存。可用 `gatework setup` 修改。")
_MODELS = Phrase(
    "Models: offline, {names}, PROVIDER:NAME, host, paste or command:PROGRAM.",
    "可选模型：offline、{names}、服务商:模型名、host、paste 或 command:程序。",
)
_FOUND = Phrase("Found {variable}, for {model}.", "发现 {variable}，可用于 {model}。")
_MODEL = Phrase("Model", "模型")
_LANGUAGE = Phrase("Language of notes (en, zh, or auto)", "笔记语言（en、zh 或 auto）")
_VAULT = Phrase("Folder for approved notes", "存放笔记的文件夹")
_ANSWERS = Phrase("{model} answers.", "{model} 连接正常。")
_BRIEFED = Phrase(
    "With {model}, each call waits as a brief. No key is needed.",
    "使用 {model} 时，每次调用都会写成任务单等待回答，无需密钥。",
)
_SAVED = Phrase("Saved in {file}. Next: {command}", "已保存到 {file}。下一步：{command}")
_OTHERS_SAVED = Phrase(
    "The language and the folder are saved. The model stays as it was:",
    "语言和文件夹已保存，模型保持不变：",
)
_KEPT = Phrase("The key for {name} is now in the credential store.", "{name} 的密钥已存入凭据库。")
_KEPT_OWN = Phrase(
    "The key that the variable {name} holds is now in the credential store too.",
    "环境变量 {name} 中的密钥已存入凭据库。",
)
_UNCHANGED = Phrase(
    "Nothing was changed. Run this at a terminal, or give flags: {command}",
    "未作修改。请在终端中运行，或加上选项：{command}",
)
_MARKS = {
    "ok": Phrase("ok  ", "正常"),
    "more": Phrase("more", "可选"),
    "fail": Phrase("FAIL", "故障"),
}
_SOUND = Phrase("No problems found.", "未发现问题。")
_FINDING = Phrase("{mark} {name}: {detail}", "{mark} {name}：{detail}")


def offer_found_key(session: Session) -> None:
    """On a first run at a terminal, offer a key that is in the environment. Asked once."""
    from gatework.agents import found_keys

    out, keys = session.out, found_keys(os.environ)
    if session.interactive and keys and not session.gatework.settings.model:
        variable, model = keys[0]
        wanted = typer.confirm(_OFFER.say(out.language, variable=variable, model=model))
        session.gatework.settings.save(model=model if wanted else "offline")
        out.say(_REMEMBERED)
        session.close()


def setup(
    session: Session,
    vault: Annotated[
        str | None, typer.Option(metavar="DIR", help="Where approved notes go.")
    ] = None,
    keep_key: Annotated[
        bool,
        typer.Option("--keep-key", help="Keep the model's key in the system's credential store."),
    ] = False,
    forget_keys: Annotated[
        bool, typer.Option("--forget-keys", help="Remove the keys that are kept there.")
    ] = False,
) -> None:
    """Test a model, and save it with the language and the vault."""
    flags, out = session.flags, session.out
    given = {"model": flags.model, "base_url": flags.base_url, "lang": flags.lang, "vault": vault}
    judge = {"verifier_model": flags.verifier_model, "verifier_base_url": flags.verifier_base_url}
    given |= {name: value for name, value in judge.items() if value is not None}
    changes = {name: value for name, value in given.items() if value is not None}
    if forget_keys:
        forgotten = forget_all(session)
        # Alone, `--lang` only says how to speak: saving it would test a model that has no key.
        if not (keep_key or changes.keys() - {"lang"}):
            if out.as_json:
                out.json({"forgotten": forgotten})
            return
    offer = session.interactive and bool({"model", *judge} & {*changes})
    if is_asked := session.interactive and not (changes or keep_key):
        changes, offer = _ask(session), True
    settings = session.gatework.settings
    with _keeping_other_answers(session, changes) if is_asked else nullcontext():
        keys = keys_to_keep(session, changes, asked=keep_key) if keep_key or offer else {}
        if changes or keys:
            settings = session.gatework.set_up(keys=keys, **changes)
    saved = {name: getattr(settings, name) for name in given}
    if out.as_json:
        out.json({"file": str(settings.file), **saved})
        return
    if changes and not (model := settings.model_choice()).offline:
        out.say(_BRIEFED if model.briefed else _ANSWERS, model=model.label)
    for name, key in keys.items():
        out.say(_KEPT_OWN if key == os.environ.get(name, "").strip() else _KEPT, name=name)
    for name, value in saved.items():
        out.say(f"{name}: {value or '-'}")
    if changes or keys:
        out.say(_SAVED, file=settings.file, command=out.command("notes FOLDER"))
    else:
        out.say(_UNCHANGED, command=out.command("setup --model MODEL"))


@contextmanager
def _keeping_other_answers(session: Session, answers: Mapping[str, str]) -> Iterator[None]:
    """A model that fails must not cost the language and the vault that were typed after it."""
    from gatework.api.admin.setup import changed

    settings = session.gatework.settings
    _, others = changed(settings, {name: answers[name] for name in ("lang", "vault")})
    try:
        yield
    except GateworkError:
        settings.save(**others)
        session.out.say(_OTHERS_SAVED)
        raise


def _ask(session: Session) -> dict[str, str]:
    from gatework.agents import PROVIDERS, found_keys

    out, now, keys = session.out, session.gatework.settings, found_keys(os.environ)
    out.say(_MODELS, names=("、" if out.language == "zh" else ", ").join(PROVIDERS))
    for variable, model in keys:
        out.say(_FOUND, variable=variable, model=model)
    suggested = keys[0][1] if keys and now.model in ("", "offline") else now.model or "offline"
    model = typer.prompt(_MODEL.say(out.language), suggested)
    lang = typer.prompt(_LANGUAGE.say(out.language), now.lang or "auto")
    vault = typer.prompt(_VAULT.say(out.language), now.vault or str(Path("notes").absolute()))
    changes = {"lang": "" if lang == "auto" else lang, "vault": vault.strip("\"'")}
    return changes if model == now.model else changes | {"model": model}


def doctor(session: Session) -> None:
    """Try the home, the skills, the browser, the models and the extras, and say what to type."""
    from gatework.api.admin.doctor import NAMES

    out = session.out
    findings = session.gatework.doctor(language=out.language)
    if out.as_json:
        out.json([asdict(finding) for finding in findings])
    else:
        for finding in findings:
            mark = _MARKS["fail" if not finding.ok else "more" if finding.fix else "ok"]
            name = NAMES.get(finding.name, finding.name)
            out.say(_FINDING, mark=mark, name=name, detail=finding.detail)
            for line in finding.fix.splitlines():
                out.say(f"       {line}")
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)


def check(
    session: Session,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or skill folders; default: all installed.")
    ] = None,
) -> None:
    """Find faults in workflows and agent cards, each with its file and line."""
    out, problems = session.out, session.gatework.check(*paths or ())
    if out.as_json:
        out.json([asdict(problem) for problem in problems])
    else:
        out.say("\n".join(map(str, problems)) or _SOUND)
    if not all(problem.warning for problem in problems):
        raise typer.Exit(2)
