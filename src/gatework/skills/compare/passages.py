"""A document as sentences that read the same however they are wrapped, bulleted or numbered."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from gatework import Document
from gatework.text import notation, sentences

from .cross_references import CrossReference, cross_references
from .findings import Span
from .labels import ATTACHED, Label
from .lines import CELL_EDGE, Line, is_closed, is_unfinished, lines
from .word_diff import BAR, tokens

_RUN_IN_TITLE = re.compile(r"[A-Z][\w-]*(?: (?:[A-Z][\w-]*|of|and|to|for|&)){0,5}\.")
_FULL_LINE_BYTES = 56
_TITLE_CHARS = 60


@dataclass(frozen=True)
class Passage:
    """A sentence, heading or row. Two with the same `key` say the same, but for `references`.

    `under` is the index of the heading or the list's opening line above it, or -1. `level` is
    that of a heading which the file marks as one, and one that `titles` may name its clause.
    A row has `cells`, and `table` is the index of its table's first row.
    """

    start: int
    end: int
    text: str
    tokens: tuple[str, ...]
    key: str
    heading: bool
    under: int
    references: tuple[CrossReference, ...] = ()
    labels: tuple[Label, ...] = ()
    level: int | None = None
    titles: bool = False
    opens_line: bool = False
    cells: tuple[str, ...] = ()
    table: int = -1


def passages(document: Document, flat_rows: Sequence[Span] = ()) -> list[Passage]:
    """Cut the text into passages that leave out only white space, labels and the bars of tables."""
    found: list[Passage] = []
    section = opening = -1
    for group in _unwrapped(lines(document, flat_rows)):
        first, count = group[0], len(found)
        # Spaces stand in for the line breaks, so that offsets still point into the document.
        flat = re.sub(r"\s", " ", document.text[first.start : group[-1].end])
        spans = [(0, len(flat))] if first.literal else sentences(flat)
        short = len(spans) == 1 and _looks_like_title(first, flat)
        heading = first.heading or (short and not first.item)
        if not heading and any(label.word in ATTACHED for label in first.labels):
            section = -1  # A schedule without a title is no part of the section before it.
        opening = opening if first.item and not heading else -1
        for left, right in spans:
            # A footnote stands wherever its format puts it.
            under = -1 if first.note else max(section, opening)
            passage = _passage(
                document, first, flat[left:right], first.start + left, heading, under
            )
            if passage.tokens:
                found.append(passage)
        if len(found) == count:
            continue
        run_in = bool(spans[1:] and _RUN_IN_TITLE.fullmatch(found[count].text))
        found[count] = replace(
            found[count],
            labels=first.labels,
            level=first.level,
            titles=heading or run_in or (short and not flat[0].islower()),
            opens_line=True,
            table=_table(document, found[count - 1] if count else None, first, count),
        )
        if heading:
            section = len(found) - 1
        elif flat.endswith((":", "：")):
            opening = len(found) - 1
    return found


def _passage(
    document: Document, line: Line, flat: str, start: int, heading: bool, under: int
) -> Passage:
    references = tuple(cross_references(flat))
    said = keyed = tuple(tokens(flat))
    if references:
        # Whether these changed depends on the clauses, which are matched first.
        hidden = notation.masked(flat, [(one.start, one.end) for one in references], "\0")
        keyed = tuple(tokens(re.sub("\0+", "§", hidden)))
    key = " ".join(keyed if line.literal else _without_stop(keyed))
    cells = tuple(cell.strip() for cell in CELL_EDGE.split(flat)) if line.row else ()
    if cells:
        said = tuple(word for cell in cells for word in tokens(cell))
        key = key.removesuffix(f" {BAR}")
    end = start + len(flat)
    text = document.text[start:end]
    return Passage(start, end, text, said, key, heading, under, references, cells=cells)


def _table(document: Document, above: Passage | None, line: Line, index: int) -> int:
    if not line.row:
        return -1
    goes_on = above and above.cells and "\n\n" not in document.text[above.end : line.start]
    return above.table if above and goes_on else index


def _without_stop(said: tuple[str, ...]) -> tuple[str, ...]:
    # Whether an item ends in a stop, a semicolon or nothing is part of a list's style.
    return said[:-1] if len(said) > 1 and said[-1] in ".;," else said


def _looks_like_title(line: Line, text: str) -> bool:
    plain = not (line.literal or is_closed(text))
    return plain and len(text.encode()) < _TITLE_CHARS and not re.search(r"[:：,，]", text)


def _unwrapped(wrapped: Iterable[Line]) -> Iterator[list[Line]]:
    group: list[Line] = []
    for line in wrapped:
        if group and not _runs_on(group[-1], line):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _runs_on(above: Line, below: Line) -> bool:
    if above.heading or above.literal or below.heading or below.literal or below.item:
        return False
    if below.text[0] in "。，；、！？）”」":
        return True
    if is_closed(above.text):
        return False
    full = len(above.text.encode()) >= _FULL_LINE_BYTES
    if below.text[0].islower():
        return full or " " in above.text or is_closed(below.text)
    return is_unfinished(above.text) or (full and not above.item and above.text[-1].isalnum())
