"""What the built-in plugins may do and skills may not: act on approvals given in advance."""

import asyncio
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Annotated, TypeAlias, TypeVar

from pydantic import Field

from gatework.effects import Decider
from gatework.plugins import proposals
from gatework.plugins.effect_kinds.recorded_call import LIMIT_BYTES, CallEffect
from gatework.plugins.policy.allow import Permission
from gatework.plugins.running_step import RunningStep
from gatework.system import processes
from gatework.text.markdown import without_colours
from gatework.types import Draft, GateworkError, Json, Phrase, say

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Seconds: TypeAlias = Annotated[float, Field(gt=0, le=86_400)]
Scalar: TypeAlias = str | int | float | None
_Result = TypeVar("_Result", bound="DataclassInstance")

_IN_ADVANCE = Decider("[allow] in gatework.toml", "settings")
_HELD = Phrase(
    "So it waits for you, although [allow] covers it.",
    "因此，即使 [allow] 已允许，仍需你批准。",
)
_NOT_LANDED = Phrase("{id} did not land. {reason}", "{id} 未能生效。{reason}")
_CUT = Phrase("its output was cut short (the limit is {most} MB)", "输出被截断（上限为 {most} MB）")
_CUT_OR_HELD = Phrase(
    "its output was cut short (the limit is {most} MB), "
    "or a process that it started still holds it",
    "输出被截断（上限为 {most} MB），或仍被它启动的进程占用",
)
_STATUS = Phrase("status {status}", "状态码 {status}")
_ONCE = Phrase(" This run will not repeat it.", "本次运行不会重复执行它。")
_UNUSABLE = Phrase(
    "{title}: {cause}.{once} To go on in such a case, give the step `check: false`.",
    "{title}：{cause}。{once}如果希望在这种情况下继续，请给该步骤加上 `check: false`。",
)


async def act(
    step: RunningStep, draft: Draft, permission: Permission, shape: type[_Result]
) -> _Result:
    """Carry out a draft as far as `permission` lets it. `shape` takes its state and its reply."""
    state, reply = await _carry_out(step, draft, permission)
    known = {one.name for one in fields(shape)}
    return shape(
        **{name: one for name, one in (reply or {}).items() if name in known} | {"state": state}
    )


def unusable(draft: Draft, state: str, failed_with: int | None, said: str) -> GateworkError:
    """Return the error for a call that ended with a bad status, or else whose output was cut."""
    cause = (_CUT_OR_HELD if draft.kind == "command" else _CUT).fill(most=LIMIT_BYTES // 10**6)
    if failed_with is not None:
        cause = _STATUS.fill(
            status=f"{failed_with} {' '.join(without_colours(said).split())}".rstrip(". ")
        )
    return GateworkError(
        _UNUSABLE.fill(title=draft.title, cause=cause, once="" if state == "read" else _ONCE),
        code="too-large" if failed_with is None else "bad-status",
    )


def as_written(step: RunningStep, argument: str) -> list[Json]:
    """Return `argument` as the workflow's own text gives it, in each step with this plugin."""
    found, left = [], list(step.services.workflow_of(step.call.run).steps.values())
    while left:
        one = left.pop()
        left += one.steps.values()
        if one.called:
            left += one.called.steps.values()
        if one.uses == step.call.uses and argument in one.arguments:
            found.append(one.arguments[argument])
    return found


async def _carry_out(step: RunningStep, draft: Draft, permission: Permission) -> tuple[str, Json]:
    if done := await proposals.decided(step, draft.name):
        return done.state, done.receipt
    if isinstance(effect := step.services.effect_kinds.get(draft.kind), CallEffect):
        if permission == "read":
            return "read", await processes.in_thread(effect.read, draft.change)
        # Nobody is asked to approve what is sure to fail.
        await asyncio.to_thread(effect.prepare, draft.change)
    if held := permission == "approved" and proposals.upstream_remarks(step, draft):
        draft = replace(draft, remarks=(say(_HELD), *draft.remarks))
    if held or permission != "approved":
        done = await proposals.propose(step, draft)
        return done.state, done.receipt
    proposal = await asyncio.to_thread(proposals.offer, step, draft)
    step.services.proposals.approve(proposal, _IN_ADVANCE)
    if done := await proposals.decided(step, draft.name):
        return done.state, done.receipt
    reason = (step.services.proposals.get(proposal.id) or proposal).reason
    raise GateworkError(_NOT_LANDED.fill(id=proposal.id, reason=reason), code="not-landed")
