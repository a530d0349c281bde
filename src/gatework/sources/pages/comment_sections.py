"""Comments that nothing but the heading above them calls so."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from gatework.sources.markup.elements import HEADINGS

_KINDS = "comments?|responses?|replies|reviews?|answers?|discussion|kommentare?"
# With no count, "Comments" and "Discussion" may head the author's own section.
_HEADING = re.compile(
    rf"\d+ ({_KINDS})( (on|to|zu) .*)?|({_KINDS}) ?\(\d+\)"
    r"|(精选|热门|最新|精彩|全部|网友)(评论|留言|回复|回答)\W*\d*\W*"
    r"|(评论|留言|回复) ?[(（]\d+[)）]"
    r"|\d+ ?[条个](评论|留言|回复|回答)",
    re.IGNORECASE,
)
_MAX_HEADING_CHARS = 120


def find(tree: HtmlElement) -> Iterator[tuple[HtmlElement, list[HtmlElement], bool]]:
    """Yield each such heading, the frames of the posts under it, and whether they are answers."""
    for heading in tree.iter("h2", "h3", "h4", "h5"):
        text = " ".join(heading.text_content().split())
        if len(text) <= _MAX_HEADING_CHARS and _HEADING.fullmatch(text):
            yield heading, _frames(heading), bool(re.search("(?i)answer|回答", text))


def _frames(heading: HtmlElement) -> list[HtmlElement]:
    frames = []
    for sibling in heading.itersiblings():
        if sibling.tag in HEADINGS or sibling.tag in ("p", "footer"):
            break
        if sibling.tag not in ("form", "script") and sibling.text_content().strip():
            frames.append(sibling)
    if len(frames) == 1 and _is_series(frames[0]):
        return [item for item in frames[0] if item.text_content().strip()]
    return frames


def _is_series(holder: HtmlElement) -> bool:
    shapes = {(child.tag, *child.get("class", "").split()[:1]) for child in holder}
    return holder.tag in ("ul", "ol") or (
        len(holder) > 1 and len(shapes) == 1 and len(holder[0]) > 0
    )
