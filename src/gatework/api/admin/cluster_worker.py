"""Serving a cluster as one of its workers."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.agents import Meter
from gatework.api.runs.control import Base
from gatework.flow import RunStep, Step
from gatework.plugins import RunSettings
from gatework.plugins.policy.placement import is_local
from gatework.runtime.runner import Runner
from gatework.runtime.settings import Settings
from gatework.store import Unavailable
from gatework.system.install_command import install_command
from gatework.types import Refused

if TYPE_CHECKING:
    from gatework.flow.cluster.connection import Temporal


class Working(Base):
    async def work(self, on_message: Callable[[str], None] = print) -> None:
        """Take the cluster's steps until cancelled. `on_message` gets lines for a person."""
        temporal, language = temporal_of(self.settings), self.settings.lang or "en"
        from gatework.flow.cluster.worker import work

        await work(
            self._runner.services.db,
            _Machine(self._runner, self._export),
            temporal,
            self.settings.concurrency,
            lambda words, named: on_message(words.say(language, **named)),
        )


def temporal_of(settings: Settings) -> "Temporal":
    if not find_spec("temporalio"):
        raise Refused(
            f"A worker needs the cluster extra: {install_command('cluster')}",
            code="missing-extra",
        )
    if not (settings.temporal_address and settings.database_url):
        raise Refused(
            f"A worker needs a cluster. Set database_url and temporal_address in {settings.file}.",
            code="no-cluster",
        )
    from gatework.flow.cluster.connection import Temporal

    named = settings.temporal_tls_ca, settings.temporal_tls_cert, settings.temporal_tls_key
    ca, cert, key = (settings.home / Path(one).expanduser() if one else None for one in named)
    return Temporal(
        address=settings.temporal_address,
        namespace=settings.temporal_namespace,
        api_key=settings.temporal_api_key,
        tls=settings.temporal_tls,
        ca=ca,
        cert=cert,
        key=key,
    )


class _Machine:
    """This home, as the cluster's engine sees it."""

    def __init__(self, runner: Runner, export: Callable[[str], Awaitable[None]]) -> None:
        self._runner = runner
        self._export = export
        self._meters: dict[str, tuple[Meter, RunStep]] = {}
        self._users: Counter[str] = Counter()
        self.name = runner.placing.machine

    def skills(self) -> set[str]:
        return self._runner.placing.own_skills()

    def is_local(self, run: str, step: Step) -> bool:
        record = self._runner.find(run)
        registry = self._runner.registry(record)
        # A workflow that was started by its file has its plugins on one machine only.
        if registry.skills[0].name != RunSettings.from_json(record.settings).skill or not step.uses:
            return True
        try:
            return is_local(registry, step.uses, step.arguments)
        except Refused:
            return True

    @contextmanager
    def steps_of(self, run: str) -> Iterator[RunStep]:
        """The steps of one run share a meter for as long as any of them is under way here."""
        if run not in self._meters:
            self._meters[run] = self._runner.metered(self._runner.find(run))
        self._users[run] += 1
        try:
            yield self._meters[run][1]
        finally:
            self._users -= Counter([run])
            if run not in self._users:
                # Losing a second of working time is better than losing the step's outcome.
                with suppress(Unavailable):
                    self._meters.pop(run)[0].close()

    async def begin(self, run: str) -> None:
        await asyncio.to_thread(self._runner.go_on_starting, run)

    async def publish(self, run: str) -> None:
        await asyncio.to_thread(self._runner.publish, run)
        await self._export(run)
