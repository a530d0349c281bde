"""The record in PostgreSQL, shared by many machines.

Statements and named locks go through one session, so a write that succeeds was made while its
locks were held. A new session takes the locks again before anything else.
"""

import hashlib
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import psycopg
from psycopg.pq import TransactionStatus

from gatework.store import dialect, migrate
from gatework.store import postgres_messages as messages
from gatework.store.database import STORE_FAILED, Database, LockLost, Row, Unavailable
from gatework.store.postgres_url import Address
from gatework.types import GateworkError, Refused, say

_T = TypeVar("_T")

PATIENCE_SECONDS = 15.0
_RETRY_SECONDS = 0.2
_POLL_SECONDS = 0.02
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Hold:
    name: str
    lost: bool = False


# The locks that the running code is under, with the tasks and threads that it has started.
_under: ContextVar[tuple[_Hold, ...]] = ContextVar("locks", default=())


class Postgres(Database):
    """Keeps the promises of `Database`, and outlasts a restart of the server."""

    def __init__(self, url: str, home: Path) -> None:
        self._locks = home / "locks"
        self._locks.mkdir(parents=True, exist_ok=True)
        self._address = Address.of(url)
        self.name = str(self._address)
        self._guard = threading.RLock()
        self._holds: dict[int, _Hold] = {}
        self._to_unlock: list[int] = []
        self._in_transaction = False
        self._closed = False
        self._down_since: float | None = None
        try:
            self._session = self._address.connect()
        except psycopg.Error as error:
            raise self._unavailable(error) from None
        try:
            self._schema = self._checked_schema()
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._guard:
            self._closed = True
            self._session.close()

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        with self.transaction(), self._explained():
            return self._send(sql, parameters).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        if stored := [[*map(dialect.stored, row)] for row in rows]:
            with self.transaction(), self._explained():
                self._session.cursor().executemany(dialect.statement(sql), stored)

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        def read() -> list[Row]:
            cursor = self._send(sql, parameters)
            names = [column.name for column in cursor.description or ()]
            rows = cursor.fetchall()
            return [dict(zip(names, map(dialect.loaded, row), strict=True)) for row in rows]

        if sql.lstrip()[:6].upper() == "SELECT":
            return self._patiently(read)
        with self.transaction(), self._explained():
            return read()

    def tables(self) -> list[str]:
        query = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        return [row["tablename"] for row in self.query(query)]

    def check(self, *, values: bool = False) -> None:
        """The server looks after its own files."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._guard:
            if self._in_transaction:
                yield
                return
            begin = f"BEGIN; SELECT pg_advisory_xact_lock({self._key('')})"
            try:
                self._patiently(lambda: self._session.execute(begin))
                self._in_transaction = True
                self._require_locks()
                yield
                # COMMIT would roll back, and say nothing.
                if self._session.info.transaction_status == TransactionStatus.INERROR:
                    raise GateworkError(
                        messages.STATEMENT_REFUSED.fill(database=self.name), code="store"
                    )
                with self._explained():
                    self._session.execute("COMMIT")
            finally:
                self._in_transaction = False
                self._tidy()

    @contextmanager
    def lock(self, name: str, *, wait: bool = False) -> Iterator[bool]:
        key, hold = self._key(name), _Hold(name)
        while not self._patiently(lambda: self._take(key, hold)):
            if not wait:
                yield False
                return
            time.sleep(_POLL_SECONDS)
        _under.set((*_under.get(), hold))
        try:
            yield True
        finally:
            _under.set(tuple(other for other in _under.get() if other is not hold))
            with self._guard:
                del self._holds[key]
                if not hold.lost:
                    self._to_unlock.append(key)
                if not self._in_transaction:
                    self._tidy()

    def _take(self, key: int, hold: _Hold) -> bool:
        # The server would grant a session its own lock again.
        if key in self._holds or not self._try_lock(key):
            return False
        self._holds[key] = hold
        return True

    def _try_lock(self, key: int) -> bool:
        return bool(self._send("SELECT pg_try_advisory_lock(?)", (key,)).fetchall()[0][0])

    def _require_locks(self) -> None:
        for hold in _under.get():
            if hold.lost and hold in self._holds.values():
                raise LockLost(messages.LOCK_LOST.fill(database=self.name, lock=hold.name))

    def _tidy(self) -> None:
        """Leave the session outside any transaction, with only the locks that are in use."""
        try:
            self._session.rollback()
            while self._to_unlock:
                self._send("SELECT pg_advisory_unlock(?)", (self._to_unlock.pop(),))
        except psycopg.Error:
            self._session.close()

    def _key(self, name: str) -> int:
        # Advisory locks span the database, and two homes may share one.
        digest = hashlib.sha256(ascii((self._schema, name)).encode()).digest()
        return int.from_bytes(digest[:8], signed=True)

    def _send(self, sql: str, parameters: Sequence[object]) -> psycopg.Cursor[Any]:
        return self._session.execute(dialect.statement(sql), [*map(dialect.stored, parameters)])

    def _patiently(self, work: Callable[[], _T]) -> _T:
        """Do what is safe to repeat. Patience is for each outage, so later calls fail at once."""
        with self._guard:
            if self._in_transaction or self._closed:
                with self._explained():
                    return work()
            while True:
                try:
                    with self._explained():
                        if self._session.closed:
                            self._reconnect()
                        result = work()
                except Unavailable:
                    self._down_since = self._down_since or time.monotonic()
                    if time.monotonic() - self._down_since >= PATIENCE_SECONDS:
                        raise
                    time.sleep(_RETRY_SECONDS)
                else:
                    self._down_since = None
                    return result

    def _reconnect(self) -> None:
        self._session = self._address.connect()
        self._to_unlock.clear()
        for key, hold in self._holds.items():
            hold.lost = hold.lost or not self._try_lock(key)

    def _checked_schema(self) -> str:
        (row,) = self.query("SELECT current_schema() AS name, getdatabaseencoding() AS encoding")
        if row["name"] is None:
            raise Refused(messages.NO_SCHEMA.fill(database=self.name), code="database-url")
        if row["encoding"] != "UTF8":
            raise Refused(
                messages.NOT_UTF8.fill(database=self.name, encoding=row["encoding"]),
                code="database-url",
            )
        return str(row["name"])

    def _migrate(self) -> None:
        def missing() -> dict[int, str]:
            begun = "migrations" in self.tables()
            rows = self.query("SELECT * FROM migrations") if begun else []
            return migrate.missing({row.get("number", 0) for row in rows}, self.name)

        if not missing():
            return
        with self.transaction(), self._explained():
            self._session.execute(dialect.definition(migrate.TABLE))
            if (scripts := missing()) and 1 not in scripts:
                _log.warning(say(messages.NOT_BACKED_UP, database=self.name))
            for number, script in scripts.items():
                self._session.execute(dialect.definition(script))
                self.execute("INSERT INTO migrations VALUES (?)", (number,))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            if self._session.closed:
                raise self._unavailable(error) from None
            state = error.sqlstate or ""
            if not (remedy := messages.REMEDIES.get(state) or messages.REMEDIES.get(state[:2])):
                raise
            message = STORE_FAILED.fill(database=self.name, cause=_cause(error), remedy=remedy)
            raise GateworkError(message, code="store") from error

    def _unavailable(self, error: psycopg.Error) -> Unavailable:
        return Unavailable(messages.UNAVAILABLE.fill(database=self.name, cause=_cause(error)))


def _cause(error: psycopg.Error) -> str:
    line = str(error).partition("\n")[0].rpartition("failed: ")[2]
    return line.removeprefix("FATAL:").strip(" .")
