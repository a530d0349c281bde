"""Moves a home's record from SQLite to PostgreSQL."""

import asyncio
from contextlib import closing
from dataclasses import dataclass, replace

from gatework.api.runs.control import Base
from gatework.flow import Runs
from gatework.plugins import RunSettings
from gatework.runtime.machines import Placing
from gatework.runtime.settings import Settings
from gatework.runtime.start.records import Starts
from gatework.store import Database, copy_record, open_database
from gatework.types import GateworkError, Refused


@dataclass(frozen=True)
class Moved:
    """`database` names the new place without its password. `rows` is by table."""

    database: str
    backup: str
    rows: dict[str, int]


class Moving(Base):
    async def move_to(self, url: str) -> Moved:
        """Copy the record into an empty PostgreSQL database, and use that from now on.

        The URL is saved as given. The SQLite file stays as a backup, and runs' folders stay too.
        Refuses while a run is executing or another program has the home open.
        """
        settings, url = self.settings, url.strip()
        if not url:
            raise Refused("No database is named. Give postgresql://USER@HOST:PORT/DATABASE.")
        if settings.database_url not in ("", url):
            raise Refused(
                "This home already keeps its record in PostgreSQL. "
                "To change servers, use pg_dump and then change the setting database_url."
            )
        if not settings.database.is_file():
            raise Refused(f"{settings.home} has no record to move. Just set database_url.")
        await asyncio.to_thread(_require_rest, settings)
        await self.close()
        moved = await asyncio.to_thread(_move, settings, url)
        self.settings = replace(settings, database_url=url)
        return moved


def _require_rest(settings: Settings) -> None:
    with closing(Database(settings.database)) as db:
        for record in Runs(db).list():
            with db.lock(f"run-{record.id}") as free:
                if not free:
                    raise Refused(
                        f"Run {record.id} is executing. Move once it waits or ends.", code="busy"
                    )


def _claim_runs(db: Database, settings: Settings) -> None:
    """Other machines will see these runs, and must leave their files to this one."""
    placing, starts = Placing(settings, db), Starts(db)
    with db.transaction():
        # What has landed outlives a pruned run, and can still be undone.
        for row in db.query("SELECT DISTINCT run FROM proposals"):
            if Runs(db).get(row["run"]) is None:
                placing.claim(row["run"], "", dispatched=True)
        for record in Runs(db).list():
            start, skill = starts.get(record.id), RunSettings.from_json(record.settings).skill
            placing.claim(record.id, skill, dispatched=start is None or start.dispatched)


def _move(settings: Settings, url: str) -> Moved:
    with closing(Database(settings.database)) as source:
        # A console left open would go on deciding in a file that nobody reads.
        if not source.keep_to_itself():
            raise Refused(
                f"Another program has {settings.home} open. "
                "Stop `gatework serve`, `mcp` and `chat`, then move again.",
                code="busy",
            )
        _claim_runs(source, settings)
        with closing(open_database(settings.home, url)) as target:
            rows = copy_record(source, target)
        try:
            # The URL may hold a password.
            settings.file.touch()
            settings.file.chmod(0o600)
            settings.save(database_url=url)
        except OSError as error:
            raise GateworkError(
                f"The record is in {target.name}, but {settings.file} cannot be written: "
                f"{error.strerror}. Set GATEWORK_DATABASE_URL before the next command."
            ) from error
    return Moved(target.name, source.name, rows)
