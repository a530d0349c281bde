"""Carries a run's look through the parser, which knows nothing of raised text.

Before parsing, `flagged` sets a run's text between two of Unicode's noncharacters, of which the
first stands for its look. Afterwards, `written` turns each stretch of one look into our notation,
so an exponent that was typed as three runs is still one exponent.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from gatework.sources import inline_notation, symbol_fonts

RAISED, LOWERED, STRUCK = 1, 2, 4
MOVED = 8
"""Raised or lowered by position alone, as whole lines are too, to sit level with a picture."""
NOTE = 16
"""A second reference to a footnote, if it is raised."""
UNDERLINED = 32
SCRIPT = RAISED | LOWERED | MOVED

# Text that is moved by less than this is only being lined up.
MIN_HALF_POINTS = 4

OWN_MARK = "|"
"""Where a note has a mark of its own, such as *, the mark follows this in the note's id."""

_FLAGS = "".join(
    map(
        chr, [*range(0xFDD0, 0xFDF0), *(p << 16 | 0xFFFE + n for p in range(1, 17) for n in (0, 1))]
    )
)
_PLAIN = _FLAGS[0]
_FLAG = re.compile(f"([{_FLAGS}])")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_TWICE_BRACKETED = re.compile(r"[\[［](\[\d+\])[\]］]")


def script(offset: float) -> int:
    return RAISED if offset > 0 else LOWERED if offset < 0 else 0


def by_position(offset: float, least: float) -> int:
    return MOVED | script(offset) if abs(offset) >= least else 0


def flagged(text: str, look: int) -> str:
    return f"{_FLAGS[look]}{text}{_PLAIN}" if look and text else text


def unflagged(text: str) -> str:
    return _FLAG.sub("", text)


def runs_of(text: str) -> list[str]:
    return [text] if text.isascii() else _FLAG.split(text)[::2]


def has_flags(text: str) -> bool:
    return _FLAG.search(text) is not None


def private_signs(text: str, font: str) -> str:
    """Read in `font` only the private-use codes that Windows gives to symbols."""
    return _PRIVATE.sub(lambda code: symbol_fonts.read(code[0], font), text)


def written(text: str) -> str:
    """Return a paragraph's flagged text in our notation."""
    text = inline_notation.unstruck(text)
    if text.isascii():
        return text
    # What is left is in no known font. This one code is Word's usual bullet.
    text = _PRIVATE.sub(symbol_fonts.UNKNOWN, text.replace("\uf0b7", "•"))
    if not has_flags(text):
        return text
    out, before = [], ""
    for is_struck, stretches in groupby(_stretches(text), lambda s: s[0] & STRUCK):
        parts = []
        for (look, words), (_, after) in pairwise([*stretches, (0, "")]):
            parts.append(_script(look, words, before, after))
            before = (before + parts[-1])[-8:]
        out.append(inline_notation.struck("".join(parts)) if is_struck else "".join(parts))
    # Chinese papers type raised brackets around a note's reference.
    return _TWICE_BRACKETED.sub(r"\1", "".join(out))


def _stretches(text: str) -> Iterator[tuple[int, str]]:
    split = _FLAG.split(_PLAIN + text)
    flagged_runs = zip(map(_FLAGS.index, split[1::2]), split[2::2], strict=True)
    runs = list(_with_signs([run for run in flagged_runs if run[1]]))
    if all(look & MOVED for look, words in runs if words.strip()):
        level = next((look & SCRIPT for look, words in runs if words.strip()), 0)
        runs = [(look & ~SCRIPT if look & SCRIPT == level else look, t) for look, t in runs]
    for n in range(1, len(runs) - 1):
        # Spaces and tabs are often elements of their own, which carry no flag.
        if runs[n][1].isspace():
            runs[n] = (runs[n][0] | (runs[n - 1][0] & runs[n + 1][0] & STRUCK), runs[n][1])
    for look, same in groupby(runs, lambda run: run[0] & ~MOVED):
        yield look, "".join(words for _, words in same)


def _with_signs(runs: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Underlining says nothing, unless it is all under one sign."""
    for is_underlined, alike in groupby(runs, lambda run: run[0] & UNDERLINED):
        stretch = list(alike)
        is_lone = is_underlined and sum(not words.isspace() for _, words in stretch) == 1
        for look, words in stretch:
            yield look & ~UNDERLINED, inline_notation.underlined(words) if is_lone else words


def _script(look: int, words: str, before: str, after: str) -> str:
    if look & RAISED and look & NOTE:
        return inline_notation.note_mark(words)
    if look & RAISED:
        return inline_notation.raised(words, before, after)
    return inline_notation.lowered(words) if look & LOWERED else words
