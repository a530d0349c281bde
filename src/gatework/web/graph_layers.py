"""Places the boxes of one acyclic graph in layers, top to bottom. All pure."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from statistics import fmean

GAP_X, GAP_Y = 20, 44
# The room between two edges that run side by side.
_GAP_LANES = 9
_SWEEPS = 6
Point = tuple[float, float]


@dataclass(frozen=True)
class Layers:
    """`at` is each box's top left corner. A route is the points that an edge passes."""

    width: float
    height: float
    at: dict[str, Point]
    routes: dict[tuple[str, str], list[Point]]


def layered(sizes: Mapping[str, Point], after: Mapping[str, Set[str]]) -> Layers:
    """Every edge gets a route. Those that leave one box share a lane for as long as they can."""
    rank, edges = _ranked(after)
    size = dict(sizes)
    rows: list[list[str]] = [[] for _ in range(max(rank.values()) + 1)]
    for name in sizes:
        rows[rank[name]].append(name)
    chains = {}
    for source, target in edges:
        # A long edge holds a place in each layer that it passes, so that it crosses no box.
        passed = {f"{source}>{n}": n for n in range(rank[source] + 1, rank[target])}
        for name, number in passed.items():
            if name not in size:
                rows[number].append(name)
                size[name] = (0, 0)
        chains[source, target] = [source, *passed, target]
    up: dict[str, list[str]] = {name: [] for name in size}
    down: dict[str, list[str]] = {name: [] for name in size}
    hops = dict.fromkeys(pair for chain in chains.values() for pair in pairwise(chain))
    for above, below in hops:
        up[below].append(above)
        down[above].append(below)
    rows = _ordered(rows, up, down)
    x = _centres(rows, size, up, down)
    band: dict[str, Point] = {}
    top = 0.0
    for row in rows:
        bottom = top + max(size[name][1] for name in row)
        band |= dict.fromkeys(row, (top, bottom))
        top = bottom + GAP_Y
    routes = {
        edge: [
            (x[chain[0]], band[chain[0]][0] + size[chain[0]][1]),
            *[(x[name], y) for name in chain for y in band[name]][1:-1],
        ]
        for edge, chain in chains.items()
    }
    at = {name: (x[name] - size[name][0] / 2, band[name][0]) for name in sizes}
    return Layers(max(x[name] + size[name][0] / 2 for name in size), top - GAP_Y, at, routes)


def _ranked(after: Mapping[str, Set[str]]) -> tuple[dict[str, int], list[tuple[str, str]]]:
    rank: dict[str, int] = {}
    edges = []
    order = list(TopologicalSorter({n: sorted(some) for n, some in after.items()}).static_order())
    for name in order:
        rank[name] = max((rank[source] + 1 for source in after[name]), default=0)
        edges += [(source, name) for source in sorted(after[name])]
    for name in order:
        if not after[name]:
            rank[name] = min((rank[to] - 1 for source, to in edges if source == name), default=0)
    return rank, edges


def _ordered(
    rows: list[list[str]], up: Mapping[str, list[str]], down: Mapping[str, list[str]]
) -> list[list[str]]:
    """Sort each layer by where its neighbours are, and keep the order with fewest crossings."""
    tried = [[list(row) for row in rows]]
    for sweep in range(_SWEEPS):
        near = down if sweep % 2 else up
        place = {name: index for row in rows for index, name in enumerate(row)}
        for row in reversed(rows) if sweep % 2 else rows:
            row.sort(key=lambda name: fmean(place[one] for one in near[name] or [name]))
            place |= {name: index for index, name in enumerate(row)}
        tried.append([list(row) for row in rows])
    return min(tried, key=lambda order: _crossings(order, down))


def _crossings(rows: list[list[str]], down: Mapping[str, list[str]]) -> int:
    place = {name: index for row in rows for index, name in enumerate(row)}
    ends = ([(place[name], place[to]) for name in row for to in down[name]] for row in rows)
    return sum((a - c) * (b - d) < 0 for row in ends for (a, b), (c, d) in combinations(row, 2))


def _centres(
    rows: list[list[str]],
    size: Mapping[str, Point],
    up: Mapping[str, list[str]],
    down: Mapping[str, list[str]],
) -> dict[str, float]:
    x = dict.fromkeys(size, 0.0)
    for sweep in range(_SWEEPS + 1):
        near = down if sweep % 2 else up
        for row in reversed(rows) if sweep % 2 else rows:
            wanted = [fmean(x[one] for one in near[name] or [name]) for name in row]
            x |= dict(zip(row, _spread(wanted, [size[name][0] for name in row]), strict=True))
    left = min(x[name] - size[name][0] / 2 for name in x)
    return {name: centre - left for name, centre in x.items()}


def _spread(wanted: list[float], widths: list[float]) -> list[float]:
    """Return the centres nearest to those wanted that keep the order and do not overlap."""
    offsets = [0.0]
    for left, right in pairwise(widths):
        offsets.append(offsets[-1] + (left + right) / 2 + (GAP_X if left or right else _GAP_LANES))
    pools: list[list[float]] = []
    for centre, offset in zip(wanted, offsets, strict=True):
        pools.append([centre - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    shifts = (fmean(pool) for pool in pools for _ in pool)
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
