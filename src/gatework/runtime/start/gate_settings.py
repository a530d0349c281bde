"""Reads `[gate]`. A mistake there refuses the start, since it could leave a check out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from gatework.agents import budgets
from gatework.types import Json, Refused


@dataclass(frozen=True)
class Rules:
    """The gate of one workflow. What is empty is not checked."""

    alerts_file: str = ""
    alerts_command: Sequence[str] = ()
    alertmanager: str = ""
    alertmanager_filter: Sequence[str] = ()
    timeout_seconds: float = 10
    reviewer: Sequence[str] = ()
    models: Sequence[str] = ()
    needs_model: bool = False
    budget: Mapping[str, float] = field(default_factory=dict)
    needs_budget: bool = False


def _are_words(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(one, str) and one.strip() for one in value)


_TEXT = (lambda value: isinstance(value, str), "text in quotes")
_WORDS = (_are_words, 'a list, such as ["a", "b"]')
_FLAG = (lambda value: isinstance(value, bool), "true or false")
_SHAPES: dict[str, tuple[Callable[[Json], bool], str]] = {
    **dict.fromkeys(("alerts_file", "alertmanager"), _TEXT),
    **dict.fromkeys(("alerts_command", "alertmanager_filter", "reviewer", "models"), _WORDS),
    **dict.fromkeys(("needs_model", "needs_budget"), _FLAG),
    "timeout_seconds": (lambda v: type(v) in (int, float) and 0 < v <= 600, "a number up to 600"),
    "budget": (lambda value: isinstance(value, dict), "a table, such as {calls = 50}"),
}


def rules_for(gate: Mapping[str, Json], workflow: str) -> Rules:
    """Each key under `[gate.workflows.NAME]` replaces the same key under `[gate]`."""
    shared = dict(gate)
    own = shared.pop("workflows", {})
    if not (isinstance(own, dict) and all(isinstance(one, dict) for one in own.values())):
        raise Refused("Write a workflow's own gate as [gate.workflows.NAME].", code="bad-gate")
    table = _checked(shared, "[gate]")
    table |= _checked(own.get(workflow, {}), f"[gate.workflows.{workflow}]")
    return Rules(**table)


def _checked(table: Mapping[str, Json], where: str) -> dict[str, Json]:
    for name, value in table.items():
        if name not in _SHAPES:
            near = ", ".join(get_close_matches(name, _SHAPES, n=1) or _SHAPES)
            raise Refused(f"{where} has no setting {name!r}. Use {near}.", code="bad-gate")
        fits, wanted = _SHAPES[name]
        if not fits(value):
            raise Refused(f"{name} under {where} is {value!r}. Use {wanted}.", code="bad-gate")
    if "budget" in table:
        return {**table, "budget": budgets.changed({}, table["budget"])}
    return dict(table)
