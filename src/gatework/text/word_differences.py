"""The words in which a claim departs from its passage, for a reader to look at.

A passage says more than its claim, and in another order. So a word of the claim is marked when
the passage lacks it, and a word of the passage only when it stands in that word's place.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType

from rapidfuzz.distance import Indel, Levenshtein

from gatework.text import notation
from gatework.text.language import HAN, language_of
from gatework.text.normal_form import INDEX, normal
from gatework.text.notation import Span
from gatework.text.spelled_figures import FIGURE, figure_key

Pieces = list[tuple[str, bool]]

_TOKEN = re.compile(
    rf"(?P<figure>{FIGURE})|[{HAN}]|[^\W\d_{HAN}](?:{INDEX}?[^\W_{HAN}])*(?:['’][a-z]+)?"
    "|[$€£¥<>≤≥]",
    re.IGNORECASE,
)
_FILLER = re.compile(
    "an?|the|of|to|in|on|at|by|for|with|as|that|which|is|are|was|were|be|been|has|have|had|do|does"
    "|did|it|its|they|their|this|these|also|and|的|了|是|在|也|着|其|该|它|为|于|和|与"
)
# A claim that leaves one of these out says something else.
_QUALIFIER = re.compile(
    "not|no|never|without|may|might|could|some|most|often|usually|generally|only|if|unless|nearly"
    "|almost|about|不|未|没|无|非|或|约|仅|近"
)
_LONGEST_OMISSION = 3
# Past this share of new words, the claim is a paraphrase, and marks would single out nothing.
_MOST_NEW = 0.6
_MOST_TOKENS = 5_000


@dataclass(frozen=True)
class _Word:
    key: str
    start: int
    end: int
    figure: bool
    filler: bool


def differences(claim: str, passage: str, *, checked: str = "") -> tuple[Pieces, Pieces]:
    """Cut both texts into pieces, each with whether it differs.

    Words of the claim that are not in `checked`, such as those of a citation, do not count.
    """
    ours, theirs = _words(claim), _words(passage)
    if checked:
        kept = {word.key for word in _words(checked)}
        ours = [word for word in ours if word.key in kept]
    new, old = _differing(ours, theirs, language_of(claim) == language_of(passage))
    return _pieces(claim, ours, new), _pieces(passage, theirs, old)


def _differing(
    ours: Sequence[_Word], theirs: Sequence[_Word], same_language: bool
) -> tuple[set[int], set[int]]:
    if not theirs:
        return set(), set()
    said, claimed = {word.key for word in theirs}, {word.key for word in ours}
    new = {n for n, word in enumerate(ours) if word.key not in said and not word.filler}
    rivals = {n for n, word in enumerate(theirs) if word.figure and word.key not in claimed}
    if not same_language or len(new) > max(2, _MOST_NEW * sum(not w.filler for w in ours)):
        new = {n for n in new if ours[n].figure}
        return new, rivals if new else set()
    old: set[int] = set()
    for here, there in _edits(Indel, ours, theirs):
        omitted = not here and here.start < len(ours) and there.start > 0
        if new.intersection(here):
            if max(len(here), len(there)) <= _LONGEST_OMISSION:
                # One character of a Chinese word may well stand elsewhere in the passage.
                new.update(n for n in here if ours[n].figure or len(ours[n].key) == 1)
            old.update(_stand_ins(theirs, there, len(here), any(ours[n].figure for n in here)))
        elif omitted and here.start and ours[here.start].figure and theirs[there.start].figure:
            # The claim has a figure from further on in place of this one.
            new.add(here.start)
            old.add(there.start)
        elif omitted and len(there) <= _LONGEST_OMISSION:
            old.update(there if any(_QUALIFIER.fullmatch(theirs[n].key) for n in there) else ())
    if any(ours[n].figure for n in new) and not any(theirs[n].figure for n in old):
        old |= rivals
    return (new, old) if new or old else _exchanged(ours, theirs)


def _exchanged(ours: Sequence[_Word], theirs: Sequence[_Word]) -> tuple[set[int], set[int]]:
    """Every word is in the passage, so what may be wrong is which stands where."""
    edits = _edits(Levenshtein, ours, theirs)
    short = [(a, b) for a, b in edits if a and b and max(len(a), len(b)) <= _LONGEST_OMISSION]
    return {n for here, _ in short for n in here}, {n for _, there in short for n in there}


def _edits(
    metric: ModuleType, ours: Sequence[_Word], theirs: Sequence[_Word]
) -> list[tuple[range, range]]:
    """Return the stretches between those that both texts share."""
    keys = ([word.key for word in words] for words in (ours, theirs))
    edits, i, j = [], 0, 0
    for block in metric.opcodes(*keys).as_matching_blocks():
        if (block.a, block.b) != (i, j):
            edits.append((range(i, block.a), range(j, block.b)))
        i, j = block.a + block.size, block.b + block.size
    return edits


def _stand_ins(theirs: Sequence[_Word], there: range, count: int, figures: bool) -> Sequence[int]:
    if figures and len(there) > count and (rivals := [n for n in there if theirs[n].figure]):
        return rivals
    # At either end, the passage merely goes on.
    if there.start == 0:
        return there[-count:]
    if there.stop == len(theirs):
        return there[:count]
    return there if len(there) <= count + _LONGEST_OMISSION + 1 else ()


def _words(text: str) -> list[_Word]:
    # The normal form has no struck words or footnote marks, and spells powers in one way.
    said = normal(notation.masked(text, notation.marks(text), " "))
    found = []
    for token in _TOKEN.finditer(said.text):
        word = token[0].casefold().replace("’", "'").replace(INDEX, "")
        key = figure_key(word) if token["figure"] else _stem(word)
        filler = bool(_FILLER.fullmatch(word))
        found.append(_Word(key, *said.span(*token.span()), bool(token["figure"]), filler))
    return found[:_MOST_TOKENS]


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    import snowballstemmer

    if word.endswith("n't") or word == "cannot":
        return "not"
    if _QUALIFIER.fullmatch(word) or not word.isascii():
        return word
    return str(snowballstemmer.stemmer("english").stemWord(word))


def _pieces(text: str, words: Sequence[_Word], differing: set[int]) -> Pieces:
    spans: list[Span] = []
    for n in sorted(n for n in differing if not words[n].filler):
        start = words[n].start
        if spans and not text[spans[-1][1] : start].strip(" -"):
            start = spans.pop()[0]
        spans.append((start, words[n].end))
    pieces, at = [], 0
    for start, end in spans:
        pieces += [(text[at:start], False), (text[start:end], True)]
        at = end
    return [piece for piece in (*pieces, (text[at:], False)) if piece[0]]
