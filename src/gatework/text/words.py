"""The words that carry a text's meaning."""

from operator import add

from gatework.text.compatibility_forms import normalized
from gatework.text.language import HAN
from gatework.text.lazy_pattern import lazy_pattern
from gatework.text.normal_form import plain
from gatework.text.pieces import in_pieces

_RUN = lazy_pattern(f"([{HAN}]+)|([^\\W{HAN}]+)")
_HAN_RUN = lazy_pattern(f"[{HAN}][{HAN}]*")
_WORD = lazy_pattern(r"\w\w*")
_SIGNS_AS_SPACES = bytes(c if bytes([c]).isalnum() or c == ord("_") else 32 for c in range(256))


def words(text: str) -> list[str]:
    """Return folded words for comparing texts. Chinese gives overlapping pairs of characters."""
    folded = normalized(plain(text)).casefold()
    if folded.isascii():
        return _ascii_words(folded)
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
        if piece.isascii():
            others += len(_ascii_words(piece))
        else:
            rest, runs = _HAN_RUN.subn(" ", piece)
            others += len(_WORD.findall(rest))
            chinese += len(piece) - len(rest) + runs
    return others + chinese / 1.7


def _ascii_words(text: str) -> list[str]:
    return text.encode().translate(_SIGNS_AS_SPACES).decode().split()
