"""A document as sentences that read the same however they are wrapped, bulleted or numbered."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gatework import Document
from gatework.text import notation, sentences

from .word_diff import tokens

_LINE = re.compile(r"\S(?:[^\r\n\u2028\u2029]*\S)?")
_BULLET = re.compile(
    r"""(?:[-*+–—]\s+ | [•◦▪■●○‣·\uf0b7]\s* | [①-⑳]\s*
    | [(（](?:\d{1,2}|[A-Za-z]|[ivx]{1,4}|[一二三四五六七八九十]{1,3})(?:\)\s*|）\s*)
    | (?:[a-z]|[ivx]{1,4}|[IVX]{2,4})[.)]\s+ | [一二三四五六七八九十]{1,3}、\s*
    | 第[\d一二三四五六七八九十百零]{1,6}[条章节][\s：]+)(?=\S)""",
    re.VERBOSE,
)
_LABEL = re.compile(
    r"""(?:(?:Section|Article|Clause)\s(?=[\d.]+[.:]\s))?
    (?:(\d{1,4}(?:\.\d{1,3})*|[A-Z])(?:[.)]\s+|(?<=\d):\s+(?=[A-Z])|[、）．](?!\d)\s*|\.(?=[一-鿿]))
    | (\d{1,3}(?:\.\d{1,3})+)\s+(?=[A-Z][a-z\s]|[一-鿿](?<![万亿元倍米天年个])))(?=\S)""",
    re.VERBOSE,
)
_CLOSED = re.compile(r"""[.!?:;。！？：；…][”’」』）"')\]]*$""")
_UNFINISHED = re.compile(r"(?:[,，、]|\b(?:[Tt]he|an?|of|to|in|by|for|with|within|and|or|is))$")
_FULL_LINE_BYTES = 56
_TITLE_CHARS = 60


@dataclass(frozen=True)
class Passage:
    """A sentence, heading or row. Two with the same `key` say the same thing.

    `under` is the index of the heading or the list's opening line above it, or -1.
    """

    start: int
    end: int
    text: str
    tokens: tuple[str, ...]
    key: str
    heading: bool
    under: int


@dataclass(frozen=True)
class _Line:
    start: int
    end: int
    text: str
    item: bool
    heading: bool
    literal: bool


def passages(document: Document) -> list[Passage]:
    """Cut the text into passages that leave out only white space and the labels of lists."""
    found: list[Passage] = []
    section = opening = -1
    for lines in _unwrapped(document):
        first = lines[0]
        # Spaces stand in for the line breaks, so that offsets still point into the document.
        flat = re.sub(r"\s", " ", document.text[first.start : lines[-1].end])
        spans = [(0, len(flat))] if first.literal else sentences(flat)
        heading = first.heading or (len(spans) == 1 and _looks_like_title(first, flat))
        opening = opening if first.item and not heading else -1
        for left, right in spans:
            start, end = first.start + left, first.start + right
            if said := tuple(tokens(flat[left:right])):
                key = " ".join(said if first.literal else _without_stop(said))
                under = max(section, opening)
                text = document.text[start:end]
                found.append(Passage(start, end, text, said, key, heading, under))
        if heading:
            section = len(found) - 1
        elif flat.endswith((":", "：")):
            opening = len(found) - 1
    return found


def _without_stop(said: tuple[str, ...]) -> tuple[str, ...]:
    # Whether an item ends in a stop, a semicolon or nothing is part of a list's style.
    return said[:-1] if len(said) > 1 and said[-1] in ".;," else said


def _is_closed(text: str) -> bool:
    return bool(_CLOSED.search(notation.without_last_marks(text)[-8:]))


def _looks_like_title(line: _Line, text: str) -> bool:
    plain = not (line.item or line.literal or _is_closed(text))
    return plain and len(text.encode()) < _TITLE_CHARS and not re.search(r"[:：,，]", text)


def _unwrapped(document: Document) -> Iterator[list[_Line]]:
    group: list[_Line] = []
    for line in _lines(document):
        if group and not _runs_on(group[-1], line):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _runs_on(above: _Line, below: _Line) -> bool:
    if above.heading or above.literal or below.heading or below.literal or below.item:
        return False
    if below.text[0] in "。，；、！？）”」":
        return True
    tail = above.text[-12:]
    if _is_closed(above.text):
        return False
    full = len(above.text.encode()) >= _FULL_LINE_BYTES
    if below.text[0].islower():
        return full or " " in above.text or _is_closed(below.text)
    return bool(_UNFINISHED.search(tail)) or (full and not above.item and tail[-1].isalnum())


def _lines(document: Document) -> Iterator[_Line]:
    text = document.text
    headings = {mark.offset for mark in document.marks if mark.kind == "heading"}
    literal = bytearray(len(text) + 1)
    for block in document.blocks:
        if block.kind in ("code", "table"):
            literal[block.start : block.end] = b"\1" * (block.end - block.start)
    lines = [(line, _LABEL.match(line[0])) for line in _LINE.finditer(text)]
    numbers = {_ordinal(label) for _, label in lines if label}
    for line, label in lines:
        marker = label if label and _counts(label, numbers) else _BULLET.match(line[0])
        is_literal = bool(literal[line.start()])
        skip = marker.end() if marker and not is_literal else 0
        start = line.start() + skip
        yield _Line(
            start, line.end(), line[0][skip:], skip > 0, line.start() in headings, is_literal
        )


def _ordinal(label: re.Match[str]) -> tuple[int, ...]:
    name = label[1] or label[2]
    return (-1, ord(name)) if name.isalpha() else tuple(map(int, name.split(".")))


def _counts(label: re.Match[str], numbers: set[tuple[int, ...]]) -> bool:
    """A number that opens a line is a label only in a series. Alone, it may be a fact."""
    *parent, last = _ordinal(label)
    if last == 1 and (not parent or tuple(parent) in numbers):
        return True
    return (*parent, last - 1) in numbers or (*parent, last + 1) in numbers
