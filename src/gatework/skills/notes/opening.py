"""Where a source begins to speak, past its cover, its licence and its table of contents."""

import re
from dataclasses import replace

from gatework import Block, Document, Mark
from gatework.text.body_sentences import each_statement, is_finished

_SEARCHED_CHARS = 40_000
_LICENCE = re.compile(r"licen[sc]e|warrant(?:y|ies)|redistribut|copyright|许可|版权|担保", re.I)


def opening_sentences(document: Document, most: int | None = None) -> list[tuple[int, int]]:
    """Return the first statements. Where some have a full stop, those without are not prose."""
    is_of_licences = _LICENCE.search(document.title)
    finished: list[tuple[int, int]] = []
    others: list[tuple[int, int]] = []
    for start, end in each_statement(part_of(document, 0, _SEARCHED_CHARS)):
        sentence = document.text[start:end]
        if is_of_licences or not _LICENCE.search(sentence):
            (finished if is_finished(sentence) else others).append((start, end))
        if len(finished) == most:
            break
    return finished or others[:most]


def part_of(document: Document, start: int, end: int) -> Document:
    marks = (m for m in document.marks if start <= m.offset < end)
    blocks = (b for b in document.blocks if b.start < end and start < b.end)
    return replace(
        document,
        text=document.text[start:end],
        marks=tuple(Mark(m.offset - start, m.kind, m.label) for m in marks),
        blocks=tuple(
            Block(max(b.start - start, 0), min(b.end, end) - start, b.kind) for b in blocks
        ),
    )
