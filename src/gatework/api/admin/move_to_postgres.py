"""Moves a home's record from SQLite to PostgreSQL."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass

from gatework.api.routines.records import Records as Routines
from gatework.effects import Proposals
from gatework.flow import Runs
from gatework.plugins.run_settings import RunSettings
from gatework.runtime.home import Home
from gatework.runtime.machines import Machines, machine_of
from gatework.runtime.settings import Settings
from gatework.runtime.start.records import Starts
from gatework.store import Database, copy_record, open_database
from gatework.types import GateworkError, Phrase, Refused

_NO_URL = Phrase(
    "No database is named. Give postgresql://USER@HOST:PORT/DATABASE.",
    "没有指定数据库。请给出 postgresql://用户@主机:端口/数据库。",
)
_MOVED_ALREADY = Phrase(
    "This home already keeps its record in PostgreSQL. To change servers, use pg_dump and then "
    "change the setting database_url.",
    "这个主目录的记录已经在 PostgreSQL 中。要更换服务器，请用 pg_dump，再修改 database_url 设置。",
)
_NO_RECORD = Phrase(
    "{home} has no record to move. Just set database_url.",
    "{home} 中没有需要迁移的记录。直接设置 database_url 即可。",
)
_EXECUTING = Phrase(
    "Run {id} is executing. Move once it waits or ends.",
    "运行 {id} 正在执行。请等它进入等待或结束后再迁移。",
)
_IN_USE = Phrase(
    "Another program has {home} open. Stop `gatework serve`, `mcp` and `chat`, then move again.",
    "另一个程序正在使用 {home}。请先停止 `gatework serve`、`mcp` 和 `chat`，再重新迁移。",
)
_NOT_SAVED = Phrase(
    "The record is in {database}, but {file} cannot be written: {cause}. Set "
    "GATEWORK_DATABASE_URL before the next command.",
    "记录已在 {database} 中，但无法写入 {file}：{cause}。执行下一条命令前，请设置 "
    "GATEWORK_DATABASE_URL。",
)


@dataclass(frozen=True)
class Moved:
    """`database` names the new place without its password. `rows` is by table."""

    database: str
    backup: str
    rows: dict[str, int]


async def move_to(home: Home, url: str, close: Callable[[], Awaitable[None]]) -> Moved:
    """`close` lets go of the opened home, once nothing else stands in the way."""
    settings, url = home.settings, url.strip()
    if not url:
        raise Refused(_NO_URL)
    if settings.database_url not in ("", url):
        raise Refused(_MOVED_ALREADY)
    if not settings.database.is_file():
        raise Refused(_NO_RECORD.fill(home=settings.home))
    await asyncio.to_thread(_require_rest, settings)
    await close()
    return await asyncio.to_thread(_move, settings, url)


def _require_rest(settings: Settings) -> None:
    with closing(Database(settings.database)) as db:
        db.check()
        for record in Runs(db).list():
            with db.lock(f"run-{record.id}") as free:
                if not free:
                    raise Refused(_EXECUTING.fill(id=record.id), code="busy")


def _claim_runs(db: Database, settings: Settings) -> None:
    """Other machines will see these runs and routines, and must leave their files to this one."""
    machines, starts = Machines(settings, db), Starts(db)
    with db.transaction():
        # This machine may have had another name when they were added.
        Routines(db).hand_over(machine_of(settings))
        # What has landed outlives a pruned run, and can still be undone.
        for run in {one.run for one in Proposals(db).find("")}:
            if Runs(db).get(run) is None:
                machines.claim(run, "", dispatched=True)
        for record in Runs(db).list():
            skill = RunSettings.from_json(record.settings).skill
            machines.claim(record.id, skill, dispatched=starts.is_dispatched(record.id))


def _move(settings: Settings, url: str) -> Moved:
    with closing(Database(settings.database)) as source:
        # A console left open would go on deciding in a file that nobody reads.
        if not source.keep_to_itself():
            raise Refused(_IN_USE.fill(home=settings.home), code="busy")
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
                _NOT_SAVED.fill(database=target.name, file=settings.file, cause=error.strerror)
            ) from error
    return Moved(target.name, source.name, rows)
