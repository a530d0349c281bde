"""Many wordings, looked for at once.

`re` tries every alternative of a pattern at every character, and more slowly still if it ignores
case. Sorted by how they begin, the same wordings are found some twenty times as fast.
"""

import re
from collections.abc import Sequence
from functools import cached_property


class Wordings:
    r"""Patterns that ignore the case of ASCII letters. They are compiled on first use.

    An `opening` one counts at the start of the text only. `words` begin where an ASCII word does.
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
        opening, others = self._compiled
        if opening and opening.match(text):
            return True
        lowered = " " + _in_lower_case(text)
        return any(pattern.search(lowered) for pattern in others)

    @cached_property
    def _compiled(self) -> tuple[re.Pattern[str] | None, list[re.Pattern[str]]]:
        # ASCII, so that \b also falls between a Latin word and a Chinese character.
        opening = re.compile("|".join(self._opening), re.ASCII | re.IGNORECASE)
        words = self._words and rf"\W(?:{'|'.join(self._words)})"
        others = [re.compile(str(one), re.ASCII) for one in (words, "|".join(self._signs)) if one]
        return opening if self._opening else None, others


def _in_lower_case(text: str) -> str:
    if text.isascii():
        return text.lower()
    return text.encode("utf-8", "surrogatepass").lower().decode("utf-8", "surrogatepass")
