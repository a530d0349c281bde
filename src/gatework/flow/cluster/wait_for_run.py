"""Waits for the workers to bring a run to rest. Giving up changes nothing for the run."""

import asyncio
from collections.abc import Callable
from time import monotonic

from gatework.flow.cluster.live_workers import LiveWorkers
from gatework.flow.cluster.run_owners import Placement, Placements
from gatework.flow.progress import Progress, Reporter
from gatework.flow.runs import Runs
from gatework.store import Database
from gatework.types import GateworkError, Phrase

_PATIENCE_SECONDS = 3
_NO_WORKER = Phrase(
    "Run {run} waits for a worker on {machine}. Start one there with `gatework worker`. "
    "You can leave with Ctrl+C: the run goes on without you.",
    "运行 {run} 正在等待 {machine} 上的 worker。请在那台机器上运行 `gatework worker`。"
    "可以按 Ctrl+C 离开，运行不受影响。",
)


async def follow(
    db: Database,
    run: str,
    on_progress: Callable[[Progress], None] | None,
    warn: Callable[[Phrase, Placement], None],
) -> None:
    placements, began, warned = Placements(db), monotonic(), False
    journal = Runs(db).journal(run) if on_progress else None
    reporter = Reporter(journal.scheduler, on_progress) if journal else None
    while placement := placements.get(run):
        if journal and reporter:
            journal.catch_up()
            reporter.report()
        if not placement.active:
            if placement.problem:
                raise GateworkError(placement.problem["message"], code=placement.problem["code"])
            return
        waited = monotonic() - began
        unsure = waited > _PATIENCE_SECONDS and not warned
        if unsure and placement.machine not in LiveWorkers(db).machines(placement.skill):
            warn(_NO_WORKER, placement)
            warned = True
        await asyncio.sleep(min(0.02 + waited / 20, 0.5))
