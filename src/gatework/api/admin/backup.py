"""Backing a home up, and going back to a backup. Neither brings the record up to date."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from gatework.runtime.settings import Settings
from gatework.store import backups, recovery
from gatework.store.backups import Backup
from gatework.store.recovery import Recovered
from gatework.system.files import absolute
from gatework.types import Phrase, Refused

__all__ = ["Backup", "Recovered", "backup", "recover"]

_NOTHING = Phrase(
    "{home} has no record yet, so there is nothing to back up. Check --home.",
    "{home} 中还没有记录，因此没有可备份的内容。请检查 --home。",
)
_ON_POSTGRES = Phrase(
    "This home keeps its record in PostgreSQL. Bring that back with pg_restore, and copy the "
    "backup's files into {home}. To go back to SQLite, remove the setting database_url first.",
    "这个主目录的记录在 PostgreSQL 中。请用 pg_restore 恢复记录，再把备份中的文件复制到 {home}。"
    "如果要改回 SQLite，请先删除 database_url 设置。",
)


async def backup(settings: Settings, folder: str | Path | None) -> Backup:
    in_sqlite = not settings.database_url
    if in_sqlite and not settings.database.is_file():
        raise Refused(_NOTHING.fill(home=settings.home))
    parent = absolute(folder) if folder else None
    return await asyncio.to_thread(backups.back_up, settings.home, parent, with_record=in_sqlite)


async def recover(
    settings: Settings, folder: str | Path, close: Callable[[], Awaitable[None]]
) -> Recovered:
    """`close` lets go of the opened home."""
    if settings.database_url:
        raise Refused(_ON_POSTGRES.fill(home=settings.home))
    await close()
    return await asyncio.to_thread(recovery.recover, settings.home, absolute(folder))
