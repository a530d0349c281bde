"""The workers that are alive. It only informs people: no decision rests on it."""

import json
from collections.abc import Set

from gatework.store import Database, now_ms

SEEN_SECONDS = 5
_GONE_MS = 4 * SEEN_SECONDS * 1000


class LiveWorkers:
    def __init__(self, db: Database) -> None:
        self._db = db

    def sign(self, id: str, machine: str, skills: Set[str]) -> None:
        with self._db.transaction():
            self._db.execute(
                "DELETE FROM workers WHERE id = ? OR seen_ms < ?", (id, now_ms() - _GONE_MS)
            )
            self._db.execute(
                "INSERT INTO workers (id, machine, skills, seen_ms) VALUES (?, ?, ?, ?)",
                (id, machine, json.dumps(sorted(skills)), now_ms()),
            )

    def leave(self, id: str) -> None:
        self._db.execute("DELETE FROM workers WHERE id = ?", (id,))

    def machines(self, skill: str = "") -> list[str]:
        """Return the machine of each worker, or of each that has the user's `skill`."""
        rows = self._db.query(
            "SELECT machine, skills FROM workers WHERE seen_ms >= ? ORDER BY machine",
            (now_ms() - _GONE_MS,),
        )
        return [row["machine"] for row in rows if not skill or skill in json.loads(row["skills"])]
