"""The checked text as its headings, paragraphs, lists and tables, cut at its claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from gatework import Document

from .claims import LINE, MARKER, Written, cells_of

PartKind = Literal["heading", "paragraph", "list", "table", "code"]


@dataclass(frozen=True)
class Stretch:
    """Words of the text. `claim` is the position of the claim that they are, if they are one."""

    words: str
    claim: int | None = None


@dataclass(frozen=True)
class Line:
    """A table's line has its cells as `stretches`, and a list's has its bullet as `marker`."""

    stretches: list[Stretch]
    marker: str = ""


@dataclass(frozen=True)
class Part:
    kind: PartKind
    lines: list[Line]


def layout(document: Document, written: Sequence[Written]) -> list[Part]:
    parts = []
    for (kind, _), lines in groupby(_lines(document, written), key=lambda line: line[:2]):
        parts.append(Part(kind, [line for _, _, line in lines]))
    return parts


def _lines(document: Document, written: Sequence[Written]) -> Iterator[tuple[PartKind, int, Line]]:
    """Yield each line with its kind, and with where its paragraph, list or table begins."""
    text = document.text
    headings = {mark.offset: mark.label for mark in document.marks if mark.kind == "heading"}
    blocks = {block.start: block for block in document.blocks if block.kind in ("code", "table")}
    due = [(n, own) for n, own in enumerate(written) if own.end][::-1]
    block, begins = None, 0
    for line in LINE.finditer(text):
        start, end = line.span()
        block = block if block and start < block.end else blocks.get(start)
        begins = start if text.endswith("\n\n", 0, start) else begins
        here = []
        while due and due[-1][1].start < end:
            here.append(due.pop())
        marker = MARKER.match(line[0])
        if block and block.kind == "table":
            claim = here[0][0] if here else None
            yield "table", block.start, Line([Stretch(cell, claim) for cell in cells_of(line[0])])
        elif block:
            if start == block.start:
                yield "code", start, Line([Stretch(text[start : block.end])])
        elif headings.get(start) == line[0]:
            yield "heading", start, Line(_cut(text, start, end, here))
        elif marker:
            bullet = marker[0].strip()
            bullet = "•" if bullet in "-*+" else bullet
            yield "list", begins, Line(_cut(text, start + marker.end(), end, here), bullet)
        else:
            yield "paragraph", begins, Line(_cut(text, start, end, here))


def _cut(text: str, start: int, end: int, claims: Sequence[tuple[int, Written]]) -> list[Stretch]:
    stretches = []
    for n, own in claims:
        first = max(start, own.start)
        stretches += [Stretch(text[start:first]), Stretch(text[first : own.end], n)]
        start = own.end
    return [one for one in (*stretches, Stretch(text[start:end])) if one.words]
