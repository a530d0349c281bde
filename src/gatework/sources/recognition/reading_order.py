"""Printed lines in reading order, from the boxes that OCR finds. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median

from gatework.sources import line_wraps
from gatework.sources.print_layout import Line

# OCR cannot tell a font's size exactly: a box grows with descenders and brackets.
_SAME_SIZE = (0.7, 1.35)
BODY_POINTS = 10.0
_TYPE_IN_BOX = 0.8


@dataclass(frozen=True)
class Box:
    """A run of text on a straightened page, in pixels. `middle` grows down the page."""

    text: str
    left: float
    right: float
    middle: float
    height: float


def lines(boxes: Sequence[Box], page: int) -> list[Line]:
    """Return the lines, column by column, scaled so that every page's body has one size."""
    if not boxes:
        return []
    body = median(box.height for box in boxes for _ in box.text)
    scale = BODY_POINTS / (body * _TYPE_IN_BOX)

    def size(row: Box) -> float:
        ratio = row.height / body
        return BODY_POINTS * (1 if _SAME_SIZE[0] < ratio < _SAME_SIZE[1] else round(ratio, 1))

    return [
        Line(row.text, page, row.left * scale, row.right * scale, -row.middle * scale, size(row))
        for row in _ordered(sorted(boxes, key=lambda box: box.middle))
    ]


def _ordered(boxes: list[Box]) -> list[Box]:
    gutters = {box.left - box.height / 2 for box in boxes if _is_prose(box)}
    gutter = max(sorted(gutters), key=lambda x: _support(boxes, x), default=None)
    if gutter is None or _support(boxes, gutter) < 3:
        return _rows(boxes)
    # Whatever crosses the gutter, such as a title, ends the columns above it.
    ordered: list[Box] = []
    across: list[Box] = []
    for crosses, group in groupby(boxes, lambda box: box.left < gutter < box.right - box.height):
        band = list(group)
        left = [box for box in band if box.left < gutter]
        right = [box for box in band if box.left >= gutter]
        if not crosses and _is_column(left) and _is_column(right):
            ordered += _rows(across) + _ordered(left) + _ordered(right)
            across = []
        else:
            across += band
    return ordered + _rows(across)


def _is_column(boxes: list[Box]) -> bool:
    """A table's short cells are read across, and prose is read down."""
    return sum(map(_is_prose, boxes)) >= max(2, len(boxes) / 2)


def _support(boxes: list[Box], gutter: float) -> int:
    prose = list(filter(_is_prose, boxes))
    return min(sum(box.right <= gutter for box in prose), sum(box.left >= gutter for box in prose))


def _is_prose(box: Box) -> bool:
    return line_wraps.width(box.text) >= 24


def _rows(boxes: list[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for box in boxes:
        if rows and box.middle - rows[-1][0].middle < min(box.height, rows[-1][0].height) / 2:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [_joined(sorted(row, key=lambda box: box.left)) for row in rows]


def _joined(row: list[Box]) -> Box:
    whole = replace(row[0], height=median(box.height for box in row))
    for box in row[1:]:
        glue = " | " if box.left - whole.right > whole.height * 1.5 else " "
        whole = replace(whole, text=whole.text + glue + box.text, right=box.right)
    # A row of cells must not look like a full line, which would run on into the next.
    return replace(whole, right=whole.left + whole.height) if " | " in whole.text else whole
