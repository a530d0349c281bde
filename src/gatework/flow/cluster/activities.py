"""What a worker does for the workflow: runs steps, and reads and writes the record.

Invariants:
- An outcome is appended only if its step is still due, so a repeated activity adds nothing.
- A step runs under a lock that dies with its worker, and goes on if Temporal loses sight of it.
  Whoever is sent the same step meanwhile waits, and then finds it done.
- While the database is down, work waits. A step that met the outage runs again; it does not fail.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, wraps
from time import time
from typing import ParamSpec, Protocol, TypeVar

from gatework.flow.cluster.payloads import Due, News, Standing, packed
from gatework.flow.cluster.run_owners import Placement, Placements
from gatework.flow.jobs import Jobs
from gatework.flow.journal import Journal
from gatework.flow.recorder import Recorder
from gatework.flow.runs import Runs
from gatework.flow.scheduler import Decision, Event
from gatework.flow.state import Cell
from gatework.flow.step_runner import Outcome, RunStep, failure, perform
from gatework.flow.waits import Waits
from gatework.flow.workflow import Step
from gatework.store import Database, LockLost, Unavailable
from gatework.types import GateworkError, Halt, Phrase, say

_P = ParamSpec("_P")
_T = TypeVar("_T")

_WATCH_SECONDS = 1.0
_LOCK_POLL_SECONDS = 0.2
# With each step come the last few events, which nearly always spares the workflow a `look`.
_TAIL = 24
_MOST_AT_ONCE = 2000
_LOST = Phrase(
    "No worker finished this step: each that took it died or broke off. "
    "Look at the workers' output, then resume the run.",
    "没有 worker 完成这个步骤：接手的 worker 都已退出或中断。请查看各 worker 的输出，"
    "然后恢复运行。",
)
_OTHER_DATABASE = Phrase(
    "Run {run} is not in {database}. Give each database a temporal_namespace of its own.",
    "{database} 中没有运行 {run}。请为每个数据库设置单独的 temporal_namespace。",
)


class Machine(Protocol):
    """What the engine needs of the layers above it."""

    name: str

    def skills(self) -> set[str]:
        """Return the user's own skills that are installed here."""

    def is_local(self, run: str, step: Step) -> bool: ...

    def steps_of(self, run: str) -> AbstractContextManager[RunStep]: ...

    def jobs_of(self, run: str) -> Jobs: ...

    async def begin(self, run: str) -> None:
        """Go on with the start of a run that is not dispatched."""

    async def publish(self, run: str) -> None: ...


class _Followed(Journal):
    """A journal that many workers append to. It keeps the events, to pass them on."""

    def __init__(self, db: Database, run: str) -> None:
        self.events: list[Event] = []
        self._last: dict[str, int] = {}
        runs, placement = Runs(db), Placements(db).get(run)
        # Until a run is dispatched, its inputs can still change.
        self.settled = bool(placement and placement.dispatched)
        super().__init__(db, run, runs.workflow(run), runs.inputs(run))

    def _handle(self, event: Event, lenient: bool) -> Decision:
        self._last[event.key] = len(self.events)
        self.events.append(event)
        return super()._handle(event, lenient)

    def cell_of(self, due: Due) -> Cell | None:
        """Return the step, if it is still due."""
        cell = self.scheduler.live(due.key)
        fresh = self._last.get(due.key, -1) < due.length
        return cell if cell and cell.state == "running" and fresh else None


def _patient(work: Callable[_P, Awaitable[_T]]) -> Callable[_P, Awaitable[_T]]:
    @wraps(work)
    async def call(*arguments: _P.args, **keywords: _P.kwargs) -> _T:
        while True:
            try:
                return await work(*arguments, **keywords)
            except LockLost:
                raise
            except Unavailable:
                await asyncio.sleep(_WATCH_SECONDS)

    return call


