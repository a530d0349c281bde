"""Text as sentences of clauses of tagged words, alike for English and Chinese."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from gatework.evidence.drift import lexicon
from gatework.evidence.folded_text import flatten
from gatework.text import sentences
from gatework.text.language import HAN
from gatework.text.stopwords import STOP_WORDS

_PIECE = re.compile(rf"[{HAN}]|\d+(?:[.,]\d+)*|n't|[a-z]+?(?=n't)|[a-z]+|[,;:、—()]")
_BREAKS = frozenset(
    [*",;:—()，；：（）但而却", "but", "while", "whereas", "although", "though", "which"]
)
_ENDING = re.compile(r"(?<=...)(?:ations?|ments?|ing|ied|ies|ed|es|ly|(?<!s)s|e|y)$")
_IRREGULAR = {"ca": "can", "wo": "will", "n't": "not"}
_NONE: frozenset[str] = frozenset()


class Word(NamedTuple):
    """`key` is what alignment compares, and empty for a word that only frames the statement.

    Opposites share a key and differ in `sign`. A Chinese character outside the lists is one word.
    """

    text: str
    key: str
    tags: frozenset[str]
    sign: int
    start: int
    end: int


@dataclass(frozen=True)
class Stretch:
    """A clause or a sentence. `links` are the pairs of keys that follow one another."""

    text: str
    words: tuple[Word, ...]
    keys: frozenset[str]
    links: frozenset[tuple[str, str]]
    tags: frozenset[str]

    def tagged(self, tag: str) -> list[Word]:
        """Return the words that carry `tag`."""
        return [word for word in self.words if tag in word.tags]

    def after(self, word: Word) -> list[str]:
        """Return the keys that follow `word`."""
        return [each.key for each in self.words if each.key and each.start >= word.end]

    def before(self, word: Word) -> list[str]:
        """Return the keys that precede `word`, the nearest first."""
        return [each.key for each in self.words[::-1] if each.key and each.end <= word.start]


class Clause(NamedTuple):
    own: Stretch
    sentence: Stretch


def weight(keys: Iterable[str]) -> float:
    """Count in words: a Chinese character is half of one."""
    return sum([0.5 if len(key) == 1 and not key.isdigit() else 1 for key in keys])


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Return what the inflections of an English word have in common."""
    if not word.isalpha():
        return word.replace(",", "")
    return re.sub(r"(?<=..)(.)\1$", r"\1", _ENDING.sub("", word))[:7]


@lru_cache(maxsize=32)
def read(text: str) -> tuple[Clause, ...]:
    """Return the clauses of `text`, in order."""
    clauses: list[Clause] = []
    for start, end in sentences(text):
        if words := list(_words(text[start:end], start)):
            sentence = _stretch(text, words)
            clauses += [Clause(_stretch(text, part), sentence) for part in _split(words)]
    return tuple(clauses)


def _stretch(text: str, words: Sequence[Word]) -> Stretch:
    keys = [word.key for word in words if word.key]
    tags = _NONE.union(*[word.tags for word in words if word.tags])
    end = words[-1].end
    shown = text[words[0].start : end + text.startswith(("%", "％"), end)]
    return Stretch(shown, tuple(words), frozenset(keys), frozenset(pairwise(keys)), tags)


def _split(words: list[Word]) -> Iterator[list[Word]]:
    part: list[Word] = []
    for at, word in enumerate(words):
        joins = word.text == "and" and _says_much(part) and _says_much(words[at + 1 : at + 6])
        if word.text in _BREAKS or joins:
            if part:
                yield part
            part = []
        else:
            part.append(word)
    if part:
        yield part


def _says_much(words: list[Word]) -> bool:
    return sum(bool(word.key) for word in words) >= 2


def _words(sentence: str, offset: int) -> Iterator[Word]:
    plain = flatten(sentence)
    matches = list(_PIECE.finditer(plain.text))
    pieces = tuple([_IRREGULAR.get(match[0], match[0]) for match in matches])
    entries, reach = _entries()
    at = 0
    while at < len(pieces):
        size = reach.get(pieces[at : at + 2], 1)
        while size > 1 and (at + size > len(pieces) or pieces[at : at + size] not in entries):
            size -= 1
        start, end = plain.span(matches[at].start(), matches[at + size - 1].end())
        text = sentence[start:end]
        key, tags, sign = entries.get(pieces[at : at + size]) or (_key(pieces[at]), _NONE, 0)
        is_capital = text[0].isupper() and text not in lexicon.TITLES
        if is_capital and not sign and (key or (at and text == "May")):
            key, tags = key or "may", (tags if key else _NONE) | {"capital"}
        yield Word(text, key, tags, sign, offset + start, offset + end)
        at += size


@lru_cache(maxsize=8192)
def _key(piece: str) -> str:
    if piece in STOP_WORDS or piece in _BREAKS or piece in lexicon.PARTICLES:
        return ""
    return "" if piece in ("s", "t", "d", "m") else stem(piece)


_Entry = tuple[str, frozenset[str], int]


@cache
def _entries() -> tuple[dict[tuple[str, ...], _Entry], dict[tuple[str, ...], int]]:
    """Return each listed phrase's key, tags and sign, and the longest that two pieces open."""
    tags: dict[tuple[str, ...], set[str]] = defaultdict(set)
    keys: dict[tuple[str, ...], tuple[str, int]] = {}
    named = {"setting": lexicon.SETTINGS, "mutual": lexicon.MUTUAL, "place": lexicon.PLACES}
    for tag, listed in (lexicon.CUES | named).items():
        for form in _forms(listed):
            tags[form].add(tag)
            if tag in named:
                keys[form] = (stem("".join(form)), 0)
    for number, sides in enumerate(lexicon.OPPOSITES):
        for sign, listed in zip((1, -1), sides, strict=True):
            keys |= dict.fromkeys(_forms(listed), (f"axis {number}", sign))
    for tag, listed in zip(("floor", "ceiling"), lexicon.BOUNDS, strict=True):
        for form in _forms(listed):
            tags[form].add(tag)
    for listed in lexicon.WEEKDAYS:
        for form in _forms(listed):
            tags[form].add("weekday")
            keys[form] = (listed.split()[0], 0)
    entries: dict[tuple[str, ...], _Entry] = {}
    reach: dict[tuple[str, ...], int] = {}
    for form in {*tags, *keys}:
        key, sign = keys.get(form, ("", 0))
        entries[form] = (key, frozenset(tags[form]), sign)
        reach[form[:2]] = max(reach.get(form[:2], 1), len(form))
    return entries, reach


def _forms(listed: str) -> Iterator[tuple[str, ...]]:
    for entry in listed.split():
        head, *rest = entry.split("_") if entry.isascii() else list(entry)
        word = head.removesuffix("+")
        yield (word, *rest)
        if word != head:
            roots = (word.removesuffix("e"), word + word[-1])
            inflected = [root + ending for root in roots for ending in ("ed", "ing", "es")]
            yield from ((each, *rest) for each in (word + "s", *inflected))
