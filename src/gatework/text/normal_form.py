"""What a text says, with one spelling for its notation, and the way back to the text itself."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gatework.text import notation, tex
from gatework.text.lazy_pattern import lazy_pattern
from gatework.text.notation import LOWERED, RAISED, Span

# Opens an index, as ^ opens an exponent. An underscore would not do: names have those.
INDEX = "⌄"
# What follows either sign in the normal form.
SCRIPT = r"(?:\([^()]{1,60}\)|-?\d+(?:\.\d+)?|[^\W\d_])"

_SIGN = lazy_pattern(rf"[\[［【$^{RAISED}{LOWERED}]")
# These two begin with a set of characters, which `re` finds far sooner than an alternative.
_SCRIPT = lazy_pattern(
    rf"[{RAISED}{LOWERED}^_](?:(?<=[{RAISED}])[{RAISED}]*|(?<=[{LOWERED}])[{LOWERED}]*"
    r"|(?<=[\^_])\{[^{}\n]{1,60}\}|(?<=\^)(?:\([-−+]?\d{1,4}\)|\+\d{1,4}))"
)
_AFTER_LETTER = lazy_pattern(rf"[\^{INDEX}](?<=[^\W\d].)(?:\(([^()]{{1,60}})\))?")
_SIMPLE = lazy_pattern(r"-?\d+(?:\.\d+)?|[^\W\d_]")


class _Edits(NamedTuple):
    """Where each edit's words start and end, and the span that they stand for."""

    starts: list[int]
    ends: list[int]
    replaced: list[Span]


@dataclass(frozen=True)
class Rewritten:
    """A text, with the rounds of edits that made it from the original, the latest first."""

    text: str
    rounds: tuple[_Edits, ...] = ()

    def span(self, start: int, end: int) -> Span:
        """Return where `text[start:end]` is in the original."""
        return self.start_of(start), self._back(end - 1, last=True) + 1

    def start_of(self, at: int) -> int:
        """Return where the character at this offset begins in the original."""
        return self._back(at, last=False)

    def then(self, edits: Iterable[tuple[int, int, str]]) -> "Rewritten":
        """Put new words in place of spans of `text`, which are in order."""
        pieces, made, at, length = [], _Edits([], [], []), 0, 0
        for start, end, words in edits:
            pieces += [self.text[at:start], words]
            made.starts.append(length + len(pieces[-2]))
            length, at = made.starts[-1] + len(words), end
            made.ends.append(length)
            made.replaced.append((start, end))
        if not pieces:
            return self
        return Rewritten("".join([*pieces, self.text[at:]]), (made, *self.rounds))

    def _back(self, at: int, *, last: bool) -> int:
        for starts, ends, replaced in self.rounds:
            if (edit := bisect_right(starts, at) - 1) >= 0:
                start, end = replaced[edit]
                at = end + at - ends[edit] if at >= ends[edit] else end - 1 if last else start
        return at


def standing(text: str) -> Rewritten:
    """Return `text` without what is struck."""
    return Rewritten(text).then(_cuts(text, notation.struck(text), ""))


def normal(text: str) -> Rewritten:
    """Leave out struck words and marks, and write 10⁶, 10^{6} and $10^6$ alike, as 10^6."""
    found = standing(text)
    if not _may_have_notation(text):
        return found
    found = found.then(_cuts(found.text, notation.marks(found.text), " "))
    found = found.then(_formulas(found.text))
    return found.then((*one.span(), _script(one[0])) for one in _SCRIPT.finditer(found.text))


def plain(text: str) -> str:
    """Return the normal form for those who read words: there, H₂O is H2O and m² is m2."""
    return plain_of(normal(text)) if _may_have_notation(text) else text


def plain_of(said: Rewritten) -> str:
    """The same, for what `normal` has returned."""
    return _AFTER_LETTER.sub(r"\1", said.text).replace(INDEX, " ")


def _may_have_notation(text: str) -> bool:
    return bool(_SIGN.search(text)) or "~~" in text or "_{" in text


def _cuts(text: str, spans: Iterable[Span], between_words: str) -> Iterator[tuple[int, int, str]]:
    """Take each span out with one of its spaces, so that "5 [3] million" is still one figure."""
    reached = 0
    for start, end in spans:
        before, after = text[start - 1 : start], text[end : end + 1]
        word_follows = after.isascii() and after.isalnum()
        left = start > reached and before == " " and after in " \n.,;:!?)。，；：！？）"
        right = after == " " and (before in "\n" or (before == " " and start == reached))
        reached = end + right
        yield start - left, reached, between_words * word_follows


def _formulas(text: str) -> Iterator[tuple[int, int, str]]:
    for start, end in notation.formulas(text):
        fence = 2 if text.startswith("$$", start) else 1
        words = tex.typed(text[start + fence : end - fence])
        joins = text[start - 1 : start].isdecimal() and words[:1].isdecimal()
        yield start, end, " " * joins + words


def _script(written: str) -> str:
    sign = INDEX if written[0] in f"_{LOWERED}" else "^"
    body = unicodedata.normalize("NFKC", written).replace("−", "-").replace("–", "-")
    body = re.sub(r"^[\^_]\{?|\}$|\s", "", body)
    body = re.sub(r"^\(?\+?(-?\d+)\)?$", r"\1", body)
    if sign == "^" and body in ("st", "nd", "rd", "th"):
        return body
    return sign + (body if _SIMPLE.fullmatch(body) else f"({body})")
