"""A run is text in one size on one baseline: what the parts of the PDF reader hand each other."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, NamedTuple

# What stands before a run. A "gap" is a space that PDFium guessed, and "unknown" is left to us.
Spacing = Literal["none", "space", "gap", "unknown"]
# Lengths that are compared with the size of the type.
WORD_GAP_EMS = 0.17
_PHRASE_GAP_EMS = 0.6
CELL_GAP_EMS = 0.8


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def turned(self, angle: int) -> "Box":
        """Return the box as it lies when text at `angle` is held upright."""
        if not angle:
            return self
        corners = [turned(x, y, angle) for x in self[::2] for y in self[1::2]]
        return around(corners)


@dataclass(slots=True, eq=False)
class Run:
    """Lengths are in points, measured with the run held upright. `angle` is in degrees.

    `start` and `stop` count the page's characters, and `pieces` the runs that were merged into it.
    Those are its `parts`, if there were several.
    """

    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int = 0
    spacing: Spacing = "unknown"
    start: int = 0
    stop: int = 0
    pieces: list[int] = field(default_factory=list)
    parts: list["Run"] = field(default_factory=list)
    struck: bool = False
    filled: bool = False
    # Its line has right-to-left letters, so that its place in the order is not yet known.
    unordered: bool = False


class Heights:
    """Finds runs by their baseline."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self._runs = sorted(runs, key=lambda run: run.baseline)
        self._baselines = [run.baseline for run in self._runs]

    def __bool__(self) -> bool:
        return bool(self._runs)

    def swap(self, old: Iterable[Run], new: Iterable[Run]) -> None:
        for run in old:
            at = self._runs.index(run, bisect_left(self._baselines, run.baseline))
            del self._runs[at], self._baselines[at]
        for run in new:
            at = bisect_right(self._baselines, run.baseline)
            self._runs.insert(at, run)
            self._baselines.insert(at, run.baseline)

    def any_between(self, low: float, high: float) -> bool:
        return bisect_left(self._baselines, low) < bisect_right(self._baselines, high)

    def between(self, low: float, high: float) -> list[Run]:
        return self._runs[bisect_left(self._baselines, low) : bisect_right(self._baselines, high)]


def turned(x: float, y: float, angle: int) -> tuple[float, float]:
    if not angle:
        return x, y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, y * cos - x * sin


def around(points: Iterable[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def is_spaced(before: Run, run: Run) -> bool:
    if run.spacing in ("space", "gap"):
        return True
    gap = (run.left - before.right) / max(before.size, run.size)
    return gap > _PHRASE_GAP_EMS if run.spacing == "none" else not -1 < gap < WORD_GAP_EMS


def merged(runs: Iterable[Run]) -> list[Run]:
    """Join the runs that only go on from one another: some programs draw each glyph by itself."""
    phrases: list[list[Run]] = []
    for run in runs:
        if phrases and _goes_on(phrases[-1][-1], run):
            phrases[-1].append(run)
        else:
            phrases.append([run])
    return [phrase[0] if len(phrase) == 1 else _whole(phrase) for phrase in phrases]


def text_of(runs: list[Run]) -> str:
    spaced = (" " * is_spaced(a, b) + b.text for a, b in pairwise(runs))
    return runs[0].text + "".join(spaced)


def _goes_on(before: Run, run: Run) -> bool:
    return (
        before.size == run.size
        and abs(before.baseline - run.baseline) < run.size * 0.05
        and -1 < (run.left - before.right) / run.size < _PHRASE_GAP_EMS
        and before.angle == run.angle
        and before.struck == run.struck
        and not (run.unordered or before.unordered or run.filled or before.filled)
    )


def _whole(phrase: list[Run]) -> Run:
    pieces = [piece for run in phrase for piece in run.pieces]
    return replace(
        phrase[0], text=text_of(phrase), right=phrase[-1].right, pieces=pieces, parts=phrase
    )
