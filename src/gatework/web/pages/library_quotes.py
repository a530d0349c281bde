"""Finds quoted words in a text that may be laid out in another way, or have changed since."""

import re

from gatework.text import sentences
from gatework.web.pages.review_excerpts import Span

# A shorter sentence is too likely to stand somewhere else by chance.
_LEAST_LETTERS = 8


def locate(text: str, quote: str, at: int = 0) -> Span | None:
    """Return where `quote` stands, nearest to `at`, widened to whole sentences.

    Only letters and digits are compared. If it is not there whole, its longest sentence that is
    there counts: a hit in a note runs from a point into its quote.
    """
    if quote.strip() and text.startswith(quote, at):
        return at, at + len(quote)
    parts = (_letters(quote[start:end]) for start, end in sentences(quote))
    long = sorted((part for part in parts if len(part) >= _LEAST_LETTERS), key=len, reverse=True)
    for letters in filter(None, [_letters(quote), *long]):
        spans = [found.span() for found in re.finditer(r"[\W_]*".join(letters), text)]
        if spans:
            return _widened(text, *min(spans, key=lambda span: abs(span[0] - at)))
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _widened(text: str, start: int, end: int) -> Span:
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end)
    around = sentences(text[first : last if last >= 0 else None])
    touched = [(first + a, first + b) for a, b in around if first + a < end and first + b > start]
    return (touched[0][0], touched[-1][1]) if touched else (start, end)
