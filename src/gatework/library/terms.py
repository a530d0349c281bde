"""Words as an index holds them, and where a query's words stand in a text.

English words are stemmed. Each Chinese character is a token, and a word is a phrase of them, so
that words of any length are found with no dictionary.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from gatework.text.language import HAN

_RUN = re.compile(f"([{HAN}]+)|([^\\W_{HAN}]+)")
# No query gives this token, so no phrase reaches across punctuation.
_BREAK = "·"
_BEFORE_CHARS = 50
_SNIPPET_CHARS = 200
_MOST_PLACES = 200


@dataclass(frozen=True)
class Query:
    """A text matches if it has one phrase of every group. A phrase is tokens joined by spaces."""

    groups: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, text: str) -> "Query":
        groups: list[tuple[str, ...]] = []
        for han, word in _RUN.findall(_folded(text)):
            pairs = [" ".join(han[at : at + 2]) for at in range(max(1, len(han) - 1))]
            # Several words may be typed with no space: each character needs one of its neighbours.
            groups += [tuple(pairs[max(0, at - 1) : at + 1]) for at in range(len(han))]
            groups += [(_stem(word),)] if word else []
        return cls(tuple(dict.fromkeys(groups)))

    def snippet(self, text: str) -> tuple[str, list[tuple[int, int]]]:
        """Return the passage with most of the words, on one line, and where they stand in it."""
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
        return line, marks

    def _places(self, text: str) -> list[tuple[int, int, str]]:
        terms = {phrase.replace(" ", "") for group in self.groups for phrase in group}
        # A stem's last letters may not be the word's own, as in "happi".
        patterns = (
            term
            if re.match(f"[{HAN}]", term)
            else f"(?<![^\\W_{HAN}]){re.escape(term[: max(1, len(term) - 2)])}[^\\W_{HAN}]*"
            for term in sorted(terms, key=lambda term: (-len(term), term))
        )
        places = []
        for found in re.finditer(f"(?=({'|'.join(patterns)}))", text, re.I):
            if (term := _stem(_folded(found[1]))) in terms:
                places.append((*found.span(1), term))
                if len(places) == _MOST_PLACES:
                    break
        return places


def tokens(text: str) -> str:
    """Return the tokens of a text, joined by spaces."""
    runs = _RUN.findall(_folded(text))
    return " ".join([_stem(word) if word else " ".join(han + _BREAK) for han, word in runs])


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    import snowballstemmer

    # A stemmer must not be shared between threads.
    return str(snowballstemmer.stemmer("english").stemWord(word))
