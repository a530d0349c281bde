"""Chooses where a home keeps its record."""

from importlib.util import find_spec
from pathlib import Path

from gatework.store.database import Database
from gatework.system.install_command import install_command
from gatework.types import Phrase, Refused

_NO_EXTRA = Phrase(
    "PostgreSQL needs the cluster extra: {command}",
    "使用 PostgreSQL 需要安装 cluster 扩展：{command}",
)


def open_database(home: Path, url: str) -> Database:
    """Open the PostgreSQL database at `url`, or without one the SQLite file in `home`."""
    if not url:
        return Database(home / "gatework.db")
    if not find_spec("psycopg"):
        raise Refused(_NO_EXTRA.fill(command=install_command("cluster")), code="missing-extra")
    from gatework.store.postgres import Postgres

    return Postgres(url, home)
