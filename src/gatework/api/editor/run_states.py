"""What became of each step of a run, as a person would put it.

The engine calls a step done once it has returned, even if it could not read its source or its
write was dropped, and it keeps no ending for a step that a halt or a cancellation cut short.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from gatework.agents.conversations import UnansweredCall
from gatework.api.runs.replay import Replay
from gatework.effects import Proposal
from gatework.flow import path_of
from gatework.flow.state import Cell, Fan, Frame
from gatework.types import Json, Phrase

# What most needs a person's attention comes first. `stopped` is by a halt or an interruption.
STATES = (
    *("failed", "running", "waiting", "stopped", "cancelled", "unread"),
    *("dropped", "undone", "superseded", "pending", "done", "skipped"),
)
FAULTS = ("failed", "unread")
_NOT_LANDED = {
    "failed": "failed",
    "unknown": "failed",
    "rejected": "dropped",
    "undone": "undone",
    "stale": "superseded",
    "superseded": "superseded",
}


@dataclass(frozen=True)
class StepStates:
    """By a step's path: `counts` has its states over all items, and `items` those of a list's
    items or a repeat's rounds. `unread` counts the sources that a listing step left out."""

    counts: dict[str, Counter[str]]
    items: dict[str, Counter[str]]
    unread: dict[str, int]


@dataclass(frozen=True)
class Unread:
    location: str
    reason: Phrase


def worst(states: Iterable[str]) -> str:
    return min(states, key=STATES.index)


def standing_cells(frame: Frame) -> Iterator[Cell]:
    """Yield every cell in a frame, but for those of a repeat's earlier rounds."""
    for cell in frame.cells.values():
        yield cell
        for inner in cell.fan.standing if cell.fan else ():
            yield from standing_cells(inner)


class Standing:
    """Gives each cell of a replayed run one of `STATES`."""

    def __init__(
        self,
        replay: Replay,
        proposals: Sequence[Proposal],
        calls: Sequence[UnansweredCall],
        *,
        interrupted: bool = False,
    ) -> None:
        self._status = "interrupted" if interrupted else replay.record.status
        self.replay, self.calls = replay, calls
        self.proposals: defaultdict[str, list[Proposal]] = defaultdict(list)
        for proposal in proposals:
            self.proposals[proposal.step].append(proposal)
        self._halted = self._halted_steps()
        self._states: dict[Cell, str] = {}
        self._is_in_list = cache(lambda frame: any(fan.is_list for _, fan in frame.items()))

    def state(self, cell: Cell) -> str:
        if cell not in self._states:
            self._states[cell] = self._of_group(cell) if cell.fan else self._of_step(cell)
        return self._states[cell]

    def of_item(self, frame: Frame) -> str:
        return worst(map(self.state, frame.cells.values()))

    def of_absent(self, path: str) -> str:
        """The state of a step that no item has reached."""
        outer = path.rpartition(".")[0]
        cells = [one for one in self.replay.scheduler.top.walk() if path_of(one.slot) == outer]
        if not cells:
            return self.of_absent(outer) if outer else "pending"
        return "skipped" if all(one.state in ("done", "skipped") for one in cells) else "pending"

    def error(self, cell: Cell) -> str:
        return self.replay.record.error if cell.key in self._halted else self.replay.error(cell)

    def unread(self, cell: Cell) -> list[Unread]:
        """Return the unsuccessful extractions that a step's result is, or lists as `skipped`."""
        if not (result := self._result(cell)):
            return []
        listed = result.get("skipped")
        return [
            Unread(_location(one), Phrase(**one["reason"]))
            for one in (listed if isinstance(listed, list) else [result])
            if _is_unsuccessful(one)
        ]

    def _result(self, cell: Cell) -> dict[str, Json]:
        if cell.fan or cell.state != "done":
            return {}
        # Thousands of items may each hold a document, and one that was not read is small.
        in_list = self._is_in_list(cell.frame)
        result = self.replay.small_result(cell, "document") if in_list else self.replay.result(cell)
        return result if isinstance(result, dict) else {}

    def _of_step(self, cell: Cell) -> str:
        status = self._status
        if cell.state == "done":
            return self._of_done(cell)
        if cell.state in ("running", "waiting") and status == "cancelled":
            return "cancelled"
        if cell.key in self._halted:
            return "failed"
        if cell.state == "running" and status != "running":
            return "stopped" if self._halted or status == "interrupted" else "pending"
        return "pending" if cell.state == "queued" else cell.state

    def _of_done(self, cell: Cell) -> str:
        if self.unread(cell) and not self._result(cell).get("sources"):
            return "unread"
        if not (proposals := self.proposals.get(cell.key)):
            return "done"
        states = [_NOT_LANDED.get(one.state, "done") for one in proposals]
        return "done" if "done" in states and "failed" not in states else worst(states)

    def _of_group(self, cell: Cell) -> str:
        assert cell.fan is not None
        inner = [self.of_item(frame) for frame in cell.fan.standing]
        if cell.state == "done" and not inner:
            return "skipped"
        if cell.state != "open":
            return worst([self._of_step(cell), *inner])
        unended = {"running": "running", "cancelled": "cancelled"}
        state = worst(inner or ["pending"])
        if state in ("failed", "running", "waiting", "stopped"):
            return state
        return unended.get(self._status, "pending")

    def _halted_steps(self) -> set[str]:
        """Those whose call brought the run's error, or else all that the halt cut short."""
        record, scheduler = self.replay.record, self.replay.scheduler
        if not record.error or record.status in ("running", "cancelled"):
            return set()
        cut_short = set(scheduler.running())
        blamed = {one.step for one in self.calls if record.error in (one.reason.en, one.reason.zh)}
        return cut_short & blamed or cut_short


def states_of(standing: Standing) -> StepStates:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    items: dict[str, Counter[str]] = {}
    unread: Counter[str] = Counter()
    groups = {}
    paths: dict[tuple[Fan | None, str], str] = {}
    for cell in standing_cells(standing.replay.scheduler.top):
        # All the items of a list share their steps' paths.
        if (place := (cell.frame.fan, cell.node.step.name)) not in paths:
            paths[place] = path_of(cell.slot)
        path, state = paths[place], standing.state(cell)
        counts[path][state] += 1
        groups[path] = cell.node.inner
        if cell.state == "done" and state != "unread":
            unread[path] += len(standing.unread(cell))
        if cell.fan and not cell.node.step.called:
            items.setdefault(path, Counter()).update(map(standing.of_item, cell.fan.frames))
            if unstarted := cell.fan.count - len(cell.fan.frames):
                items[path]["pending"] += unstarted
                for name in cell.node.step.steps:
                    counts[f"{path}.{name}"]["pending"] += unstarted
    while groups:
        outer, graph = groups.popitem()
        for name, node in graph.nodes.items() if graph else ():
            if (path := f"{outer}.{name}") not in counts:
                counts[path][standing.of_absent(path)] += 1
                groups[path] = node.inner
    return StepStates(dict(counts), items, dict(+unread))


def _is_unsuccessful(value: Json) -> bool:
    if not isinstance(value, dict) or value.get("document", True) or "code" not in value:
        return False
    return isinstance(value.get("reason"), dict) and value["reason"].keys() == {"en", "zh"}


def _location(extraction: dict[str, Json]) -> str:
    source = extraction.get("source")
    return str(source.get("location", "")) if isinstance(source, dict) else ""
