"""A workflow as boxes and arrows. Where they are depends on the workflow alone, not on a run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from unicodedata import east_asian_width

from gatework.flow import Workflow
from gatework.flow.graph import Graph, Node, graph_of
from gatework.flow.workflow import Step, line_of
from gatework.types import Json
from gatework.web.graph_layers import GAP_X, GAP_Y, Point, layered
from gatework.web.graph_links import UNTIL, Link, links_of

_WIDTH, _HEIGHT, _HEAD, _PAD, _LANE = 196, 54, 74, 18, 22
_PORT_HEIGHT, _ARROW_GAP = 24, 16
# A box's text starts after its icon, and leaves room for a count.
_MARGINS, _COLUMN, _COLUMNS = 96, 8, 30


@dataclass(frozen=True)
class Box:
    """`kind` is `step`, `each`, `repeat` or `workflow`. `line` is 0 inside a called workflow."""

    path: str
    kind: str
    step: Step
    label: str
    detail: str
    line: int
    width: float
    height: float
    inner: "Drawing | None"
    x: float = 0
    y: float = 0


@dataclass(frozen=True)
class Port:
    """Inside a box, it stands for the step `path` outside. With no path, for a repeat's `until`."""

    path: str
    label: str
    width: float
    height: float = _PORT_HEIGHT
    x: float = 0
    y: float = 0


@dataclass(frozen=True)
class Edge:
    """`source` and `target` are the paths of steps, and `route` is SVG path data."""

    link: Link
    source: str
    target: str
    route: str


@dataclass(frozen=True)
class Drawing:
    """`returns` are SVG path data, from a step to where a rejection sends the work."""

    width: float
    height: float
    boxes: list[Box]
    ports: list[Port]
    edges: list[Edge]
    returns: list[str]
    x: float = 0
    y: float = 0


def draw(workflow: Workflow) -> Drawing:
    """Lay out a workflow that has no cycle. Boxes come in reading order."""
    return _drawing(graph_of(workflow), "", workflow, {})


