"""Which pieces of two quotes a report marks as struck and as inserted."""

import re
from itertools import zip_longest

from rapidfuzz.distance import Indel

from .findings import Span
from .word_diff import BAR, edits, tokens

# A cell without the spaces around it, which may be empty.
_CELL = re.compile(r"(?:^|(?<=\|))\s*+((?:\s*+[^|\s]++)*+)")


def marked(old: str, new: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """Cut both texts into pieces, each with whether it changed."""
    found = edits(old, new)
    crosses = any(BAR in old[slice(*was)] + new[slice(*now)] for was, now in found)
    if crosses and BAR in old and BAR in new:
        found = _changed_cells(old, new) or found
    return _pieces(old, [edit[0] for edit in found]), _pieces(new, [edit[1] for edit in found])


def _changed_cells(old: str, new: str) -> list[tuple[Span, Span]]:
    """Return the values that came or went in a row, or else those that are in another column."""
    before, after = (
        [(tuple(tokens(cell[1])), cell.span(1)) for cell in _CELL.finditer(row)]
        for row in (old, new)
    )
    was, now = ([cell for cell in row if cell[0]] for row in (before, after))
    if steps := Indel.editops([cell[0] for cell in was], [cell[0] for cell in now]):
        return [
            (was[one.src_pos][1], (0, 0)) if one.tag == "delete" else ((0, 0), now[one.dest_pos][1])
            for one in steps
        ]
    columns = zip_longest(before, after, fillvalue=((), (0, 0)))
    return [(left[1], right[1]) for left, right in columns if left[0] != right[0]]


def _pieces(text: str, spans: list[Span]) -> list[tuple[str, bool]]:
    pieces, at = [], 0
    for start, end in spans:
        if start < end:
            pieces += [(text[at:start], False), (text[start:end], True)]
            at = end
    return [piece for piece in (*pieces, (text[at:], False)) if piece[0]]
