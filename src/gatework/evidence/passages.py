"""The parts of a source that bear on a claim."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gatework.evidence.claim_case import Case, Evidence
from gatework.evidence.folded_text import Span
from gatework.evidence.per_source import per_source
from gatework.text import estimate_tokens, parts, sentences, words
from gatework.types import Document

_PASSAGE_TOKENS = 200
_RETRIEVED = 4
_OMISSION = "\n\n[…]\n\n"


class Passage(NamedTuple):
    document: int
    start: int
    end: int


sentences_of = per_source(sentences)


def sentences_around(evidence: Evidence) -> Span:
    """Return the span of the whole sentences that the quote touches."""
    spans = sentences_of(evidence.document.text)
    first = bisect_right(spans, evidence.start, key=lambda span: span[0]) - 1
    last = bisect_right(spans, evidence.end - 1, key=lambda span: span[0]) - 1
    return spans[first][0], spans[last][1]


def own_sentences(evidence: Evidence) -> str:
    return evidence.document.text[slice(*sentences_around(evidence))]


class Index:
    """Sources cut into passages, which are found by place or by the rare words they share."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._passages = [
            Passage(number, *span)
            for number, document in enumerate(documents)
            for span in parts(document.text, _PASSAGE_TOKENS)
        ]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for at, passage in enumerate(self._passages):
            for word in set(words(self._text(passage))):
                self._holders[word].append(at)

    def passages(self, case: Case, max_tokens: int) -> set[Passage]:
        """Return the passages that hold the quote, then its neighbours and the best matches."""
        held = self._holding(case.evidence) if case.evidence else []
        beside = [held[0] - 1, held[-1] + 1] if held else []
        matches = self._matching(f"{case.claim.claim} {case.claim.quote}")
        chosen = {self._passages[at] for at in held or matches[:1]}
        for at in [*beside, *matches[: 1 if held else None]]:
            if 0 <= at < len(self._passages):
                wider = chosen | {self._passages[at]}
                if estimate_tokens(self.excerpt(wider)) <= max_tokens:
                    chosen = wider
        return chosen

    def excerpt(self, passages: Iterable[Passage]) -> str:
        """Join passages in the order of the source, marking what is left out between them."""
        pieces = []
        reached = None
        for passage in sorted(passages):
            if reached not in (None, (passage.document, passage.start)):
                pieces.append(_OMISSION)
            pieces.append(self._text(passage))
            reached = (passage.document, passage.end)
        return "".join(pieces)

    def _text(self, passage: Passage) -> str:
        return self._documents[passage.document].text[passage.start : passage.end]

    def _holding(self, evidence: Evidence) -> list[int]:
        return [
            at
            for at, (document, start, end) in enumerate(self._passages)
            if self._documents[document] is evidence.document
            and start < evidence.end
            and evidence.start < end
        ]

    def _matching(self, query: str) -> list[int]:
        scores: dict[int, float] = defaultdict(float)
        # Sorted, so that the same claim makes the same request in any process.
        for word in sorted(set(words(query))):
            holders = self._holders.get(word, [])
            for at in holders:
                scores[at] += math.log(1 + len(self._passages) / len(holders))
        return sorted(scores, key=lambda at: (-scores[at], at))[:_RETRIEVED]
