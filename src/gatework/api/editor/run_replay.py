"""How the steps of a run stand, and what went into and came out of one of them."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from gatework.api.trace.spans import Span
from gatework.flow import RunRecord, Workflow, evaluate, path_of, slot_of
from gatework.flow.journal import Journal
from gatework.flow.scheduler import Decision, EventKind
from gatework.flow.state import Cell
from gatework.flow.workflow import Step
from gatework.store import Database
from gatework.types import GateworkError, Json, Phrase, Refused

# What most needs a person's attention comes first.
STATES = ("failed", "running", "waiting", "done", "pending", "skipped")
_WHOLE_LIST = 50
_NO_STEP = Phrase(
    "This run has no step {path!r}. Choose one in its graph.",
    "此运行没有步骤 {path!r}。请在图中选择一个步骤。",
)


@dataclass(frozen=True)
class StepStates:
    """By a step's path: `counts` has its states over all items, and `items` those of a list's
    items or a repeat's rounds."""

    counts: dict[str, Counter[str]]
    items: dict[str, Counter[str]]


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    state: str


@dataclass(frozen=True)
class OpenedStep:
    """One step in one item and round. `items` and `rounds` are the others that can be chosen."""

    step: Step
    key: str = ""
    state: str = "pending"
    item: str = ""
    items: list[Choice] = field(default_factory=list)
    rounds: list[Choice] = field(default_factory=list)
    inputs: Json = None
    output: Json = None
    errors: list[str] = field(default_factory=list)
    feedback: str = ""
    lineage: list[Span] = field(default_factory=list)


class Replay(Journal):
    """A journal that remembers superseded rounds, and what the step `watched` was given."""

    def __init__(
        self, db: Database, record: RunRecord, workflow: Workflow, watched: str = ""
    ) -> None:
        self.record, self.workflow, self._watched = record, workflow, watched
        self.given: Json = None
        self.events: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        super().__init__(db, record.id, workflow, record.inputs)

    def _apply(self, kind: EventKind, key: str, text: str, lenient: bool = False) -> Decision:
        self.events[key].append((kind, text))
        if key == self._watched and kind != "skipped" and (cell := self.scheduler.live(key)):
            self.given = self.arguments(cell)
        return super()._apply(kind, key, text, lenient)

    def given_to(self, key: str) -> Json:
        return Replay(self._db, self.record, self.workflow, key).given

    def arguments(self, cell: Cell) -> Json:
        step = cell.node.step
        if cell.fan and not step.repeat:
            texts = self._items[cell.key]
            return self._load(texts[0]) if step.called else [self._load(one) for one in texts]
        try:
            return evaluate(step.arguments, self.scope(cell)) or None
        except GateworkError:
            return step.arguments  # The step failed on this, and its error says why.

    def output(self, cell: Cell) -> Json:
        """A long list's results are read item by item, in its inner steps."""
        return None if cell.fan and cell.fan.count > _WHOLE_LIST else self._value(cell)

    def said(self, key: str, *kinds: str) -> list[Json]:
        return [self._load(text) for kind, text in self.events.get(key, ()) if kind in kinds]

    def state(self, cell: Cell) -> str:
        if cell.fan and cell.state == "open":
            waits = any(frame.below["waiting"] for frame in cell.fan.frames)
            state = "waiting" if waits and not cell.fan.busy else "running"
        else:
            state = "pending" if cell.state == "queued" else cell.state
        status = self.record.status
        idle = status != "running" if state == "running" else status == "cancelled"
        return "pending" if idle and state in ("running", "waiting") else state

    def label(self, cell: Cell) -> str:
        parts = []
        for frame, fan in reversed(cell.frame.items()):
            if fan.is_list:
                parts.append(f"{frame.index + 1}. {_name(self.item(frame))}")
            elif fan.cell.node.step.repeat:
                parts.append(f"{fan.cell.node.step.name} ↻{frame.index + 1}")
        return " / ".join(parts)


def states_of(replay: Replay) -> StepStates:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    items: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for cell in replay.scheduler.top.walk():
        path = path_of(cell.slot)
        counts[path][replay.state(cell)] += 1
        if cell.fan and not cell.node.step.called:
            for frame in cell.fan.frames:
                states = {replay.state(inner) for inner in frame.cells.values()}
                items[path][min(states, key=STATES.index)] += 1
            if unstarted := cell.fan.count - len(cell.fan.frames):
                items[path]["pending"] += unstarted
                for name in cell.node.step.steps:
                    counts[f"{path}.{name}"]["pending"] += unstarted
    return StepStates(dict(counts), dict(items))


def opened(
    replay: Replay, path: str, key: str, lineage: Callable[[str, str], list[Span]]
) -> OpenedStep:
    try:
        step = replay.workflow.step_at(path)
    except KeyError:
        raise Refused(_NO_STEP.fill(path=path), code="unknown-step") from None
    cells = [cell for cell in replay.scheduler.top.walk() if path_of(cell.slot) == path]
    if not cells:
        return OpenedStep(step)
    cell = next((one for one in cells if one.slot == slot_of(key)), None) or min(
        cells, key=lambda one: STATES.index(replay.state(one))
    )
    keys = [one for one in replay.events if one != cell.key and slot_of(one) == cell.slot]
    rounds = [Choice(one, str(n), "superseded") for n, one in enumerate(keys, 1)]
    rounds.append(Choice(cell.key, str(len(rounds) + 1), replay.state(cell)))
    chosen = next((one for one in rounds if one.key == key), rounds[-1])
    errors = [one["message"] for one in replay.said(chosen.key, "retrying", "failed")]
    if chosen.key != cell.key:
        inputs = replay.given_to(chosen.key)
        output = next(iter(replay.said(chosen.key, "done")), None)
    else:
        began = cell.state not in ("pending", "queued", "skipped")
        inputs, output = replay.arguments(cell) if began else None, replay.output(cell)
        errors = errors or [one for one in (replay.error(cell),) if one]
    return OpenedStep(
        step,
        chosen.key,
        chosen.state,
        cell.slot,
        [Choice(one.slot, replay.label(one), replay.state(one)) for one in cells],
        rounds,
        inputs,
        output,
        errors,
        "\n".join(map(str, replay.said(chosen.key, "sent_back"))),
        lineage(replay.record.id, chosen.key),
    )


def _name(item: Json) -> str:
    if isinstance(item, dict):
        if named := item.get("title") or item.get("name"):
            item = named
        elif location := item.get("location"):
            item = location if "://" in str(location) else PureWindowsPath(str(location)).name
    text = item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:60]}…"
