"""Puts what was filled in beside the printed label that it answers. Pure."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from gatework.sources import line_wraps
from gatework.sources.formats.pdf.annotations import FilledText
from gatework.sources.formats.pdf.runs import Box, Heights, Run

_BLANK = "_＿☐□○◯❏❑"
_NEAR_POINTS = 16
_MAX_LABEL_COLUMNS = 40
_LONE_POINTS = 10.0


def placed(
    runs: list[Run], entries: Sequence[FilledText], glyphs: Callable[[Run], list[Run]], angle: int
) -> tuple[list[Run], list[Run]]:
    """Return `runs` with the entries among them, and the entries that have no label."""
    if not entries:
        return runs, []
    runs = _opened(runs, entries, glyphs)
    heights = Heights(runs)
    before: dict[Run, list[Run]] = defaultdict(list)
    after: dict[Run, list[Run]] = defaultdict(list)
    covered: set[Run] = set()
    alone = []
    for entry in sorted(entries, key=lambda entry: (round(-entry.box.top / 6), entry.box.left)):
        box = entry.box
        level = _level(heights, box)
        under = [run for run in level if box.left <= (run.left + run.right) / 2 <= box.right]
        label, leads = _label(entry, [run for run in level if run not in under], heights)
        if entry.kind == "typed" and not _answers(label, level, under, box):
            label = None
        if label is None:
            text = f"{entry.name}: {entry.text}" if entry.name else entry.text
            alone.append(Run(text, box.left, box.right, box.top, _LONE_POINTS, angle, filled=True))
            continue
        covered.update(run for run in under if not run.text.strip(_BLANK))
        edge = label.right if leads else label.left
        value = Run(entry.text, edge, edge, label.baseline, label.size, angle, "space", filled=True)
        value.unordered = label.unordered
        (after if leads else before)[label].append(value)
    whole = [r for run in runs for r in (*before[run], run, *after[run]) if r not in covered]
    for value, following in pairwise(whole):
        if value.filled and following.text[0] not in ".,;:，。；：":
            following.spacing = "space"
    return whole, alone


def _opened(
    runs: list[Run], entries: Sequence[FilledText], glyphs: Callable[[Run], list[Run]]
) -> list[Run]:
    """Take apart the runs that have a blank inside them."""
    heights = Heights(runs)
    crossed = {
        run
        for entry in entries
        for run in _level(heights, entry.box)
        if run.left < entry.box.right and entry.box.left < run.right and len(run.text) > 1
    }
    return [part for run in runs for part in (glyphs(run) if run in crossed else [run])]


def _level(heights: Heights, box: Box) -> list[Run]:
    near = heights.between(box.bottom - _NEAR_POINTS, box.top)
    return [run for run in near if box.bottom <= run.baseline + run.size * 0.35 <= box.top]


def _label(entry: FilledText, level: list[Run], heights: Heights) -> tuple[Run | None, bool]:
    """Return the run that the entry goes with, and whether that comes first."""
    box = entry.box
    left = [run for run in level if run.left < box.left]
    right = [run for run in level if run.left >= box.left]
    leading = max(left, key=lambda run: (round(run.right), run.baseline), default=None)
    trailing = min(right, key=lambda run: run.left, default=None)
    if entry.kind == "tick" and trailing and trailing.left - box.right < _NEAR_POINTS:
        return trailing, False
    if leading:
        return leading, True
    for low, high in ((box.top - _LONE_POINTS, box.top + _NEAR_POINTS), (box.bottom - 12, box.top)):
        near = [r for r in heights.between(low, high) if box.left < r.right and r.left < box.right]
        if near:
            return max(near, key=lambda run: (-round(abs(run.baseline - box.top)), run.left)), True
    return trailing, False


def _answers(label: Run | None, level: list[Run], under: list[Run], box: Box) -> bool:
    """Typed-on text may fill a blank, or be a remark that must stay out of the sentence near it."""
    if under:
        return all(not run.text.strip(_BLANK + ".…") for run in under)
    if label is None:
        return False
    columns = sum(line_wraps.width(run.text) for run in level if run.right <= box.left)
    return label.text.endswith((":", "：")) or (label in level and 0 < columns < _MAX_LABEL_COLUMNS)
