"""A workflow that is called as a step, and what it needs from the floors above."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from gatework.flow.state import Cell
from gatework.flow.workflow import Workflow
from gatework.types import Json, derive_id

# The key under which a caller gets the texts of the called workflow's files.
VIEWS = "views"


@dataclass(frozen=True)
class Call:
    """One call of `workflow`, by the step with this `key` and `slot`.

    `job` is its own key, unless the workflow is `internal`, and so part of its caller's job.
    """

    key: str
    slot: str
    workflow: Workflow
    job: str

    def holds(self, step: str) -> bool:
        return step.startswith(f"{self.key}[")


class Jobs(Protocol):
    def inputs(self, workflow: Workflow, given: Mapping[str, Json]) -> Mapping[str, Json]:
        """Return `given`, and what settings, inference and defaults say of the other inputs."""

    def run(self, call: Call) -> Json:
        """Return what `run` is to the outputs and views of a call that has ended."""

    def save_views(self, call: Call, scope: Mapping[str, Json]) -> dict[str, str]:
        """Save its files, and return their texts by name."""


def job_id(run: str, job: str) -> str:
    """Return the id of the job that the step with the key `job` began, or else the run's own."""
    return f"{run}.{derive_id(job, length=8)}" if job else run


def calls_around(cell: Cell) -> tuple[Call, ...]:
    """Return the calls that a step lies within, or is, the outermost first."""
    calls: list[Call] = []
    for one in (*(fan.cell for _, fan in reversed(cell.frame.items())), cell):
        if called := one.node.step.called:
            job = calls[-1].job if calls else ""
            calls.append(Call(one.key, one.slot, called, job if called.internal else one.key))
    return tuple(calls)


def given_keys(workflow: Workflow) -> list[str]:
    """Return the keys of the value that a caller gets."""
    return list(dict.fromkeys([*workflow.outputs, *[VIEWS] * bool(workflow.views)]))
