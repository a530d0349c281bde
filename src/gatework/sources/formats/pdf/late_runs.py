"""Puts text that was drawn after its line back into that line. Pure.

Browsers draw what a style has positioned after all the rest, and so do some other programs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from gatework.sources.formats.pdf import rows
from gatework.sources.formats.pdf.runs import WORD_GAP_EMS, Heights, Run

# How far a run may stand from its neighbour, and how far it may reach over it.
_NEAR_EMS, _OVERLAP_EMS = 0.6, 0.2
_MAX_SHIFT_EMS = 0.6
# With more runs than this at one height, it is a drawing or a table.
_MAX_LEVEL_RUNS = 300


def placed(runs: list[Run], glyphs: Callable[[Run], list[Run]]) -> list[Run]:
    drawn = list(_lines(runs))
    line_of = {run: number for number, line in enumerate(drawn) for run in line}
    heights = Heights(runs)
    guests: dict[int, list[list[Run]]] = defaultdict(list)
    for number, line in enumerate(drawn):
        for phrase in _phrases(line):
            first = phrase[0]
            level = heights.between(first.baseline - first.size, first.baseline + first.size)
            earlier = [r for r in level[:_MAX_LEVEL_RUNS] if line_of[r] < number]
            if earlier and (host := _host(phrase, earlier, glyphs)):
                guests[line_of[host]].append(phrase)
                line_of |= dict.fromkeys(phrase, line_of[host])
    if not guests:
        return runs
    staying = ([run for run in line if line_of[run] == at] for at, line in enumerate(drawn))
    return [run for at, line in enumerate(staying) for run in _joined(line, guests[at], glyphs)]


def _lines(runs: list[Run]) -> Iterator[list[Run]]:
    line: list[Run] = []
    anchor = None
    for run in runs:
        # Going far back along the line begins another pass over it.
        if not (anchor and rows.shares_line(anchor, line[-1], run)) or (
            run.right < line[-1].left - run.size * 3
        ):
            yield line
            line, anchor = [], run
        elif run.size > anchor.size * 0.9:
            anchor = run
        line.append(run)
    yield line


def _phrases(line: list[Run]) -> list[list[Run]]:
    phrases = [line[:1]] if line and not any(run.unordered for run in line) else []
    for before, run in pairwise(line) if phrases else ():
        if run.left - before.right > run.size * _NEAR_EMS:
            phrases.append([])
        phrases[-1].append(run)
    return phrases


def _host(phrase: list[Run], near: list[Run], glyphs: Callable[[Run], list[Run]]) -> Run | None:
    """Return a run that the phrase touches, if its line has room for the phrase."""
    left, right, first = phrase[0].left, max(run.right for run in phrase), phrase[0]
    found = None
    for run in near:
        shift, em = abs(run.baseline - first.baseline), run.size
        is_script = first.size < em * 0.9 or len(first.text) < 4
        if shift > em * (_MAX_SHIFT_EMS if is_script else 0.1) or first.size > em * 1.2:
            continue
        gap = max(left - run.right, run.left - right)
        if gap > em * _NEAR_EMS or run.unordered:
            continue
        overlaps = (min(g.right, right) - max(g.left, left) for g in glyphs(run) if gap < 0)
        if gap < -em * _OVERLAP_EMS and max(overlaps) > em * _OVERLAP_EMS:
            if run.size > first.size * 1.1 or shift < em * 0.2:
                return None
        elif found is None or run.size > found.size:
            found = run
    return found


def _joined(
    line: list[Run], guests: list[list[Run]], glyphs: Callable[[Run], list[Run]]
) -> list[Run]:
    for phrase in guests:
        left = phrase[0].left
        line = [p for run in line for p in (glyphs(run) if run.left < left < run.right else [run])]
        at = next((at for at, run in enumerate(line) if run.left + run.right > left * 2), len(line))
        line[at:at] = phrase
        # What PDFium took for a space was the room for the phrase.
        for seam in (at, at + len(phrase)):
            if 0 < seam < len(line):
                gap = line[seam].left - line[seam - 1].right
                line[seam].spacing = "gap" if gap > line[seam].size * WORD_GAP_EMS else "none"
    return line
