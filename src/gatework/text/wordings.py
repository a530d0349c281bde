"""Many wordings, looked for at once.

`re` tries every alternative of a pattern at every character, and more slowly still if it ignores
case. Sorted by how they begin, the same wordings are found some twenty times as fast.
"""

import re
from collections.abc import Sequence
from functools import cached_property

_LETTER = re.compile("[a-z]")


class Wordings:
    r"""Patterns that ignore the case of ASCII letters. They are compiled on first use.

    An `opening` one counts at the start of the text only. `words` begin with a word's first letter.
    `signs` count anywhere; `re` skips to them only if each alternative begins with one fixed
    character, so `\d%` is written `%(?<=\d%)`. Write `words` and `signs` in lower case.
    """

    def __init__(
        self, *, opening: Sequence[str] = (), words: Sequence[str] = (), signs: Sequence[str] = ()
    ) -> None:
        self._opening, self._words, self._signs = opening, words, signs

    def __or__(self, other: "Wordings") -> "Wordings":
        return Wordings(
            opening=(*self._opening, *other._opening),
            words=(*self._words, *other._words),
            signs=(*self._signs, *other._signs),
        )

    def found_in(self, text: str) -> bool:
        opening, words, signs = self._compiled
        if opening and opening.match(text):
            return True
        lowered = _in_lower_case(text)
        if signs and signs.search(lowered):
            return True
        # A Chinese character is no word here, so each would be tried as what stands before one.
        letter = _LETTER.search(lowered)
        return bool(words and letter and words.search(" " + lowered, letter.start()))

    @cached_property
    def _compiled(self) -> tuple[re.Pattern[str] | None, ...]:
        opening, words, signs = map("|".join, (self._opening, self._words, self._signs))
        # ASCII, so that \b also falls between a Latin word and a Chinese character.
        return (
            re.compile(opening, re.ASCII | re.IGNORECASE) if opening else None,
            re.compile(rf"\W(?:{words})", re.ASCII) if words else None,
            re.compile(signs, re.ASCII) if signs else None,
        )


def _in_lower_case(text: str) -> str:
    if text.isascii():
        return text.lower()
    return text.encode("utf-8", "surrogatepass").lower().decode("utf-8", "surrogatepass")
