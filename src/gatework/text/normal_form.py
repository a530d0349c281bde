"""What a text says, with one spelling for its notation, and the way back to the text itself."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gatework.text import notation, tex
from gatework.text.lazy_pattern import lazy_pattern
from gatework.text.notation import LOWERED, RAISED, Span

# Opens an index, as ^ opens an exponent. An underscore would not do: names have those.
INDEX = "⌄"
# What follows either sign in the normal form.
SCRIPT = r"(?:\([^()]{1,60}\)|-?\d+(?:\.\d+)?|[^\W\d_])"

_SIGN = lazy_pattern(rf"[\[［【$^{RAISED}{LOWERED}]")
_SCRIPT = lazy_pattern(
    rf"[{RAISED}]+|[{LOWERED}]+|[\^_]\{{[^{{}}\n]{{1,60}}\}}|\^\([-−+]?\d{{1,4}}\)|\^\+\d{{1,4}}"
)
_SIMPLE = lazy_pattern(r"-?\d+(?:\.\d+)?|[^\W\d_]")
_AFTER_LETTER = lazy_pattern(rf"(?<=[^\W\d])[\^{INDEX}](?:\(([^()]{{1,60}})\))?")


@dataclass(frozen=True)
class Rewritten:
    """Each character of `text` stands for the original from its `starts` to its `ends`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def span(self, start: int, end: int) -> Span:
        """Return where `text[start:end]` is in the original."""
        return self.starts[start], self.ends[end - 1]

    def then(self, edits: Iterable[tuple[int, int, str]]) -> "Rewritten":
        """Put new words in place of spans of `text`, which are in order."""
        pieces, starts, ends, at = [], array("i"), array("i"), 0
        for start, end, words in edits:
            pieces += [self.text[at:start], words]
            starts.extend([*self.starts[at:start], *[self.starts[start]] * len(words)])
            ends.extend([*self.ends[at:start], *[self.ends[end - 1]] * len(words)])
            at = end
        if not pieces:
            return self
        starts.extend(self.starts[at:])
        ends.extend(self.ends[at:])
        return Rewritten("".join([*pieces, self.text[at:]]), starts, ends)


def standing(text: str) -> Rewritten:
    """Return `text` without what is struck."""
    whole = Rewritten(text, range(len(text)), range(1, len(text) + 1))
    return whole.then(_cuts(text, notation.struck(text), ""))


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
    if not _may_have_notation(text):
        return text
    # As `normal`, without the cost of the way back.
    text = _edited(text, _cuts(text, notation.struck(text), ""))
    text = _edited(text, _cuts(text, notation.marks(text), " "))
    text = _SCRIPT.sub(lambda one: _script(one[0]), _edited(text, _formulas(text)))
    if "^" not in text and INDEX not in text:
        return text
    return _AFTER_LETTER.sub(r"\1", text).replace(INDEX, " ")


def _edited(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    pieces, at = [], 0
    for start, end, words in edits:
        pieces += [text[at:start], words]
        at = end
    return "".join([*pieces, text[at:]])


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
