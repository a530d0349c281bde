"""How many points a source gets, and for which of its sections. No model is involved."""

import math
import re
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Literal, TypeAlias

from gatework import Document, Mark
from gatework.text import estimate_tokens, parts
from gatework.text.body_sentences import length_in_words, without_blocks

from .listed_items import items_of

Depth: TypeAlias = Literal["brief", "normal", "full"]
MOST_POINTS = 5

# From so many words of prose, a source gets points for its sections too.
_LONG_ARTICLE, _LONG_DOCUMENT, _LONG_AT_FULL_DEPTH = 5000, 2000, 300
# They grow as the root of the length: 22 for 10,000 words, 70 for 100,000.
_POINTS_PER_ROOT = {"normal": 0.22, "full": 0.44}
_FEWEST_WORDS = 50
_POINTS_PER_STRETCH = 3
_LARGEST_SHARE = 0.6
_APPARATUS = re.compile(
    r"[\d.\s]*(?:references|bibliography|works cited|acknowledge?ments?|(?:table of )?contents"
    r"|index|copyright|(?:foot|end)notes|参考文献|参考资料|致\s*谢|目\s*录|索引|版权信息)[:：]?",
    re.I,
)
# A heading may have been missed, so that one of these seems to run on through the book.
_LARGEST_APPARATUS = 0.35
_ABSTRACT = re.compile(r"abstract|摘\s*要", re.I)


@dataclass(frozen=True)
class Section:
    """`title` is empty where the source has no heading for it."""

    start: int
    end: int
    title: str = ""
    points: int = 0


@dataclass(frozen=True)
class Outline:
    """The `sections` follow the main points. A list's `items` are its main points, one each."""

    sections: tuple[Section, ...] = ()
    items: tuple[tuple[int, int], ...] = ()

    @property
    def most(self) -> int:
        return len(self.items) or MOST_POINTS


def outline_of(document: Document, depth: Depth) -> Outline:
    if depth == "brief":
        return Outline()
    if items := items_of(document):
        return Outline(items=tuple(items))
    prose = replace(document, text=without_blocks(document, ("code", "table", "comment")))
    words = round(length_in_words(prose.text))
    long = _LONG_ARTICLE if document.media == "article" else _LONG_DOCUMENT
    if words < (_LONG_AT_FULL_DEPTH if depth == "full" else long):
        return Outline()
    total = round(_POINTS_PER_ROOT[depth] * math.sqrt(words))
    headed = _by_headings(prose, total)
    sections = headed or _stretches(document, total)
    sizes = [_worth(prose, section, has_headings=bool(headed)) for section in sections]
    per_word = total / max(1, sum(sizes))
    shared = zip(sections, sizes, strict=True)
    return Outline(tuple(replace(s, points=n and max(1, round(n * per_word))) for s, n in shared))


def _by_headings(document: Document, most: int) -> list[Section]:
    """Cut at the highest level of heading that really divides the text."""
    size = len(document.text)
    headings = [m for m in document.marks if m.kind == "heading" and m.label != document.title]
    for level in sorted({_rank(mark) for mark in headings}):
        marks = [mark for mark in headings if _rank(mark) <= level]
        marks[:0] = [Mark(0, "heading", "")] if marks[0].offset else []
        ends = [mark.offset for mark in marks[1:]] + [size]
        sections = [Section(m.offset, end, m.label) for m, end in zip(marks, ends, strict=True)]
        if all(one.end - one.start <= _LARGEST_SHARE * size for one in sections):
            return _joined(document, _with_parents(document, marks, sections), most)
    return []


def _with_parents(document: Document, marks: list[Mark], sections: list[Section]) -> list[Section]:
    """A chapter with no words of its own gets no points, so its first section carries its name."""
    named = sections[:1]
    for (above, mark), (parent, one) in zip(pairwise(marks), pairwise(sections), strict=True):
        is_first = _rank(above) < _rank(mark) and not _worth(document, parent)
        is_named = is_first and not any(_is_apparatus(document, s) for s in (parent, one))
        named.append(replace(one, title=f"{parent.title} › {one.title}") if is_named else one)
    return named


def _rank(mark: Mark) -> float:
    return mark.level or math.inf


def _joined(document: Document, sections: list[Section], most: int) -> list[Section]:
    """Join neighbours, where there are far more sections than points to give."""
    worthy = (one for one in sections if _worth(document, one))
    if next(islice(worthy, int(most * 1.5), None), None) is None:
        return sections
    least = len(document.text) / most
    groups: list[list[Section]] = []
    for one in sections:
        last = groups[-1] if groups else None
        is_open = last and last[-1].end - last[0].start < least
        if last and is_open and not any(_is_apparatus(document, s) for s in (last[-1], one)):
            last.append(one)
        else:
            groups.append([one])
    return [Section(group[0].start, group[-1].end, _name(group)) for group in groups]


def _name(group: list[Section]) -> str:
    titles = [one.title for one in group if one.title]
    return " … ".join(dict.fromkeys(titles[:1] + titles[-1:]))


def _stretches(document: Document, total: int) -> list[Section]:
    """Cut a text without headings into even stretches, between paragraphs where it can."""
    text, count = document.text, max(2, round(total / _POINTS_PER_STRETCH))
    spans = parts(text, math.ceil(estimate_tokens(text) * 1.1 / count))
    cuts = [0]
    for start, end in spans[1:]:
        gap = text.find("\n\n", start - 2, start + (end - start) // 4)
        cuts.append(start if gap < 0 else gap + 2)
    return [Section(start, end) for start, end in pairwise([*cuts, len(text)])]


def _worth(document: Document, section: Section, *, has_headings: bool = True) -> int:
    """Return its words, or 0 if it gets no points. The main points stand for how it opens."""
    is_short = section.end - section.start < len(document.text) / 8
    is_opening = _ABSTRACT.fullmatch(section.title) or not (section.start or section.title)
    if _is_apparatus(document, section) or (is_short and is_opening and has_headings):
        return 0
    words = round(length_in_words(document.text[section.start : section.end]))
    return words if words >= _FEWEST_WORDS else 0


def _is_apparatus(document: Document, section: Section) -> bool:
    share = (section.end - section.start) / len(document.text)
    return share <= _LARGEST_APPARATUS and bool(_APPARATUS.fullmatch(section.title))
