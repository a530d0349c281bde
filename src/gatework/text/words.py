"""The words that carry a text's meaning."""

import string
from operator import add

from gatework.text.compatibility_forms import normalized
from gatework.text.language import HAN
from gatework.text.lazy_pattern import lazy_pattern
from gatework.text.normal_form import plain
from gatework.text.pieces import in_pieces

_RUN = lazy_pattern(f"([{HAN}]+)|([^\\W{HAN}]+)")
_HAN_RUN = lazy_pattern(f"[{HAN}][{HAN}]*")
_SIGN_BEYOND_ASCII = lazy_pattern(r"[^\0-\x7f](?<!\w)")
_AMPLE_CHARS_PER_WORD = 10
_ASCII_SIGNS = string.punctuation.replace("_", "").encode() + bytes([*range(32), 127])
_SIGNS_AS_SPACES = bytes.maketrans(_ASCII_SIGNS, b" " * len(_ASCII_SIGNS))


def words(text: str) -> list[str]:
    """Return folded words for comparing texts. Chinese gives overlapping pairs of characters."""
    folded = normalized(plain(text)).casefold()
    if folded.isascii() or not _HAN_RUN.search(folded):
        return _runs_of_letters(folded)
    found: list[str] = []
    for han, other in _RUN.findall(folded):
        if len(han) > 1:
            found += map(add, han, han[1:])
        else:
            found.append(han or other)
    return found


def length_in_words(text: str) -> float:
    """Measure both languages on one scale: a word is about 1.7 Chinese characters."""
    others = chinese = 0
    for piece in in_pieces(text):
        rest, runs = (piece, 0) if piece.isascii() else _HAN_RUN.subn(" ", piece)
        others += len(_runs_of_letters(rest))
        chinese += len(piece) - len(rest) + runs
    return others + chinese / 1.7


def is_longer_than(text: str, most_words: float) -> bool:
    """Say whether `length_in_words` is above `most_words`. Mostly, its opening shows that."""
    opening = text[: int(most_words + 1) * _AMPLE_CHARS_PER_WORD]
    return length_in_words(opening) > most_words or length_in_words(text) > most_words


def _runs_of_letters(text: str) -> list[str]:
    r"""Return what `\w+` finds, several times as fast."""
    if not text.isascii():
        text = _SIGN_BEYOND_ASCII.sub(" ", text)
    return text.encode().translate(_SIGNS_AS_SPACES).decode().split()
