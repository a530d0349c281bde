"""What the canvas shows of a run. These block, since they replay its whole record."""

from gatework.api.editor.run_replay import OpenedStep, Replay, StepStates, opened, states_of
from gatework.api.trace.spans import Span, conversation_trees
from gatework.flow import Workflow
from gatework.runtime.home import Home


def workflow_of(home: Home, run: str) -> Workflow:
    """Return the run's own copy of its workflow."""
    return home.runs.workflow(home.find_run(run).id)


def step_states(home: Home, run: str) -> StepStates:
    return states_of(_replay(home, run))


def open_step(home: Home, run: str, path: str, key: str = "") -> OpenedStep:
    """Open a step such as `study.distil`, in the item and round that `key` names.

    Without a key, it is the item that most needs attention, in its latest round.
    """

    def lineage(run: str, key: str) -> list[Span]:
        return [span for _, span in conversation_trees(home.conversations.conversations(run, key))]

    return opened(_replay(home, run), path, key, lineage)


def _replay(home: Home, run: str) -> Replay:
    record = home.find_run(run)
    return Replay(home.db, record, home.runs.workflow(record.id))
