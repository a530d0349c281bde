"""How far a source's wording backs a claim.

Every signal lies between 0 and 1, is 0 for a copied sentence, and grows with doubt. Wording says
nothing about a claim written in another language than its source: do not ask then.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from gatework.evidence.opposites import flips_prefix, stem, takes_other_side
from gatework.evidence.per_source import per_source
from gatework.text import language_of, sentences
from gatework.text.compatibility_forms import normalized
from gatework.text.language import HAN
from gatework.text.stopwords import STOP_WORDS

SIGNALS = (
    "en_mostly_absent",
    "en_missing_name",
    "en_opposite_word",
    "en_stitched",
    "en_outside_passage",
    "en_neighbours_apart",
    "zh_absent_characters",
    "zh_absent_pairs",
    "zh_out_of_order",
    "zh_neighbours_apart",
)

_TOKEN = re.compile(f"[{HAN}]|[^\\W{HAN}]+")
# A faithful English paraphrase often brings this share of new words.
_PARAPHRASE_SHARE = 0.4
_NEAR_WORDS = 3
_NEAR_CHARACTERS = 10


@dataclass(frozen=True)
class _Wording:
    """A text's English stems and Chinese characters; `content` leaves out the commonest."""

    tokens: tuple[str, ...]
    content: tuple[str, ...]
    known: frozenset[str]


def overlap(claim: str, passage: str, source: str) -> dict[str, float]:
    """Return all of `SIGNALS`, the other language's at 0. `passage` was retrieved for the claim."""
    measure = _chinese if language_of(claim) == "zh" else _english
    return dict.fromkeys(SIGNALS, 0.0) | measure(claim, passage, _read_source(source))


def _english(claim: str, passage: str, source: "_Source") -> dict[str, float]:
    said, near = _read(claim), _read(passage)
    absent = set(said.content) - source.known
    present = set(said.content) & source.known
    absent_share = _share(word in absent for word in said.content)
    # Any first word has a capital.
    capitalised = {stem(word.casefold()) for word in _split(claim)[1:] if word[0].isupper()}
    opposite = takes_other_side(said.known, near.known) or any(
        flips_prefix(word, near.known) for word in absent
    )
    best_sentence = max(
        (present & _read(passage[a:b]).known for a, b in sentences(passage)), key=len, default=()
    )
    return {
        "en_mostly_absent": max(0.0, absent_share - _PARAPHRASE_SHARE) / (1 - _PARAPHRASE_SHARE),
        "en_missing_name": float(bool(capitalised & absent)),
        "en_opposite_word": float(opposite),
        "en_stitched": _share(word not in best_sentence for word in present),
        "en_outside_passage": _share(w in present and w not in near.known for w in said.content),
        "en_neighbours_apart": _apart(said.content, near.content, _NEAR_WORDS),
    }


def _chinese(claim: str, passage: str, source: "_Source") -> dict[str, float]:
    said, near = _read(claim), _read(passage)
    return {
        "zh_absent_characters": _share(token not in source.known for token in set(said.content)),
        "zh_absent_pairs": _share(not source.has_pair(*pair) for pair in pairwise(said.tokens)),
        "zh_out_of_order": 1 - LCSseq.similarity(said.tokens, near.tokens) / len(said.tokens),
        "zh_neighbours_apart": _apart(said.content, near.content, _NEAR_CHARACTERS),
    }


def _apart(claim: Sequence[str], passage: Sequence[str], reach: int) -> float:
    """Return the share of the claim's neighbours that the passage never has within `reach`."""
    around: dict[str, set[str]] = defaultdict(set)
    wanted = set(claim)
    for place, token in enumerate(passage):
        if token in wanted:
            around[token].update(passage[max(0, place - reach) : place + reach + 1])
    shared = [token for token in claim if token in around]
    return _share(second not in around[first] for first, second in pairwise(shared))


def _share(flags: Iterable[bool]) -> float:
    counted = list(flags)
    return sum(counted) / max(1, len(counted))


def _split(text: str) -> list[str]:
    return _TOKEN.findall(normalized(text))


def _read(text: str) -> _Wording:
    folded = [word.casefold() for word in _split(text)]
    tokens = tuple(map(stem, folded))
    content = tuple(
        token
        for word, token in zip(folded, tokens, strict=True)
        if word not in STOP_WORDS and (len(word) > 1 or word.isdigit() or not word.isascii())
    )
    return _Wording(tokens, content, frozenset(tokens))


class _Source:
    """The stems and characters of a whole source. Only a Chinese claim asks for its pairs."""

    def __init__(self, text: str) -> None:
        self._text = text
        # A token has no white space in it, and few pieces between spaces are new.
        pieces = " ".join(set(normalized(text).split()))
        self._stems = {word: stem(word.casefold()) for word in set(_TOKEN.findall(pieces))}
        self.known = frozenset(self._stems.values())

    def has_pair(self, first: str, second: str) -> bool:
        return {first, second} <= self.known and f" {first} {second} " in self._in_order

    @cached_property
    def _in_order(self) -> str:
        return f" {' '.join(map(self._stems.__getitem__, _split(self._text)))} "


_read_source = per_source(_Source)
