"""Showing a run, and steering it: on, again, or to a stop."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gatework.agents import Budget
from gatework.api.runs.run import Run
from gatework.api.runs.summary import describe, receipt
from gatework.api.trace import telemetry
from gatework.flow import RunRecord
from gatework.runtime import runner
from gatework.runtime.home import Home
from gatework.runtime.runner import OnProgress
from gatework.runtime.start.model_change import choose_models
from gatework.runtime.start.starter import Exists, Starter
from gatework.types import Phrase, Refused

_CANCELLED = Phrase("Run {run} was cancelled. Start it anew.", "运行 {run} 已取消。请重新启动。")
_BUSY = Phrase(
    "Another process is already running {run}. Follow it with `gatework show {run}`.",
    "另一个进程正在执行 {run}。可用 `gatework show {run}` 查看进展。",
)
_NO_ID = Phrase(
    "Name at least one id. `gatework review` lists what waits.",
    "请至少指定一个编号。`gatework review` 会列出所有待办。",
)


async def show(home: Home, run: str) -> Run:
    record = home.find_run(run)
    return await runner.offload_if_large(home, record.id, partial(describe, home, record))


async def existing(home: Home, found: Exists) -> Run:
    return replace(await show(home, found.run), existing=True)


async def drive(
    home: Home,
    record: RunRecord,
    *,
    retry_failed: bool = False,
    on_progress: OnProgress | None = None,
) -> bool:
    """Run until the run rests, and send its spans. Returns False if another process has it."""
    held = await runner.drive(home, record, retry_failed=retry_failed, on_progress=on_progress)
    if held:
        await telemetry.send(home, record.id)
    return held


async def go_on(home: Home, runs: Sequence[str], wait: bool = True) -> Run:
    """Take each run on after a decision or an answer, and return the last."""
    if not runs:
        raise Refused(_NO_ID)
    if not wait:
        return receipt(home, runs[-1])
    taken: dict[str, Exists] = {}
    for run in dict.fromkeys(runs):
        # If another process holds the run, it sees the decision and goes on by itself.
        try:
            await drive(home, home.find_run(run))
        except Exists as found:
            taken[run] = found
    return await (existing(home, taken[runs[-1]]) if runs[-1] in taken else show(home, runs[-1]))


async def take_on(home: Home, run: str) -> None:
    """As `go_on`, when nobody waits for the run's description, which is costly for a large one."""
    with suppress(Exists):
        await drive(home, home.find_run(run))


async def resume(
    home: Home,
    run: str,
    budget: Budget | None,
    override: str,
    on_progress: OnProgress | None,
    model: str | None = None,
    judge: str | None = None,
) -> Run:
    record = home.find_run(run)
    if record.status == "cancelled":
        raise Refused(_CANCELLED.fill(run=record.id))
    try:
        with home.db.lock(f"run-{record.id}") as free:
            if free:
                Starter(home).reopen(record, budget, override)
                record = choose_models(home, record, model, judge, override)
        free = free and await drive(home, record, retry_failed=True, on_progress=on_progress)
    except Exists as found:
        return await existing(home, found)
    if not free:
        raise Refused(_BUSY.fill(run=record.id), code="busy")
    return await show(home, record.id)


async def cancel(home: Home, run: str) -> Run:
    record = home.find_run(run)
    with home.db.transaction():
        home.runs.cancel(record.id)
        for proposal in home.proposals.of_run(record.id):
            home.proposals.move(proposal, "superseded")
    await runner.publish_aside(home, record.id)
    await telemetry.send(home, record.id)
    return await show(home, record.id)


def report(home: Home, run: str) -> bytes:
    record = home.find_run(run)
    home.machines.require_here(record.id)
    return home.views.report(record, home.registry_of(record))
