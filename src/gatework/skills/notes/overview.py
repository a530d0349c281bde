"""What the classifier is shown of a source that is longer than its card allows."""

from gatework import Document
from gatework.text import estimate_tokens, key_sentences, parts

_GAP = "\n[…]\n"
_OPENING_SHARE, _HEADINGS_SHARE = 0.4, 0.2
_MOST_SENTENCES = 30
_LONGEST_HEADING_TOKENS = 40

_Span = tuple[int, int]


def overview(document: Document, budget: int) -> str:
    """Return the text if it fits, else its opening, its headings and key sentences, in order."""
    text = document.text
    if estimate_tokens(text) <= budget:
        return text
    # A token has at most four characters, so the rest need not be split.
    opening = parts(text[: 4 * budget], int(budget * _OPENING_SHARE))[0][1]
    headings = _fitting(text, _headings(document), opening, int(budget * _HEADINGS_SHARE))
    left = budget - _cost(text, [(0, opening), *headings])
    sentences = [span for span in key_sentences(document, _MOST_SENTENCES) if span not in headings]
    spans = sorted([(0, opening), *headings, *_fitting(text, sentences, opening, left)])
    return _GAP.join(text[start:end].strip() for start, end in spans)


def _headings(document: Document) -> list[_Span]:
    starts = (mark.offset for mark in document.marks if mark.kind == "heading")
    spans = ((start, document.text.find("\n", start)) for start in starts)
    return [span for span in spans if _cost(document.text, [span]) <= _LONGEST_HEADING_TOKENS]


def _fitting(text: str, spans: list[_Span], after: int, budget: int) -> list[_Span]:
    """Thin them out evenly, so that the end of a source is shown as much as its start."""
    spans = [(start, end) for start, end in spans if after <= start < end]
    count = min(len(spans), budget)
    while True:
        chosen = [spans[(2 * n + 1) * len(spans) // (2 * count)] for n in range(count)]
        if count <= 0 or _cost(text, chosen) <= budget:
            return chosen
        count -= 1


def _cost(text: str, spans: list[_Span]) -> int:
    return sum(estimate_tokens(text[start:end] + _GAP) for start, end in spans)
