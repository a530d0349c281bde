"""Printed lines whose pieces stand in columns, as the rows of a table. Pure.

A table is drawn row by row and columns of prose are not, so the order of drawing tells them apart.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from gatework.sources import line_wraps
from gatework.sources.formats.pdf import scripts
from gatework.sources.formats.pdf.runs import CELL_GAP_EMS, Run, merged, text_of

_MARKER = re.compile(
    r"\W|o|\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]+)[.)、]|\[[^\]]+\]|（.{1,3}）|第.{1,5}[条章节]|.{1,3}、"
)
_SECTION = re.compile(r"\d+(?:\.\d+)*")
_EQUATION_NUMBER = re.compile(r"\([\dA-Z][\d.]*[a-z]?\)")
_LEADER = re.compile(r"(?:\. ?){6}|…{3}")
_ALIGNED_EMS = 0.15
_MAX_STEP_EMS = 3.5
_HEADING_SIZE = 1.3
_NEARBY_LINES = 8
_MAX_SHORT_COLUMNS = 24


@dataclass(eq=False)
class Cell:
    """One printed line of a cell."""

    runs: list[Run]
    left: float
    right: float
    baseline: float
    size: float


@dataclass
class _Column:
    """`lines` has a bit for each printed line that has something in it."""

    left: float
    right: float
    lines: int


@dataclass
class _Grid:
    cells: list[list[Cell]] = field(default_factory=list)
    columns: list[_Column] = field(default_factory=list)
    top: float = 0.0
    bottom: float = 0.0

    def take(self, line: list[Cell]) -> bool:
        """Add a line, unless it is far away, or would put two cells of a line in one column."""
        first = line[0]
        low, high = self.bottom - first.size * _MAX_STEP_EMS, self.top + first.size * _MAX_STEP_EMS
        if self.cells and not low < first.baseline < high:
            return False
        if self.cells and first.size > max(c.size for c in self.cells[0]) * _HEADING_SIZE:
            return False
        new = (_Column(cell.left, cell.right, 1 << len(self.cells)) for cell in line)
        columns: list[_Column] = []
        for column in sorted([*self.columns, *new], key=lambda column: column.left):
            if not columns or column.left > columns[-1].right - 0.5:
                columns.append(column)
            elif column.lines & (last := columns[-1]).lines:
                return False
            else:
                right = max(last.right, column.right)
                columns[-1] = _Column(last.left, right, last.lines | column.lines)
        # A line by itself opens no column, unless it is the first cell of its row.
        is_new = len(line) == 1 and len(columns) > len(self.columns)
        if is_new and first.left > columns[0].left and not self.holds(first):
            return False
        self.top = max(self.top, first.baseline) if self.cells else first.baseline
        self.bottom = min(self.bottom, first.baseline) if self.cells else first.baseline
        self.cells.append(line)
        self.columns = columns
        return True

    def holds(self, cell: Cell) -> bool:
        # It has no columns if the cells of its first line overlap.
        if not self.columns:
            return False
        is_level = self.bottom - cell.size * 0.3 < cell.baseline < self.top + cell.size * 0.3
        return is_level and cell.left < self.columns[-1].right and self.columns[0].left < cell.right


# The printed lines of each of its cells.
Row = list[list[Cell]]


@dataclass(frozen=True)
class Table:
    rows: list[Row]


def find(lines: list[list[Run]]) -> Iterator[list[Run] | Table]:
    """Yield each line that is in no table, and each table."""
    cells = _cut(lines)
    tables: dict[int, Table] = {}
    taken: set[int] = set()
    at = 0
    while at < len(lines):
        if len(cells[at]) < 2 or at in taken:
            at += 1
            continue
        grid, members = _grown(cells, at, taken)
        if table := _table(grid):
            tables[members[0]] = Table(table)
            taken.update(members)
        # Without its first line, which may be a heading, the rest may still be a table.
        at += 1 if len(members) < _NEARBY_LINES * 4 else len(members) // 2
    for at, line in enumerate(lines):
        if at in tables or at not in taken:
            yield tables.get(at, line)


def _cut(lines: list[list[Run]]) -> list[list[Cell]]:
    """Cut lines at wide gaps, and at narrow ones where a line nearby has a cell begin."""
    wide = [_cells(line) for line in lines]
    cut = []
    for at, line in enumerate(lines):
        nearby = wide[max(0, at - _NEARBY_LINES) : at + _NEARBY_LINES]
        starts = [cell.left for other in nearby for cell in other[1:]]
        if starts and wide[at]:
            cut.append(
                _cells([part for run in line for part in run.parts or [run]], sorted(starts))
            )
        else:
            cut.append(wide[at])
    return cut


def _cells(line: list[Run], starts: list[float] | None = None) -> list[Cell]:
    # Dots lead the eye through a table of contents, which has no columns but its last.
    if any(run.filled or run.unordered or _LEADER.search(run.text) for run in line):
        return []
    groups, reached = [[line[0]]], line[0].right
    for before, run in pairwise(line):
        gap = (run.left - reached) / max(before.size, run.size)
        near = starts[bisect_left(starts, run.left - 0.05) :][:1] if starts else []
        if gap > CELL_GAP_EMS or (gap > _ALIGNED_EMS and near and near[0] < run.left + 0.05):
            groups.append([])
        groups[-1].append(run)
        reached = max(reached, run.right)
    cells = []
    for runs in map(merged, groups) if starts else groups:
        main = scripts.main_run(runs)
        left, right = min(run.left for run in runs), max(run.right for run in runs)
        cells.append(Cell(runs, left, right, main.baseline, main.size))
    return cells


def _grown(cells: list[list[Cell]], first: int, taken: set[int]) -> tuple[_Grid, list[int]]:
    """Return the grid that the line `first` begins, and the numbers of its lines."""
    trial, last = _Grid(), first
    for at in range(first, len(cells)):
        line = cells[at]
        if at in taken or not line or at - last > _NEARBY_LINES or not trial.take(line):
            break
        # After the last whole row there may be only the rest of a wrapped cell.
        if len(line) > 1 or (at == last + 1 and line[0].left > trial.columns[0].right):
            last = at
    grid = _Grid()
    members = [at for at in range(first, last + 1) if grid.take(cells[at])]
    # The first cell may begin on earlier lines, and a spreadsheet draws some cells last of all.
    for at in (*range(first - 1, -1, -1), *range(last + 1, len(cells))):
        line = cells[at]
        if at not in taken and line and all(map(grid.holds, line)) and grid.take(line):
            members.append(at)
    grid.cells = [cells[at] for at in sorted(members)]
    return grid, members


def _table(grid: _Grid) -> list[Row]:
    columns = _without_offset_headings(grid.columns)
    ends = [column.right for column in columns]
    placed = [(bisect_left(ends, cell.right), cell) for line in grid.cells for cell in line]
    rows: list[Row] = []
    for band in _bands(placed):
        rows.append([[] for _ in columns])
        for column, cell in band:
            rows[-1][column].append(cell)
    if _begins_apart(rows):
        return []
    filled = [[cell for row in rows for cell in row[at]] for at in range(len(columns))]
    whole = sum(sum(map(bool, row)) > 1 for row in rows)
    if whole < 2 or whole * 2 <= len(rows) or not _are_columns(filled, whole):
        return []
    return rows


def _begins_apart(rows: list[Row]) -> bool:
    """A page's header may have the columns of the table below it."""
    lines = [[cell.baseline for cells in row for cell in cells] for row in rows]
    steps = [min(above) - max(below) for above, below in pairwise(lines)]
    return len(steps) > 1 and steps[0] > max(steps[1:]) * 2


