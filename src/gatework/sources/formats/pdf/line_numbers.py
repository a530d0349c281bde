"""The numbers in the margin of a manuscript, a bill or a pleading. Pure.

A table, a list and a code listing count their lines too. But only line numbers fall in the middle
of sentences, so that is what tells them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gatework.sources import line_wraps
from gatework.sources.formats.pdf import rows
from gatework.sources.formats.pdf.runs import Heights, Run, text_of

_STEPS = (1, 2, 3, 4, 5, 10)
_MIN_NUMBERS = 3
_MIN_PROSE_COLUMNS = 30
_CODE = re.compile(r"[={}_]|\w\(|//|->|^#")
_FULL_STOP = re.compile(r"[a-z)][.?!](?: +[A-Z]|$)|[。？！]")


def find(pages: Sequence[list[Run]]) -> list[list[Run]]:
    """Return each page's line numbers."""
    columns = [list(_columns(runs)) for runs in pages]
    proven = [
        [column for column in found if _interrupts(column, runs)]
        for runs, found in zip(pages, columns, strict=True)
    ]
    # A title page or a page of references has little prose, but its numbers stand where theirs do.
    places = {_place(column) for found in proven for column in found}
    numbers: list[list[Run]] = []
    for runs, found in zip(pages, columns, strict=True):
        known = [run for column in found if _is_among(_place(column), places) for run in column]
        numbers.append(known or (_last_few(numbers[-1], runs, places) if numbers else []))
    return numbers


def _last_few(before: list[Run], runs: list[Run], places: set[tuple[int, float]]) -> list[Run]:
    """A page may have too few numbers to make a column, which go on from the page before."""
    counted = sorted(int(run.text) for run in before)
    if len(counted) < 2:
        return []
    last, step = counted[-1], counted[-1] - counted[-2]
    expected = {str(last + step * by) for by in range(1, _MIN_NUMBERS)}
    return [run for run in runs if run.text in expected and _is_among(_place([run]), places)]


def _place(column: list[Run]) -> tuple[int, float]:
    return round(column[-1].right / column[-1].size), column[-1].size


def _is_among(place: tuple[int, float], places: set[tuple[int, float]]) -> bool:
    return any((place[0] + by, place[1]) in places for by in (-1, 0, 1))


def _columns(runs: list[Run]) -> Iterator[list[Run]]:
    """Yield the figures that count down the page, in a strip that has nothing else in it."""
    figures = [run for run in runs if len(run.text) < 6 and run.text.isdecimal() and not run.filled]
    if len(figures) < _MIN_NUMBERS:
        return
    strips: list[list[Run]] = []
    for run in sorted(figures, key=lambda run: (run.size, run.left)):
        last = strips[-1][-1] if strips else None
        if last and last.size == run.size and run.left < last.right + 1:
            strips[-1].append(run)
        else:
            strips.append([run])
    heights = Heights(runs)
    for strip in strips:
        column = _counting(sorted(strip, key=lambda run: -run.baseline))
        if len(column) >= _MIN_NUMBERS and _is_clear(column, heights):
            yield column


def _counting(strip: list[Run]) -> list[Run]:
    steps = [(a, b, int(b.text) - int(a.text)) for a, b in pairwise(strip)]
    usual = Counter(step for *_, step in steps).most_common(1)
    if not usual or usual[0][0] not in _STEPS or usual[0][1] < len(steps) * 0.7:
        return []
    counted = {run for a, b, step in steps if 0 < step <= usual[0][0] for run in (a, b)}
    return [run for run in strip if run in counted]


def _is_clear(column: list[Run], heights: Heights) -> bool:
    """A table's first column has a heading over it."""
    left, right = min(run.left for run in column), max(run.right for run in column)
    near = heights.between(column[-1].baseline, column[0].baseline + column[0].size * 2.5)
    return not any(r.left < right and left < r.right and not r.text.isdecimal() for r in near)


def _interrupts(column: list[Run], runs: list[Run]) -> bool:
    numbers = set(column)
    lines = rows.gathered(run for run in runs if run not in numbers)
    index = {row[0]: at for at, row in enumerate(lines)}
    heights = Heights(index)
    beside = []
    for number in column:
        level = heights.between(number.baseline - number.size, number.baseline + number.size)
        if level:
            beside.append(min((index[r] for r in level), key=lambda i: _away(number, lines[i])))
    texts = [text_of(lines[at]) for at in beside]
    if sum(bool(_CODE.search(text)) for text in texts) * 3 > len(texts):
        return False
    widths = sorted(lines[at][-1].right - lines[at][0].left for at in beside)
    usual = widths[len(widths) * 3 // 4] if widths else 0
    inside = sum(at > 0 and _runs_on(lines[at - 1], lines[at], usual) for at in beside)
    return inside >= max(2, len(beside) / 3) and any(map(_FULL_STOP.search, texts))


def _away(number: Run, row: list[Run]) -> float:
    across = max(row[0].left - number.right, number.left - row[-1].right)
    return across + abs(row[0].baseline - number.baseline)


def _runs_on(before: list[Run], row: list[Run], usual_width: float) -> bool:
    text, following, size = text_of(before), row[0].text, before[0].size
    width, columns = before[-1].right - before[0].left, line_wraps.width(text)
    room = (line_wraps.width(line_wraps.first_word(following)) * 0.6 + 1.5) * size
    has_cells = width > columns * size * 0.7 or any(
        b.left - a.right > size * 1.5 for a, b in pairwise(before)
    )
    return (
        columns >= _MIN_PROSE_COLUMNS
        and width + room > usual_width
        and not has_cells
        and not line_wraps.ends_sentence(text)
        and (following[0].islower() or line_wraps.is_wide(following[0]))
    )
