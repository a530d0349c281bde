"""Joins the engine to the plugins: starts runs, and drives them."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

from gatework.agents import Account, Budget, Meter
from gatework.flow import LocalEngine, Progress, RunRecord, Runs, RunStep, StepCall
from gatework.flow.cluster import Placement, follow
from gatework.plugins import Context, Registry, RunSettings, Skill
from gatework.runtime.brief_files import hand_out, placed
from gatework.runtime.catalogue import Catalogue
from gatework.runtime.cautions import Cautions
from gatework.runtime.home import open_services
from gatework.runtime.machines import Placing
from gatework.runtime.settings import Settings
from gatework.runtime.start.protocol import Starter
from gatework.runtime.views import Views
from gatework.types import Json, Phrase, Refused, Wait

OnProgress = Callable[[Progress], None]
_T = TypeVar("_T")
_MANY_WAITS = 30
_log = logging.getLogger(__name__)
_LEFT_THERE = Phrase(
    "This is recorded. With no cluster, it takes effect with `gatework resume {run}` on {machine}.",
    "已记录。由于没有集群，需在 {machine} 上运行 `gatework resume {run}` 后才会生效。",
)


def same_question(wait: Wait) -> object:
    """Return a value that is equal for waits which one answer settles."""
    return wait.run, wait.detail.get("group") or wait.id


class Runner:
    def __init__(self, settings: Settings, environ: Mapping[str, str]) -> None:
        self._settings = settings
        self.services = open_services(
            settings, environ, lambda run: self.placing.folder(self.find(run))
        )
        db = self.services.db
        self.runs = Runs(db)
        self.waits = self.services.waits
        self.placing = Placing(settings, db)
        self.cautions = Cautions(
            self.services.proposals.reviews, lambda run: not self.placing.elsewhere(run)
        )
        self.starter = Starter(settings, environ, self.services, self.runs, self.placing)
        self._catalogue = Catalogue(settings.home)
        self.views = Views(db, self.placing.folder, self.runs)
        self._registry_of = lru_cache(maxsize=32)(self._catalogue.registry)

    async def aclose(self) -> None:
        await self.services.aclose()

    def create(
        self,
        workflow: str | Path,
        given: Mapping[str, Json],
        *,
        again: bool,
        in_person: bool = True,
        budget: Budget | None = None,
        ask: bool = False,
        override: str = "",
        routed: Json = None,
    ) -> RunRecord:
        """Record a run, having refused whatever can be refused before work begins.

        Links that the user gives `in_person` may lead to private hosts. With `ask`, missing inputs
        become questions. `override` is the reason for passing a closed gate, and `routed` is the
        router's decision. Raises `Exists` if another run has the same key, unless `again`.
        """
        prepared = self.starter.prepare(
            workflow,
            given,
            again=again,
            in_person=in_person,
            budget=budget,
            override=override,
            routed=routed,
        )
        self.starter.refuse_unready(prepared, ask=ask)
        return self.starter.record(prepared)

    def reopen(self, record: RunRecord, budget: Budget | None, override: str) -> bool:
        """Replace the limits that `budget` names. Returns False if another process has the run."""
        with self.services.db.lock(f"run-{record.id}") as held:
            if held:
                self.starter.reopen(record, budget, override)
            return held

    def _dispatched(self, run: str) -> bool:
        start = self.starter.starts.get(run)
        return start is None or start.dispatched

    def go_on_starting(self, run: str) -> None:
        # Its own lock, and awaited: whoever answers last must not be turned away.
        with self.services.db.lock(f"start-{run}", wait=True):
            record, start = self.find(run), self.starter.starts.get(run)
            if start and not start.dispatched and record.status != "cancelled":
                self.starter.go_on(record, start, self.registry(record))

    async def drive(
        self,
        record: RunRecord,
        *,
        retry_failed: bool = False,
        on_progress: OnProgress | None = None,
    ) -> bool:
        """Run until the run waits or ends. Returns False if another process is doing so."""
        if not self._dispatched(record.id) and not self.placing.elsewhere(record.id):
            if retry_failed or self.waits.unseen(record.id):
                await asyncio.to_thread(self.go_on_starting, record.id)
            if not self._dispatched(record.id):
                return True
            record = self.find(record.id)
        if self.placing.on_cluster(record.id):
            return await self._follow(record, retry_failed, on_progress)
        if retry_failed:
            self.placing.require_here(record.id)
        if there := self.placing.elsewhere(record.id):
            self._warn(_LEFT_THERE, there)
            return False
        meter, run_step = self.metered(record)
        with closing(meter):
            return await LocalEngine(self.services.db, run_step, self.runs).execute(
                record.id,
                retry_failed=retry_failed,
                on_progress=on_progress,
                on_rest=lambda: self.aside(record.id, partial(self.publish, record.id)),
            )

    def metered(self, record: RunRecord) -> tuple[Meter, RunStep]:
        """Return what runs the steps of a run, and its meter, which the caller closes."""
        settings, registry = RunSettings.from_json(record.settings), self.registry(record)
        meter = Meter(Account(self.services.db, record.id), self._settings.concurrency)

        async def run_step(call: StepCall) -> Json:
            context = Context(self.services, registry, settings, call)
            async with meter.step():
                return await registry.plugin(call.uses).run(context, call.arguments)

        return meter, run_step

    async def _follow(self, record: RunRecord, retry: bool, on_progress: OnProgress | None) -> bool:
        """Leave the work to the cluster. As with one machine, one caller at a time waits for it."""
        with self.services.db.lock(f"run-{record.id}") as held:
            placements = self.placing.placements
            if held:
                placements.give_to_cluster(record.id)
            placement = placements.get(record.id)
            if placement and (retry or not placement.active):
                placements.ask(record.id, retry=retry)
            if held:
                await follow(self.services.db, record.id, on_progress, self._warn)
            return held

    def _warn(self, words: Phrase, placement: Placement) -> None:
        language = self._settings.lang or "en"
        _log.warning(words.say(language, run=placement.run, machine=placement.machine))

    async def aside(self, run: str, work: Callable[[], _T]) -> _T:
        """Do work that grows with the run. For a large one, others are served meanwhile."""
        return await asyncio.to_thread(work) if self.waits.count(run) > _MANY_WAITS else work()

    def publish(self, run: str) -> None:
        record = self.find(run)
        if self.placing.elsewhere(record.id):
            return
        if self._dispatched(record.id):
            self.views.publish(record, self.registry(record))
        hand_out(self._placed_waits(record.id))

    def find(self, run: str) -> RunRecord:
        """Return a run by its id, the start of its id, or `last`."""
        found = self.runs.list(limit=1) if run == "last" else self.runs.find(run) if run else []
        if len(found) != 1:
            cause = f"Several runs begin with {run!r}" if found else f"There is no run {run!r}"
            raise Refused(f"{cause}. `gatework runs` lists them.", code="unknown-run")
        return found[0]

    def open_waits(self, run: str | None) -> list[Wait]:
        """Return what waits: proposals with doubts first, and otherwise the oldest."""
        return self.cautions.added(self._placed_waits(run))

    def _placed_waits(self, run: str | None) -> list[Wait]:
        """A question that many steps ask is listed once."""
        listed: dict[object, Wait] = {}
        for wait in self.waits.open(run):
            listed.setdefault(same_question(wait), wait)
        briefed = {wait.run for wait in listed.values() if wait.kind == "brief"}
        folders = {id: self.placing.folder(self.find(id)) for id in briefed}
        own = {id for id in briefed if not self.placing.elsewhere(id)}
        return [
            placed(wait, folders[wait.run], write=wait.run in own) if wait.kind == "brief" else wait
            for wait in listed.values()
        ]

    def registry(self, record: RunRecord) -> Registry:
        kept = RunSettings.from_json(record.settings).skill
        installed = (skill for skill in self._catalogue.skills() if skill.name == kept)
        return self._registry_of(next(installed, Skill(Path(kept))))
