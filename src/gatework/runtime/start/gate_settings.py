"""Reads `[gate]`. A mistake there refuses the start, since it could leave a check out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from gatework.agents import budgets
from gatework.types import Json, Phrase, Refused

_BAD_OWN_GATE = Phrase(
    "Write a workflow's own gate as [gate.workflows.NAME].",
    "工作流自己的门禁请写成 [gate.workflows.名称]。",
)
_NO_SETTING = Phrase(
    "{where} has no setting {name!r}. Use {near}.",
    "{where} 中没有 {name!r} 这项设置。请使用 {near}。",
)
_BAD_VALUE = Phrase(
    "{name} under {where} is {value!r}. Use {wanted}.",
    "{where} 中 {name} 的值是 {value!r}。应为：{wanted}。",
)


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


_TEXT = (lambda value: isinstance(value, str), Phrase("text in quotes", "带引号的文本"))
_WORDS = (_are_words, Phrase('a list, such as ["a", "b"]', '列表，例如 ["a", "b"]'))
_FLAG = (lambda value: isinstance(value, bool), Phrase("true or false", "true 或 false"))
_SHAPES: dict[str, tuple[Callable[[Json], bool], Phrase]] = {
    **dict.fromkeys(("alerts_file", "alertmanager"), _TEXT),
    **dict.fromkeys(("alerts_command", "alertmanager_filter", "reviewer", "models"), _WORDS),
    **dict.fromkeys(("needs_model", "needs_budget"), _FLAG),
    "timeout_seconds": (
        lambda v: type(v) in (int, float) and 0 < v <= 600,
        Phrase("a number up to 600", "不超过 600 的数字"),
    ),
    "budget": (
        lambda value: isinstance(value, dict),
        Phrase("a table, such as {calls = 50}", "表，例如 {calls = 50}"),
    ),
}


def rules_for(gate: Mapping[str, Json], workflow: str) -> Rules:
    """Each key under `[gate.workflows.NAME]` replaces the same key under `[gate]`."""
    shared = dict(gate)
    own = shared.pop("workflows", {})
    if not (isinstance(own, dict) and all(isinstance(one, dict) for one in own.values())):
        raise Refused(_BAD_OWN_GATE, code="bad-gate")
    table = _checked(shared, "[gate]")
    table |= _checked(own.get(workflow, {}), f"[gate.workflows.{workflow}]")
    return Rules(**table)


def _checked(table: Mapping[str, Json], where: str) -> dict[str, Json]:
    for name, value in table.items():
        if name not in _SHAPES:
            near = ", ".join(get_close_matches(name, _SHAPES, n=1) or _SHAPES)
            raise Refused(_NO_SETTING.fill(where=where, name=name, near=near), code="bad-gate")
        fits, wanted = _SHAPES[name]
        if not fits(value):
            raise Refused(
                _BAD_VALUE.fill(name=name, where=where, value=value, wanted=wanted), code="bad-gate"
            )
    if "budget" in table:
        return {**table, "budget": budgets.changed({}, table["budget"])}
    return dict(table)
