"""One SQLite file, shared by every part and by several processes.

Callers write SQL that PostgreSQL accepts too, with `?` for parameters. A transaction holds the
connection, so never `await` inside one.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import quote

from filelock import FileLock, Timeout

from gatework.store import damage
from gatework.store.migrate import migrate
from gatework.types import SPACE, GateworkError, Phrase, joined, say

Row: TypeAlias = dict[str, Any]

_BUSY_TIMEOUT_SECONDS = 30
# The first with `ON CONFLICT`.
_OLDEST_SQLITE = (3, 24)

STORE_FAILED = Phrase("{database}: {cause}. {remedy}", "{database} 出错：{cause}。{remedy}")
_OLD_SQLITE = Phrase(
    "This Python has SQLite {found}, and Gatework needs {oldest} or later. "
    "Use a Python that brings its own, such as one from `uv python install`.",
    "当前 Python 的 SQLite 版本是 {found}，而 Gatework 需要 {oldest} 或更高版本。"
    "请改用自带 SQLite 的 Python，例如用 `uv python install` 安装的版本。",
)
_NOT_LOCAL = Phrase(
    "The home must be on a local disk, in a folder that is neither shared nor synced.",
    "主目录必须位于本地磁盘，且不能放在共享或同步的文件夹中。",
)
_BACKED_UP = Phrase(
    "The home is being brought up to date. As it was, it is backed up in {folder}.",
    "正在升级主目录。升级前的内容已备份到 {folder}。",
)
_UNWRITABLE = Phrase(
    "Check that you may write there, or choose another home with --home.",
    "请确认对该位置有写入权限，或用 --home 另选一个主目录。",
)
_FULL = Phrase(
    "Free some space, then resume the run; finished steps are kept.",
    "请腾出一些空间后恢复运行；已完成的步骤会保留。",
)
_CHECK_DISK = Phrase(
    "Check the disk and its free space, then resume the run.",
    "请检查磁盘及其剩余空间，然后恢复运行。",
)
_HELD = Phrase(
    "Another program holds it. Close that program and try again.",
    "它正被另一个程序占用。请关闭该程序后重试。",
)
_REMEDIES = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: joined([_CHECK_DISK, _NOT_LOCAL], SPACE),
    sqlite3.SQLITE_PROTOCOL: _NOT_LOCAL,
    sqlite3.SQLITE_BUSY: _HELD,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
}
_log = logging.getLogger(__name__)


def now() -> str:
    """Return the time as records hold it: ISO 8601 in UTC, which sorts as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def now_ms() -> int:
    """Return the time in milliseconds since 1970, for rows that are compared by arithmetic."""
    return int(time.time() * 1000)


class Unavailable(GateworkError):
    """The database cannot be reached. If this ends a commit, that commit may have landed."""

    code = "store-unavailable"


class LockLost(Unavailable):
    """A lock went with a broken connection. Nothing more can be written until it is let go."""


class Database:
    """A home's record. Whatever is committed is on disk. A damaged one is only read."""

    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            oldest = ".".join(map(str, _OLDEST_SQLITE))
            raise GateworkError(
                _OLD_SQLITE.fill(found=sqlite3.sqlite_version, oldest=oldest), code="store"
            )
        self.path = path
        self.name = str(path)
        self._locks = path.parent / "locks"
        self._guard = threading.RLock()
        self._locks.mkdir(parents=True, exist_ok=True)
        self._damage: Phrase | str = ""
        with self.lock("migrate", wait=True), self._explained():
            damage.refuse_emptied(path)
            self._connection = sqlite3.connect(
                path, timeout=_BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    def _prepare(self) -> None:
        damage.refuse_foreign(self._connection, self.path)
        if (marker := damage.marker_of(self.path)).exists():
            if cause := damage.fault_in_file(self._connection):
                self._stop_writing(cause)
            else:
                marker.unlink()
        migrate(self._connection, self.path, self._back_up)
        self._connection.execute("PRAGMA journal_mode = WAL")
        self._connection.execute("PRAGMA synchronous = FULL")

    def _back_up(self) -> None:
        from gatework.store.backups import back_up_before_migration

        _log.warning(say(_BACKED_UP, folder=back_up_before_migration(self.path).folder))

    def _stop_writing(self, cause: Phrase | str) -> None:
        """A write that trusts a damaged page can overwrite a sound one."""
        self._damage = cause
        damage.mark(self.path)
        # It may have failed to open.
        with suppress(sqlite3.Error):
            self._connection.execute("PRAGMA query_only = ON")

    def check(self, *, values: bool = False) -> None:
        """Read the whole file, or with `values` also all that it stores. Raises `Damaged`."""
        with self._explained():
            damage.check(self.path, values=values)

    def close(self) -> None:
        with self._guard:
            self._connection.close()

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Run one statement, and return how many rows it changed."""
        with self._guard, self._explained():
            return self._connection.execute(sql, parameters).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction(), self._explained():
            self._connection.executemany(sql, rows)

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        with self._guard, self._explained():
            cursor = self._connection.execute(sql, parameters)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    def one(self, sql: str, parameters: Sequence[object] = ()) -> Row | None:
        rows = self.query(sql, parameters)
        return rows[0] if rows else None

    def tables(self) -> list[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid"
        return [row["name"] for row in self.query(query)]

    def keep_to_itself(self) -> bool:
        """Shut others out of the SQLite file until `close`. Returns False if one has it open."""
        self.query("PRAGMA busy_timeout = 500")
        self.query("PRAGMA locking_mode = EXCLUSIVE")
        try:
            self._connection.executescript("BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError:
            return False
        return True

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit everything inside together. An inner transaction joins the outer one."""
        with self._guard:
            if self._connection.in_transaction:
                yield
                return
            self.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.execute("COMMIT")
            except BaseException:
                self._connection.rollback()
                raise

    @contextmanager
    def lock(self, name: str, *, wait: bool = False) -> Iterator[bool]:
        """Hold a named lock that dies with this process. Yields False if another holder has it."""
        with self.lock_here(name, wait=wait) as held:
            yield held

    @contextmanager
    def passing_lock(self, name: str) -> Iterator[bool]:
        """The same for a name that is seldom used again, so that it must leave nothing behind."""
        with self.lock(name) as held:
            try:
                yield held
            finally:
                # Removed while it is held, so that nobody locks a file which is about to go.
                # Windows refuses that, and there the library removes it.
                with suppress(OSError):
                    if held:
                        self._lock_file(name).unlink()

    def _lock_file(self, name: str) -> Path:
        return self._locks / f"{quote(name, safe='')}.lock"

    @contextmanager
    def lock_here(self, name: str, *, wait: bool = False) -> Iterator[bool]:
        """The same, for this home's processes alone. No broken connection can take it away."""
        lock = FileLock(self._lock_file(name), thread_local=False)
        try:
            lock.acquire(blocking=wait)
        except Timeout:
            held = False
        else:
            held = True
        try:
            yield held
        finally:
            lock.release()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if damage.is_damage(error):
                self._stop_writing(damage.cause_of(error))
            if damage.is_damage(error) or (self._damage and code == sqlite3.SQLITE_READONLY):
                raise damage.Damaged(self.path, self._damage) from error
            if (remedy := _REMEDIES.get(code)) is None:
                raise
            message = STORE_FAILED.fill(database=self.path, cause=error, remedy=remedy)
            raise GateworkError(message, code="store") from error
