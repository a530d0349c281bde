"""Text without the differences that do not change what it says, and the way back to it."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property
from itertools import pairwise

from gatework.evidence.numerals import POWER, power_of
from gatework.evidence.per_source import per_source
from gatework.text import notation
from gatework.text.normal_form import SCRIPT, Rewritten, normal

Span = tuple[int, int]

_LOOK_ALIKES = {"−": "-", "–": "-", "‐": "-", "‑": "-", "\xad": "-", "’": "'", "⁄": "/"}
_NUMBER = re.compile(
    r"(?=[-.\d])(?:(?<![a-z\d%)\-])-(?=[$€£¥]?\.?\d)[$€£¥]?)?"
    rf"(?:(?P<power>{POWER})|"
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.)\]%\"'”])\.\d+)"
    rf"(?:\^{SCRIPT})?)"
)
_LETTERS_OR_SIGN = re.compile(
    r"[^\W\d_]+|[\u0300-\u036f\u3099\u309a%‰$€£¥≤≥±☑☒☐✓✗∈]|[<>](?==? ?\d)"
)
_WIDE = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")
# A mark that may as well be a power, an index or a list: speed², argv[1] is, [1, 2, 3], [m].
_DOUBTFUL = re.compile(r"(?<=[A-Za-z)])(?:[^\[]|\[\d+\] \w)|\[\d+, |(?<= )\[(?:\d+,|[a-z]\])")


class Folded:
    """A flattened text's letters, numbers and signs, without its white space and punctuation.

    A number stands between brackets, so that no search can match a part of it. The way back is
    worked out only where it is asked for, a stretch at a time. Each stretch ends with a number.
    """

    def __init__(self, original: str, plain: Rewritten) -> None:
        self.plain = plain
        self._original = original
        self._starts = [0]
        self._numbers: list[Span] = []
        self._places: dict[int, Sequence[int]] = {}
        kept, at = [], 0
        for number in _NUMBER.finditer(plain.text):
            # One character more, for a sign that counts only before a number.
            words = _LETTERS_OR_SIGN.findall(plain.text, at, number.start() + 1)
            kept.append(f"{''.join(words)}[{_digits(number)}]")
            self._starts.append(self._starts[-1] + len(kept[-1]))
            self._numbers.append(number.span())
            at = number.end()
        self.text = "".join([*kept, *_LETTERS_OR_SIGN.findall(plain.text, at)])

    def span(self, start: int, end: int) -> Span:
        """Return where `text[start:end]` is in the original."""
        return self.plain.span(self._place(start), self._place(end - 1) + 1)

    def gaps(self, start: int, end: int) -> list[str]:
        """Return what was dropped between each two characters of `text[start:end]`."""
        first, last = (bisect_right(self._starts, at) - 1 for at in (start, end - 1))
        places: list[int] = []
        for stretch in range(first, last + 1):
            offset = self._starts[stretch]
            places += self._places_in(stretch)[max(0, start - offset) : end - offset]
        return [self.plain.text[left + 1 : right] for left, right in pairwise(places)]

    @cached_property
    def doubtful(self) -> Mapping[int, frozenset[str]]:
        """The labels of marks that may be no marks, by the offset at which they were left out."""
        text, offsets = self._original, range(len(self.text))
        return {
            bisect_left(offsets, start, key=lambda at: self.span(at, at + 1)[0]): frozenset(
                re.findall(r"\w+", unicodedata.normalize("NFKC", text[start:end]))
            )
            for start, end in notation.marks(text)
            if _DOUBTFUL.match(text, start)
        }

    def _place(self, at: int) -> int:
        stretch = bisect_right(self._starts, at) - 1
        return self._places_in(stretch)[at - self._starts[stretch]]

    def _places_in(self, stretch: int) -> Sequence[int]:
        """Return the offset in `plain.text` of each of its characters."""
        if stretch not in self._places:
            text, places = self.plain.text, array("i")
            at = self._numbers[stretch - 1][1] if stretch else 0
            number = self._numbers[stretch] if stretch < len(self._numbers) else None
            for word in _LETTERS_OR_SIGN.finditer(text, at, number[0] + 1 if number else len(text)):
                places.extend(range(*word.span()))
            if number:
                width = self._starts[stretch + 1] - self._starts[stretch] - len(places)
                places.extend([number[0]] * (width - 1) + [number[1] - 1])
            self._places[stretch] = places
        return self._places[stretch]


def flatten(text: str) -> Rewritten:
    """Even out notation, case, width, ligatures and look-alike punctuation."""
    return evened(normal(text))


def evened(said: Rewritten) -> Rewritten:
    """The same, for a text whose notation is already in the normal form."""
    if said.text.isascii():
        return replace(said, text=said.text.lower())
    chars = set("".join(_WIDE.findall(said.text)))
    forms = {char: form for char in chars if (form := _form(char)) != char}
    uneven = re.escape("".join(char for char, form in forms.items() if len(form) != 1))
    even = {ord(char): form for char, form in forms.items() if len(form) == 1}
    found = re.finditer(f"[{uneven}]", said.text) if uneven else ()
    said = said.then((*char.span(), forms[char[0]]) for char in found)
    # Bytes lose the case of ASCII alone, and many times as fast as by a table.
    text = said.text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")
    return replace(said, text=_WIDE.sub(lambda run: run[0].translate(even), text) if even else text)


normal_source = per_source(normal)


@per_source
def flat_source(text: str) -> Rewritten:
    return evened(normal_source(text))


def fold(text: str) -> Folded:
    return Folded(text, flatten(text))


@per_source
def fold_source(text: str) -> Folded:
    return Folded(text, flat_source(text))


def _digits(number: re.Match[str]) -> str:
    """A power of ten is spelled out, as that is only another way to write its number."""
    power = number["power"]
    if power and re.search(r"(?:e|(?<![\d.])10\^)[-+]?\d+$", power):
        value = (power_of(power) or Decimal()).normalize()
        return f"{number[0].removesuffix(power)}{value:f}"
    return number[0].replace(",", "")


@cache
def _form(char: str) -> str:
    if char not in _LOOK_ALIKES and unicodedata.category(char) == "Cf":
        return ""
    form = unicodedata.normalize("NFKD", char).casefold()
    # 1½ is not eleven halves.
    if unicodedata.category(char) == "No":
        form = f" {form}"
    return "".join(_LOOK_ALIKES.get(part, part) for part in form)
