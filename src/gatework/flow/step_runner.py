"""Runs one step: its condition, then its list or its plugin. Every ending is an outcome."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from time import time
from typing import Any, Protocol, TypeAlias

from gatework.flow.expression_types import BadExpression
from gatework.flow.expressions import evaluate
from gatework.flow.jobs import VIEWS, Call, Jobs, calls_around
from gatework.flow.scheduler import EventKind
from gatework.flow.state import Cell
from gatework.flow.upstream import Examine
from gatework.flow.workflow import Repeat, Step, Workflow
from gatework.types import GateworkError, Halt, Json, Phrase, Refused, SentBack, Wait, Waiting, say

_CANCELLED = Phrase("The step's work was cancelled.", "该步骤的工作已被取消。")
_NO_WAITS = Phrase(
    "The step waits for nothing. Give Waiting a wait.",
    "该步骤没有可等待的事项。请给 Waiting 传入至少一个等待项。",
)
_NO_ROUNDS = Phrase(
    "{step!r} has no rounds left. Give it 'on_reject' with a higher 'max'.",
    "{step!r} 的退回次数已用完。请为它设置 'on_reject'，并调高 'max'。",
)
_TIMED_OUT = Phrase(
    "{step!r} was stopped after {seconds:g} seconds. "
    "Resume to try again, or raise its 'timeout_seconds' for a new run.",
    "{step!r} 超过 {seconds:g} 秒，已被终止。"
    "可以恢复运行再试一次，或调高它的 'timeout_seconds' 后重新运行。",
)
_BOUND_HIT = Phrase(
    "{step!r} reached its 'max' of {rounds} and 'until' is still false. "
    "Raise 'max', or add 'at_max: continue' to go on with the last round.",
    "{step!r} 已达到 'max' 规定的 {rounds} 轮，但 'until' 仍不成立。"
    "请调高 'max'，或加上 'at_max: continue'，用最后一轮的结果继续。",
)
_WRONG_INPUT = Phrase(
    "The input {name!r} of {workflow} {fault}. Change it under 'with'.",
    "{workflow} 的输入 {name!r} {fault}。请在 'with' 下修改。",
)
_BAD_EACH = Phrase(
    "'each' of {step!r} must give a list, not {value!r:.60}.",
    "{step!r} 的 'each' 必须得到列表，不能是 {value!r:.60}。",
)
_BAD_LIMIT = Phrase(
    "'limit' of {step!r} must be a whole number, 1 or more, not {value!r:.60}.",
    "{step!r} 的 'limit' 必须是不小于 1 的整数，不能是 {value!r:.60}。",
)


@dataclass(frozen=True)
class StepCall:
    """`key` names the step, its item and its round; `slot` is the same without rounds.

    `attempt` starts at 1 and grows only when a failed step is tried again. `rounds_left` is how
    many more times the step may raise `SentBack`, and `redone` the steps which that would redo.
    `owner` and `proposes` are what the workflow grants the step. It `takes_edits` if the step
    that it goes back to reads `edited`. `upstream` returns what a function has to say about each
    step that this one rests on; call it in the event loop's thread. `within` has the calls of
    workflows that it is part of, the outermost first.
    """

    run: str
    key: str
    slot: str
    uses: str
    arguments: dict[str, Json]
    attempt: int = 1
    rounds_left: int = 0
    redone: tuple[str, ...] = ()
    owner: str = ""
    proposes: tuple[str, ...] = ()
    takes_edits: bool = False
    upstream: Callable[[Examine[Any]], list[Any]] = field(
        default=lambda examine: [], compare=False, repr=False
    )
    within: tuple[Call, ...] = ()

    @property
    def job(self) -> str:
        """The key of the step that called its workflow as a job, if one did."""
        return self.within[-1].job if self.within else ""


class History(Protocol):
    """What a step needs of its run's journal."""

    def scope(self, cell: Cell) -> Mapping[str, Json]: ...

    def upstream(self, cell: Cell, examine: Examine[Any]) -> list[Any]: ...


RunStep: TypeAlias = Callable[[StepCall], Awaitable[Json]]


@dataclass(frozen=True)
class Outcome:
    """An event with its payload: a result, a list and its limit, an error, or feedback."""

    kind: EventKind
    key: str = ""
    value: Json = None
    waits: tuple[Wait, ...] = ()


def failure(key: str, error: BaseException) -> Outcome:
    if isinstance(error, GateworkError):
        code, message = error.code, say(error)
    else:
        code, message = "error", f"{type(error).__name__}: {error}".removesuffix(": ")
    return Outcome("failed", key, {"code": code, "message": message})


async def perform(
    run: str, cell: Cell, history: History, run_step: RunStep, jobs: Jobs | None = None
) -> Outcome:
    """Return how the step ended. Only `Halt` and cancellation are raised."""
    key = cell.key
    try:
        return await _perform(run, cell, history, run_step, jobs)
    except Halt:
        raise
    except asyncio.CancelledError:
        task = asyncio.current_task()
        if task and task.cancelling():
            raise
        return failure(key, GateworkError(_CANCELLED))
    except (Exception, BaseExceptionGroup, SystemExit) as error:
        return failure(key, error)


