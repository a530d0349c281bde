"""Keeping up with many runs, without computing their outputs."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gatework.agents import Account, Usage
from gatework.api.runs.control import Base
from gatework.flow import RunRecord
from gatework.runtime.catalogue import Catalogue
from gatework.types import Json, Refused

_DATED = re.compile(r"^\d{4}-\d\d-\d\d-")


@dataclass(frozen=True)
class RunRow:
    """`seconds` is the time spent working, without the time spent waiting for anyone."""

    id: str
    workflow: str
    title: str
    status: str
    created: str
    seconds: float
    usage: Usage
    waits: int


class Following(Base):
    async def run_list(
        self, *, limit: int = 50, before: str | None = None, status: str | None = None
    ) -> list[RunRow]:
        """List runs, newest first. `before` is the id of the last run of the page before."""
        last = self._runner.find(before) if before else None
        return [self._row(one) for one in self._runner.runs.page(max(limit, 0), last, status)]

    async def run_row(self, run: str) -> RunRow:
        """Return one run as `run_list` has it. Unlike `show`, this computes no outputs."""
        return self._row(self._runner.find(run))

    async def changes(self, since: str = "") -> tuple[str, list[dict[str, Json]]]:
        """Return a cursor, and the runs that any process has moved since the cursor `since`.

        Begin with an empty one, which gives no runs.
        """
        runs, waits = self._runner.runs, self._runner.waits
        latest = runs.latest_move()
        moved = runs.moved_since(int(since)) if since.isdecimal() and len(since) < 19 else {}
        listed = [{"run": id, "status": s, "waits": waits.count(id)} for id, s in moved.items()]
        return str(latest), listed

    async def interrupted(self) -> list[str]:
        """Return the runs that have work to do and no process doing it, for `go_on`."""
        runner, found = self._runner, []
        running = [record.id for record in runner.runs.with_status("running")]
        answered = [id for id in runner.waits.answered() if runner.runs.status(id) == "waiting"]
        for id in dict.fromkeys([*running, *answered]):
            if runner.placing.left_to_others(id):
                continue
            with runner.services.db.lock(f"run-{id}") as free:
                found += [id] * free
        return found

    async def agents(self) -> dict[str, str]:
        """Return the agents that `chat` can talk to, with their descriptions."""
        catalogue, found = Catalogue(self.settings.home), dict[str, str]()
        for skill in catalogue.skills():
            for file in skill.cards():
                with suppress(Refused):
                    found.setdefault(
                        file.stem, catalogue.registry(skill).card(file.stem).description
                    )
        return dict(sorted(found.items()))

    def _row(self, record: RunRecord) -> RunRow:
        services = self._runner.services
        return RunRow(
            id=record.id,
            workflow=record.workflow,
            title=_DATED.sub("", Path(record.folder).name),
            status=record.status,
            created=record.created,
            seconds=Account(services.db, record.id).spent("seconds"),
            usage=services.agents.usage(record.id),
            waits=self._runner.waits.count(record.id),
        )
