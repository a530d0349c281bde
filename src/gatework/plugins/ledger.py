"""A skill's own records across runs, such as what it has already covered."""

import json
from dataclasses import dataclass

from gatework.plugins.definition import to_json
from gatework.store import Database, Values, now
from gatework.types import Json


@dataclass(frozen=True)
class Entry:
    """`run` added it, at the time `created`."""

    key: str
    value: Json
    run: str
    created: str


class Ledger:
    """Books of entries that are only ever added. A skill sees its own books alone."""

    def __init__(self, db: Database, skill: str, run: str) -> None:
        self._db = db
        self._values = Values(db)
        self._skill = skill
        self._run = run

    def add(self, book: str, key: str, value: object) -> Json:
        """Keep `value` unless the key has one, and return the value that stands."""
        with self._db.transaction():
            if first := self.get(book, key):
                return first.value
            place, kept = self._place(book), to_json(value)
            self._db.execute(
                "INSERT INTO ledger (skill, book, entry_key, value, run, created, number)"
                " SELECT ?, ?, ?, ?, ?, ?, coalesce(max(number), 0) + 1"
                " FROM ledger WHERE skill = ? AND book = ?",
                (*place, json.dumps(key), self._values.dump(kept), self._run, now(), *place),
            )
            return kept

    def get(self, book: str, key: str) -> Entry | None:
        return next(iter(self._select(book, "AND entry_key = ?", json.dumps(key))), None)

    def entries(self, book: str, *, limit: int | None = None) -> list[Entry]:
        """Return a book's entries, newest first."""
        if limit is None:
            return self._select(book, "ORDER BY number DESC")
        # English only: it is SQL.
        return self._select(book, "ORDER BY number DESC LIMIT ?", max(limit, 0))

    def _place(self, book: str) -> tuple[str, str]:
        # As JSON, like keys: a name that comes from a path need not be valid Unicode.
        return json.dumps(self._skill), json.dumps(book)

    def _select(self, book: str, rest: str, *parameters: object) -> list[Entry]:
        rows = self._db.query(
            f"SELECT * FROM ledger WHERE skill = ? AND book = ? {rest}",
            (*self._place(book), *parameters),
        )
        return [
            Entry(json.loads(r["entry_key"]), self._values.load(r["value"]), r["run"], r["created"])
            for r in rows
        ]
