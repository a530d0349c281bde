"""Signs that TeX makes by drawing one glyph over another: ö, ©, ≠, ∉."""

import re
import unicodedata
from collections.abc import Callable

from gatework.sources.formats.pdf.runs import Box

_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_RING, _SLASH = "◯", "\u0338"
_RINGED = {"c": "©", "R": "®"}
_RELATIONS = "=<>≤≥≡∈⊂⊃⊆⊇∼≈"
_OVERLAY = re.compile(f"[{''.join(_ACCENTS)}{_RING}{_SLASH}]|/ ?[∈∋]|[∈∋] ?/")
# An accent that is drawn by itself comes after the whole run that has its letter.
_MAX_RUN_CHARS = 120


def combine(signs: list[str], box: Callable[[int], Box]) -> None:
    """Put each such pair into the place of the glyph underneath, and empty the other."""
    if not _OVERLAY.search("".join(signs)):
        return
    for at, sign in enumerate(signs):
        if sign == _SLASH:
            after = [i for i in range(at + 1, min(at + 5, len(signs))) if signs[i].strip()][:1]
            under = next((i for i in after if signs[i] in _RELATIONS), None)
        elif sign == "/":
            under = _element_under(at, signs, box)
        elif sign in _ACCENTS or sign == _RING:
            under = _letter_under(at, signs, box)
        else:
            continue
        if under is not None and (whole := _combined(signs[under], sign)):
            signs[under], signs[at] = whole, ""


def _element_under(at: int, signs: list[str], box: Callable[[int], Box]) -> int | None:
    for index in range(max(0, at - 2), min(at + 3, len(signs))):
        if signs[index] in ("∈", "∋"):
            over, under = box(at), box(index)
            if under.left < (over.left + over.right) / 2 < under.right:
                return index
    return None


def _letter_under(at: int, signs: list[str], box: Callable[[int], Box]) -> int | None:
    over = box(at)
    x, y = (over.left + over.right) / 2, (over.bottom + over.top) / 2
    alone = not "".join(signs[at - 1 : at]).strip()
    reach = _MAX_RUN_CHARS if alone and signs[at] != "`" else 3
    near: list[int] = [*range(at + 1, min(at + 4, len(signs))), *range(at - 1, at - reach - 1, -1)]
    for index in near:
        if index >= 0 and signs[index].isalpha() and signs[index] not in _ACCENTS:
            under = box(index)
            if under.left < x < under.right and under.bottom < y < under.top + 3:
                return index
    return None


def _combined(letter: str, overlay: str) -> str:
    if overlay == _RING:
        return _RINGED.get(letter, "")
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS.get(overlay, _SLASH))
