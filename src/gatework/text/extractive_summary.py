"""The few sentences that best stand for a document, chosen without a model.

A sentence is central when its words recur in the others. Each is compared with the document's
word counts and then with the few already chosen, never with every other sentence.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice

from gatework.text import sentence_kinds
from gatework.text.body_sentences import each_statement, is_finished, statements
from gatework.text.notation import Span
from gatework.text.sentences import PAIRS
from gatework.text.stopwords import content_words
from gatework.text.words import length_in_words
from gatework.types import Document

# The share of the shorter sentence's words that makes two sentences say the same.
_REPEAT = 0.65
# A sentence worth less than this share of the best one would be padding.
_FLOOR = 0.2
_USUAL = 3
_FINDING, _QUANTITY = 1.25, 1.3
# All that wording can add to a score, and a little for rounding.
_BEST_WORDING = _FINDING * _QUANTITY * 1.000001
_MID_SENTENCE = re.compile(r"[a-z]+,? [a-zA-Z]")
_NUMBER = re.compile(r"\d[\d.,]*")


@dataclass
class _Candidate:
    """Its wording is rated only if it could still win. Until then, `ceiling` bounds its score."""

    sentence: str
    span: Span
    terms: frozenset[str]
    position: float
    weight: float
    favour: int
    length: float

    @property
    def ceiling(self) -> float:
        return self.weight * _fit(self.length) * _BEST_WORDING * self.favour

    @cached_property
    def stands_alone(self) -> bool:
        return stands_alone(self.sentence)

    @cached_property
    def score(self) -> float:
        worth = _worth(self.sentence, self.length)
        return self.weight * worth * (1 if self.stands_alone else 0.5) * self.favour


def key_sentences(document: Document, most: int = 5, *, about: str = "") -> list[tuple[int, int]]:
    """Return the spans of up to `most` central, distinct, whole sentences, in reading order.

    A thin document gives fewer, or none. The same document always gives the same spans.
    Sentences that use the words of `about` are favoured.
    """
    return sorted(islice(ranked_sentences(document, about=about), max(most, 0)))


def ranked_sentences(document: Document, *, about: str = "") -> Iterator[Span]:
    """Yield the key sentences, the best first."""
    pool = sorted(_candidates(document, about), key=lambda c: c.ceiling, reverse=True)
    best = _best(pool, lambda c: c.score)
    floor = _FLOOR * best.score if best else 0
    chosen: list[_Candidate] = []

    def value(candidate: _Candidate, *, whole: bool) -> float | None:
        if any(_overlap(candidate, other) >= _REPEAT for other in chosen):
            return None
        least = floor if len(chosen) >= _USUAL else floor / 2 if chosen else 0
        if (whole and not candidate.stands_alone) or candidate.score < least:
            return None
        return candidate.score * _novelty(candidate, chosen)

    while True:
        best = _best(pool, partial(value, whole=True))
        # A sentence that leans on its neighbours is taken only to reach the usual number.
        if best is None and len(chosen) < _USUAL:
            best = _best(pool, partial(value, whole=False))
        if best is None:
            return
        chosen.append(best)
        yield best.span


def has_key_sentence(document: Document) -> bool:
    """Say whether `key_sentences` would find any, without reading on when that is sure."""
    for count, (start, end) in enumerate(each_statement(document), 1):
        sentence = document.text[start:end]
        if count >= _USUAL and is_finished(sentence) and len(set(content_words(sentence))) > 1:
            return True
    return bool(_candidates(document, ""))


def _best(pool: list[_Candidate], value: Callable[[_Candidate], float | None]) -> _Candidate | None:
    """`pool` has the highest ceilings first. Of two equal values, the earlier sentence wins."""
    best, highest = None, (0.0, 0.0)
    for candidate in pool:
        if best and candidate.ceiling < highest[0]:
            break
        found = value(candidate)
        if found is not None and (not best or (found, -candidate.position) > highest):
            best, highest = candidate, (found, -candidate.position)
    return best


def _candidates(document: Document, about: str) -> list[_Candidate]:
    text = document.text
    spans = statements(document)
    if len(spans) < _USUAL:
        # A question's substance is in its answers.
        spans = statements(document, others=True)
    # Among real prose, a line without a full stop is a heading, a caption or a menu.
    finished = {(a, b) for a, b in spans if is_finished(text[a:b]) or text[b - 1] in "；;"}
    if len(finished) >= max(_USUAL, len(spans) / 5):
        spans = [(a, b) for a, b in spans if (a, b) in finished or length_in_words(text[a:b]) >= 24]
    first: dict[str, Span] = {}
    for start, end in spans:
        first.setdefault(text[start:end], (start, end))
    terms = [frozenset(content_words(sentence)) for sentence in first]
    title, wanted = frozenset(content_words(document.title)), frozenset(content_words(about))
    weights = _weights(terms, title)
    found = []
    for index, ((sentence, span), own) in enumerate(zip(first.items(), terms, strict=True)):
        if len(own) < 2:
            continue
        # fsum is exact, so the order in which a set yields its words cannot break a tie.
        centrality = math.fsum(map(weights.__getitem__, own)) / (len(own) + 6) ** 0.8
        opens_line = text[span[0] - 1 : span[0]] in "\n"
        prominence = (1 + 0.5 / (1 + index / 2)) * (1.1 if opens_line else 1)
        on_topic = 1 + 0.5 * len(own & title) / max(4, len(title))
        weight, favour = centrality * prominence * on_topic, 1 + len(own & wanted)
        position, length = index / len(first), length_in_words(sentence)
        found.append(_Candidate(sentence, span, own, position, weight, favour, length))
    return found


def _weights(term_sets: list[frozenset[str]], title: frozenset[str]) -> dict[str, float]:
    counts = Counter(chain.from_iterable(term_sets))
    by_count = {count: 0.4 + math.log(count) for count in set(counts.values())}
    weights = dict(zip(counts, map(by_count.__getitem__, counts.values()), strict=True))
    weights.update({term: weights[term] * 1.6 for term in title if term in weights})
    return weights


def _fit(length: float) -> float:
    return float(min(1, length / 12, (42 / length) ** 1.3))


def _worth(sentence: str, length: float) -> float:
    """Rate how well a sentence would read as a note, with nothing around it."""
    factors = (
        (sentence_kinds.FINDING.found_in(sentence), _FINDING),
        (sentence_kinds.QUANTITY.search(sentence), _QUANTITY),
        (len(_NUMBER.findall(sentence)) > 6, 0.6),
        (sentence_kinds.CITATION.found_in(sentence), 0.7),
        (sentence_kinds.CHATTER.search(sentence), 0.75),
        (sentence[0] in '“"「', 0.7),
        (not is_finished(sentence), 0.5),
        (not _is_balanced(sentence), 0.4),
    )
    return _fit(length) * math.prod(factor for applies, factor in factors if applies)


def stands_alone(sentence: str) -> bool:
    leans = sentence_kinds.LEANING.found_in(sentence)
    return not leans and not _MID_SENTENCE.match(sentence) and _is_balanced(sentence)


def _is_balanced(sentence: str) -> bool:
    plain = sentence.replace("（", "(").replace("）", ")")
    return plain.count('"') % 2 == 0 and all(
        plain.count(opener) == plain.count(closer)
        for opener, closer in PAIRS.items()
        if opener != "（"
    )


def _overlap(one: _Candidate, other: _Candidate) -> float:
    return len(one.terms & other.terms) / min(len(one.terms), len(other.terms))


def _novelty(candidate: _Candidate, chosen: list[_Candidate]) -> float:
    """Favour what is far from the chosen sentences, both in wording and in the document."""
    overlap = max((_overlap(candidate, other) for other in chosen), default=0)
    distance = min((abs(candidate.position - other.position) for other in chosen), default=1)
    return (1 - overlap) * min(1, 0.7 + 2 * distance)
