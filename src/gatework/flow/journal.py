"""A run's record. Replaying it through the scheduler gives the run's state.

Rows are only appended, so no round overwrites another. In memory a value is the short text that
`Values` made of it; the value itself is loaded when a step or a view asks for it.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

from gatework.flow.graph import graph_of
from gatework.flow.jobs import Call, calls_around
from gatework.flow.scheduler import Decision, Event, EventKind, Scheduler
from gatework.flow.state import Cell, Frame
from gatework.flow.step_runner import Outcome, failure
from gatework.flow.upstream import Examine, Upstream
from gatework.flow.workflow import Workflow
from gatework.store import Database, Values, now
from gatework.types import GateworkError, Json, Phrase, say

_T = TypeVar("_T")
_SHOWN = {"queued": "pending", "open": "running"}

_NOT_JSON = Phrase(
    "The step's result is not JSON ({cause}). Return plain values.",
    "该步骤的结果不是 JSON（{cause}）。请只返回普通的值。",
)
_ALL_FAILED = Phrase("Every item failed. {cause}", "所有条目都失败了。{cause}")


@dataclass(frozen=True)
class Failure:
    key: str
    code: str
    message: str


@dataclass(frozen=True)
class StepRecord:
    """One time that a step ran, in seconds since the epoch.

    An `each` has `items`. Those of a `repeat` are its rounds, and a workflow's is its inputs.
    """

    number: int
    key: str
    state: str
    started: float
    ended: float
    error: str = ""
    items: tuple[Json, ...] = ()


def step_records(db: Database, run: str) -> list[StepRecord]:
    values = Values(db)
    records: list[StepRecord] = []
    opened: dict[str, int] = {}
    for row in db.query(
        "SELECT number, step_key, kind, started, ended, value FROM run_events"
        " WHERE run = ? AND started IS NOT NULL ORDER BY number",
        (run,),
    ):
        kind, text = row["kind"], row["value"]
        if kind == "repeated":
            at = opened[row["step_key"]]
            records[at] = replace(records[at], items=(*records[at].items, values.load(text)))
            continue
        if kind == "expanded":
            opened[row["step_key"]] = len(records)
        elif kind == "retrying":
            kind = "failed"
        error = values.load(text)["message"] if kind == "failed" else ""
        items = tuple(map(values.load, json.loads(text)["items"])) if kind == "expanded" else ()
        times = row["started"], row["ended"]
        records.append(StepRecord(row["number"], row["step_key"], kind, *times, error, items))
    return records


class Journal:
    def __init__(self, db: Database, run: str, workflow: Workflow, inputs: dict[str, Json]) -> None:
        self._db = db
        self._run = run
        self._inputs = {name: declared.default for name, declared in workflow.inputs.items()}
        self._inputs |= inputs
        self._values = Values(db)
        # Neighbouring steps, and all the items of a list, tend to read the same few values.
        self._load = lru_cache(maxsize=16)(self._values.load)
        self._texts: dict[str, str] = {}
        self._items: dict[str, list[str]] = {}
        self._feedback: defaultdict[str, list[str]] = defaultdict(list)
        self._edits: dict[str, str] = {}
        self._due: dict[str, float] = {}
        self._waited: set[str] = set()
        self._length = 0
        self._upstream = Upstream(self)
        self.scheduler = Scheduler(graph_of(workflow))
        self.catch_up()

    def catch_up(self) -> None:
        """Apply the rows that have been appended elsewhere."""
        for row in self._db.query(
            "SELECT kind, step_key, value, strict_joins FROM run_events"
            " WHERE run = ? AND number >= ? ORDER BY number",
            (self._run, self._length),
        ):
            self._apply(row["kind"], row["step_key"], row["value"], not row["strict_joins"])

    def is_whole_record_of(self, run: str) -> bool:
        """Whether this holds every row of that run. Rows are only appended, so counting tells."""
        count = "SELECT count(*) AS n FROM run_events WHERE run = ?"
        return run == self._run and self._db.one(count, (run,)) == {"n": self._length}

    def accepts(self, outcome: Outcome) -> bool:
        return self.scheduler.accepts(Event(outcome.kind, outcome.key))

    def append(self, outcome: Outcome, times: tuple[float, float] | None = None) -> Decision:
        """Record an accepted outcome. Act on the decision once the transaction has committed."""
        try:
            text = self._pack(outcome)
        except (TypeError, ValueError, RecursionError) as error:
            message = _NOT_JSON.fill(cause=error)
            return self.append(failure(outcome.key, GateworkError(message, code="not-json")), times)
        self._db.execute(
            "INSERT INTO run_events"
            " (run, number, kind, step_key, value, created, started, ended, strict_joins)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1)",
            (
                self._run,
                self._length,
                outcome.kind,
                outcome.key,
                text,
                now(),
                *(times or (None, None)),
            ),
        )
        return self._apply(outcome.kind, outcome.key, text)

    def _pack(self, outcome: Outcome) -> str:
        if outcome.kind != "expanded":
            return self._values.dump(outcome.value)
        # Item by item, so that a step loads its own item and not the whole list.
        items = [self._values.dump(item) for item in outcome.value["items"]]
        return json.dumps({"items": items, "limit": outcome.value["limit"]})

    def _apply(self, kind: EventKind, key: str, text: str, lenient: bool = False) -> Decision:
        self._length += 1
        event = Event(kind, key)
        self._due.pop(key, None)
        if kind in ("done", "failed"):
            self._texts[key] = text
        elif kind == "waiting":
            self._waited.add(key)
        elif kind == "expanded":
            listed = json.loads(text)
            self._items[key] = listed["items"]
            event = Event(kind, key, len(listed["items"]), listed["limit"])
        elif kind == "retrying":
            self._due[key] = self._values.load(text)["due"]
        elif kind == "sent_back" and (cell := self.scheduler.live(key)):
            self._feedback[cell.frame.key].append(self._values.load(text))
            self._edits.pop(cell.frame.key, None)
        elif kind == "edited" and (cell := self.scheduler.live(key)):
            self._edits[cell.frame.key] = text
        if kind in ("retry", "sent_back", "edited"):
            self._upstream = Upstream(self)
        return self._handle(event, lenient)

    def _handle(self, event: Event, lenient: bool) -> Decision:
        return self.scheduler.handle(event, lenient=lenient)

    def upstream(self, cell: Cell, examine: Examine[_T]) -> list[_T]:
        """Return what `examine` has to say about each step that `cell` rests on."""
        return self._upstream.find(cell, examine)

    def result(self, cell: Cell) -> Json:
        return self._value(cell)

    def item(self, frame: Frame) -> Json:
        assert frame.fan is not None
        return self._load(self._items[frame.fan.cell.key][frame.index])

    def has_waited(self, key: str) -> bool:
        return key in self._waited

    def due(self, key: str) -> float:
        """Return when the step's next attempt may start, in seconds since the epoch."""
        return self._due.get(key, 0)

    def scope(self, cell: Cell) -> dict[str, Json]:
        """Return what the step's expressions name. A step that did not succeed is left out.

        Once its inner steps have run, these are what `until` or the called outputs name.
        """
        frame, reads = cell.frame, cell.node.reads
        last = cell.fan.frames[-1] if cell.fan else None
        if last and cell.node.step.called:
            return self._called_scope(cell, last, True)
        scope = self._surroundings(last or frame, reads)
        if last:
            done = (name for name, inner in last.cells.items() if inner.state == "done")
            scope |= {name: self._value(last.cells[name]) for name in done}
        if "feedback" in reads:
            redone = [fan.cell.frame for _, fan in reversed(frame.items()) if fan.cell.round > 1]
            scope["feedback"] = [
                text for outer in (*redone, frame) for text in self._feedback.get(outer.key, ())
            ]
        if "edited" in reads:
            scope["edited"] = self._load(self._edits.get(frame.key, "null"))
        for name in reads & cell.node.after:
            source = frame.find(name)
            if source.state == "done":
                scope[name] = self._value(source)
        return scope

    def _surroundings(self, frame: Frame, reads: frozenset[str]) -> dict[str, Json]:
        """Return the names that enclosing steps give, of which the innermost counts."""
        scope: dict[str, Json] = {}
        for inner, fan in frame.items():
            if fan.cell.node.step.called:
                return scope | {"inputs": self._load(self._items[fan.cell.key][0])}
            if fan.is_list:
                if "item" in reads and "item" not in scope:
                    scope["item"] = self.item(inner)
            elif "round" not in scope:
                scope["round"] = inner.index + 1
                if "previous" in reads and inner.index:
                    cells = fan.frames[inner.index - 1].cells.items()
                    scope["previous"] = {
                        name: self._value(cell) for name, cell in cells if cell.state == "done"
                    }
                elif "previous" in reads:
                    scope["previous"] = {}
        return scope | {"inputs": self._inputs}

    def results(self, *, active: bool) -> dict[str, Json]:
        """Return the top-level scope so far. Unless the run is `active`, no step is running."""
        return {"inputs": self._inputs, **self._frame(self.scheduler.top, active)}

    def calls(self, *, active: bool) -> Iterator[tuple[Call, str, dict[str, Json]]]:
        """Yield each call of a workflow with views that has begun, its state and its scope."""
        for cell in self.scheduler.top.walk():
            called = cell.node.step.called
            if called and called.views and cell.fan and cell.fan.frames:
                scope = self._called_scope(cell, cell.fan.frames[-1], active)
                yield calls_around(cell)[-1], cell.state, scope

    def _called_scope(self, cell: Cell, frame: Frame, active: bool) -> dict[str, Json]:
        return {"inputs": self._load(self._items[cell.key][0]), **self._frame(frame, active)}

    def running(self) -> list[str]:
        """Return the keys of the steps that have begun and neither wait nor have ended."""
        return [cell.key for cell in self.scheduler.top.walk() if cell.state == "running"]

    def failures(self) -> list[Failure]:
        """Return the steps that stand failed in their latest round, in file and item order."""
        failed = (inner for cell in self.scheduler.top.cells.values() for inner in cell.failures())
        return [
            Failure(cell.key, **self._load(self._texts[cell.key]))
            for cell in failed
            if not (cell.fan and cell.fan.failed)
        ]

    def error(self, cell: Cell) -> str:
        """Say why the step failed, or return "" if it did not."""
        if cell.state != "failed":
            return ""
        if not (cell.fan and cell.fan.failed):
            return str(self._load(self._texts[cell.key])["message"])
        cells = cell.fan.standing[0].cells.values()
        first = next(inner for inner in cells if inner.state == "failed")
        cause = f"{first.key}: {self.error(first)}"
        return say(_ALL_FAILED, cause=cause) if cell.fan.is_list else cause

    def _code(self, cell: Cell) -> dict[str, Json]:
        own = cell.state == "failed" and not (cell.fan and cell.fan.failed)
        return {"code": self._load(self._texts[cell.key])["code"]} if own else {}

    def _value(self, cell: Cell, active: bool = True) -> Json:
        if not (cell.fan and cell.fan.is_list):
            return self._load(self._texts[cell.key]) if cell.state == "done" else None
        assert cell.node.inner is not None
        frames, unstarted = cell.fan.frames, Frame(cell.node.inner)
        return [
            {
                "item": self._values.load(text),
                **self._frame(frames[index] if index < len(frames) else unstarted, active),
            }
            for index, text in enumerate(self._items[cell.key])
        ]

    def _frame(self, frame: Frame, active: bool) -> dict[str, Json]:
        states = {
            name: {"state": _shown(cell, active), "error": self.error(cell), **self._code(cell)}
            for name, cell in frame.cells.items()
        }
        values = {name: self._value(cell, active) for name, cell in frame.cells.items()}
        return {**values, "states": states}


def _shown(cell: Cell, active: bool) -> str:
    if cell.fan and cell.state == "open":
        waits = any(frame.below["waiting"] for frame in cell.fan.frames)
        if waits and not (active and cell.fan.busy):
            return "waiting"
    state = _SHOWN.get(cell.state, cell.state)
    return "pending" if state == "running" and not active else state
