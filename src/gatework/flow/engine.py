"""Drives the scheduler on this machine, with asyncio and the journal.

Outcomes that arrive together are committed together, and nothing that follows from an outcome
starts before its commit. A step that has no outcome on disk runs again when the run is resumed.

Ten times a second it looks for what others have decided. Those who follow the run hear of steps
that have merely ended only then, since telling them would more than double the size of a commit.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from time import time

from gatework.flow.jobs import Jobs
from gatework.flow.progress import Progress, Reporter
from gatework.flow.recorder import Recorder
from gatework.flow.runs import Runs
from gatework.flow.step_runner import Outcome, RunStep, perform
from gatework.flow.waits import Waits
from gatework.store import Database
from gatework.types import Halt, say

_WATCH_SECONDS = 0.1
_LONG_JOURNAL = 500


class LocalEngine:
    def __init__(
        self, db: Database, run_step: RunStep, runs: Runs | None = None, jobs: Jobs | None = None
    ) -> None:
        self._db = db
        self._runs = runs or Runs(db)
        self._run_step = run_step
        self._jobs = jobs

    async def execute(
        self,
        run_id: str,
        *,
        retry_failed: bool = False,
        on_progress: Callable[[Progress], None] | None = None,
        on_rest: Callable[[], Awaitable[None]] | None = None,
    ) -> bool:
        """Run until the run waits or ends. Returns False at once if another executor has it.

        `on_rest` is called under the run's lock, each time a final status has been written.
        """
        runs, executed = self._runs, False
        runs.status(run_id)  # Refuses an unknown id before it names a lock file.
        while True:
            with self._db.lock(f"run-{run_id}") as held:
                if not held:
                    return executed
                begin = partial(
                    _Execution, self._db, run_id, self._run_step, self._jobs, on_progress
                )
                # Each approval replays the journal, and others are served meanwhile.
                is_long = runs.length(run_id) > _LONG_JOURNAL
                execution = await asyncio.to_thread(begin) if is_long else begin()
                await execution.run(retry_failed=retry_failed and not executed)
                runs.keep(execution.journal)
                executed, status = True, runs.status(run_id)
                if on_rest:
                    await on_rest()
            # Whoever decided or cancelled just now found the lock taken, and left the rest to us.
            answered = not execution.stopped and Waits(self._db).unseen(run_id)
            if not answered and runs.status(run_id) == status:
                return True


class _Execution:
    """One holding of a run's lock."""

    def __init__(
        self,
        db: Database,
        run: str,
        run_step: RunStep,
        jobs: Jobs | None,
        on_progress: Callable[[Progress], None] | None,
    ) -> None:
        self._db = db
        self._run = run
        self._run_step = run_step
        self._jobs = jobs
        self._runs = Runs(db)
        self._waits = Waits(db)
        self.journal = self._runs.journal(run)
        self._scheduler = self.journal.scheduler
        self._recorder = Recorder(db, run, self.journal)
        self._reporter = Reporter(self._scheduler, on_progress)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._dropped: list[asyncio.Task[None]] = []
        self._outcomes: list[Outcome] = []
        self._times: dict[str, tuple[float, float]] = {}
        self._arrived = asyncio.Event()
        self._halt: Halt | None = None
        self._cancelled = False
        self._rung = False
        self._untold = False

    @property
    def stopped(self) -> bool:
        return self._cancelled or self._halt is not None

    async def run(self, *, retry_failed: bool) -> None:
        self._cancelled = self._runs.status(self._run) == "cancelled"
        if self._cancelled:
            return
        if retry_failed:
            self._outcomes.append(Outcome("retry"))
        with self._db.transaction():
            self._commit(watch=True)
            if self._scheduler.running():
                self._runs.set_status(self._run, "running")
        try:
            await self._drive()
        except asyncio.CancelledError:
            await self._stop_steps()
            self._commit(watch=False)
            if self._untold:
                self._runs.touch(self._run)
            raise
        finally:
            await self._stop_steps()
        self._commit(watch=False)
        with self._db.transaction():
            self._recorder.rest(say(self._halt or ""))

    async def _drive(self) -> None:
        loop = asyncio.get_running_loop()
        starts, alarm = self._scheduler.running(), loop.call_later(_WATCH_SECONDS, self._ring)
        try:
            while not self.stopped:
                self._start(starts)
                self._reporter.report()
                if not self._tasks:
                    return
                await self._arrived.wait()
                self._arrived.clear()
                watch, self._rung = self._rung, False
                if watch:
                    alarm = loop.call_later(_WATCH_SECONDS, self._ring)
                starts = self._commit(watch=watch)
        finally:
            alarm.cancel()

    def _ring(self) -> None:
        self._rung = True
        self._arrived.set()

    def _start(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._tasks[key] = asyncio.create_task(self._perform(key), name=key)

    async def _perform(self, key: str) -> None:
        cell = self._scheduler.live(key)
        if cell is None:
            return
        if (pause := self.journal.due(key) - time()) > 0:
            await asyncio.sleep(pause)
        started = time()
        try:
            outcome = await perform(self._run, cell, self.journal, self._run_step, self._jobs)
            self._outcomes.append(outcome)
        except Halt as halt:
            self._halt = self._halt or halt
        finally:
            self._times[key] = started, time()
            self._arrived.set()

    def _commit(self, *, watch: bool) -> list[str]:
        """Record what has arrived, and with `watch` what others decided. Return steps to start."""
        outcomes, self._outcomes = self._outcomes, []
        starts: list[str] = []
        answered = self._waits.unseen(self._run) if watch else []
        if not (outcomes or answered or (watch and self._untold)):
            self._cancelled = self._runs.status(self._run) == "cancelled"
            return starts
        with self._db.transaction():
            for outcome in outcomes:
                self._tasks.pop(outcome.key, None)
                starts += self._record(outcome)
            starts += self._recorder.wake(answered)
            self._cancelled = self._runs.status(self._run) == "cancelled"
            if self._cancelled:
                self._waits.close(self._run)
            self._untold = not watch and all(one.kind == "done" for one in outcomes)
            if not self._untold:
                self._runs.touch(self._run)
        return [key for key in starts if self._scheduler.live(key)]

    def _record(self, outcome: Outcome) -> list[str]:
        decision = self._recorder.record(outcome, self._times.pop(outcome.key, None))
        for key in decision.drop:
            if task := self._tasks.pop(key, None):
                task.cancel()
                self._dropped.append(task)
        return decision.start

    async def _stop_steps(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        tasks = [*self._tasks.values(), *self._dropped]
        self._tasks, self._dropped = {}, []
        await asyncio.gather(*tasks, return_exceptions=True)
