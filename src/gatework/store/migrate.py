"""Brings a database up to date. Migrations are numbered files, and are only ever appended.

One sequence serves both databases: `dialect.definition` translates it for PostgreSQL.
"""

import atexit
import sqlite3
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from gatework.types import Phrase, Refused

TABLE = "CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)"
_MIGRATIONS = Path(__file__).with_name("migrations")

_NEWER = Phrase(
    "{database} was written by a newer Gatework. "
    "Upgrade Gatework, or choose another home with --home.",
    "{database} 是由更新版本的 Gatework 写入的。请升级 Gatework，或用 --home 另选一个主目录。",
)


def _known() -> dict[int, Path]:
    return {int(file.name.split("_")[0]): file for file in sorted(_MIGRATIONS.glob("*.sql"))}


def missing(applied: set[int], name: str) -> dict[int, str]:
    """Return the scripts still to apply, in order. Refuses a newer database."""
    known = _known()
    if applied - known.keys():
        raise Refused(_NEWER.fill(database=name), code="newer-database")
    return {n: file.read_text(encoding="utf-8") for n, file in known.items() if n not in applied}


def scripts_of(numbers: set[int]) -> str:
    files = (file for number, file in _known().items() if number in numbers)
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def applied_in(connection: sqlite3.Connection) -> set[int]:
    return {number for (number,) in connection.execute("SELECT number FROM migrations")}


def migrate(connection: sqlite3.Connection, path: Path, back_up: Callable[[], None]) -> None:
    """Apply what is missing, all in one transaction. A newer database is left untouched.

    `back_up` is called first, unless the database is new. If it raises, nothing is applied.
    """
    if connection.execute("PRAGMA page_count").fetchone() == (0,):
        _model(_script(missing(set(), str(path)))).backup(connection)
        return
    connection.execute(TABLE)
    applied = applied_in(connection)
    scripts = missing(applied, str(path))
    if scripts and applied:
        back_up()
    if scripts:
        connection.executescript(_script(scripts))


def _script(scripts: dict[int, str]) -> str:
    noted = (f"{script}\nINSERT INTO migrations VALUES ({n});" for n, script in scripts.items())
    return "\n".join(["BEGIN;", f"{TABLE};", *noted, "COMMIT;"])


@lru_cache(maxsize=1)
def _model(script: str) -> sqlite3.Connection:
    """Return a new database in memory. To copy it takes one commit, and no statement runs again."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    atexit.register(connection.close)
    connection.executescript(script)
    return connection
