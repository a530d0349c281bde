"""The headers and footers of a text document, each once and without the numbers of pages."""

import re
from collections.abc import Callable, Iterable, Iterator

from gatework.sources.document_builder import clean
from gatework.sources.formats.office import style_markers
from gatework.sources.formats.office.elements import Element, local

PAGE = "\ufffc"
"""Stands for a field that counts pages."""
COUNTS_PAGES = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)

_NUMBER = re.compile(
    rf"(?:[-–—(\[] ?)?(?:\b(?:page|pg\.?|p\.|seite)[ :|]{{0,3}}|[第共总] ?|页码[:：]? ?)?{PAGE}"
    rf"(?: ?[页頁])?(?:[ ,，]{{0,2}}(?:(?:/|of|von) ?)?(?:[第共总] ?)?{PAGE}(?: ?[页頁])?"
    rf"| ?(?:/|of|[,，/]? ?共) ?\d{{1,4}}\b(?: ?[页頁])?)?(?: \| ?p ?a ?g ?e\b)?(?: ?[-–—)\]])?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]")


def distinct(flagged: Iterable[str]) -> list[str]:
    lines = (line for text in flagged for line in style_markers.written(text).split("\n"))
    unnumbered = (_NUMBER.sub(" ", " ".join(line.split())) for line in lines)
    return list(dict.fromkeys(filter(_WORD.search, (clean(n).strip(" |·•") for n in unnumbered))))


def lines(holder: Element, own_text: Callable[[Element], str]) -> Iterator[str]:
    """Yield the paragraphs under `holder`. A table's row is one, so that labels keep values."""
    for child in holder:
        if local(child) in ("tr", "table-row"):
            yield " ".join(lines(child, own_text))
            continue
        # A text box stands inside a paragraph, and has its own.
        inner = list(lines(child, own_text))
        if local(child) in ("p", "h"):
            yield own_text(child)
            child.clear(keep_tail=True)
        yield from inner
