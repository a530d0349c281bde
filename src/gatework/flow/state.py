"""Where every step of a run stands: the scheduler's state, and its snapshot.

A frame holds one cell for each step of a graph: the top level, or one item. An `each` cell holds
a fan of frames, as does a `repeat` (one for each round) and a call of a workflow (one).
Every count is kept by `Cell.move`, so a snapshot needs only states and rounds.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, TypeAlias

from gatework.flow.graph import Graph, Node
from gatework.types import Json

# `queued` is ready but for a slot; `open` is an `each` whose items are under way.
State: TypeAlias = Literal[
    "pending", "queued", "running", "waiting", "open", "done", "skipped", "failed"
]
ENDED = ("done", "skipped", "failed")
LIVE = ("queued", "running", "waiting")


@dataclass(eq=False, slots=True)
class Cell:
    """One step in one frame. `unmet` counts the steps before it that have not ended.

    `retried` counts the retries spent since the round began or the run was resumed after failing.
    An `excused` step was started by the lenient rule for joins alone, and stays under that rule.
    """

    node: Node
    frame: "Frame"
    state: State = "pending"
    round: int = 1
    attempt: int = 1
    retried: int = 0
    sent_back: int = 0
    unmet: int = 0
    fan: "Fan | None" = None
    excused: bool = False

    @property
    def key(self) -> str:
        """The step, its item and its round at every level, as in `study[3].distil@2`."""
        return self.frame.key + self.node.step.name + (f"@{self.round}" if self.round > 1 else "")

    @property
    def slot(self) -> str:
        return self.frame.slot + self.node.step.name

    @property
    def rounds_left(self) -> int:
        return self.node.step.max_sent_back - self.sent_back

    def count_unmet(self) -> None:
        self.unmet = sum(self.frame.find(name).state not in ENDED for name in self.node.after)

    def move(self, state: State) -> None:
        before, self.state = self.state, state
        self.frame.unended += (before in ENDED) - (state in ENDED)
        for frame, fan in self.frame.items():
            frame.below[before] -= 1
            frame.below[state] += 1
            busy = frame.below["running"] > 0
            waits = frame.below["waiting"] > 0 and not busy and not frame.below["queued"]
            _mark(fan.busy, frame.index, busy)
            _mark(fan.ended, frame.index, not frame.unended)
            _mark(fan.resting, frame.index, waits or not frame.unended)

    def failures(self) -> Iterator["Cell"]:
        """Yield this cell and those within it, if they stand failed."""
        if self.state == "failed":
            yield self
        for frame in self.fan.standing if self.fan else ():
            for cell in frame.cells.values():
                yield from cell.failures()

    def walk(self) -> Iterator["Cell"]:
        """Yield this cell and every cell of its items."""
        yield self
        for frame in self.fan.frames if self.fan else ():
            yield from frame.walk()


def _mark(indexes: set[int], index: int, member: bool) -> None:
    if member:
        indexes.add(index)
    else:
        indexes.discard(index)


@dataclass(eq=False, slots=True)
class Fan:
    """The items of an `each`. Frames are made in order, as slots come free.

    An item is `busy`, and holds a slot, while one of its steps runs. `queue` is a heap of the
    items that have steps parked for want of one.
    """

    cell: Cell
    count: int
    limit: int | None
    frames: list["Frame"] = field(default_factory=list)
    queue: list[int] = field(default_factory=list)
    busy: set[int] = field(default_factory=set)
    ended: set[int] = field(default_factory=set)
    resting: set[int] = field(default_factory=set)

    @property
    def full(self) -> bool:
        return self.limit is not None and len(self.busy) >= self.limit

    @property
    def is_list(self) -> bool:
        return self.cell.node.step.each is not None

    @property
    def standing(self) -> list["Frame"]:
        """The frames that make the step's result: every item, or the latest round."""
        return self.frames if self.is_list else self.frames[-1:]

    @property
    def failed(self) -> bool:
        return bool(self.frames) and all(
            any(cell.state == "failed" for cell in frame.cells.values()) for frame in self.standing
        )

    def add_frame(self) -> "Frame":
        assert self.cell.node.inner is not None
        self.frames.append(Frame(self.cell.node.inner, self, len(self.frames)))
        return self.frames[-1]


class Frame:
    __slots__ = ("below", "cells", "fan", "graph", "index", "key", "parked", "slot", "unended")

    def __init__(self, graph: Graph, fan: Fan | None = None, index: int = 0) -> None:
        self.graph = graph
        self.fan = fan
        self.index = index
        self.key: str = f"{fan.cell.key}[{index}]." if fan else ""
        self.slot: str = f"{fan.cell.slot}[{index}]." if fan else ""
        self.cells = {name: Cell(node, self) for name, node in graph.nodes.items()}
        self.unended = len(self.cells)
        # Cells at any depth, by state; exact for the live states.
        self.below: Counter[State] = Counter()
        self.parked: list[Cell] = []

    def find(self, name: str) -> Cell:
        """Return the step called `name`, here or in an enclosing frame."""
        if name in self.cells or self.fan is None:
            return self.cells[name]
        return self.fan.cell.frame.find(name)

    def items(self) -> list[tuple["Frame", Fan]]:
        """Return the items that this frame is or lies within, innermost first."""
        return [(self, self.fan), *self.fan.cell.frame.items()] if self.fan else []

    def walk(self) -> Iterator[Cell]:
        for cell in self.cells.values():
            yield from cell.walk()

    def save(self) -> Json:
        """Return the frame as JSON. Neighbouring items that stand alike are written once."""
        saved: dict[str, list[Json]] = {}
        for name, cell in self.cells.items():
            fan = cell.fan and {
                "count": cell.fan.count,
                "limit": cell.fan.limit,
                "items": [
                    [len(list(alike)), item]
                    for item, alike in groupby(frame.save() for frame in cell.fan.frames)
                ],
            }
            saved[name] = [cell.state, cell.round, cell.attempt, cell.retried, cell.sent_back, fan]
            if cell.excused:
                saved[name].append("excused")
        return saved

    def load(self, saved: Json) -> None:
        """Make a new frame stand as the one that was saved."""
        for name, cell in self.cells.items():
            state, cell.round, cell.attempt, cell.retried, cell.sent_back, fan = saved[name][:6]
            cell.excused = "excused" in saved[name][6:]
            cell.move(state)
            if fan:
                cell.fan = Fan(cell, fan["count"], fan["limit"])
                for times, item in fan["items"]:
                    for _ in range(times):
                        cell.fan.add_frame().load(item)
