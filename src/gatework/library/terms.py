"""Words as an index holds them, and where a query's words stand in a text.

English words are stemmed. Chinese is held as characters and as pairs of them, so that words of
any length are found with no dictionary. Traditional characters are held as simplified ones.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from gatework.text.irregular_forms import BASE_FORMS
from gatework.text.language import HAN

if TYPE_CHECKING:
    from opencc import OpenCC

_RUN = re.compile(f"([{HAN}]+)|([^\\W_{HAN}]+)")
_HAN = re.compile(f"[{HAN}]")
_BRITISH = re.compile(r"(?<=\w{4})is(?=(?:e[sdr]?|ing|ations?)$)")
_BEFORE_CHARS = 50
_SNIPPET_CHARS = 200


@dataclass(frozen=True)
class Query:
    """A text matches if it has one token of every group."""

    groups: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, text: str) -> "Query":
        groups: list[tuple[str, ...]] = []
        for han, word in runs(text):
            pairs = pairs_of(han) or [han]
            # Several words may be typed with no space: each character needs one of its neighbours.
            groups += [tuple(pairs[max(0, at - 1) : at + 1]) for at in range(len(han))]
            groups += [(stem(word),)] if word else []
        return cls(tuple(dict.fromkeys(groups)))

    def is_in(self, text: str) -> bool:
        """Whether `text` has any of the words."""
        return not set(tokens(text)).isdisjoint(term for group in self.groups for term in group)

    def snippet(self, text: str) -> tuple[str, list[tuple[int, int]], int]:
        """Return the stretch with most of the words as a line, their spans, and its offset."""
        places = self._places(text)

        def variety(at: int) -> int:
            reach = at + _SNIPPET_CHARS - _BEFORE_CHARS
            return len({term for start, end, term in places if at <= start and end <= reach})

        best = max((start for start, _, _ in places), key=variety, default=0)
        start = max(0, best - _BEFORE_CHARS)
        end = start + _SNIPPET_CHARS
        before, after = text[start:best], text[best:end]
        if start:
            before = "…" + re.sub(r"\A[!-~]*\s", "", before)
        if end < len(text):
            after = re.sub(r"\s[!-~]{0,30}\Z", "", after) + "…"
        line = " ".join((before + after).split())
        marks: list[tuple[int, int]] = []
        for start, end, _ in self._places(line):
            marks.append((marks.pop()[0] if marks and start <= marks[-1][1] else start, end))
        return line, marks, best

    def _places(self, text: str) -> list[tuple[int, int, str]]:
        terms = {term for group in self.groups for term in group}
        places = []
        for run in _RUN.finditer(_simplified(text)):
            (start, end), han = run.span(), run[1]
            if han:
                spans = [(at, at + size) for at in range(len(han)) for size in (1, 2)]
                found = [(start + a, start + b, han[a:b]) for a, b in spans if b <= len(han)]
            else:
                found = [(start, end, stem(folded(run[0])))]
            places += [place for place in found if place[2] in terms]
        return places


def tokens(text: str) -> list[str]:
    """Return the words and pairs of a text, and then each of its Chinese characters once."""
    found: list[str] = []
    characters: dict[str, None] = {}
    for han, word in runs(text):
        if word:
            found.append(stem(word))
        else:
            found += pairs_of(han)
            characters |= dict.fromkeys(han)
    return [*found, *characters]


def runs(text: str) -> list[tuple[str, str]]:
    """Return each run of Chinese characters, or else each word, folded."""
    return _RUN.findall(folded(text))


def pairs_of(han: str) -> list[str]:
    return [han[at : at + 2] for at in range(len(han) - 1)]


def is_han(term: str) -> bool:
    return bool(_HAN.match(term))


def folded(text: str) -> str:
    return _simplified(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    import snowballstemmer

    word = _BRITISH.sub("iz", BASE_FORMS.get(word, word))
    # A stemmer must not be shared between threads.
    return str(snowballstemmer.stemmer("english").stemWord(word))


class _Simplified(dict[int, str]):
    """One character at a time, so that offsets hold, and a word folds alike in any sentence."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = _converter().convert(character)[0] if is_han(character) else character
        return self[code]


_SIMPLIFIED = _Simplified()


def _simplified(text: str) -> str:
    return text if text.isascii() else text.translate(_SIMPLIFIED)


@cache
def _converter() -> "OpenCC":
    from opencc import OpenCC

    return OpenCC("tw2s")
