"""The net under the readers: text that a file holds and its reader did not give becomes a gap."""

import re
from collections import Counter
from collections.abc import Iterable

from gatework.text.compatibility_forms import normalized
from gatework.types import Phrase

_SIGN_BEYOND_ASCII = re.compile(r"[^\0-\x7f](?<!\w)")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_LOST = Phrase(
    "Some text was not read, such as “{sample}”. Look at the original there, or save it in "
    "another format.",
    "有文字未能读取，例如“{sample}”。请查看原件中的这一处，或另存为其他格式。",
)
_UNKNOWN = Phrase(
    "Content of a kind that cannot be read was left out: {kinds}. Look at it in the original.",
    "有一类内容无法读取，已略去：{kinds}。请查看原件。",
)
_SAMPLE_CHARS = 60
# A piece this short is found somewhere in any text, so it is held to the count of its letters.
_MIN_DISTINCT_CHARS = 12
# Pieces come nearly in order. Searching all of a long text for each would take quadratic time.
_NEAR_CHARS = 5000
_MAX_FAR_SEARCHES = 2000


def shortfall(pieces: Iterable[str], text: str) -> tuple[Phrase, ...]:
    """Return a gap if `text` lacks any of `pieces`: runs of text that were counted on their own.

    Only letters and digits are compared. The reader may add to the pieces and reorder them.
    """
    read = letters(text)
    # A raised o or 0 may have become a degree sign.
    unsought = ("", "o", "O", "0") if "°" in text else ("",)
    pieces = [piece for piece in pieces if piece.strip() not in unsought]
    if letters("".join(pieces)) == read:
        return ()
    expected = [(piece, folded) for piece in pieces if (folded := letters(piece))]
    if _are_in_order((folded for _, folded in expected), read):
        return ()
    lacking = Counter("".join(folded for _, folded in expected)) - Counter(read)
    at = far_searches = 0
    suspect = ""
    for piece, folded in expected:
        found = read.find(folded, at, at + len(folded) + _NEAR_CHARS)
        if found != at and not suspect and not lacking.keys().isdisjoint(folded):
            suspect = piece
        if found < 0 and far_searches < _MAX_FAR_SEARCHES:
            far_searches += 1
            if (found := read.find(folded)) < 0:
                return lost(piece)
        if found == at or (found >= 0 and len(folded) >= _MIN_DISTINCT_CHARS):
            at = found + len(folded)
    return lost(suspect or "".join(lacking)) if lacking else ()


def _are_in_order(pieces: Iterable[str], text: str) -> bool:
    at = 0
    for piece in pieces:
        if (found := text.find(piece, at, at + len(piece) + _NEAR_CHARS)) < 0:
            return False
        at = found + len(piece)
    return True


def lost(sample: str) -> tuple[Phrase, ...]:
    line = " ".join(sample.split())
    return (_LOST.fill(sample=line[:_SAMPLE_CHARS] + "…" * (len(line) > _SAMPLE_CHARS)),)


def unknown(kinds: Iterable[str]) -> tuple[Phrase, ...]:
    """Return a gap that names the kinds of element whose content the reader cannot give."""
    names = sorted(set(kinds))
    return (_UNKNOWN.fill(kinds=", ".join(names)),) if names else ()


def letters(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_SIGNS).decode().lower()
    # Decomposed, since an accent may stand in a run of its own.
    folded = normalized(text, "NFKD").casefold().encode("utf-8", "ignore")
    rest = folded.translate(None, _ASCII_SIGNS).decode()
    return _SIGN_BEYOND_ASCII.sub("", rest)
