"""The Temporal workflow of a run: the pure scheduler, fed with the journal's events.

Invariants:
- It applies events only in the journal's order, so it always stands as a replay would.
- It can be started again from the record at any moment, and an activity can be repeated or
  abandoned: the record decides whether a step is still due.
- It ends when the run rests. A run that waits has no history for a new version to replay.
"""

import asyncio
from collections import Counter, defaultdict, deque
from dataclasses import replace
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

from gatework.flow.cluster import payloads
from gatework.flow.cluster.payloads import Due, News, Standing, queue_of
from gatework.flow.workflow import path_of

_HEARTBEAT_SECONDS = 15
# For each of a run's two queues. Temporal allows 2,000 in all.
_MOST_IN_FLIGHT = 200
# Temporal suggests continuing earlier, and ends a workflow at 51,200.
_MOST_EVENTS = 10_000
# A step's own `timeout_seconds` limits it; a dead worker is found by its heartbeats.
_LONGEST = timedelta(days=365)


async def _activity(name: str, argument: object, queue: str, result: Any) -> Any:
    return await workflow.execute_activity(
        name,
        argument,
        task_queue=queue,
        result_type=result,
        start_to_close_timeout=_LONGEST,
        heartbeat_timeout=timedelta(seconds=_HEARTBEAT_SECONDS),
        retry_policy=RetryPolicy(maximum_attempts=payloads.MOST_ATTEMPTS),
    )


def _history_is_long() -> bool:
    info = workflow.info()
    return info.is_continue_as_new_suggested() or info.get_current_history_length() > _MOST_EVENTS


@workflow.defn(name=payloads.WORKFLOW, sandboxed=False)
class RunWorkflow:
    def __init__(self) -> None:
        self.told = False

    @workflow.signal(name=payloads.SIGNAL)
    def look(self) -> None:
        self.told = True

    @workflow.run
    async def run(self, run: str, standing: Standing | None = None) -> None:
        # A signal may have been left behind with the last history.
        self.told = standing is not None
        while True:
            if standing is None:
                self.told = False
                standing = await _activity("open", run, payloads.WORKFLOW_QUEUE, Standing | None)
            rested = True
            if standing:
                await _Stretch(self, run, standing).drive()
                own = queue_of(standing.skill, standing.machine)
                rested = await _activity("rest", run, own, bool)
            if rested and not self.told:
                return
            standing = None
            if _history_is_long():
                workflow.continue_as_new(args=[run, None])


class _Stretch:
    """Starts steps until none is left, or the run is stopped and those under way have ended."""

    def __init__(self, signals: RunWorkflow, run: str, standing: Standing) -> None:
        self._signals = signals
        self._run = run
        self._standing = standing
        self._scheduler = payloads.unpacked(standing.scheduler)
        self._length = self._known = standing.length
        self._stopped = standing.stopped
        self._local = set(standing.local)
        self._ready: defaultdict[str, deque[Due]] = defaultdict(deque)
        self._flying: Counter[str] = Counter()
        self._tasks: list[asyncio.Task[None]] = []
        self._enqueue(self._scheduler.running())

    async def drive(self) -> None:
        while True:
            for task in [task for task in self._tasks if task.done()]:
                self._tasks.remove(task)
                task.result()
            if _history_is_long():
                self._continue_as_new()
            self._launch()
            if self._signals.told or self._length < self._known:
                self._signals.told = False
                due = Due(self._run, "", self._length)
                self._take(await _activity("look", due, payloads.WORKFLOW_QUEUE, News))
            elif not self._tasks:
                return
            else:
                await workflow.wait_condition(
                    lambda: self._signals.told or any(task.done() for task in self._tasks)
                )

    def _continue_as_new(self) -> None:
        # Steps under way go on where they are. Their new activities wait for them.
        standing = replace(
            self._standing,
            scheduler=payloads.packed(self._scheduler),
            length=self._length,
            stopped=self._stopped,
            local=sorted(self._local),
        )
        workflow.continue_as_new(args=[self._run, standing])

    def _enqueue(self, keys: list[str]) -> None:
        for key in keys:
            self._ready[self._queue(key)].append(Due(self._run, key, self._length))

    def _queue(self, key: str) -> str:
        local = path_of(key) in self._local
        return queue_of(self._standing.skill, self._standing.machine if local else "")

    def _launch(self) -> None:
        for queue, ready in self._ready.items():
            while ready and self._flying[queue] < _MOST_IN_FLIGHT and not self._stopped:
                due = ready.popleft()
                cell = self._scheduler.live(due.key)
                if cell and cell.state == "running":
                    self._flying[queue] += 1
                    self._tasks.append(asyncio.create_task(self._step(due, queue)))

    async def _step(self, due: Due, queue: str) -> None:
        try:
            news: News = await _activity("step", due, queue, News)
        except ActivityError:
            news = await _activity("give_up", due, payloads.WORKFLOW_QUEUE, News)
        if news.local:
            self._local.add(path_of(due.key))
        self._take(news)
        if news.pause_seconds:
            until = workflow.now() + timedelta(seconds=news.pause_seconds)
            # In short naps, so that a run which is stopped meanwhile can rest.
            while not self._stopped and (left := (until - workflow.now()).total_seconds()) > 0:
                await workflow.sleep(min(left, 10))
        if news.put_off:
            self._ready[self._queue(due.key)].append(due)
        self._flying[queue] -= 1

    def _take(self, news: News) -> None:
        self._stopped |= news.stopped
        self._known = max(self._known, news.length)
        if news.first <= self._length:
            for event in news.events[self._length - news.first :]:
                self._length += 1
                self._enqueue(self._scheduler.handle(event).start)
