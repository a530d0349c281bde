"""Page numbers, running headers and repeated stamps. Pure.

A figure is dropped only if it counts the pages, or if the very same line is kept from another page.
A line that might belong to the body is kept, as an aside, so that it breaks no sentence.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from gatework.sources import line_wraps
from gatework.sources.printed_line import Line, body_size

_NUMBER = r"(\d{1,4}|[ivx]{1,6})"
_BARE = re.compile(rf"(?:([-–—]) ?)?{_NUMBER}(?(1) ?[-–—])(?: ?/ ?\d+)?", re.IGNORECASE)
_WORDED = re.compile(
    rf"(?:page |p\. ?|第 ?){_NUMBER}(?: ?[页頁])?(?:[ ,，/]*(?:/|of|共) ?\d+(?: ?[页頁])?)?",
    re.IGNORECASE,
)
_OF = re.compile(r"(\d{1,4}) of \d+")
_WITHIN = re.compile(r"(?i:page |第 ?)(\d{1,4})|^(\d{1,4}) [|·•–—] | [|·•–—] (\d{1,4})$")
_FIGURE = re.compile(r"(?<![\d.,])\d{1,4}(?![\d]|[.,]\d)")
_ROMAN = {"i": 1, "v": 5, "x": 10}
_EDGE_LINES = 2
# Shares of the page's height. The body seldom reaches the first, and headers stay in the second.
_MARGIN, _HEAD_AND_FOOT = 0.075, 0.2

_Fate = Literal["body", "aside", "once", "drop"]


def sorted_out(pages: Sequence[Sequence[Line]]) -> tuple[list[list[Line]], list[Line]]:
    """Return the lines that each page keeps, and those that are dropped."""
    survey = _Survey(pages)
    kept: list[list[Line]] = []
    dropped = []
    seen: set[str] = set()
    for page, edge in zip(pages, survey.edges, strict=True):
        kept.append([])
        for line in page:
            fate = survey.fate(line) if line.role == "stamp" or line in edge else "body"
            if fate == "drop" or (fate == "once" and line.text in seen):
                dropped.append(line)
            elif fate == "body":
                kept[-1].append(line)
            else:
                seen.add(line.text)
                kept[-1].append(replace(line, role="aside"))
    return (kept, dropped) if any(kept) else ([list(page) for page in pages], [])


class _Survey:
    """What the edges of all the pages have in common."""

    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        self.edges = [_edge(page) for page in pages]
        self._body = body_size(line for page in pages for line in page)
        # Books alternate their headers between left and right pages.
        self._enough = max(2, min(3, len(pages)), min(len(pages) // 3, 4))
        self._copies = Counter(k for edge in self.edges for k in {_copy(line) for line in edge})
        stamps = [[line for line in page if line.role == "stamp"] for page in pages]
        outer = [[*edge, *turned] for edge, turned in zip(self.edges, stamps, strict=True)]
        self._steps = Counter(k for page in outer for k in {k for o in page for k in _steps(o)})
        self._offsets = Counter(k for page in outer for k in {_offset(line) for line in page})
        self._in_body = _body_heights(pages, self.edges)
        self._numbered = {id(line) for page in outer for line in self._page_numbers(page)}
        self._beside_number = {
            (line.page, round(line.baseline))
            for page in outer
            for line in page
            if id(line) in self._numbered
        }

    def fate(self, line: Line) -> _Fate:
        if id(line) in self._numbered:
            return "drop"
        if line.role == "stamp":
            return "once" if sum(map(str.isalpha, line.text)) > 1 else "aside"
        in_margin = line.inset < _MARGIN and round(line.baseline / 4) not in self._in_body
        outside = in_margin or (line.page, round(line.baseline)) in self._beside_number
        if self._copies[_copy(line)] >= self._enough:
            if line.size > self._body * 1.08:
                return "once" if outside else "body"
            if outside and not any(map(str.isdigit, line.text)):
                return "drop"
            return "once" if outside or line.size < self._body * 0.95 else "aside"
        running = any(self._steps[step] >= self._enough for step in _steps(line))
        offset = _offset(line)
        running |= offset is not None and (offset == 0 or self._offsets[offset] > 1)
        running |= line.inset > 0 and bool(_BARE.fullmatch(line.text))
        return "aside" if running and line.size <= self._body * 1.08 else "body"

    def _page_numbers(self, edge: list[Line]) -> list[Line]:
        """A page has one number, though it may be printed twice."""
        found = [(offset, line) for line in edge if (offset := self._counted(line)) is not None]
        found.sort(key=lambda pair: (-self._offsets[pair[0]], abs(pair[0]), pair[1].inset))
        return [
            line
            for at, (offset, line) in enumerate(found)
            if not at or (offset == found[0][0] and line.inset < _MARGIN)
        ]

    def _counted(self, line: Line) -> int | None:
        """If the line gives its page's number, return how far that is from the page's place."""
        offset = _offset(line)
        agreed = offset is not None and self._offsets[offset] > 1
        if _WORDED.fullmatch(line.text):
            return offset
        if line.size > self._body * 1.3 and line.inset >= _MARGIN:
            return None
        if _BARE.fullmatch(line.text) or _OF.fullmatch(line.text):
            if line.role == "stamp":
                return offset if agreed else None
            # Two totals may differ by one by chance, so far from the edge three must agree.
            sure = agreed and (line.inset < _MARGIN or self._offsets[offset] > 2)
            return offset if sure or offset == 0 or (agreed and line.text.isalpha()) else None
        small = line.size < self._body * 0.95
        for step in _steps(line):
            set_off = step[1] == offset
            if self._steps[step] >= (2 if set_off and line.inset < _MARGIN else self._enough) and (
                set_off or (abs(step[1]) < 3 and small)
            ):
                return step[1]
        return None


def _edge(page: Sequence[Line]) -> set[Line]:
    """Return the outermost lines that stand apart from the rest."""
    lines = [line for line in page if line.role == "body"]
    heights = sorted({round(line.baseline) for line in lines})
    outer = heights[:_EDGE_LINES] + heights[-_EDGE_LINES:]
    edge = [line for line in lines if round(line.baseline) in outer]
    inner = heights[_EDGE_LINES:-_EDGE_LINES]
    return {
        line
        for line in edge
        if line.inset < _HEAD_AND_FOOT and not line.filled and _stands_apart(line, outer, inner)
    }


def _body_heights(pages: Sequence[Sequence[Line]], edges: list[set[Line]]) -> set[int]:
    """Return where the body reaches into the margin, as on a page that a browser printed."""
    outer = [
        (line, re.sub(r"\d", "", line.text), line in edge)
        for page, edge in zip(pages, edges, strict=True)
        for line in page
        if 0 < line.inset < _MARGIN and line.role == "body"
    ]
    copies = Counter(words for _, words, _ in outer)
    return {round(o.baseline / 4) for o, words, apart in outer if not apart and copies[words] == 1}


def _stands_apart(line: Line, outer: list[int], inner: list[int]) -> bool:
    """Rows of a long table repeat their pattern too, but run on into the rest of the page."""
    height = round(line.baseline)
    nearest = min((abs(other - height) for other in inner[:1] + inner[-1:]), default=None)
    neighbours = any(1 < abs(other - height) < line.size * 1.7 for other in outer)
    alone = not neighbours or (nearest is not None and nearest > line.size * 4)
    return alone and (nearest is None or nearest > line.size * 1.7)


def _copy(line: Line) -> tuple[str, int, float]:
    return line.text, round(line.baseline / 4), line.size


def _steps(line: Line) -> Iterator[tuple[str, int, int]]:
    """Yield a key for each figure, which recurs on other pages if that figure counts them."""
    for figure in list(_FIGURE.finditer(line.text))[-8:]:
        rest = f"{line.text[: figure.start()]}#{line.text[figure.end() :]}"
        yield rest, int(figure[0]) - line.page, round(line.baseline / 4)


def _offset(line: Line) -> int | None:
    """If a figure is set as a page's number would be, return it less the page's place."""
    text = line.text
    found = _BARE.fullmatch(text) or _WORDED.fullmatch(text) or _OF.fullmatch(text)
    found = found or _WITHIN.search(text)
    spread = line.right - line.left > (line_wraps.width(text) * 0.6 + 2) * line.size
    if not found and spread:
        found = re.search(r"(?<= )(\d{1,4})(?:/\d+)?$", text) or re.match(r"(\d{1,4}) ", text)
    return _value(found[found.lastindex or 0]) - line.page if found else None


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    digits = [_ROMAN.get(letter, 1) for letter in number.lower()]
    return sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))
