"""A document's lines, each without its bullet or number, and with what the reader knew of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gatework import Document
from gatework.text import notation

from .findings import Span
from .labels import Label, label_of

CELL_EDGE = re.compile(r"(?<!\S)\|(?!\S)")
_LINE = re.compile(r"\S(?:[^\r\n\u2028\u2029]*\S)?")
_BULLET = re.compile(
    r"(?:[-*+–—]\s+|[•◦▪■●○‣·\uf0b7]\s*|(?P<note>\[\^?(?:\d{1,3}|[ivx]{2,4}|[iv])\]:?\s+))(?=\S)"
)
_RULE = re.compile(r"[-=_*|+:\s─-╿]{3,}")
_CLOSED = re.compile(r"""[.!?:;。！？：；…][”’」』）"')\]]*$""")
_UNFINISHED = re.compile(r"(?:[,，、]|\b(?:[Tt]he|an?|of|to|in|by|for|with|within|and|or|is))$")
_INNER_LABEL = re.compile(r"(?:[.;:] (?:and |or )?|[。；：] ?)(?=[\d(（第]|[a-z]\. )")


@dataclass(frozen=True)
class Line:
    """A `literal` line is code or a row, which is neither joined to another nor cut into sentences.

    `level` is that of a heading which the file marks as one, and a `note` is a footnote.
    """

    start: int
    end: int
    text: str
    item: bool
    level: int | None
    literal: bool
    row: bool
    note: bool
    labels: tuple[Label, ...]

    @property
    def heading(self) -> bool:
        # A row under a bare "Schedule 1" takes over its label and level, but is not its title.
        return self.level is not None and not self.literal


def is_closed(text: str) -> bool:
    return bool(_CLOSED.search(notation.without_last_marks(text)[-8:]))


def is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text[-12:]))


def lines(document: Document, flat_rows: Sequence[Span] = ()) -> Iterator[Line]:
    """Give the lines. Each of `flat_rows` is one, however it was wrapped."""
    text = document.text
    levels = {mark.offset: mark.level for mark in document.marks if mark.kind == "heading"}
    code, rows = (
        [(one.start, one.end) for one in document.blocks if one.kind == kind]
        for kind in ("code", "table")
    )
    table = _inside(text, rows)
    verbatim = _inside(text, [*code, *rows, *flat_rows])
    spans = sorted([*flat_rows, *_spans(notation.masked(text, flat_rows, "\n"), verbatim)])
    written = [text[start:end] for start, end in spans]
    found = [
        None if verbatim[start] else label_of(line, heading=start in levels)
        for (start, _), line in zip(spans, written, strict=True)
    ]
    barred = [bool(CELL_EDGE.search(line)) for line in written]
    waiting: tuple[Label, ...] = ()
    level = None
    for at, label in enumerate(_believed(written, found)):
        (start, end), line = spans[at], written[at]
        level = levels.get(start, None if label or is_closed(line) else level)
        waiting += (label,) if label else ()
        if label and label.written == line:
            continue
        # Recognised pictures and plain text have rows that no block marks.
        in_grid = document.origin == "ocr" or sum(barred[max(0, at - 1) : at + 2]) > 1
        row = bool(table[start]) or (barred[at] and in_grid and not verbatim[start])
        bullet = None if label or verbatim[start] else _BULLET.match(line)
        skip = len(label.written) if label else bullet.end() if bullet else 0
        item, note = bool(waiting or bullet), bool(bullet and bullet["note"])
        literal = row or bool(verbatim[start])
        yield Line(start + skip, end, line[skip:], item, level, literal, row, note, waiting)
        waiting, level = (), None


def _inside(text: str, spans: Sequence[Span]) -> bytearray:
    inside = bytearray(len(text) + 1)
    for start, end in spans:
        inside[start:end] = b"\1" * (end - start)
    return inside


def _spans(text: str, verbatim: bytearray) -> Iterator[Span]:
    """Give each line that is no ruling. One that runs on into the next clause is cut there."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        if verbatim[start]:
            yield start, end
        elif not _RULE.fullmatch(line[0]):
            label = label_of(line[0])
            for edge in _INNER_LABEL.finditer(text, start, end) if label else ():
                inner = label_of(text[edge.end() : end])
                if label and inner and inner.follows(label):
                    yield start, edge.start() + len(edge[0].rstrip())
                    start, label = edge.end(), inner
            yield start, end


def _believed(written: list[str], found: list[Label | None]) -> Iterator[Label | None]:
    """Keep the labels that are neither a fact nor the end of a wrapped sentence."""
    numbers = {one.ordinal for one in found if one and one.is_numbered}
    clause: tuple[int, ...] = ()
    for at, label in enumerate(found):
        if label and label.word:
            wrapped = at > 0 and written[at][0].isascii() and is_unfinished(written[at - 1])
            # Alone on its line, it heads what follows. With nothing to head, it is text.
            heads = any(not one or one.word != label.word for one in found[at + 1 : at + 2])
            believed = not wrapped and (heads or label.written != written[at])
        else:
            believed = label is not None and _counts(label, numbers, clause)
        if label and believed and label.is_numbered:
            clause = label.ordinal
        yield label if believed else None


def _counts(label: Label, numbers: set[tuple[int, ...]], clause: tuple[int, ...]) -> bool:
    """A number that opens a line is a label only in a series, or in the clause that it extends."""
    if label.needs == "nothing":
        return True
    parent, last = label.ordinal[:-1], label.ordinal[-1]
    in_series = (*parent, last - 1) in numbers or (*parent, last + 1) in numbers
    if label.needs == "parts":
        return (last, 1) in numbers
    if label.needs == "neighbours":
        return in_series or (last, 1) in numbers
    opens = last == 1 and (not parent or parent in numbers)
    extends = label.number[1:] != () and clause[: len(parent)] == parent
    return in_series or opens or extends
