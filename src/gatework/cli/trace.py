"""The `trace` command."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from gatework.cli import completion
from gatework.cli.output import STATUSES
from gatework.cli.session import Session
from gatework.text.proposal_states import PROPOSAL_STATES
from gatework.types import Json, Language, Phrase, phrase_of

if TYPE_CHECKING:
    from gatework.api import Span

_KINDS = {
    "run": Phrase("run", "运行"),
    "step": Phrase("step", "步骤"),
    "item": Phrase("item", "条目"),
    "conversation": Phrase("agent", "智能体"),
    "turn": Phrase("turn", "轮次"),
    "tool": Phrase("tool", "工具"),
    "proposal": Phrase("proposal", "提案"),
}
_TOKENS = Phrase(
    "{input_tokens:,} in, {output_tokens:,} out", "输入 {input_tokens:,}，输出 {output_tokens:,}"
)
_RELAYED = Phrase("relayed: “{words}”", "智能体转达：“{words}”")
_CACHED = Phrase("{cached_calls} from the cache", "{cached_calls} 次来自缓存")
_SOURCE = Phrase("Source: {source}", "来源：{source}")
_STATES = (
    STATUSES
    | PROPOSAL_STATES
    | {
        "skipped": Phrase("skipped", "已跳过"),
        "unfinished": Phrase("unfinished", "未完成"),
        "retrying": Phrase("retrying", "重试中"),
        "repeated": Phrase("repeated", "再来一轮"),
        "sent_back": Phrase("sent_back", "已退回"),
        "edited": Phrase("edited", "已修改"),
        "stopped": Phrase("stopped", "已达上限"),
        "mend": Phrase("mend", "需改正"),
        "cut": Phrase("cut", "被截断"),
        "late": Phrase("late", "已超时"),
    }
)
_USUAL = ("", "done", "answered", "expanded", "called")


def trace(
    session: Session,
    id: Annotated[
        str,
        typer.Argument(
            autocompletion=completion.runs,
            help="A run, `last`, a note, a proposal or a conversation.",
        ),
    ],
) -> None:
    """Show how a result came about: steps, conversations, turns and tool calls."""
    out, found = session.out, session.gatework.trace(id)
    if out.as_json:
        out.json(found.as_json())
        return
    if found.path[1:]:
        for number, span in enumerate(found.path):
            out.say(("↑ " if number else "") + _line(span, out.language))
        if found.source:
            out.say(_SOURCE, source=found.source)
        out.say()
    for line in _lines(found.tree, out.language):
        out.say(line)
    if found.tree.kind == "run":
        out.protocol(found.protocol)


def shorten(value: Json, length: int = 100) -> str:
    """Return a value on one line."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _lines(span: "Span", language: Language, first: str = "", rest: str = "") -> Iterator[str]:
    yield first + _line(span, language)
    for child in span.children:
        branch, trunk = ("└─ ", "   ") if child is span.children[-1] else ("├─ ", "│  ")
        yield from _lines(child, language, rest + branch, rest + trunk)


def _line(span: "Span", language: Language) -> str:
    seconds, usage = span.ended - span.started, span.usage
    parts = [f"{_KINDS[span.kind].say(language)} {span.name}"]
    if span.kind in ("run", "conversation"):
        parts += [span.id, span.facts.get("model", "")]
    parts.append(span.content.get("source", ""))
    parts += [shorten(span.content.get(name, "")) for name in ("title", "arguments")]
    if span.kind == "run" or span.state not in _USUAL:
        parts.append(f"[{phrase_of(_STATES.get(span.state, span.state)).say(language)}]")
    if words := span.content.get("relayed"):
        parts.append(_RELAYED.say(language, words=shorten(words)))
    if span.kind != "proposal" and span.state != "skipped":
        parts.append(f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms")
    if usage["input_tokens"] or usage["output_tokens"]:
        parts.append(_TOKENS.say(language, **usage))
    if usage["cached_calls"]:
        parts.append(_CACHED.say(language, **usage))
    inputs = span.content.get("inputs", {}).items()
    parts += [f"{name}={shorten(value, 160)}" for name, value in inputs if _given(value)]
    failure = span.content.get("result") if span.state == "failed" else ""
    parts.append(shorten(span.content.get("error") or failure or "", 200))
    return "  ".join(filter(None, parts))


def _given(value: Json) -> bool:
    return value not in (None, "", [], {})
