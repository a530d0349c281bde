"""A worker: polls Temporal's queues, and passes the outbox on to Temporal.

Temporal is served from a thread of its own, so heartbeats go on while a step or the database
holds up the caller's loop.
"""

import asyncio
import logging
import secrets
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

from temporalio import activity
from temporalio.client import Client
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.exceptions import ApplicationError, WorkflowAlreadyStartedError
from temporalio.service import RPCError
from temporalio.worker import Worker

from gatework.flow.cluster import payloads
from gatework.flow.cluster.activities import Activities, Machine
from gatework.flow.cluster.connection import Temporal
from gatework.flow.cluster.live_workers import SEEN_SECONDS, LiveWorkers
from gatework.flow.cluster.payloads import Due, News, Standing, queue_of
from gatework.flow.cluster.run_owners import Placement, Placements
from gatework.flow.cluster.workflow import RunWorkflow
from gatework.store import Database
from gatework.types import GateworkError, Phrase, spoken_language

_log = logging.getLogger(__name__)
_T = TypeVar("_T")

_BEAT_SECONDS = 2
_RELAY_SECONDS = 0.1
_GRACE_SECONDS = 5
_READY = Phrase(
    "A worker on {machine} takes steps from Temporal at {address}. Ctrl+C stops it.",
    "{machine} 上的 worker 已连接 Temporal（{address}），开始接收步骤。按 Ctrl+C 停止。",
)
_LACKS = Phrase(
    "A run needs the skill {skill}, which this worker lacks, so it leaves those steps to others. "
    "To help, copy the skill into `skills` of this home.",
    "有运行需要技能 {skill}，本 worker 未安装，因此不会接收相关步骤。"
    "如需参与，请把该技能复制到本机主目录的 `skills` 中。",
)
_TROUBLE = Phrase("{error} The worker keeps trying.", "{error} worker 会继续重试。")
_FAILED = Phrase("{activity} failed: {cause}", "{activity} 失败：{cause}")

# Given a message, and the values that it names.
Say = Callable[[Phrase, dict[str, str]], None]


async def work(db: Database, machine: Machine, temporal: Temporal, slots: int, say: Say) -> None:
    """Take steps until cancelled, at most `slots` at once from each queue."""
    worker = _Worker(db, machine, temporal, slots, say)
    serving = asyncio.ensure_future(asyncio.to_thread(asyncio.run, worker.serve()))
    try:
        await asyncio.shield(serving)
    finally:
        worker.stopping.set()
        await asyncio.gather(serving, return_exceptions=True)
        for task in worker.working:
            task.cancel()
        await asyncio.gather(*worker.working, return_exceptions=True)


