"""Joins the engine to the plugins: drives runs, and publishes what they have come to."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TypeVar

from gatework.flow import LocalEngine, Progress, RunRecord, RunStep, StepCall
from gatework.flow.cluster import Placement, follow
from gatework.plugins.run_settings import RunSettings
from gatework.plugins.step_remarks import StepRemarks
from gatework.runtime.brief_files import hand_out
from gatework.runtime.called_jobs import CalledJobs
from gatework.runtime.home import Home
from gatework.runtime.run_meters import Meters
from gatework.runtime.start.starter import Starter
from gatework.runtime.waits import placed_waits
from gatework.types import GateworkError, Json, Language, Phrase, Waiting, say, speaking

OnProgress = Callable[[Progress], None]
_T = TypeVar("_T")
_MANY_WAITS = 30
_WAITS_WORTH_A_PROCESS = 200
_log = logging.getLogger(__name__)
_LEFT_THERE = Phrase(
    "This is recorded. With no cluster, it takes effect with `gatework resume {run}` on {machine}.",
    "已记录。由于没有集群，需在 {machine} 上运行 `gatework resume {run}` 后才会生效。",
)


async def drive(
    home: Home,
    record: RunRecord,
    *,
    retry_failed: bool = False,
    on_progress: OnProgress | None = None,
) -> bool:
    """Run until the run waits or ends. Returns False if another process is doing so."""
    held = await _drive(home, record, retry_failed, on_progress)
    # A run whose proposal this one has replaced would otherwise wait for nothing.
    for other in map(home.find_run, home.waits.withdrawn_by(record.id)):
        if other.status == "waiting" and not home.machines.left_to_others(other.id):
            try:
                await drive(home, other)
            except GateworkError as error:
                _log.warning(say(error))
    return held


async def _drive(
    home: Home, record: RunRecord, retry_failed: bool, on_progress: OnProgress | None
) -> bool:
    run, machines = record.id, home.machines
    with speaking(language_of_run(home, record)):
        if not home.starts.is_dispatched(run) and not machines.elsewhere(run):
            if retry_failed or home.waits.unseen(run):
                await asyncio.to_thread(go_on_starting, home, run)
            if not home.starts.is_dispatched(run):
                return True
            record = home.find_run(run)
        if machines.on_cluster(run):
            return await _follow(home, run, retry_failed, on_progress)
        if retry_failed:
            machines.require_here(run)
        if there := machines.elsewhere(run):
            _warn(_LEFT_THERE, there)
            return False
        meter, run_step = metered(home, record)
        if home.right_of_way:
            run_step = home.right_of_way.giving_way(run_step)
        with closing(meter):
            return await LocalEngine(
                home.db, run_step, home.runs, CalledJobs(home, record)
            ).execute(
                run,
                retry_failed=retry_failed,
                on_progress=on_progress,
                on_rest=lambda: publish_aside(home, run),
            )


def language_of_run(home: Home, record: RunRecord) -> Language | None:
    """Return the language for what a run records, or None to leave it to the face."""
    return home.settings.lang or RunSettings.from_json(record.settings).language


def go_on_starting(home: Home, run: str) -> None:
    # Its own lock, and awaited: whoever answers last must not be turned away.
    with home.db.lock(f"start-{run}", wait=True):
        record, start = home.find_run(run), home.starts.get(run)
        if start and not start.dispatched and record.status != "cancelled":
            Starter(home).go_on(record, start)


def metered(home: Home, record: RunRecord) -> tuple[Meters, RunStep]:
    """Return what runs the steps of a run, and its meter, which the caller closes."""
    settings, registry = RunSettings.from_json(record.settings), home.registry_of(record)
    services, meter = home.services, Meters(home.db, record.id, home.settings.concurrency)
    remarks = StepRemarks(home.db)

    async def run_step(call: StepCall) -> Json:
        plugin = registry.plugin(call.uses)
        if not plugin.needs_context:
            async with meter.step(call):
                return await plugin.run(None, call.arguments)
        from gatework.plugins.context import Context
        from gatework.plugins.running_step import RunningStep

        step = RunningStep(services, registry, settings, call)
        try:
            async with meter.step(call):
                result = await plugin.run(Context(step), call.arguments)
        except Waiting:
            remarks.keep(call, step.remarks)
            raise
        remarks.keep(call, step.remarks)
        return result

    return meter, run_step


async def offload_if_large(home: Home, run: str, work: Callable[[], _T]) -> _T:
    """Do work that grows with the run. For a large one, others are served meanwhile."""
    return await asyncio.to_thread(work) if home.size_of(run) > _MANY_WAITS else work()


async def publish_aside(home: Home, run: str) -> None:
    """Publish without holding up others."""
    work: Callable[[], object] = partial(publish, home, run)
    if home.right_of_way and home.size_of(run) > _WAITS_WORTH_A_PROCESS:
        from gatework.runtime.side_process import in_side_process

        work = partial(in_side_process, publish, home, run)
    await offload_if_large(home, run, work)


def publish(home: Home, run: str) -> None:
    """Keep a run's outputs, and write its files and briefs."""
    record = home.find_run(run)
    if home.machines.elsewhere(record.id):
        return
    if home.starts.is_dispatched(record.id):
        home.views.publish(record, home.registry_of(record))
    hand_out(placed_waits(home, record.id))


async def _follow(home: Home, run: str, retry: bool, on_progress: OnProgress | None) -> bool:
    """Leave the work to the cluster. As with one machine, one caller at a time waits for it."""
    with home.db.lock(f"run-{run}") as held:
        placements = home.machines.placements
        if held:
            placements.give_to_cluster(run)
        placement = placements.get(run)
        if placement and (retry or not placement.active):
            placements.ask(run, retry=retry)
        if held:
            await follow(home.db, run, on_progress, _warn)
        return held


def _warn(words: Phrase, placement: Placement) -> None:
    _log.warning(say(words, run=placement.run, machine=placement.machine))
