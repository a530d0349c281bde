"""Finds damage in a SQLite record, and remembers it so that nothing more is written there.

No code here opens the record as a plain file: closing that would end this process's locks on it.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from gatework.store import migrate
from gatework.types import GateworkError, Phrase

_SMALLEST_PAGE_BYTES = 512
_BUSY_SECONDS = 30
# As `Values` and workspaces write them. In a user's own text, the quotes would be escaped.
_REFERENCE = re.compile(r'(?:(?<!"\$plain":)\{"\$blob":"|(?<!\\)"\$blob:)([0-9a-f]{64})"')
# The journal holds a list's items as JSON within JSON.
_LISTED = '{"items": ['
# English only: the words of Python's own error.
_UNDECODABLE = "Could not decode"

_DAMAGED = Phrase(
    "The record {database} is damaged: {cause}. "
    "`gatework doctor` says how to recover, as from a backup.",
    "记录 {database} 已损坏：{cause}。运行 `gatework doctor` 可查看如何恢复（例如从备份恢复）。",
)
_EMPTY = Phrase("it is empty, though this home has been used", "它是空的，但这个主目录曾被使用过")
_FOREIGN = Phrase("it is some other program's database", "它是其他程序的数据库")
_NO_TABLE = Phrase("it lacks {name}", "缺少 {name}")
UNREADABLE_VALUE = Phrase("a stored value cannot be read", "有一个已存储的值无法读取")
_CHANGED = Phrase("stored values have changed ({count})", "有 {count} 个已存储的值被改动")
_MISSING = Phrase("stored values are missing ({count})", "缺少 {count} 个已存储的值")


class Damaged(GateworkError):
    code = "store"

    def __init__(self, database: Path | str, cause: Phrase | str) -> None:
        super().__init__(_DAMAGED.fill(database=database, cause=cause))
        self.database, self.cause = database, cause


def is_damage(error: Exception) -> bool:
    """Python itself raises the last, for bytes that are not UTF-8."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or (
        isinstance(error, UnicodeDecodeError) or str(error).startswith(_UNDECODABLE)
    )


def cause_of(error: Exception) -> Phrase | str:
    """Python's own words would quote the damaged text."""
    return str(error) if getattr(error, "sqlite_errorcode", 0) else UNREADABLE_VALUE


def connect(path: Path) -> sqlite3.Connection:
    """Open a file as it is. One that is not there raises, where SQLite would make it."""
    path.stat()
    return sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)


def is_empty(path: Path) -> bool:
    return path.is_file() and path.stat().st_size < _SMALLEST_PAGE_BYTES


def refuse_emptied(path: Path) -> None:
    """SQLite would take such a file for a new one, and delete the log beside it."""
    if not is_empty(path):
        return
    log, folders = path.with_name(f"{path.name}-wal"), ("runs", "backups")
    if (log.is_file() and log.stat().st_size) or any(
        any((path.parent / name).glob("*")) for name in folders
    ):
        raise Damaged(path, _EMPTY)


def refuse_foreign(connection: sqlite3.Connection, path: Path) -> None:
    names = _names(connection)
    if names and "migrations" not in names:
        raise Damaged(path, _FOREIGN)


def marker_of(path: Path) -> Path:
    """While this file exists, whoever opens the record checks it first."""
    return path.with_name(f"{path.name}-damaged")


def mark(path: Path) -> None:
    with suppress(OSError):
        marker_of(path).touch()


def check(path: Path, *, values: bool) -> None:
    """Raise `Damaged`, unless the file is sound. With `values`, read every stored value too."""
    refuse_emptied(path)
    with closing(connect(path)) as connection:
        # One state of the record, whoever writes meanwhile.
        connection.execute("BEGIN")
        if cause := fault_in_file(connection):
            mark(path)
            raise Damaged(path, cause)
        if values and (cause := fault_in_values(connection)):
            raise Damaged(path, cause)


def fault_in_pages(connection: sqlite3.Connection) -> Phrase | str:
    """Return what SQLite itself finds wrong with any database, or nothing."""
    try:
        (said,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if not is_damage(error):
            raise
        return cause_of(error)
    return "" if said == "ok" else str(said).splitlines()[-1]


def fault_in_file(connection: sqlite3.Connection) -> Phrase | str:
    if fault := fault_in_pages(connection):
        return fault
    if not (names := _names(connection)):
        return ""
    if "migrations" not in names:
        return _FOREIGN
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(migrate.scripts_of(migrate.applied_in(connection)))
        lacking = sorted(_names(model) - names)
    return _NO_TABLE.fill(name=", ".join(lacking)) if lacking else ""


def fault_in_values(connection: sqlite3.Connection) -> Phrase | str:
    if "blobs" not in _names(connection):
        return ""
    try:
        stored, changed = set(), 0
        for digest, content in connection.execute("SELECT hash, CAST(content AS BLOB) FROM blobs"):
            stored.add(digest)
            changed += hashlib.sha256(content).hexdigest() != digest
        if changed:
            return _CHANGED.fill(count=changed)
        missing = {digest for text in _texts(connection) for digest in _references(text)} - stored
    except (sqlite3.DatabaseError, ValueError) as error:
        if not (isinstance(error, ValueError) or is_damage(error)):
            raise
        return cause_of(error)
    return _MISSING.fill(count=len(missing)) if missing else ""


def _names(connection: sqlite3.Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}


def _texts(connection: sqlite3.Connection) -> Iterator[str]:
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    for (table,) in tables:
        for row in connection.execute(f'SELECT * FROM "{table}"'):
            yield from (cell for cell in row if isinstance(cell, str) and "$blob" in cell)


def _references(text: str) -> list[str]:
    if text.startswith(_LISTED):
        text = " ".join(map(str, json.loads(text)["items"]))
    return _REFERENCE.findall(text)
