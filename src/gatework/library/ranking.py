"""Scores the sentences of the passages that a question has turned up. All pure.

The weights were fitted by regression on the working half of the benchmark's questions
(`benchmarks/ask.py`), and rounded.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from gatework.library.index import Row
from gatework.library.question import Question
from gatework.library.terms import is_han, tokens
from gatework.text import estimate_tokens, language_of, sentences
from gatework.text.normal_form import standing

# Without these, a word that a small library lacks would outweigh all that it has.
_IMAGINED_PASSAGES = 30
_USUAL_TOKENS = 170
_LONG_SENTENCE_TOKENS = 80
_PRONOUN = re.compile(r"(?:He|She|It|His|Her|Its|They|Their|This|These)\b|[他她它其该这]")


@dataclass(frozen=True)
class Likeness:
    """How alike in meaning a passage and its sentences are to the question: 0 is unrelated."""

    passage: float
    sentences: Sequence[float]


@dataclass(frozen=True)
class Scored:
    """A sentence at `start:end` in its `row`. `covered` is its share of the question's words.

    It `tells` if it has more than those words, and the date or amount that was asked for.
    """

    row: Row
    start: int
    end: int
    score: float
    covered: float
    alike: float
    is_foreign: bool
    tells: bool

    @property
    def is_likely(self) -> bool:
        """Whether it looks like an answer."""
        by_meaning = self.is_foreign and self.alike + self.covered / 6 >= 0.44
        return by_meaning or self.covered + self.alike / 2 >= 0.71


class Weights:
    """What each of a question's terms is worth. `size` counts the passages in its language."""

    def __init__(self, question: Question, frequencies: Mapping[str, int], size: int) -> None:
        def worth(term: str) -> float:
            held = frequencies[term]
            return math.log(1 + (max(size - held, 0) + _IMAGINED_PASSAGES) / (held + 0.5))

        # A pair of characters that no passage has is mostly the seam between two words.
        self.words = {
            term: weight * worth(term)
            for term, weight in question.words.items()
            if frequencies[term] or not is_han(term)
        }
        self._units = {term: weight * worth(term) for term, weight in question.units.items()}
        self._new = {
            term for term, weight in (question.words | question.units).items() if weight == 1
        }

    def share(self, held: Set[str]) -> float:
        return (_share(self.words, held) + _share(self._units, held)) / 2

    def new_share(self, held: Set[str]) -> float:
        """The same, of the words that no earlier question has brought."""
        both = (
            {t: w for t, w in one.items() if t in self._new} for one in (self.words, self._units)
        )
        return sum(_share(one, held) for one in both) / 2 if self._new else self.share(held)

    def bm25(self, counts: Mapping[str, int], length: int) -> float:
        damping = 1.2 * (0.25 + 0.75 * length / _USUAL_TOKENS)
        return sum(w * counts[t] / (counts[t] + damping) for t, w in self.words.items())


def rank(
    question: Question, weights: Weights, rows: Sequence[Row], likeness: Mapping[int, Likeness]
) -> list[Scored]:
    """Return every sentence, best first. `likeness` has the rows that have vectors, by id."""
    read = [_Read(row) for row in rows]
    matches = [weights.bm25(one.counts, estimate_tokens(one.row.text)) for one in read]
    best = max(matches, default=0) or 1
    found = [
        scored
        for one, match in zip(read, matches, strict=True)
        for scored in _sentences(question, weights, one, match / best, likeness)
    ]
    # Meaning is the weaker sign, so the other language yields as far as the words were found.
    covered = max((one.covered for one, _ in found if not one.is_foreign), default=0)
    settled = [
        replace(one, score=max(one.score, by_meaning - 5 * covered)) if one.is_foreign else one
        for one, by_meaning in found
    ]
    return sorted(settled, key=lambda one: -one.score)


class _Read:
    def __init__(self, row: Row) -> None:
        self.row = row
        self.spans = sentences(row.text)
        held = [tokens(row.text[start:end]) for start, end in self.spans]
        self.sentences = list(map(set, held))
        self.title, names = set(tokens(row.title)), set(tokens(row.names))
        self.counts = Counter(term for one in (*held, self.title | names) for term in one)
        self.headings = min(sum(start < row.body_at for start, _ in self.spans), len(held) - 1)
        self.topic = self.title.union(names, *self.sentences[: self.headings])

    def refers_back(self, number: int) -> bool:
        return number < len(self.spans) and bool(
            _PRONOUN.match(self.row.text, self.spans[number][0])
        )


def _sentences(
    question: Question,
    weights: Weights,
    read: _Read,
    match: float,
    likeness: Mapping[int, Likeness],
) -> Iterator[tuple[Scored, float]]:
    """Yield each sentence with the score that its meaning alone would give it."""
    row, meaning = read.row, likeness.get(read.row.id)
    in_passage = weights.share(read.counts.keys())
    for number, (start, end) in [*enumerate(read.spans)][read.headings :]:
        text, alone = row.text[start:end], read.sentences[number]
        own = alone | read.topic
        # An opening sentence that names the title's subject says what that is.
        is_lead = row.start == 0 and number == read.headings and row.kind != "note"
        lead = weights.share(read.title) * _named(read.title, alone) if is_lead else 0
        near = own | read.sentences[number - 1] if number else own
        is_met = question.is_met_by(text) or (question.asks_when and question.is_met_by(row.names))
        excess = max(0, math.log(estimate_tokens(text) / _LONG_SENTENCE_TOKENS))
        score = weights.share(alone) + 4 * weights.share(own) + 4.3 * weights.share(near)
        score += 1.6 * in_passage + 4.6 * match + 6.5 * lead + 2.5 * is_met - 1.1 * excess
        # A question, a lead-in, struck words and a mere echo of the words asked tell nothing.
        score -= 2 * text.endswith(("?", "？", ":", "："))
        is_echo = alone <= question.words.keys() | question.units.keys()
        score -= 6 * (is_echo or not standing(text).text.strip(" -.。"))
        # A sentence that opens with a pronoun is about the same thing as the one before it.
        if read.refers_back(number):
            score += 2 * (weights.share(near) - weights.share(own))
        if read.refers_back(number + 1):
            score += 2.5 * weights.share(read.sentences[number + 1])
        covered = (weights.new_share(near) + weights.new_share(read.counts.keys())) / 2
        # A passage that has no vectors yet is taken to be as alike as its words suggest.
        alike = around = 0.35 + 0.45 * covered
        if meaning:
            alike, around = meaning.sentences[number], meaning.passage
        if likeness:
            score = 2.2 + 0.67 * score + 5 * (alike + around) + 3 * covered
        # A note may have its point in one language, and its quote in the other.
        language = language_of(text) if row.kind == "note" else row.language
        is_foreign = bool(meaning) and language != question.language
        tells = not is_echo and (is_met or not question.expected)
        scored = Scored(row, start, end, score, covered, (alike + around) / 2, is_foreign, tells)
        yield scored, 2 + 17 * alike + 10 * around + 1.2 * is_met + 3 * covered


def _named(title: Set[str], sentence: Set[str]) -> float:
    return min(1, 2 * len(title & sentence) / len(title)) if title else 0


def _share(weights: Mapping[str, float], held: Set[str]) -> float:
    total = sum(weights.values())
    return sum(weight for term, weight in weights.items() if term in held) / total if total else 0
