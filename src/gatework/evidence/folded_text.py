"""Text without the differences that do not change what it says, and the way back to it."""

import re
import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from gatework.evidence.numerals import POWER, power_of
from gatework.text import notation
from gatework.text.normal_form import SCRIPT, Rewritten, normal

Span = tuple[int, int]

_LOOK_ALIKES = {"−": "-", "–": "-", "‐": "-", "‑": "-", "\xad": "-", "’": "'", "⁄": "/"}
_TOKEN = re.compile(
    r"(?P<number>(?:(?<![a-z\d%)\-])-(?=[$€£¥]?\.?\d)[$€£¥]?)?"
    rf"(?:(?P<power>{POWER})|"
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.)\]%\"'”])\.\d+)"
    rf"(?:\^{SCRIPT})?))"
    r"|(?:[^\W\d_]|[\u0300-\u036f\u3099\u309a])+|[%‰$€£¥≤≥±☑☒☐✓✗∈]|(?<=[=∈])\u0338|[<>](?==? ?\d)"
)
# A mark that may as well be a power, an index or a list: speed², argv[1] is, [1, 2, 3], [m].
_DOUBTFUL = re.compile(r"(?<=[A-Za-z)])(?:[^\[]|\[\d+\] \w)|\[\d+, |(?<= )\[(?:\d+,|[a-z]\])")


@dataclass(frozen=True)
class Folded:
    """Only letters, numbers and their signs. `places` gives each one's offset in `plain.text`.

    A number stands between brackets, so that no search can match a part of it. `doubtful` has
    the labels of those marks that may be no marks, by the offset at which they were left out.
    """

    text: str
    places: Sequence[int]
    plain: Rewritten
    doubtful: Mapping[int, frozenset[str]]


def flatten(text: str) -> Rewritten:
    """Even out notation, case, width, ligatures and look-alike punctuation."""
    said = normal(text)
    if said.text.isascii():
        return replace(said, text=said.text.lower())
    forms = {char: _form(char) for char in set(said.text)}
    uneven = re.escape("".join(char for char, form in forms.items() if len(form) != 1))
    even = {ord(char): form for char, form in forms.items() if len(form) == 1}
    found = re.finditer(f"[{uneven}]", said.text) if uneven else ()
    said = said.then((*char.span(), forms[char[0]]) for char in found)
    return replace(said, text=said.text.translate(even))


def fold(text: str) -> Folded:
    """Flatten, then drop white space and punctuation."""
    plain = flatten(text)
    kept = []
    places = array("i")
    for token in _TOKEN.finditer(plain.text):
        start, end = token.span()
        if token["number"]:
            digits = _digits(token)
            kept.append(f"[{digits}]")
            places.extend([start] * (len(digits) + 1) + [end - 1])
        else:
            kept.append(token[0])
            places.extend(range(start, end))
    doubtful = {
        bisect_left(places, start, key=plain.starts.__getitem__): frozenset(
            re.findall(r"\w+", unicodedata.normalize("NFKC", text[start:end]))
        )
        for start, end in notation.marks(text)
        if _DOUBTFUL.match(text, start)
    }
    return Folded("".join(kept), places, plain, doubtful)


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
