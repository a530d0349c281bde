"""Finds earlier digests, and their items, in the ledger."""

import re
import unicodedata
from typing import Any, Protocol

from gatework import Phrase, Refused
from gatework.text import printable

_NONE = Phrase(
    "There is no digest yet. Make one with `gatework run digest sources=FEED`.",
    "还没有简报。请先运行 `gatework run digest sources=订阅源`。",
)
_NO_DAY = Phrase(
    "There is no digest for {key}. The latest are: {keys}.", "没有 {key} 的简报。最近的有：{keys}。"
)
_NO_ITEM = Phrase(
    "“{pick}” does not name one item. Choose from: {choices}",
    "「{pick}」无法确定是哪一条。可选：{choices}",
)
_NUMBERED = re.compile(r"(?:(\d{4}-\d\d-\d\d(?:-\d+)?)\s*#|#)?\s*(\d{1,4})")
RECENT = 60


class Ledger(Protocol):
    """The reading half of `ctx.ledger`."""

    def get(self, book: str, key: str) -> Any: ...

    def entries(self, book: str, *, limit: int | None = None) -> list[Any]: ...


def find_digest(ledger: Ledger, key: str = "") -> Any:
    """Return the ledger's entry for `key`, or the latest."""
    if key and (entry := ledger.get("digests", key)):
        return entry
    latest = ledger.entries("digests", limit=5 if key else 1)
    if not latest:
        raise Refused(_NONE)
    if key:
        raise Refused(_NO_DAY.fill(key=key, keys=", ".join(one.key for one in latest)))
    return latest[0]


def find_item(ledger: Ledger, pick: str) -> dict[str, Any]:
    """Return the item named by `3`, `2026-12-24#3` or words of its title."""
    wanted = _folded(pick).strip()
    numbered = _NUMBERED.fullmatch(wanted)
    entry = find_digest(ledger, (numbered[1] or "") if numbered else "")
    found = []
    for one in [entry] if numbered else ledger.entries("digests", limit=RECENT):
        found = [
            item
            for item in one.value["items"]
            if (
                item["number"] == int(numbered[2])
                if numbered
                else all(word in _folded(item["title"]) for word in wanted.split())
            )
        ]
        if found:
            break
    if len(found) == 1 and wanted:
        return dict(found[0])
    choices = "; ".join(
        f"{item['digest']}#{item['number']} {printable(item['title'])}"
        for item in found or entry.value["items"]
    )
    raise Refused(_NO_ITEM.fill(pick=pick, choices=choices))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
