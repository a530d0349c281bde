"""Values that a run settles once: the first to be recorded under a name stands."""

from gatework.store import Database, Values
from gatework.types import Json, derive_id


class Reservations:
    def __init__(self, db: Database, run: str) -> None:
        self._db = db
        self._run = run

    def get(self, name: Json) -> Json:
        sql = "SELECT holder FROM reservations WHERE run = ? AND name = ?"
        row = self._db.one(sql, (self._run, derive_id(name, length=32)))
        return Values(self._db).load(row["holder"]) if row else None

    def settle(self, name: Json, value: Json) -> Json:
        """Record `value` unless the name is taken. Returns what stands."""
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO reservations (run, name, holder) VALUES (?, ?, ?)"
                " ON CONFLICT DO NOTHING",
                (self._run, derive_id(name, length=32), Values(self._db).dump(value)),
            )
            return self.get(name)
