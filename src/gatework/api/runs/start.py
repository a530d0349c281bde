"""Working for a caller that is not the user, such as an agent.

Such a caller may send a request twice. And its links are not the user's own, so they reach no
private host unless `allow_private` is set.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gatework.api.runs.control import Base
from gatework.api.runs.run import Run
from gatework.effects import Proposal
from gatework.flow import Workflow
from gatework.runtime.catalogue import Catalogue
from gatework.runtime.start.protocol import Exists
from gatework.types import Extraction, Json, Refused, Source, derive_id

_KEY_CHARS = 200


@dataclass(frozen=True)
class Started:
    """What a run was started with."""

    run: str
    workflow: Workflow
    inputs: dict[str, Json]


class Starting(Base):
    async def workflows(self) -> dict[str, Workflow]:
        """Return the installed workflows that pass their checks, by the name that starts them."""
        catalogue, found = Catalogue(self.settings.home), {}
        for name in sorted({f.stem for skill in catalogue.skills() for f in skill.workflows()}):
            with suppress(Refused):
                found[name] = catalogue.workflow(name)[0]
        return found

    async def start(
        self,
        workflow: str | Path,
        inputs: Mapping[str, Json],
        *,
        key: str,
        override: str = "",
        in_person: bool = False,
        ask: bool = False,
        routed: Json = None,
        again: bool = False,
        wait: bool = True,
    ) -> Run:
        """Start a workflow once for each `key`, and return when it waits or ends.

        The same request again gives the same run, and goes on with it if it was interrupted.
        Links given `in_person` may lead to private hosts. With `ask`, missing inputs become
        questions. `routed` is the router's decision. Without `wait`, the run is left to `go_on`.
        """
        if not (key.strip() and key.isprintable() and len(key) <= _KEY_CHARS):
            raise Refused(f"A key is one line of 1 to {_KEY_CHARS} characters. Choose another.")
        db, request = self._runner.services.db, derive_id(str(workflow), dict(inputs), length=32)
        starter, prepared = self._runner.starter, None
        earlier = partial(db.one, "SELECT request, run FROM start_keys WHERE key = ?", (key,))
        try:
            # Outside the transaction, since the gate may wait for its alerts.
            if not earlier():
                prepared = await asyncio.to_thread(
                    starter.prepare,
                    workflow,
                    inputs,
                    again=again,
                    in_person=in_person,
                    routed=routed,
                    override=override,
                )
                starter.refuse_unready(prepared, ask=ask)
        except Exists:
            if not earlier():
                raise
        with db.transaction():
            if (row := earlier()) is None:
                assert prepared is not None
                record = starter.record(prepared)
                db.execute(
                    "INSERT INTO start_keys (key, request, run) VALUES (?, ?, ?)",
                    (key, request, record.id),
                )
            elif row["request"] == request:
                record = self._runner.find(row["run"])
            else:
                raise Refused(
                    f"The key {key!r} has started a run with other inputs. Use a new key.",
                    code="key-reused",
                )
        if wait and record.status == "running":
            await self._drive(record)
        return await self.show(record.id)

    async def started(self, run: str) -> Started | None:
        """Return what `start` was given for a run, or None if the run began in another way."""
        record = self._runner.find(run)
        if not self._runner.services.db.one("SELECT 1 FROM start_keys WHERE run = ?", (record.id,)):
            return None
        return Started(record.id, self._runner.runs.workflow(record.id), record.inputs)

    async def proposals(self, run: str) -> list[Proposal]:
        """Return a run's proposals, whether they wait or have been decided."""
        return self._runner.services.proposals.of_run(self._runner.find(run).id)

    async def read_source(self, source: Source) -> Extraction:
        """Return the text of a source that the user did not name in person, or why it has none."""
        reader = self._runner.services.reader
        return await reader.read(source, allow_private=self.settings.allow_private)
