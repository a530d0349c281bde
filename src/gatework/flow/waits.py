"""What runs are waiting for. Anyone may settle a wait; only a run's executor records one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from gatework.store import Database, Row, Values, now
from gatework.types import Json, Wait

# Writers take turns, so whoever has seen one number has seen every lower one.
MOVE = "UPDATE runs SET moved = (SELECT max(moved) + 1 FROM runs)"
# Puts a run into the outbox, if a cluster executes it.
ASK = "UPDATE placements SET asked = asked + clustered"


@dataclass(frozen=True)
class WaitRecord:
    """`key` is the step that waits. A `closed` wait is no longer needed, and has no answer."""

    wait: Wait
    key: str
    state: Literal["open", "settled", "closed"]
    answer: Json


class Waits:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)

    def open(self, run: str | None = None) -> list[Wait]:
        """Return the open waits of one run, or of all, oldest first."""
        return [record.wait for record in self.open_records(run)]

    def open_records(self, run: str | None = None) -> list[WaitRecord]:
        """Return the same, each with its step."""
        only, parameters = ("", ()) if run is None else ("AND run = ?", (run,))
        rows = self._db.query(
            f"SELECT * FROM waits WHERE state = 'open' {only} ORDER BY created, ordinal, step_key",
            parameters,
        )
        return [WaitRecord(self._wait(row), row["step_key"], "open", None) for row in rows]

    def open_steps(self) -> list[WaitRecord]:
        """Return those of all runs cheaply: an approval comes without its detail."""
        rows = self._db.query(
            "SELECT id, run, step_key, kind, title,"
            " CASE WHEN kind = 'approval' THEN '{}' ELSE detail END AS detail"
            " FROM waits WHERE state = 'open' ORDER BY created, ordinal, step_key"
        )
        return [WaitRecord(self._wait(row), row["step_key"], "open", None) for row in rows]

    def listed(self, run: str | None = None) -> list[Wait]:
        """Return what `open` does, cheaply: only questions come with their detail."""
        only, parameters = ("", ()) if run is None else ("AND run = ?", (run,))
        rows = self._db.query(
            "SELECT id, run, kind, title,"
            " CASE WHEN kind = 'question' THEN detail ELSE '{}' END AS detail"
            f" FROM waits WHERE state = 'open' {only} ORDER BY created, ordinal, step_key",
            parameters,
        )
        return [self._wait(row) for row in rows]

    def count(self, run: str) -> int:
        query = "SELECT count(*) AS n FROM waits WHERE run = ? AND state = 'open'"
        return int(self._db.query(query, (run,))[0]["n"])

    def answered(self) -> list[str]:
        """Return the runs that have an answer which they have not been woken for."""
        return [r["run"] for r in self._db.query("SELECT DISTINCT run FROM waits WHERE unseen = 1")]

    def withdrawn_by(self, run: str) -> list[str]:
        """Return those of them that have an approval which `run` answered, by replacing it."""
        rows = self._db.query(
            "SELECT DISTINCT run FROM waits WHERE unseen = 1 AND kind = 'approval' AND answer = ?",
            (self._values.dump(run),),
        )
        return [row["run"] for row in rows]

    def get(self, id: str) -> WaitRecord | None:
        row = self._db.one("SELECT * FROM waits WHERE id = ?", (id,))
        if row is None:
            return None
        answer = self._values.load(row["answer"])
        return WaitRecord(self._wait(row), row["step_key"], row["state"], answer)

    def answer(self, id: str) -> Json:
        """Return what a wait was settled with, or None."""
        row = self._db.one("SELECT answer FROM waits WHERE id = ? AND state = 'settled'", (id,))
        return self._values.load(row["answer"]) if row else None

    def settle(self, id: str, answer: Json) -> bool:
        """Answer an open wait. Returns False, changing nothing, if it is not open."""
        with self._db.transaction():
            changed = self._db.execute(
                "UPDATE waits SET state = 'settled', answer = ?, unseen = 1"
                " WHERE id = ? AND state = 'open'",
                (self._values.dump(answer), id),
            )
            if changed:
                run = "(SELECT run FROM waits WHERE id = ?)"
                self._db.execute(f"{MOVE} WHERE id = {run}", (id,))
                self._db.execute(f"{ASK} WHERE run = {run}", (id,))
        return changed == 1

    def any_open(self, run: str) -> bool:
        query = "SELECT id FROM waits WHERE run = ? AND state = 'open' LIMIT 1"
        return self._db.one(query, (run,)) is not None

    def record(self, run: str, key: str, waits: Sequence[Wait]) -> None:
        """Make `waits` the step's open waits.

        One that was settled is offered again, unless the answer came while the step was running:
        the step has then not seen it, and will be woken for it.
        """
        self.close(run, key)
        created = now()
        for ordinal, wait in enumerate(waits):
            title, detail = self._values.dump(wait.title), self._values.dump(wait.detail)
            self._db.execute(
                "INSERT INTO waits (id, run, step_key, kind, title, detail, state, answer, unseen,"
                " created, ordinal, remarked)"
                " VALUES (?, ?, ?, ?, ?, ?, 'open', 'null', 0, ?, ?, 1)"
                " ON CONFLICT (id) DO UPDATE SET step_key = excluded.step_key,"
                " title = excluded.title, detail = excluded.detail, state = 'open',"
                " answer = 'null', unseen = 0, remarked = 1"
                " WHERE waits.unseen = 0 OR waits.step_key <> excluded.step_key",
                (wait.id, run, key, wait.kind, title, detail, created, ordinal),
            )

    def unremarked(self) -> list[WaitRecord]:
        """Return the open approvals of release 0.1.0 that `remark` has not had, run by run."""
        rows = self._db.query(
            "SELECT * FROM waits WHERE state = 'open' AND kind = 'approval' AND remarked = 0"
            " ORDER BY run"
        )
        return [WaitRecord(self._wait(row), row["step_key"], "open", None) for row in rows]

    def remark(self, wait: Wait, remarks: Sequence[str]) -> None:
        """Put `remarks` before those of such an approval, unless that has been done meanwhile."""
        detail = wait.detail | {"remarks": [*remarks, *wait.detail["remarks"]]}
        detail |= {"upstream": list(remarks)} if remarks else {}
        with self._db.transaction():
            self._db.execute(
                "UPDATE waits SET detail = ?, remarked = 1 WHERE id = ? AND remarked = 0",
                (self._values.dump(detail), wait.id),
            )

    def close(self, run: str, key: str | None = None) -> None:
        """Close the open waits of one step, or of the whole run."""
        only, parameters = ("", (run,)) if key is None else ("AND step_key = ?", (run, key))
        self._db.execute(
            f"UPDATE waits SET state = 'closed' WHERE run = ? {only} AND state = 'open'", parameters
        )

    def unseen(self, run: str) -> list[str]:
        """Return the steps that have an answer which they have not been woken for."""
        rows = self._db.query(
            "SELECT step_key FROM waits WHERE run = ? AND unseen = 1 ORDER BY created", (run,)
        )
        return list(dict.fromkeys(row["step_key"] for row in rows))

    def mark_seen(self, run: str, key: str) -> None:
        self._db.execute("UPDATE waits SET unseen = 0 WHERE run = ? AND step_key = ?", (run, key))

    def _wait(self, row: Row) -> Wait:
        title, detail = self._values.load(row["title"]), self._values.load(row["detail"])
        return Wait(row["id"], row["run"], row["kind"], title, detail)