class Activities:
    def __init__(self, db: Database, machine: Machine) -> None:
        self._db = db
        self._machine = machine
        self._runs = Runs(db)
        self._waits = Waits(db)
        self._placements = Placements(db)
        self._journals = lru_cache(maxsize=64)(lambda run: _Followed(db, run))

    @_patient
    async def open(self, run: str) -> Standing | None:
        """Return where the run stands, or None if it has no work."""
        placement = self._placements.get(run)
        if not (placement and placement.active):
            return None
        with self._writing(run) as (journal, recorder):
            placement = self._heed(run, journal, recorder)
        scheduler, length = packed(journal.scheduler), len(journal.events)
        return Standing(scheduler, length, placement.machine, placement.skill, self._stopped(run))

    @_patient
    async def look(self, due: Due) -> News:
        with self._writing(due.run) as (journal, recorder):
            self._heed(due.run, journal, recorder)
        events = journal.events[due.length : due.length + _MOST_AT_ONCE]
        return News(due.length, events, len(journal.events), self._stopped(due.run))

    @_patient
    async def step(self, due: Due) -> News:
        while True:
            with suppress(LockLost), self._db.lock(f"step-{due.run}-{due.key}") as held:
                if held:
                    return await self._step(due)
            await asyncio.sleep(_LOCK_POLL_SECONDS)

    @_patient
    async def give_up(self, due: Due) -> News:
        await self._record(due, failure(due.key, GateworkError(_LOST, code="worker-lost")))
        return self._news(due)

    @_patient
    async def rest(self, run: str) -> bool:
        """On the run's own machine, set its status and save its files. False: work is left."""
        error, placement = None, self._placement(run)
        try:
            if not placement.dispatched:
                await self._machine.begin(run)
            if self._placement(run).dispatched:
                with self._writing(run) as (journal, recorder):
                    placement = self._heed(run, journal, recorder)
                    if journal.scheduler.running() and not self._stopped(run):
                        return False
                    recorder.rest(placement.halt)
            await self._machine.publish(run)
        except Unavailable:
            raise
        except Exception as caught:
            error = caught
        await self._mark_rested(placement, error)
        return True

    async def abandon(self, run: str, error: Exception) -> None:
        """Leave a run that cannot be worked on until someone resumes it, and say why."""
        if placement := self._placements.get(run):
            await self._mark_rested(placement, error)

    @_patient
    async def _mark_rested(self, placement: Placement, error: Exception | None) -> None:
        self._placements.mark_rested(placement, failure("", error).value if error else None)

    async def _step(self, due: Due) -> News:
        journal = self._journal(due.run)
        cell = journal.cell_of(due)
        if cell is None or self._stopped(due.run):
            return self._news(due)
        step = cell.node.step
        local = bool(step.uses or step.called) and self._machine.is_local(due.run, step)
        if local and self._placement(due.run).machine != self._machine.name:
            return replace(self._news(due), local=True, put_off=True)
        if (pause := journal.due(due.key) - time()) > _WATCH_SECONDS:
            return replace(self._news(due), local=local, put_off=True, pause_seconds=pause)
        await asyncio.sleep(max(pause, 0))
        started = time()
        try:
            with self._machine.steps_of(due.run) as run_step:
                jobs = self._machine.jobs_of(due.run) if step.called else None
                outcome = await self._watched(due, perform(due.run, cell, journal, run_step, jobs))
        except Halt as halt:
            self._placements.halt(due.run, say(halt))
        else:
            if outcome and outcome.kind in ("failed", "retrying"):
                _raise_outage(outcome)
            if outcome:
                await self._record(due, outcome, (started, time()))
        return replace(self._news(due), local=local)

    async def _watched(self, due: Due, work: Awaitable[Outcome]) -> Outcome | None:
        """Do the work, unless the run is cancelled or the step superseded meanwhile.

        A halt lets it end by itself, since a call in flight has been paid for.
        """
        task = asyncio.ensure_future(work)
        try:
            while not (await asyncio.wait([task], timeout=_WATCH_SECONDS))[0]:
                if self._is_withdrawn(due):
                    return None
            return task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    def _is_withdrawn(self, due: Due) -> bool:
        try:
            cancelled = self._runs.status(due.run) == "cancelled"
            return cancelled or not self._journal(due.run).cell_of(due)
        except Unavailable:
            return False

    @_patient
    async def _record(
        self, due: Due, outcome: Outcome, times: tuple[float, float] | None = None
    ) -> None:
        with self._writing(due.run) as (journal, recorder):
            placement = self._placement(due.run)
            if journal.cell_of(due) and placement.active:
                recorder.record(outcome, times)
                if outcome.kind == "waiting":
                    recorder.wake(self._waits.unseen(due.run))
                    if self._runs.status(due.run) == "cancelled":
                        self._waits.close(due.run)
                self._runs.touch(due.run)

    def _heed(self, run: str, journal: _Followed, recorder: Recorder) -> Placement:
        """Enter into the journal what people have asked for. Call it while writing."""
        placement, status = self._placement(run), self._runs.status(run)
        if placement.dispatched and status != "cancelled":
            if placement.retry:
                recorder.record(Outcome("retry"))
                self._placements.mark_retried(run)
            recorder.wake(self._waits.unseen(run))
            if status != "running" and journal.scheduler.running() and not self._stopped(run):
                self._runs.set_status(run, "running")
        return placement

    @contextmanager
    def _writing(self, run: str) -> Iterator[tuple[_Followed, Recorder]]:
        # Most of the reading is done first, since all writers take turns.
        journal = self._journal(run)
        try:
            with self._db.transaction():
                journal.catch_up()
                yield journal, Recorder(self._db, run, journal)
        except BaseException:
            # It may hold events that were rolled back.
            self._journals.cache_clear()
            raise

    def _journal(self, run: str) -> _Followed:
        if not self._journals(run).settled:
            self._journals.cache_clear()
        journal = self._journals(run)
        journal.catch_up()
        return journal

    def _news(self, due: Due) -> News:
        events = self._journal(due.run).events
        first = max(due.length, len(events) - _TAIL)
        return News(first, events[first:], len(events), self._stopped(due.run))

    def _stopped(self, run: str) -> bool:
        placement = self._placement(run)
        going = placement.active and placement.dispatched and not placement.halt
        return not going or self._runs.status(run) == "cancelled"

    def _placement(self, run: str) -> Placement:
        if (placement := self._placements.get(run)) is None:
            raise GateworkError(_OTHER_DATABASE.fill(run=run, database=self._db.name))
        return placement


def _raise_outage(outcome: Outcome) -> None:
    if outcome.value["code"] == Unavailable.code:
        raise Unavailable(outcome.value["message"])
