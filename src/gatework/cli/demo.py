"""The `demo` command: the real jobs on bundled examples, with no key and no download."""

import runpy
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from gatework.cli.jobs import finish
from gatework.cli.session import Session
from gatework.cli.trace import shorten
from gatework.system.programs import which
from gatework.types import Phrase, Refused

if TYPE_CHECKING:
    from gatework.api import Span

_PACKAGE = Path(__file__).parent.parent
_NOTES = Phrase(
    "Notes from the examples in {path}. No model is used, so they are extracts.",
    "为 {path} 中的示例生成笔记。未使用模型，因此笔记是原文摘录。",
)
_SITE = Phrase("A site from the example resume {path}.", "用示例简历 {path} 生成网站。")
_DIGEST = Phrase("A digest of the example feeds in {path}.", "为 {path} 中的示例订阅源生成简报。")
_PIPELINE = Phrase(
    "The example pipeline, three git repositories, is in {folder}.\n"
    "Changing it takes a model. Name yours in place of host, or have your coding agent run:\n"
    "  {command}",
    "示例数据管道（三个 git 仓库）在 {folder}。\n"
    "修改它需要模型。把 host 换成你的模型，或让你的编程助手运行：\n"
    "  {command}",
)
_NO_GIT = Phrase(
    "The example pipeline needs git, which was not found. Install it, then try again.",
    "示例数据管道需要 git，但没有找到。请安装后重试。",
)
_SCRIPTED = Phrase(
    "The model's choices are scripted: they are played from {path}.\n"
    "The rest is real: the reading, the tools, the checks, the saved report and its read-back.",
    "模型的选择是预先写好的脚本，来自 {path}。\n"
    "其余都是真实执行的：读取、工具、核查、保存报告和回读。",
)
_TURN = Phrase("Turn {number}, {agent}", "第 {number} 轮，{agent}")
_CHOICE = Phrase("  scripted choice: {choice}", "  脚本的选择：{choice}")
_ANSWER = Phrase("  scripted answer: {answer}", "  脚本的回答：{answer}")
_RESULT = Phrase("  real result:", "  真实结果：")
_SAVED = Phrase("The saved report, {path}:", "已保存的报告 {path}：")
_READ_BACK = Phrase(
    "Read back from disk: {size:,} bytes, SHA-256 {digest}…, the same as was saved.\n"
    "The same bytes, later: {show}\nEvery step and turn:   {trace}",
    "已从磁盘回读：{size:,} 字节，SHA-256 {digest}…，与保存时一致。\n"
    "以后取回同样的内容：{show}\n查看每一步、每一轮：{trace}",
)
_RESULT_LINES = 12


def demo(
    session: Session,
    job: Annotated[
        Literal["notes", "compare", "site", "digest", "column"],
        typer.Argument(help="The job to show. For column, a pipeline to try it on is set up."),
    ] = "notes",
) -> None:
    """Watch a job on bundled examples, with no key, in a home of its own."""
    own = session.gatework.settings
    session.move_to(
        own.home / "demo",
        lang=own.lang,
        model="offline",
        base_url="",
        verifier_model="offline",
        verifier_base_url="",
        entailment_model="off",
    )
    shows = {
        "notes": _notes,
        "compare": _compare,
        "site": _site,
        "digest": _digest,
        "column": _column,
    }
    shows[job](session)


def _example(name: str) -> Path:
    # Only a wheel holds the examples; a checkout has them at its top.
    bundled = _PACKAGE / "examples"
    return (bundled if bundled.is_dir() else _PACKAGE.parent.parent / "examples") / name


def _introduce(session: Session, words: Phrase, path: Path) -> None:
    out = session.out
    (out.warn if out.as_json else out.say)(words.say(out.language, path=path))


def _notes(session: Session) -> None:
    gatework, articles = session.gatework, _example("articles")
    _introduce(session, _NOTES, articles)
    with session.out.progress() as progress:
        run = gatework.notes(articles, to=gatework.settings.home / "notes", on_progress=progress)
    finish(session, run)


def _site(session: Session) -> None:
    gatework = session.gatework
    resume = _example("resumes") / (
        "林晓雨.txt" if session.out.language == "zh" else "mara-okafor.md"
    )
    _introduce(session, _SITE, resume)
    # Beside the demo's home, since a site may not land inside the home of its run.
    to = gatework.settings.home.with_name("demo-sites") / resume.stem
    with session.out.progress() as progress:
        run = gatework.site(resume, to=to, defaults=True, on_progress=progress)
    finish(session, run)


def _digest(session: Session) -> None:
    feeds = _example("feeds")
    _introduce(session, _DIGEST, feeds)
    # Always the same day, since on a later one nothing in these feeds would be new.
    inputs = {"sources": str(feeds), "date": "2026-03-02"}
    with session.out.progress() as progress:
        run = session.gatework.run("digest", inputs, on_progress=progress)
    finish(session, run)


def _column(session: Session) -> None:
    folder = session.gatework.settings.home / "pipeline"
    # The settings are written last, so a folder without them is an interrupted copy.
    if not (folder / "home" / "gatework.toml").is_file():
        if not which("git"):
            raise Refused(_NO_GIT)
        runpy.run_path(str(_example("pipeline") / "prepare.py"))["prepare"](folder)
    session.move_to(folder / "home")
    out = session.out
    command = out.command("run add-column dataset=video column=watch_time --model host")
    if out.as_json:
        out.json({"folder": str(folder), "home": str(folder / "home"), "command": command})
    else:
        out.say(_PIPELINE, folder=folder, command=command)


def _compare(session: Session) -> None:
    folder = _PACKAGE / "skills" / "compare" / "demo"
    script = folder / "script.json"
    session.move_to(session.gatework.settings.home, model=f"script:{script}")
    out, gatework = session.out, session.gatework
    _introduce(session, _SCRIPTED, script)
    run = gatework.compare(folder / "old" / "guide.md", folder / "new" / "guide.md")
    if out.as_json or run.status != "done":
        finish(session, run)
        return
    for path in gatework.trace(run.id).tree.walk():
        if path[-1].kind == "turn":
            _turn(session, path[-2].name, path[-1])
    report = gatework.report(run.id)
    out.say()
    out.say(_SAVED, path=run.outputs["report"])
    out.say(f"\n{report.decode()}")
    out.say(
        _READ_BACK,
        size=len(report),
        digest=sha256(report).hexdigest()[:12],
        show=out.command(f"show {run.id} --report"),
        trace=out.command(f"trace {run.id}"),
    )


def _turn(session: Session, agent: str, turn: "Span") -> None:
    out = session.out
    out.say()
    out.say(_TURN, number=turn.name, agent=agent)
    calls = [span for span in turn.children if span.kind == "tool"]
    if not calls:
        out.say(_ANSWER, answer=shorten(turn.content["text"], 240))
    for call in calls:
        out.say(_CHOICE, choice=f"{call.name} {shorten(call.content['arguments'])}")
        out.say(_RESULT)
        lines = [line for line in call.content["result"].splitlines() if line.strip()]
        for line in lines[:_RESULT_LINES] + ["…"] * bool(lines[_RESULT_LINES:]):
            out.say(f"    | {shorten(line, 160)}")
