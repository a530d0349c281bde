"""The command for a chat window. While a text is due, only that goes to standard output."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatework.cli import completion
from gatework.cli.session import Session, read_standard_input
from gatework.cli.verify import conclude, has_verdicts
from gatework.types import Phrase, Refused

if TYPE_CHECKING:
    from gatework.api import Pasted

_TOKENS = 20_000
_KEPT = Phrase("Answers kept: {count}.", "已收下 {count} 项回答。")
_AGAIN = Phrase("{label} will be asked again: {fault}", "{label} 需要重答：{fault}")
_WRITE = Phrase("Paste this text into a chat window: {file}", "请把这段文字粘贴到聊天窗口：{file}")
_VERIFY = Phrase(
    "To verify, paste this text into a NEW conversation, which has not seen the writing: {file}",
    "下面是核查。请【新开一个对话】（不要沿用之前的），粘贴这段文字：{file}",
)
_MORE = Phrase("Texts after this one, in this stage: {count}.", "本阶段之后还有 {count} 段文字。")
_NEXT = Phrase("Save the reply as a file, then: {command}", "把回复存成文件，然后运行：{command}")
_ASK = Phrase(
    "Paste the reply here, then type END on a line of its own. END alone stops for now.",
    "请把回复粘贴到这里，再另起一行输入 END。只输入 END 则暂时退出。",
)


def paste(
    session: Session,
    run: Annotated[
        str,
        typer.Argument(autocompletion=completion.runs, help="A run started with --model paste."),
    ] = "last",
    reply: Annotated[
        str | None, typer.Option(metavar="FILE", help="The chat's reply; - for standard input.")
    ] = None,
    tokens: Annotated[
        int, typer.Option(min=1000, metavar="N", help="The size of one text.")
    ] = _TOKENS,
) -> None:
    """Print the text to paste into a chat window, or take its reply and go on."""
    out = session.out

    def take(said: str | None) -> "Pasted":
        return session.gatework.paste(run, said, tokens=tokens, language=out.language)

    pasted = take(None if reply is None else _read(session, reply))
    if out.as_json and not has_verdicts(pasted.run):
        out.json(pasted.as_json())
        raise typer.Exit(1 if pasted.run.error else 0)
    run = pasted.run.id
    _show(session, pasted)
    while pasted.text and session.interactive and (said := _typed(session)):
        try:
            pasted = take(said)
        except Refused as error:
            out.warn(str(error))
        else:
            _show(session, pasted)
    if pasted.text:
        size = "" if tokens == _TOKENS else f" --tokens {tokens}"
        out.warn(_NEXT, command=out.command(f"paste {run}{size} --reply FILE"))
    else:
        conclude(session, pasted.run)


def _show(session: Session, pasted: "Pasted") -> None:
    out = session.out
    if pasted.text:
        out.say(pasted.text + "\n")
        sys.stdout.flush()
    lines = [_AGAIN.fill(label=label, fault=fault) for label, fault in pasted.refused.items()]
    if pasted.accepted or pasted.refused:
        lines.insert(0, _KEPT.fill(count=len(pasted.accepted)))
    if pasted.text:
        lines.append((_VERIFY if pasted.verifying else _WRITE).fill(file=pasted.file))
    if pasted.texts > 1:
        lines.append(_MORE.fill(count=pasted.texts - 1))
    for line in lines:
        out.warn(line.say(out.language))


def _read(session: Session, reply: str) -> str:
    from gatework.api.hosts.briefs import read_answer_file

    if reply != "-":
        return read_answer_file(Path(reply))
    if session.terminal:
        return _typed(session)
    return read_standard_input()


def _typed(session: Session) -> str:
    # Without it, a terminal drops all but the first few thousand bytes of a line.
    with suppress(ImportError):
        import readline  # noqa: F401

    session.out.warn(_ASK)
    lines = []
    with suppress(EOFError):
        while (line := input()).strip().upper() != "END":
            lines.append(line)
    return "\n".join(lines).strip()
