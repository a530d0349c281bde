"""The `chat` command."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gatework.cli import completion
from gatework.cli.jobs import Again
from gatework.cli.parser import Command
from gatework.cli.session import Session, read_standard_input
from gatework.cli.trace import shorten
from gatework.text.markdown import printable
from gatework.types import GateworkError, Halt, Phrase

if TYPE_CHECKING:
    from gatework.api import ChatReply

_CONTINUE = "--continue"
_WELCOME = Phrase("Talking to {agent}. /quit ends it.", "正在与 {agent} 对话。输入 /quit 结束。")
_LATER = Phrase("To go on later: {command}", "以后继续：{command}")
_INTERRUPTED = Phrase("Interrupted.", "已中断。")


class OptionalId(Command):
    """Reads a `--continue` that no id follows as `--continue last`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = []
        for word, following in zip(args, [*args[1:], ""], strict=False):
            bare = word == _CONTINUE and not re.fullmatch(r"last|[0-9a-f]{6,}", following)
            filled.append(f"{_CONTINUE}=last" if bare else word)
        return super().parse_args(ctx, filled)


def chat(
    session: Session,
    agent: Annotated[
        str, typer.Argument(autocompletion=completion.agents, help="An installed agent's name.")
    ],
    message: Annotated[str | None, typer.Argument(help="Default: standard input.")] = None,
    conversation: Annotated[
        str, typer.Option(_CONTINUE, metavar="[ID]", help="Go on with this chat, or the last one.")
    ] = "",
    grant: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="A file or folder that its tools may read."),
    ] = None,
    again: Again = False,
) -> None:
    """Talk to an agent: a conversation at a terminal, otherwise one turn."""
    from gatework.api.chat import check_chat

    out, grants = session.out, grant or []
    conversation = check_chat(session.home, agent, conversation=conversation, grants=grants)
    missing = ""
    if session.interactive:
        conversation = _converse(session, agent, message, conversation, grants, again)
    else:
        words = _piped() if message is None else message
        reply = _turn(session, agent, words, conversation, grants, again).reply
        conversation, missing = reply.conversation, reply.missing
    if conversation and not out.as_json:
        granted = [word for path in grants for word in ("--grant", str(path))]
        command = out.command(f"chat {agent} {_CONTINUE} {conversation}", *granted)
        out.warn(_LATER, command=command)
    if missing:
        raise typer.Exit(1)


def _piped() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    return read_standard_input().strip()


def _converse(
    session: Session,
    agent: str,
    words: str | None,
    conversation: str,
    grants: Sequence[Path],
    again: bool,
) -> str:
    out = session.out
    out.say(_WELCOME, agent=agent)
    while True:
        try:
            words = words or input("> ").strip()
        except (EOFError, KeyboardInterrupt):
            out.say()
            return conversation
        if words in ("/quit", "/exit"):
            return conversation
        try:
            if words:
                said = _turn(session, agent, words, conversation, grants, again)
                conversation = said.reply.conversation
        except (GateworkError, Halt) as error:
            out.warn(str(error))
        except KeyboardInterrupt:
            out.say()
            out.say(_INTERRUPTED)
        words = None


def _turn(
    session: Session, agent: str, words: str, conversation: str, grants: Sequence[Path], again: bool
) -> "ChatReply":
    out, pieces = session.out, list[str]()

    def show(piece: str) -> None:
        pieces.append(piece)
        print(printable(piece), end="", flush=True)

    said = session.gatework.chat(
        agent,
        words,
        conversation=conversation,
        grants=grants,
        again=again,
        on_text=None if out.as_json else show,
    )
    reply = said.reply
    if out.as_json:
        out.json(said.as_json())
        return said
    if pieces:
        out.say()
    elif reply.output is not None:
        plain = isinstance(reply.output, str)
        out.say(reply.output if plain else json.dumps(reply.output, ensure_ascii=False, indent=2))
    sys.stdout.flush()
    for call in reply.calls:
        failure = f": {shorten(call.result.text)}" if call.result.failed else ""
        out.warn(f"  [{call.name} {shorten(call.arguments)}{failure}]")
    if reply.missing:
        out.warn(reply.missing)
    if said.run:
        out.run(said.run)
    return said
