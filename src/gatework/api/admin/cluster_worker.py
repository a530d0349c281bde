"""Serving a cluster as one of its workers."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.api.trace import telemetry
from gatework.flow import RunStep, Step
from gatework.plugins.policy.placement import is_local
from gatework.plugins.run_settings import RunSettings
from gatework.runtime import runner
from gatework.runtime.called_jobs import CalledJobs
from gatework.runtime.home import Home
from gatework.runtime.run_meters import Meters
from gatework.runtime.settings import Settings
from gatework.store import Unavailable
from gatework.system.install_command import install_command
from gatework.types import Phrase, Refused, say, speaking

if TYPE_CHECKING:
    from gatework.flow.cluster.connection import Temporal
_NO_EXTRA = Phrase(
    "A worker needs the cluster extra: {command}", "worker 需要 cluster 扩展：{command}"
)
_NO_CLUSTER = Phrase(
    "A worker needs a cluster. Set database_url and temporal_address in {file}.",
    "worker 需要集群。请在 {file} 中设置 database_url 和 temporal_address。",
)


async def work(home: Home, on_message: Callable[[str], None]) -> None:
    temporal = temporal_of(home.settings)
    from gatework.flow.cluster.worker import work

    await work(
        home.db,
        _Machine(home),
        temporal,
        home.settings.concurrency,
        lambda words, named: on_message(say(words, **named)),
    )


def temporal_of(settings: Settings) -> "Temporal":
    if not find_spec("temporalio"):
        raise Refused(_NO_EXTRA.fill(command=install_command("cluster")), code="missing-extra")
    if not (settings.temporal_address and settings.database_url):
        raise Refused(_NO_CLUSTER.fill(file=settings.file), code="no-cluster")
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

    def __init__(self, home: Home) -> None:
        self._home = home
        self._meters: dict[str, tuple[Meters, RunStep]] = {}
        self._users: Counter[str] = Counter()
        self.name = home.machines.machine

    def skills(self) -> set[str]:
        return self._home.machines.own_skills()

    def is_local(self, run: str, step: Step) -> bool:
        record = self._home.find_run(run)
        registry = self._home.registry_of(record)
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
        record = self._home.find_run(run)
        if run not in self._meters:
            self._meters[run] = runner.metered(self._home, record)
        self._users[run] += 1
        try:
            with speaking(runner.language_of_run(self._home, record)):
                yield self._meters[run][1]
        finally:
            self._users -= Counter([run])
            if run not in self._users:
                # Losing a second of working time is better than losing the step's outcome.
                with suppress(Unavailable):
                    self._meters.pop(run)[0].close()

    def jobs_of(self, run: str) -> CalledJobs:
        return CalledJobs(self._home, self._home.find_run(run))

    async def begin(self, run: str) -> None:
        await asyncio.to_thread(runner.go_on_starting, self._home, run)

    async def publish(self, run: str) -> None:
        await asyncio.to_thread(runner.publish, self._home, run)
        await telemetry.send(self._home, run)
