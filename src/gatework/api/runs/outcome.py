"""How a run has turned out. Its status says only that it ended: `done` may have made nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from gatework.api.runs.kept_replays import failures_of
from gatework.effects import Proposal
from gatework.flow import RunRecord, Step, Workflow, slot_of
from gatework.runtime.home import Home
from gatework.types import Json

FAILED = ("failed", "partly_failed")
INCOMPLETE = ("partly_done", "skipped", "dropped")
_READER = "sources.read"
# These lists tell of a run, and are not what it was to make.
_ABOUT = ("summary", "unread", "skipped")
_DROPPED = ("rejected", "superseded", "stale", "failed")


@dataclass(frozen=True)
class Outcome:
    """`name` is the run's status, but for a `done` run that fell short.

    That is `partly_failed` if a step failed, `dropped` if none of its changes stands, `skipped` if
    it passed over sources and made nothing, and `partly_done` if it lost only some of either.
    A `running` run whose process has gone is `interrupted`.
    The figures count steps, sources and changes.
    """

    name: str
    failed: int = 0
    skipped: int = 0
    dropped: int = 0
    undone: int = 0

    @property
    def has_failed(self) -> bool:
        return self.name in FAILED


def outcome_of(home: Home, record: RunRecord, workflow: Workflow) -> Outcome:
    id, status = record.id, record.status
    if status in ("running", "cancelled"):
        return Outcome(status)
    failed = len(failures_of(home, record))
    skipped = len(unread_sources(home, id, workflow))
    if status != "done":
        return Outcome(status, failed, skipped)
    states = Counter[str](one.state for one in standing(home.proposals.of_run(id)))
    dropped, undone = sum(states[state] for state in _DROPPED), states["undone"]
    if not (states or failed) and (passed_over := _passed_over(home, id, workflow, skipped)):
        name, skipped = "skipped", passed_over
    elif states and dropped + undone == states.total():
        name = "dropped"
    else:
        name = "partly_done" if skipped or dropped or undone else "done"
    return Outcome("partly_failed" if failed else name, failed, skipped, dropped, undone)


def standing(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Leave out the proposals that a later round of their step has replaced."""
    latest = {slot_of(one.step): one.step for one in proposals}
    return [
        one
        for one in proposals
        if one.state not in _DROPPED or latest[slot_of(one.step)] == one.step
    ]


def unread_sources(home: Home, run: str, workflow: Workflow) -> list[dict[str, Json]]:
    """Return each `source` that could not be read, with its `reason`.

    A workflow says so in its output `unread`. Without one, its reading steps are asked.
    """
    if "unread" in workflow.outputs:
        listed = home.views.published(run, ("unread",)).get("unread")
        rows = listed if isinstance(listed, list) else []
        return [one if isinstance(one, dict) else {"source": one} for one in rows]
    if not any(step.uses == _READER or step.called for step in workflow.all_steps()):
        return []
    return list(_unread_in(workflow.steps, home.runs.results(run)))


def _unread_in(steps: Mapping[str, Step], results: Json) -> Iterator[dict[str, Json]]:
    for name, step in steps.items():
        result = results.get(name) if isinstance(results, dict) else None
        if not result:
            continue
        if step.uses == _READER and not result["success"]:
            item = results.get("item") or name
            source = item.get("location", name) if isinstance(item, dict) else item
            yield {"source": source, "reason": result["reason"]}
        elif step.called and isinstance(unread := result.get("unread"), list):
            yield from (one for one in unread if isinstance(one, dict))
        elif step.steps:
            for inner in result if isinstance(result, list) else [result]:
                yield from _unread_in(step.steps, inner)


def _passed_over(home: Home, run: str, workflow: Workflow, unread: int) -> int:
    """Count the sources of a run that made nothing: every list that it gives is empty."""
    skipped = home.views.published(run, ("skipped",)).get("skipped")
    if not (count := max(unread, len(skipped) if isinstance(skipped, list) else 0)):
        return 0
    made = home.views.published(run, tuple(name for name in workflow.outputs if name not in _ABOUT))
    lists = [value for value in made.values() if isinstance(value, list)]
    return count if made and not any(lists or made.values()) else 0
