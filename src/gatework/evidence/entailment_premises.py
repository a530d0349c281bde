"""The few sentences of a source that an entailment model should read for one claim."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache

from gatework.evidence.folded_text import Span
from gatework.evidence.passages import sentences_of
from gatework.evidence.per_source import per_source
from gatework.evidence.quantities import quantities
from gatework.text import estimate_tokens, language_of, notation, parts
from gatework.text.stopwords import content_words

# The model's time grows with this. The multilingual one gains nothing from a longer premise.
_PREMISE_TOKENS = {"en": 300, "zh": 180}
_SENTENCE_TOKENS = 120
# What a word is still worth once a chosen sentence has it.
_AGAIN = 0.3
_CANDIDATES = 8


def premise(claim: str, text: str, quoted: Span | None = None) -> list[Span]:
    """Return sentences, in order, that cover the claim's words; those at `quoted` come first."""
    room = _PREMISE_TOKENS[language_of(text[:1000])]
    if len(text) < 4 * room and estimate_tokens(text) <= room:
        return [(0, len(text))]
    spans, holders = _index(text)
    chosen: set[int] = set()
    for number in _by_promise(claim, spans, holders, quoted):
        cost = estimate_tokens(text[slice(*spans[number])])
        if number not in chosen and cost <= room:
            chosen.add(number)
            room -= cost
    return [spans[number] for number in sorted(chosen)]


def candidates(claim: str, text: str, quoted: Span) -> list[Span]:
    """Return the few places that might bear out a claim whose quote alone does not.

    They are the quote with a neighbour, and the sentences that have most of the claim's words.
    """
    spans, holders = _index(text)
    own = [n for n, (start, end) in enumerate(spans) if start < quoted[1] and quoted[0] < end]
    ranked = [*_by_promise(claim, spans, holders, None), *range(min(len(spans), _CANDIDATES))]
    others = [spans[n] for n in dict.fromkeys(ranked) if n not in own][:_CANDIDATES]
    widened = [(n - 1, own[-1]) for n in own[:1]] + [(own[0], n + 1) for n in own[-1:]]
    return [(spans[a][0], spans[b][1]) for a, b in widened if a >= 0 and b < len(spans)] + others


# Several checks ask this of each claim in turn.
@lru_cache(maxsize=1)
def closest(claim: str, text: str) -> Span | None:
    """Return the sentence that shares most with the claim, with a neighbour that adds much."""
    spans, holders = _index(text)
    worth = _worth(claim, len(spans), holders)
    if (best := _best(worth, holders, ())) is None:
        return None
    rest = {stem: weight for stem, weight in worth.items() if best not in holders[stem]}
    beside = [
        number
        for number in (best - 1, best + 1)
        if sum(w for stem, w in rest.items() if number in holders[stem]) > sum(worth.values()) / 5
    ]
    return spans[min([best, *beside])][0], spans[max([best, *beside])][1]


def coverage(claim: str, text: str) -> int:
    """Count the claim's words that its closest passage has."""
    span = closest(claim, text)
    return len(_stems(claim) & _stems(text[slice(*span)])) if span else 0


def share_held(claim: str, passage: str) -> float:
    """Return the share of the claim's words, figures apart, that `passage` has."""
    spans = ((each.start, each.end) for each in quantities(claim) if each.firm)
    ours = _stems(notation.masked(claim, dict(spans).items(), " "))
    return len(ours & _stems(passage)) / len(ours) if ours else 1


def _by_promise(
    claim: str, spans: list[Span], holders: dict[str, list[int]], quoted: Span | None
) -> Iterator[int]:
    start, end = quoted or (0, 0)
    order = [n for n, span in enumerate(spans) if span[0] < end and start < span[1]]
    worth = _worth(claim, len(spans), holders)
    for _ in range(1 if order else 6):
        if (best := _best(worth, holders, order)) is None:
            break
        order.append(best)
        worth = {stem: w * _AGAIN if best in holders[stem] else w for stem, w in worth.items()}
    # A pronoun's subject is usually in the sentence before.
    yield from order[:3]
    yield from (n - 1 for n in order[:1] if n)
    yield from order[3:]
    yield from (n + step for step in (1, -1) for n in order if 0 <= n + step < len(spans))
    if not order:
        yield from range(min(len(spans), 20))


def _worth(claim: str, count: int, holders: dict[str, list[int]]) -> dict[str, float]:
    """A word is worth more, the fewer of the `count` sentences have it."""
    found = sorted(_stems(claim) & holders.keys())
    return {stem: math.log(1 + count / len(holders[stem])) for stem in found}


def _best(
    worth: dict[str, float], holders: dict[str, list[int]], taken: Container[int]
) -> int | None:
    gains: dict[int, float] = defaultdict(float)
    for stem, weight in worth.items():
        for number in holders[stem]:
            gains[number] += weight
    return max((n for n in gains if n not in taken), key=lambda n: (gains[n], -n), default=None)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in content_words(text)}


@per_source
def _index(text: str) -> tuple[list[Span], dict[str, list[int]]]:
    spans = [
        (start + a, start + b)
        for start, end in sentences_of(text)
        for a, b in parts(text[start:end], _SENTENCE_TOKENS)
    ]
    holders: dict[str, list[int]] = defaultdict(list)
    for number, span in enumerate(spans):
        for stem in _stems(text[slice(*span)]):
            holders[stem].append(number)
    return spans, dict(holders)
