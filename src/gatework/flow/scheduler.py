"""Decides what runs next: events in, steps to start out. No payloads, clocks or I/O.

Invariants, after every call:
- A step has started or been skipped if and only if the steps before it have ended, unless it is
  queued for a slot. A slot is free only if nothing is queued for it.
- A key names one round. An event for any other round changes nothing.
- A `repeat` or a call of a workflow starts again whenever its inner steps have ended unfailed,
  to test its condition or to give its result.
- The same events in the same order give the same decisions, with or without a snapshot between.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Literal, TypeAlias

from gatework.flow.graph import Graph
from gatework.flow.state import ENDED, LIVE, Cell, Fan, Frame, State
from gatework.types import Json

EventKind: TypeAlias = Literal[
    "done",
    "skipped",
    "failed",
    "waiting",
    "woken",
    "expanded",
    "sent_back",
    "edited",
    "retry",
    "retrying",
    "repeated",
]


@dataclass(frozen=True)
class Event:
    """What became of the step `key`. `expanded` carries the length of an `each` and its limit.

    `retrying` is a failed attempt that another follows, and `repeated` asks for one more round.
    `retry` concerns the whole run, and has no key.
    """

    kind: EventKind
    key: str = ""
    count: int = 0
    limit: int | None = None


@dataclass(frozen=True)
class Decision:
    """The keys to start, and those under way or waiting whose round has been superseded."""

    start: list[str] = field(default_factory=list)
    drop: list[str] = field(default_factory=list)


class Scheduler:
    """`running()` gives the first steps to start; `handle` gives all the others."""

    def __init__(self, graph: Graph, snapshot: Json = None) -> None:
        self.top = Frame(graph)
        self._live: dict[str, Cell] = {}
        self._ready: deque[Cell] = deque()
        self._touched: dict[Fan, None] = {}
        self._decision = Decision()
        if snapshot is not None:
            self.top.load(snapshot)
        for cell in self.top.walk():
            if cell.state in LIVE:
                self._live[cell.key] = cell
            if cell.state == "queued":
                self._admit(cell)
        self._prepare(cell for cell in self.top.walk() if cell.state == "pending")
        self._advance()

    def snapshot(self) -> Json:
        return self.top.save()

    def running(self) -> list[str]:
        return [key for key, cell in self._live.items() if cell.state == "running"]

    def live(self, key: str) -> Cell | None:
        """Return the step with this key, if it is queued, running or waiting."""
        return self._live.get(key)

    def accepts(self, event: Event) -> bool:
        if event.kind == "retry":
            return any(any(cell.failures()) for cell in self.top.cells.values())
        cell = self._live.get(event.key)
        expected = "waiting" if event.kind == "woken" else "running"
        return cell is not None and cell.state == expected

    def handle(self, event: Event, *, lenient: bool = False) -> Decision:
        """An event is `lenient` if release 0.1.0 recorded it: see `Node.lenient`."""
        self._decision = Decision()
        if self.accepts(event):
            self._apply(event)
            self._advance(lenient)
        return self._decision

    def _apply(self, event: Event) -> None:
        if event.kind == "retry":
            self._prepare(self._reopen(self.top))
            return
        cell = self._live[event.key]
        match event.kind:
            case "done" | "skipped" | "failed":
                self._end(cell, event.kind)
            case "waiting":
                self._move(cell, "waiting")
            case "woken":
                self._admit(cell)
            case "expanded":
                cell.fan = Fan(cell, event.count, event.limit)
                self._move(cell, "open")
                self._touched[cell.fan] = None
            case "repeated":
                assert cell.fan is not None
                cell.fan.count += 1
                self._move(cell, "open")
                self._touched[cell.fan] = None
            case "retrying":
                cell.attempt, cell.retried = cell.attempt + 1, cell.retried + 1
                self._decision.start.append(cell.key)
            case "sent_back" | "edited":
                self._go_back(cell, counted=event.kind == "sent_back")

    def _move(self, cell: Cell, state: State) -> None:
        if state in LIVE:
            self._live[cell.key] = cell
        else:
            self._live.pop(cell.key, None)
        cell.move(state)
        for _, fan in cell.frame.items():
            self._touched[fan] = None

    def _prepare(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            cell.count_unmet()
            if not cell.unmet:
                self._ready.append(cell)

    def _end(self, cell: Cell, state: State) -> None:
        self._move(cell, state)
        for path in cell.frame.graph.dependants[cell.node.step.name]:
            for dependant in _cells_at(cell.frame, path):
                dependant.unmet -= 1
                if not dependant.unmet:
                    self._ready.append(dependant)

    def _advance(self, lenient: bool = False) -> None:
        # Ready steps first and inner lists before outer, so that an item keeps its slot.
        while self._ready or self._touched:
            if not self._ready:
                self._fill(max(self._touched, key=lambda fan: len(fan.cell.frame.items())))
                continue
            cell = self._ready.popleft()
            succeeded = {name for name in cell.node.after if cell.frame.find(name).state == "done"}
            if cell.node.may_run(succeeded):
                self._admit(cell)
            elif (lenient or cell.excused) and cell.node.lenient().may_run(succeeded):
                cell.excused = True
                self._admit(cell)
            else:
                self._end(cell, "skipped")

    def _admit(self, cell: Cell) -> None:
        """Start the step, or park it at the outermost item that cannot have a slot."""
        items = cell.frame.items()
        for frame, fan in reversed(items):
            if fan.full and frame.index not in fan.busy:
                if not frame.parked:
                    heappush(fan.queue, frame.index)
                frame.parked.append(cell)
                if cell.state != "queued":
                    self._move(cell, "queued")
                return
        self._move(cell, "running")
        self._decision.start.append(cell.key)
        for frame, _ in items:
            self._unpark(frame)

    def _unpark(self, frame: Frame) -> None:
        parked, frame.parked = frame.parked, []
        for cell in sorted(parked, key=_position):
            self._admit(cell)

    def _fill(self, fan: Fan) -> None:
        """Give out one free slot, or else end the `each` if all its items have ended."""
        if fan.cell.fan is not fan or fan.cell.state != "open":
            del self._touched[fan]
        elif fan.queue and not fan.full:
            self._unpark(fan.frames[heappop(fan.queue)])
        elif len(fan.frames) < fan.count and not fan.full:
            self._prepare(fan.add_frame().cells.values())
        else:
            del self._touched[fan]
            if len(fan.ended) < fan.count:
                return
            if fan.failed:
                self._end(fan.cell, "failed")
            elif fan.is_list:
                self._end(fan.cell, "done")
            else:
                self._admit(fan.cell)

    def _go_back(self, sender: Cell, *, counted: bool) -> None:
        target, frame = sender.node.step.back_to, sender.frame
        if target is None or (counted and not sender.rounds_left):
            self._end(sender, "failed")
            return
        sender.sent_back += counted
        cells = [frame.cells[name] for name in sorted({target, *frame.graph.downstream([target])})]
        for cell in cells:
            self._supersede(cell)
        self._prepare(cells)

    def _supersede(self, cell: Cell) -> None:
        for inner in cell.walk():
            self._withdraw(inner)
        self._move(cell, "pending")
        cell.round, cell.attempt, cell.retried, cell.fan = cell.round + 1, 1, 0, None

    def _withdraw(self, cell: Cell) -> None:
        if cell.state == "queued":
            for frame, _ in cell.frame.items():
                frame.parked = [other for other in frame.parked if other is not cell]
        if cell.state in LIVE:
            self._decision.drop.append(cell.key)
            self._move(cell, "pending")

    def _reopen(self, frame: Frame) -> list[Cell]:
        """Make failed steps, and all that follows from them, pending. Return those steps."""
        failed = [name for name, cell in frame.cells.items() if any(cell.failures())]
        stale = frame.graph.downstream(failed)
        pending = []
        for name, cell in frame.cells.items():
            if name in stale:
                if cell.state in ("pending", "skipped"):
                    self._move(cell, "pending")
                else:
                    self._supersede(cell)
                pending.append(cell)
            elif cell.fan and name in failed:
                self._withdraw(cell)
                self._move(cell, "open")
                self._touched[cell.fan] = None
                for item in cell.fan.standing:
                    pending += self._reopen(item)
            elif cell.state == "failed":
                cell.attempt, cell.retried = cell.attempt + 1, 0
                self._move(cell, "pending")
                pending.append(cell)
        return pending


def _cells_at(frame: Frame, path: tuple[str, ...]) -> Iterator[Cell]:
    cell = frame.cells[path[0]]
    if len(path) == 1:
        yield cell
    elif cell.fan and cell.state not in ENDED:
        for item in cell.fan.frames:
            yield from _cells_at(item, path[1:])


def _position(cell: Cell) -> tuple[list[tuple[str, int]], str]:
    outer = [(fan.cell.node.step.name, frame.index) for frame, fan in cell.frame.items()]
    return outer[::-1], cell.node.step.name
