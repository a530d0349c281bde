"""Cuts a source into what a page shows. Offsets are code points, so no script ever counts them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from gatework.types import Document, Highlight

# A source up to this length is shown whole; a longer one is unfolded this much at a time.
WHOLE = 20_000
_AROUND = 1_500
_CONTEXT = 90
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?!\n))*")
_HEADING_CHARS = 200

Span = tuple[int, int]


@dataclass(frozen=True)
class Piece:
    """Text that lies inside the quotes of the same `points`, which may be none.

    It is `highlighted` if the user marked it.
    """

    text: str
    points: tuple[str, ...]
    highlighted: bool = False


@dataclass(frozen=True)
class Paragraph:
    """`kind` is `prose`, `heading` or the kind of the source's block. `comments` are the user's."""

    kind: str
    pieces: list[Piece]
    comments: list[str]


@dataclass(frozen=True)
class Fold:
    """Text that is left out until it is asked for."""

    start: int
    end: int


def cut(document: Document, quotes: Mapping[str, Span]) -> list[Paragraph | Fold]:
    """Return a short source whole, and of a long one its opening, quotes and highlights."""
    text, parts, reached = document.text, list[Paragraph | Fold](), 0
    for start, end in _windows(text, sorted([*quotes.values(), *map(_span, _placed(document))])):
        if start > reached:
            parts.append(Fold(reached, start))
        parts += _paragraphs(document, start, end, quotes)
        reached = end
    return [*parts, Fold(reached, len(text))] if reached < len(text) else parts


def unfold(document: Document, fold: Fold) -> list[Paragraph | Fold]:
    """Return the beginning of a fold, and the rest as a smaller one."""
    end = min(fold.end, len(document.text))
    stop = min(end, _break_after(document.text, fold.start + WHOLE))
    rest = [Fold(stop, end)] if stop < end else []
    return [*_paragraphs(document, fold.start, stop, {}), *rest]


def in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """Return a quote between the nearest words of its own paragraph."""
    before = text[max(0, start - _CONTEXT) : start].rpartition("\n\n")[2]
    after = text[end : end + _CONTEXT].partition("\n\n")[0]
    if len(before) == _CONTEXT:
        before = "…" + re.sub(r"\A[!-~]+ ", "", before)
    if len(after) == _CONTEXT:
        after = re.sub(r" [!-~]+\Z", "", after) + "…"
    return before, text[start:end], after


def unplaced(document: Document) -> list[Highlight]:
    """Return the highlights and comments that have no place in the text."""
    placed = _placed(document)
    return [one for one in document.highlights if one not in placed]


def _placed(document: Document) -> list[Highlight]:
    return [one for one in document.highlights if one.text and one.start is not None and one.end]


def _span(highlight: Highlight) -> Span:
    return highlight.start or 0, highlight.end or 0


def _windows(text: str, quotes: list[Span]) -> list[Span]:
    if len(text) <= WHOLE:
        return [(0, len(text))]
    windows = [(0, _break_after(text, _AROUND))]
    for start, end in quotes:
        first = min(start, _break_after(text, max(0, start - _AROUND)))
        last = _break_after(text, end + _AROUND)
        if first <= windows[-1][1] + _AROUND:
            windows[-1] = windows[-1][0], max(last, windows[-1][1])
        else:
            windows.append((first, last))
    return windows


def _break_after(text: str, offset: int) -> int:
    """The end of the paragraph at `offset`, if that is near."""
    found = text.find("\n\n", offset, offset + _AROUND // 2)
    return min(offset, len(text)) if found < 0 else found


def _paragraphs(
    document: Document, start: int, end: int, quotes: Mapping[str, Span]
) -> Iterator[Paragraph]:
    headings = {mark.offset for mark in document.marks if mark.kind == "heading"}
    blocks = [one for one in document.blocks if one.start < end and one.end > start]
    marked = [(*_span(one), one.note) for one in _placed(document)]
    spans = [*quotes.values(), *((s, e) for s, e, _ in marked)]
    for found in _PARAGRAPH.finditer(document.text, start, end):
        first, last = found.span()
        kind: str = next((one.kind for one in blocks if one.start <= first < one.end), "prose")
        if first in headings and last - first < _HEADING_CHARS:
            kind = "heading"
        edges = {first, last, *(at for span in spans for at in span if first < at < last)}
        pieces = [
            Piece(
                document.text[a:b],
                tuple(id for id, (s, e) in quotes.items() if s <= a < e),
                highlighted=any(s <= a < e for s, e, _ in marked),
            )
            for a, b in pairwise(sorted(edges))
        ]
        yield Paragraph(
            kind, pieces, [note for s, _, note in marked if note and first <= s <= last]
        )