def columns(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _cut(text: str) -> str:
    if columns(text) <= _COLUMNS:
        return text
    return max((text[:n] for n in range(_COLUMNS) if columns(text[:n]) < _COLUMNS), key=len) + "…"


def _drawing(
    graph: Graph, prefix: str, file: Workflow | None, outer: Mapping[str, str], until: Json = None
) -> Drawing:
    """`outer` has the path of each step of the enclosing graphs, by its name."""
    paths = {**outer, **{name: prefix + name for name in graph.nodes}}
    boxes = {name: _box(node, paths[name], file, paths) for name, node in graph.nodes.items()}
    links = links_of(graph, until)
    ends = {end for link in links for end in (link.source, link.target)}
    ports = {name: _port(name, paths) for name in sorted(ends - boxes.keys())}
    sizes = {name: (box.width, box.height) for name, box in boxes.items()}
    sizes |= {name: (port.width, port.height) for name, port in ports.items()}
    after = {name: {link.source for link in links if link.target == name} for name in sizes}
    layers = layered(sizes, after)
    routes = _fanned(layers.routes, sizes)
    paths[UNTIL] = prefix.removesuffix(".")
    boxes = {n: replace(box, x=layers.at[n][0], y=layers.at[n][1]) for n, box in boxes.items()}
    placed = sorted(boxes.values(), key=lambda box: (box.y, box.x))
    back = [(box, boxes[box.step.back_to]) for box in placed if box.step.back_to]
    lanes: list[tuple[float, float, float]] = []
    for sender, target in sorted(back, key=lambda pair: pair[0].y - pair[1].y):
        passed = [box.x + box.width for box in placed if target.y <= box.y <= sender.y]
        passed += [x for route in routes.values() for x, y in route if target.y <= y <= sender.y]
        passed += [x for x, top, bottom in lanes if top <= sender.y and target.y <= bottom]
        lanes.append((max(passed) + _LANE, target.y, sender.y))
    back.sort(key=lambda pair: pair[0].y - pair[1].y)
    return Drawing(
        max([layers.width, *(x for x, _, _ in lanes)]),
        layers.height,
        placed,
        [replace(port, x=layers.at[n][0], y=layers.at[n][1]) for n, port in ports.items()],
        [
            Edge(one, paths[one.source], paths[one.target], _curve(routes[one.source, one.target]))
            # The faint ones lie below.
            for one in sorted(links, key=lambda link: not link.implied)
        ],
        [_return(*pair, lane[0], placed) for pair, lane in zip(back, lanes, strict=True)],
    )


def _box(node: Node, path: str, file: Workflow | None, paths: Mapping[str, str]) -> Box:
    step = node.step
    kind = (
        "step" if step.uses else "repeat" if step.repeat else "workflow" if step.called else "each"
    )
    detail = step.called.name if step.called else step.owner or step.uses or ""
    label, detail = _cut(step.name), _cut(detail)
    width: float = max(_WIDTH, _MARGINS + _COLUMN * columns(label), 56 + 7 * columns(detail))
    height: float = _HEIGHT
    inner = None
    if node.inner:
        until = step.repeat and step.repeat.until
        inner = _drawing(node.inner, f"{path}.", None if step.called else file, paths, until)
        width, height = max(width + 100, inner.width + 2 * _PAD), inner.height + _HEAD + _PAD
        inner = replace(inner, x=(width - inner.width) / 2, y=_HEAD)
    line = line_of(file.lines, step.where) if file else 0
    return Box(path, kind, step, label, detail, line, width, height, inner)


def _port(name: str, paths: Mapping[str, str]) -> Port:
    path, label = ("", "until") if name == UNTIL else (paths[name], _cut(name))
    return Port(path, label, 40 + _COLUMN * columns(label))


def _fanned(
    routes: Mapping[tuple[str, str], list[Point]], sizes: Mapping[str, Point]
) -> dict[tuple[str, str], list[Point]]:
    """Give each edge into a box a place of its own, so that no arrow hides another."""
    fanned = {}
    for name, (width, _) in sizes.items():
        into = sorted((edge for edge in routes if edge[1] == name), key=lambda e: routes[e][-2])
        gap = min(_ARROW_GAP, width / 2 / (len(into) or 1))
        for index, edge in enumerate(into):
            *way, (x, y) = routes[edge]
            fanned[edge] = [*way, (x + (index - (len(into) - 1) / 2) * gap, y)]
    return fanned


def _curve(route: list[Point]) -> str:
    """The last stretch is straight, so that the arrow points down."""
    *way, (end_x, end_y) = route
    parts = ["M{:.0f} {:.0f}".format(*route[0])]
    for (x, y), (to_x, to_y) in pairwise([*way, (end_x, end_y - 8)]):
        middle = (y + to_y) / 2
        parts.append(f"C{x:.0f} {middle:.0f} {to_x:.0f} {middle:.0f} {to_x:.0f} {to_y:.0f}")
    return "".join(parts) + "v7"


def _return(sender: Box, target: Box, lane: float, boxes: list[Box]) -> str:
    """Go up a lane on the right, and round any box that stands between a step and the lane."""

    def to_lane(box: Box, y: float, gap: float) -> list[Point]:
        right = box.x + box.width
        if any(other.y == box.y and other.x > box.x for other in boxes):
            aside = right + GAP_X * 0.6
            return [(right, y), (aside, y), (aside, gap), (lane, gap)]
        return [(right, y), (lane, y)]

    out = to_lane(sender, sender.y + _HEIGHT * 0.62, sender.y - GAP_Y * 0.3)
    into = to_lane(target, target.y + _HEIGHT * 0.38, target.y - GAP_Y * 0.4)
    return "M" + "L".join(f"{x:.0f} {y:.0f}" for x, y in (*out, *reversed(into)))
