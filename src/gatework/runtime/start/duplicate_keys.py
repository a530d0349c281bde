"""A workflow's key names its target, so that the target is worked on once. All pure."""

import json
from collections.abc import Collection, Iterable, Mapping
from datetime import date

from gatework.flow import Workflow, evaluate, inputs_read
from gatework.types import Json, derive_id


def key_of(
    workflow: Workflow, inputs: Mapping[str, Json], unsettled: Collection[str], today: date
) -> str | None:
    """Return the key; "" if there is none, and None while it reads an `unsettled` input."""
    if not inputs_read(workflow.key, workflow).isdisjoint(unsettled):
        return None
    key = evaluate(workflow.key, {"inputs": inputs, "today": today.isoformat()})
    if key is None or isinstance(key, str):
        return (key or "").strip()
    return json.dumps(key, ensure_ascii=False, sort_keys=True)


def target_of(workflow: str, key: str | None) -> str:
    return derive_id(workflow, key, length=32) if key else ""


def holds_target(status: str, proposal_states: Iterable[str]) -> bool:
    """Whether a run is in progress, or is done without all its changes rejected or undone."""
    if status != "done":
        return status in ("running", "waiting")
    states = set(proposal_states) - {"superseded"}
    return not states or bool(states - {"rejected", "undone"})
