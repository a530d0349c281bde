"""Watermarks, stamps and other text that lies across or beside a page's own. Pure."""

from collections import Counter
from collections.abc import Callable, Iterable

from gatework.sources.formats.pdf.runs import Heights, Run

_PALE, _FAINT = 0.55, 0.75


def main_angle(runs: list[Run], shown_upright: int) -> int:
    """Return the angle at which the page's own text runs."""
    weights: Counter[int] = Counter()
    for run in runs:
        weights[run.angle] += len(run.text) * (2 if run.angle == shown_upright else 1)
    # A slanted watermark that is tiled may have more letters than the page.
    square = [angle for angle in weights if angle % 90 == 0]
    return max(square or weights, key=weights.__getitem__, default=shown_upright)


def body_size(runs: Iterable[Run]) -> float:
    sizes: Counter[float] = Counter()
    for run in runs:
        sizes[run.size] += len(run.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def upright_watermarks(runs: list[Run], lightness: Callable[[Run], float]) -> set[Run]:
    """Return what is large and lies over the text, or is very large and pale in the midst of it."""
    body = body_size(runs)
    large = [run for run in runs if run.size >= body * 1.8]
    if not large:
        return set()
    small = [run for run in runs if run.size < body * 1.8]
    heights = Heights(small)
    top = max(run.baseline for run in small)
    on_dark = lightness(max(small, key=lambda run: len(run.text))) > _PALE
    found = set()
    for run in large:
        under = heights.between(run.baseline - body * 0.3, run.baseline + run.size * 0.6)
        covers = any(min(o.right, run.right) - max(o.left, run.left) > run.size / 2 for o in under)
        # White letters stand on a coloured band, and are a heading.
        pale = not on_dark and _PALE < lightness(run) < 0.99
        # Above all the text it may be a title, but no one sets a title that can hardly be seen.
        amid = run.size >= body * 3 and (run.baseline + run.size < top or lightness(run) > _FAINT)
        if (covers and (pale or len(run.text) > 2)) or (pale and amid):
            found.add((run.size, round(run.baseline)))
    return {run for run in large if (run.size, round(run.baseline)) in found}
