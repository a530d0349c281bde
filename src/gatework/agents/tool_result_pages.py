"""Shows a long tool result a page at a time. Pages come from the record, so no tool reruns.

English only: a model reads this tool and its results.
"""

from collections.abc import Sequence

from gatework.agents.conversations import ToolRecord
from gatework.agents.messages import ToolSpec
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.text import estimate_tokens
from gatework.types import Json

NEXT_PAGE = ToolSpec(
    "next_page",
    "Shows another page of a long tool result.",
    {
        "type": "object",
        "properties": {
            "result": {"type": "integer", "minimum": 1},
            "page": {"type": "integer", "minimum": 1},
        },
        "required": ["result", "page"],
    },
)


def pages(text: str, tokens: int) -> list[str]:
    """Cut `text` into pieces of at most `tokens`, at line ends where possible. Nothing is lost."""
    found, start = [], 0
    while start < len(text):
        piece = text[start : start + tokens * 4]
        while (size := estimate_tokens(piece)) > tokens:
            piece = piece[: len(piece) * tokens // size]
        if start + len(piece) < len(text):
            piece = piece[: piece.rfind("\n", len(piece) // 2) + 1 or None]
        found.append(piece)
        start += len(piece)
    return found or [""]


def is_long(call: ToolRecord, tokens: int) -> bool:
    return call.name != NEXT_PAGE.name and estimate_tokens(call.result.text) > tokens


def first_page(call: ToolRecord, number: int, tokens: int) -> str:
    """Return what the model sees of the conversation's `number`-th result."""
    if not is_long(call, tokens):
        return call.result.text or "(nothing)"
    return _shown(pages(call.result.text, tokens), number, 1)


def pager(calls: Sequence[ToolRecord], tokens: int) -> Tool:
    """Return the tool that turns the pages of these results."""

    async def run(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        number, page = int(arguments["result"]), int(arguments["page"])
        if number > len(calls):
            return ToolResult(f"There is no result {number}.", failed=True)
        found = pages(calls[number - 1].result.text, tokens)
        if page > len(found):
            return ToolResult(f"Result {number} ends at page {len(found)}.", failed=True)
        return ToolResult(_shown(found, number, page))

    return Tool(NEXT_PAGE, run)


def _shown(found: list[str], number: int, page: int) -> str:
    more = f' For more, call {NEXT_PAGE.name} with {{"result": {number}, "page": {page + 1}}}.'
    return f"{found[page - 1]}\n[Page {page} of {len(found)}.{more if page < len(found) else ''}]"
