"""Prints doubts, changed sources and failed redos."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gatework.types import Json, Phrase, Wait

if TYPE_CHECKING:
    from gatework.cli.output import Output

_APPROVED_WITH = Phrase(
    "Approved with doubts or changed sources: {count}",
    "已批准，但有存疑之处或来源已变动：{count} 项",
)
_TELL = Phrase(
    "Proposals with doubts or changed sources: {count}. Show the user each of those lines, word "
    "for word, before you ask for a yes.",
    "有存疑之处或来源已变动的提案：{count} 项。请先把这些内容逐字告诉用户，再征求同意。",
)


def show_cautions(out: "Output", detail: Mapping[str, Json]) -> None:
    from gatework.runtime.cautions import caution_lines

    for line in (*detail.get("upstream", ()), *caution_lines(detail, out.language)):
        out.say(f"    {line}")


def show_approved_with(out: "Output", approved: Sequence[Mapping[str, Json]]) -> None:
    if approved:
        out.say()
        out.say(_APPROVED_WITH, count=len(approved))
    for one in approved:
        out.say(f"  {one['id']}  {one['title']}")
        show_cautions(out, one)


def tell_host(out: "Output", waits: Sequence[Wait]) -> None:
    if count := sum("doubts" in w.detail or "changed_sources" in w.detail for w in waits):
        out.say(_TELL, count=count)
