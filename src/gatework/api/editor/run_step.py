"""What went into and came out of one step of a run, in one item and round."""

from dataclasses import dataclass, field

from gatework.agents.conversations import UnansweredCall
from gatework.api.editor.run_states import (
    FAULTS,
    STATES,
    Standing,
    Unread,
    standing_cells,
    worst,
)
from gatework.api.trace.spans import Span
from gatework.effects import Proposal
from gatework.flow import path_of, slot_of
from gatework.flow.state import Cell
from gatework.flow.workflow import Step
from gatework.types import Json, Phrase, Refused

_NO_STEP = Phrase(
    "This run has no step {path!r}. Choose one in its graph.",
    "此运行没有步骤 {path!r}。请在图中选择一个步骤。",
)


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    state: str


@dataclass(frozen=True)
class OpenedStep:
    """One step in one item and round. `items` and `rounds` are the others that can be chosen.

    `faults` are the steps inside it that failed or could not read. `unanswered` are its model
    calls that are slow or brought no answer.
    """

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
    faults: list[Choice] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    unanswered: list[UnansweredCall] = field(default_factory=list)


def opened(standing: Standing, path: str, key: str, item: str, near: str) -> OpenedStep:
    replay = standing.replay
    try:
        step = replay.workflow.step_at(path)
    except KeyError:
        raise Refused(_NO_STEP.fill(path=path), code="unknown-step") from None
    cells = [cell for cell in replay.scheduler.top.walk() if path_of(cell.slot) == path]
    if not cells:
        return OpenedStep(step, state=standing.of_absent(path))
    asked = slot_of(key or item)
    cell = next((one for one in cells if one.slot == asked), None) or _first(standing, path, near)
    keys = [one for one in replay.events if one != cell.key and slot_of(one) == cell.slot]
    rounds = [Choice(one, str(n), "superseded") for n, one in enumerate(keys, 1)]
    rounds.append(Choice(cell.key, str(len(rounds) + 1), standing.state(cell)))
    chosen = next((one for one in rounds if one.key == key), rounds[-1])
    errors = [one["message"] for one in replay.said(chosen.key, "retrying", "failed")]
    is_current = chosen.key == cell.key
    if is_current:
        began = cell.state not in ("pending", "queued", "skipped")
        inputs, output = replay.arguments(cell) if began else None, replay.output(cell)
        errors += [one for one in (standing.error(cell),) if one and one not in errors]
    else:
        inputs = replay.given_to(chosen.key)
        output = next(iter(replay.said(chosen.key, "done")), None)
    return OpenedStep(
        step,
        chosen.key,
        chosen.state,
        cell.slot,
        [Choice(one.slot, replay.label(one), standing.state(one)) for one in cells],
        rounds,
        inputs,
        output,
        errors,
        feedback="\n".join(map(str, replay.said(chosen.key, "sent_back"))),
        faults=_faults(standing, cell) if is_current else [],
        unread=standing.unread(cell) if is_current else [],
        proposals=standing.proposals.get(chosen.key, []),
        unanswered=[call for call in standing.calls if call.step == chosen.key],
    )


def _first(standing: Standing, path: str, near: str) -> Cell:
    """Choose an item with a fault, else that of the step `near`, else the most notable."""
    top = standing.replay.scheduler.top
    cells = [one for one in standing_cells(top) if path_of(one.slot) == path]
    cells = cells or [one for one in top.walk() if path_of(one.slot) == path]
    if (state := worst(map(standing.state, cells))) in FAULTS:
        cells = [one for one in cells if standing.state(one) == state]

    def rank(cell: Cell) -> tuple[bool, bool, int]:
        state = standing.state(cell)
        return not near.startswith(cell.frame.slot), state == "pending", STATES.index(state)

    return min(cells, key=rank)


def _faults(standing: Standing, cell: Cell) -> list[Choice]:
    frames = cell.fan.standing if cell.fan else []
    inner = (one for frame in frames for one in standing_cells(frame) if not one.fan)
    return [
        Choice(one.slot, standing.replay.label(one), standing.state(one))
        for one in inner
        if standing.state(one) in FAULTS
    ]