async def _perform(
    run: str, cell: Cell, history: History, run_step: RunStep, jobs: Jobs | None
) -> Outcome:
    key, step, rounds_left = cell.key, cell.node.step, cell.rounds_left
    scope = history.scope(cell)
    call_with = partial(
        StepCall,
        *(run, key, cell.slot, step.uses or ""),
        attempt=cell.attempt,
        rounds_left=rounds_left,
        upstream=partial(history.upstream, cell),
        within=calls_around(cell),
    )
    try:
        if cell.fan and step.repeat:
            return _after_round(cell, step.repeat, scope)
        if cell.fan and step.called:
            return Outcome("done", key, await _outputs(call_with({}), scope, run_step, jobs))
        if not evaluate(step.when, scope):
            return Outcome("skipped", key)
        if step.uses is None:
            return Outcome("expanded", key, _expand(step, scope, jobs))
        redone = cell.frame.graph.redone(step.back_to) if step.back_to and rounds_left else ()
        call = call_with(
            evaluate(step.arguments, scope),
            redone=redone,
            owner=step.owner,
            proposes=step.proposes,
            takes_edits=bool(step.back_to) and _reads_edits(cell),
        )
        return await _attempt(cell, call, run_step)
    except Waiting as signal:
        if signal.waits:
            return Outcome("waiting", key, waits=signal.waits)
        return failure(key, GateworkError(_NO_WAITS))
    except SentBack as signal:
        if signal.edit is not None and step.back_to:
            return Outcome("edited", key, signal.edit)
        if rounds_left:
            return Outcome("sent_back", key, signal.feedback)
        message = _NO_ROUNDS.fill(step=step.name)
        return failure(key, GateworkError(message, code="no-rounds-left"))


def _reads_edits(cell: Cell) -> bool:
    return "edited" in cell.frame.graph.nodes[cell.node.step.back_to or ""].reads


async def _attempt(cell: Cell, call: StepCall, run_step: RunStep) -> Outcome:
    step = cell.node.step
    timeout = asyncio.timeout(step.timeout_seconds)
    try:
        async with timeout:
            return Outcome("done", call.key, await run_step(call))
    except (Waiting, SentBack, Halt):
        raise
    except Exception as error:
        outcome = failure(call.key, error)
    if timeout.expired():
        message = _TIMED_OUT.fill(step=step.name, seconds=step.timeout_seconds)
        outcome = failure(call.key, GateworkError(message, code="timeout"))
    if cell.retried >= step.retry.max:
        return outcome
    due = time() + step.retry.delay_after(cell.retried)
    return Outcome("retrying", call.key, outcome.value | {"due": due})


def _after_round(cell: Cell, repeat: Repeat, scope: Mapping[str, Json]) -> Outcome:
    step, rounds = cell.node.step, scope["round"]
    met = bool(evaluate(repeat.until, scope))
    if not met and rounds < repeat.max:
        return Outcome("repeated", cell.key, rounds + 1)
    if not met and repeat.fails_at_max:
        raise GateworkError(_BOUND_HIT.fill(step=step.name, rounds=rounds), code="bound-hit")
    results = {name: scope.get(name) for name in step.steps}
    return Outcome("done", cell.key, results | {"rounds": rounds, "bound_hit": not met})


async def _outputs(
    call: StepCall, scope: Mapping[str, Json], run_step: RunStep, jobs: Jobs | None
) -> Json:
    own, outputs = call.within[-1], {}
    if jobs:
        scope = {**scope, "run": jobs.run(own)}
    if jobs and own.workflow.views:
        outputs[VIEWS] = jobs.save_views(own, scope)
    for name, output in own.workflow.outputs.items():
        value = evaluate(output.value, scope, partial=True)
        if output.uses:
            value = await run_step(replace(call, uses=output.uses, arguments=value))
        outputs[name] = value
    return outputs


def _inputs(called: Workflow, given: Mapping[str, Json]) -> Json:
    inputs = {}
    for name, declared in called.inputs.items():
        try:
            inputs[name] = declared.passed(given.get(name))
        except Refused as error:
            raise BadExpression(
                _WRONG_INPUT.fill(name=name, workflow=called.name, fault=error)
            ) from None
    return inputs


def _expand(step: Step, scope: Mapping[str, Json], jobs: Jobs | None) -> Json:
    if step.repeat:
        return {"items": [1], "limit": None}
    if step.called:
        given = evaluate(step.arguments, scope)
        given = jobs.inputs(step.called, given) if jobs else given
        return {"items": [_inputs(step.called, given)], "limit": None}
    items, limit = evaluate(step.each, scope), evaluate(step.limit, scope)
    if not isinstance(items, list):
        raise BadExpression(_BAD_EACH.fill(step=step.name, value=items))
    if limit is not None and (type(limit) is not int or limit < 1):
        raise BadExpression(_BAD_LIMIT.fill(step=step.name, value=limit))
    return {"items": items, "limit": limit}