def _without_offset_headings(columns: list[_Column]) -> list[_Column]:
    """A heading may stand at the left of its column, and short figures at the right."""
    kept = columns[:1]
    for column in columns[1:]:
        last = kept[-1]
        if last.lines == 1 and not column.lines & 1:
            kept[-1] = _Column(last.left, column.right, last.lines | column.lines)
        else:
            kept.append(column)
    return kept


def _bands(placed: list[tuple[int, Cell]]) -> list[list[tuple[int, Cell]]]:
    """Gather the cells' lines into rows. `placed` has their columns, in the order of drawing."""
    bands: list[list[tuple[int, Cell]]] = []
    last: list[tuple[int, Cell]] = []
    for at, (column, cell) in enumerate(placed):
        level = (b for b in reversed(bands) if _is_level(cell, b))
        band = next(level, None)
        if band is None and at and column == placed[at - 1][0] and _wraps(placed, at):
            band = last
        if band is None:
            bands.append(band := [])
        band.append((column, cell))
        last = band
    return sorted(bands, key=lambda band: -band[0][1].baseline)


def _is_level(cell: Cell, band: list[tuple[int, Cell]]) -> bool:
    low, high = min(c.baseline for _, c in band), max(c.baseline for _, c in band)
    return low - cell.size * 0.75 < cell.baseline < high + cell.size * 0.75


def _wraps(placed: list[tuple[int, Cell]], at: int) -> bool:
    """Whether a line goes on from the one before it, in the same column."""
    (column, cell), before = placed[at], placed[at - 1][1]
    if not 0 < before.baseline - cell.baseline < cell.size * 1.7:
        return False
    # The next cell of the row begins back up, beside the earlier line.
    other, following = next(((c, f) for c, f in placed[at:] if c != column), (-1, cell))
    if other > column and following.baseline > cell.baseline + cell.size * 0.3:
        return True
    return column > 0 and other < column and any(map(str.isalpha, text_of(cell.runs)))


def _are_columns(columns: list[list[Cell]], rows: int) -> bool:
    """Lists, numbered equations, loosely set lines and prose are no tables."""
    texts = [[text_of(cell.runs) for cell in column] for column in columns]
    if all(map(_EQUATION_NUMBER.fullmatch, texts[-1])) and "=" in "".join(map("".join, texts)):
        return False
    labels = [text for text in texts[0] if not _SECTION.fullmatch(text)]
    own = texts[bool(labels) and all(map(_MARKER.fullmatch, labels)) :]
    short = [t for t in own if median(map(line_wraps.width, t)) <= _MAX_SHORT_COLUMNS]
    if len(own) < 2 or not short:
        return False
    # A number before a sentence is that of a note or a heading.
    if len(own) == 2 and short == own[:1] and not labels:
        return False
    aligned = [_is_aligned(column) for column in columns if len(column) > 1]
    has_figures = any(c.isdigit() for column in own[1:] for text in column for c in text)
    return sum(aligned) >= max(2, len(aligned) * 0.75) and (rows > 2 or has_figures)


def _is_aligned(column: list[Cell]) -> bool:
    """Whether most of its cells share their left, their right, their middle or their point."""
    slack = column[0].size * _ALIGNED_EMS
    for side in (0, 0.5, 1):
        edges = sorted(cell.left + (cell.right - cell.left) * side for cell in column)
        span = max(1, (len(edges) - 1) // 2)
        if any(b - a < slack for a, b in zip(edges, edges[span:], strict=False)):
            return True
    return all(any(map(str.isdigit, text_of(cell.runs))) for cell in column[1:]) and len(column) > 2
