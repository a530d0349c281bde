"""What every group of the API's methods stands on: the settings, and the opened home."""

import os
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from gatework.api.runs.run import Run
from gatework.api.runs.summary import describe
from gatework.api.trace import telemetry
from gatework.api.trace.spans import Span, run_tree
from gatework.flow import RunRecord
from gatework.runtime.runner import OnProgress, Runner
from gatework.runtime.settings import Settings
from gatework.runtime.start.protocol import Exists
from gatework.types import Json


class Base:
    def __init__(self, home: str | Path | None = None, **settings: Json) -> None:
        self.settings = Settings.load({"home": home, **settings}, os.environ)

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self.settings, os.environ)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Let go of the database, the browser and the models."""
        if runner := vars(self).pop("_runner", None):
            await runner.aclose()

    async def show(self, run: str) -> Run:
        """Return a run by its id, the start of its id, or `last`."""
        record = self._runner.find(run)
        return await self._runner.aside(record.id, partial(describe, self._runner, record))

    async def _existing(self, found: Exists) -> Run:
        return replace(await self.show(found.run), existing=True)

    async def _drive(
        self,
        record: RunRecord,
        *,
        retry_failed: bool = False,
        on_progress: OnProgress | None = None,
    ) -> bool:
        """Run until the run rests. Returns False if another process is doing so."""
        held = await self._runner.drive(record, retry_failed=retry_failed, on_progress=on_progress)
        if held:
            await self._export(record.id)
        return held

    async def _export(self, run: str) -> None:
        db = self._runner.services.db
        if telemetry.configured(os.environ):
            with db.lock(f"spans-{run}") as held:
                if held:
                    await telemetry.export(db, self._tree(run), os.environ)

    def _tree(self, run: str) -> Span:
        runner, services = self._runner, self._runner.services
        proposals = services.proposals.of_run(run)
        return run_tree(
            runner.find(run),
            runner.runs.steps(run),
            services.agents.conversations(run),
            proposals,
            {one.id: services.proposals.decisions(one.id) for one in proposals},
        )