class _Worker:
    def __init__(
        self, db: Database, machine: Machine, temporal: Temporal, slots: int, say: Say
    ) -> None:
        self._machine, self._temporal, self._slots, self._say = machine, temporal, slots, say
        self._id = secrets.token_hex(8)
        self._loop = asyncio.get_running_loop()
        self._activities = Activities(db, machine)
        self._placements, self._live_workers = Placements(db), LiveWorkers(db)
        self._queues: dict[str, tuple[Worker, asyncio.Task[None]]] = {}
        self._lacking: set[str] = set()
        self.working: set[asyncio.Task[Any]] = set()
        self.stopping = threading.Event()

    async def serve(self) -> None:
        client = await self._temporal.connect()
        self._poll(
            client,
            payloads.WORKFLOW_QUEUE,
            workflows=[RunWorkflow],
            activities=[self.open, self.look, self.give_up],
            # A history that this version cannot replay is begun again from the record.
            workflow_failure_exception_types=[Exception],
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=3),
        )
        chores: list[asyncio.Task[None]] = []
        try:
            await self._survey(client)
            self._say(_READY, {"machine": self._machine.name, "address": self._temporal.address})
            for chore, seconds in ((self._relay, _RELAY_SECONDS), (self._survey, SEEN_SECONDS)):
                chores.append(asyncio.create_task(self._repeat(chore, client, seconds)))
            while not self.stopping.is_set():
                tasks = [*chores, *(task for _, task in self._queues.values())]
                for task in (await asyncio.wait(tasks, timeout=0.2))[0]:
                    try:
                        task.result()
                    except RuntimeError as error:
                        # The SDK gives up so on a lasting refusal, such as of a revoked key.
                        raise self._temporal.unusable(error.__cause__ or error) from error
        finally:
            for task in chores:
                task.cancel()
            await asyncio.gather(*(one.shutdown() for one, _ in self._queues.values()))
            # Every queue meets the same refusal, and one report of it is enough.
            await asyncio.gather(*(t for _, t in self._queues.values()), return_exceptions=True)
            with suppress(GateworkError):
                self._live_workers.leave(self._id)

    def _poll(self, client: Client, queue: str, **options: Any) -> None:
        if queue not in self._queues:
            worker = Worker(
                client,
                task_queue=queue,
                max_heartbeat_throttle_interval=timedelta(seconds=_BEAT_SECONDS),
                graceful_shutdown_timeout=timedelta(seconds=_GRACE_SECONDS),
                **options,
            )
            self._queues[queue] = worker, asyncio.create_task(worker.run())

    async def _repeat(
        self, chore: Callable[[Client], Awaitable[None]], client: Client, seconds: float
    ) -> None:
        troubled = False
        while True:
            await asyncio.sleep(1 if troubled else seconds)
            try:
                await chore(client)
            except (GateworkError, RPCError) as error:
                if not troubled:
                    said = f"{str(error).rstrip('.')}." if isinstance(error, RPCError) else error
                    self._say(_TROUBLE, {"error": str(said)})
                troubled = True
            else:
                troubled = False

    async def _survey(self, client: Client) -> None:
        """Poll the queues of the skills that are here, and name those that are missed."""
        skills = await asyncio.to_thread(self._machine.skills)
        for skill in ("", *skills):
            for queue in (queue_of(skill), queue_of(skill, self._machine.name)):
                activities = [self.step, self.rest]
                self._poll(
                    client, queue, activities=activities, max_concurrent_activities=self._slots
                )
        await asyncio.to_thread(self._live_workers.sign, self._id, self._machine.name, skills)
        lacking = await asyncio.to_thread(self._placements.skills_in_use) - {"", *skills}
        for skill in sorted(lacking - self._lacking):
            self._say(_LACKS, {"skill": skill})
        self._lacking |= lacking

    async def _relay(self, client: Client) -> None:
        for placement in await asyncio.to_thread(self._placements.untold):
            # An old server knows no conflict policy. It says this only if there is no news.
            with suppress(WorkflowAlreadyStartedError):
                await _tell(client, placement)
            await asyncio.to_thread(self._placements.mark_told, placement)

    @activity.defn(name="open")
    async def open(self, run: str) -> Standing | None:
        last = activity.info().attempt == payloads.MOST_ATTEMPTS

        async def opening() -> Standing | None:
            try:
                return await self._activities.open(run)
            except Exception as error:
                if last:
                    await self._activities.abandon(run, error)
                raise

        return await self._beating(opening())

    @activity.defn(name="look")
    async def look(self, due: Due) -> News:
        return await self._beating(self._activities.look(due))

    @activity.defn(name="step")
    async def step(self, due: Due) -> News:
        return await self._beating(self._activities.step(due))

    @activity.defn(name="give_up")
    async def give_up(self, due: Due) -> News:
        return await self._beating(self._activities.give_up(due))

    @activity.defn(name="rest")
    async def rest(self, run: str) -> bool:
        return await self._beating(self._activities.rest(run))

    async def _beating(self, work: Awaitable[_T]) -> _T:
        """Do the work on the caller's loop. It goes on even if this activity is cancelled."""
        future = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._kept(work), self._loop))
        while not (await asyncio.wait([future], timeout=_BEAT_SECONDS))[0]:
            activity.heartbeat()
        try:
            return future.result()
        except Exception as error:
            kind = activity.info().activity_type
            _log.warning(_FAILED.say(spoken_language(), activity=kind, cause=error))
            # The message may quote a user's text, which Temporal must not see.
            raise ApplicationError(type(error).__name__) from None

    async def _kept(self, work: Awaitable[_T]) -> _T:
        task = asyncio.ensure_future(work)
        self.working.add(task)
        task.add_done_callback(self.working.discard)
        return await task


async def _tell(client: Client, placement: Placement) -> None:
    """Start the run's workflow unless it is running, and signal it if there is news."""
    await client.start_workflow(
        payloads.WORKFLOW,
        args=[placement.run, None],
        id=placement.run,
        task_queue=payloads.WORKFLOW_QUEUE,
        id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
        start_signal=payloads.SIGNAL if placement.asked > placement.told else None,
        rpc_timeout=timedelta(seconds=5),
    )
