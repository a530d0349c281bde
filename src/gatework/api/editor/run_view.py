"""What the canvas shows of a run. These block, since they may replay its whole record."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from time import time

from gatework.agents.messages import Request
from gatework.api.editor.run_activity import Awaited, awaited
from gatework.api.editor.run_states import Standing, StepStates, states_of
from gatework.api.editor.run_step import OpenedStep, opened
from gatework.api.editor.workflow_files import open_file
from gatework.api.runs.kept_replays import replayed
from gatework.api.trace.spans import conversation_trees
from gatework.flow import Workflow, parse_workflow
from gatework.flow.workflow import line_of
from gatework.runtime.home import Home
from gatework.runtime.interruption import is_interrupted
from gatework.types import Phrase, Refused

_NO_CALL = Phrase(
    "This run has no such model call. Open the step again.",
    "此运行没有这次模型调用。请重新打开该步骤。",
)


@dataclass(frozen=True)
class StepLine:
    """Where a step is written. Unless it is `installed` still, the line is of the run's copy."""

    workflow: str
    line: int
    installed: bool


def workflow_of(home: Home, run: str) -> Workflow:
    """Return the run's own copy of its workflow."""
    return home.runs.workflow(home.find_run(run).id)


def step_states(home: Home, run: str) -> StepStates:
    with _standing(home, run) as standing:
        return states_of(standing)


def open_step(
    home: Home, run: str, path: str, key: str = "", *, item: str = "", near: str = ""
) -> OpenedStep:
    """Open a step such as `study.distil`, in the item and round that `key` names.

    Without a key it is the current round: of `item`, else of an item with a fault, else of the
    item that holds the step `near`, else of the one that most needs attention.
    """
    with _standing(home, run) as standing:
        step = opened(standing, path, key, item, near)
    talks = home.conversations.conversations(standing.replay.record.id, step.key)
    return replace(step, lineage=[span for _, span in conversation_trees(talks)])


def line_of_step(home: Home, run: str, path: str) -> StepLine:
    """Find a step in its workflow's file, which may have been edited since the run began."""
    top = workflow = workflow_of(home, run)
    names = path.split(".")
    for depth in range(1, len(names)):
        workflow = top.step_at(".".join(names[:depth])).called or workflow
    where = top.step_at(path).where
    try:
        lines = parse_workflow(open_file(home, workflow.name).text, workflow.file).lines
    except Refused:
        lines = {}
    installed = where in lines
    return StepLine(
        workflow.name, line_of(lines if installed else workflow.lines, where), installed
    )


def activity_of(home: Home, run: str) -> list[Awaited] | None:
    """Return what the run is waiting for, or None if it is not under way."""
    record = home.find_run(run)
    if record.status != "running" or is_interrupted(home, record):
        return None
    calls = home.conversations.unanswered(record.id)
    with replayed(home, record) as replay:
        events = (replay.started_by.get(key, -1) for key in replay.scheduler.running())
        return awaited(replay, calls, home.runs.ended_at(record.id, events), time())


def request_of(home: Home, run: str, conversation: str, turn: int, started: float = 0) -> Request:
    """Return what a turn asked of its model, or what the call that `started` then did."""
    id, records = home.find_run(run).id, home.conversations
    for call in records.unanswered(id):
        is_asked = (call.conversation, call.turn, call.started) == (conversation, turn, started)
        if is_asked and (request := records.unanswered_request(call)):
            return request
    # A call that was under way may have become a turn meanwhile.
    found = records.conversation(conversation)
    if found and found.run == id and 0 < turn <= len(found.turns):
        return found.turns[turn - 1].request
    raise Refused(_NO_CALL, code="unknown-conversation")


@contextmanager
def _standing(home: Home, run: str) -> Iterator[Standing]:
    record = home.find_run(run)
    calls, interrupted = home.conversations.unanswered(record.id), is_interrupted(home, record)
    with replayed(home, record) as replay:
        yield Standing(replay, home.proposals.of_run(record.id), calls, interrupted=interrupted)
