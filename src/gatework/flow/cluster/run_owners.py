"""Whose the runs of a shared record are, which a cluster executes, and what has been asked of each.

This is the outbox. Whatever gives a run work raises `asked` in its own transaction, and a worker
tells Temporal afterwards.
"""

from dataclasses import dataclass

from gatework.flow.waits import ASK
from gatework.store import Database, Row, Values, now_ms

# How long a run may have work before a worker makes sure that Temporal still has it.
_DOUBT_MS = 60_000


@dataclass(frozen=True)
class Placement:
    """`skill` is the user's skill that a worker needs, if any. `halt` is why the run must stop.

    `problem` is the code and message of what went wrong when the run last came to rest.
    """

    run: str
    machine: str
    home: str
    skill: str
    dispatched: bool
    clustered: bool
    asked: int
    told: int
    rested: int
    retry: bool
    halt: str
    problem: dict[str, str] | None

    @property
    def active(self) -> bool:
        return self.asked > self.rested


class Placements:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)

    def get(self, run: str) -> Placement | None:
        row = self._db.one("SELECT * FROM placements WHERE run = ?", (run,))
        return self._placement(row) if row else None

    def place(self, run: str, machine: str, home: str, skill: str, *, dispatched: bool) -> None:
        """Say whose a run is. Until it is `dispatched`, no step of it starts."""
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO placements (run, machine, home, skill, dispatched)"
                " VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT (run) DO UPDATE SET dispatched = excluded.dispatched",
                (run, machine, self._values.dump(home), skill, int(dispatched)),
            )

    def give_to_cluster(self, run: str) -> None:
        self._db.execute("UPDATE placements SET clustered = 1 WHERE run = ?", (run,))

    def ask(self, run: str, *, retry: bool = False) -> None:
        """Have the run go on. With `retry`, failed steps are tried again and a halt is lifted."""
        more = """, retry = 1, halt = '""'""" if retry else ""
        self._db.execute(f"{ASK}{more} WHERE run = ?", (run,))

    def untold(self) -> list[Placement]:
        """Return the runs with work that Temporal has not heard of, or not for a long time."""
        rows = self._db.query(
            "SELECT * FROM placements WHERE asked > rested AND (asked > told OR told_ms < ?)",
            (now_ms() - _DOUBT_MS,),
        )
        return [self._placement(row) for row in rows]

    def mark_told(self, placement: Placement) -> None:
        self._db.execute(
            "UPDATE placements SET told = ?, told_ms = ? WHERE run = ? AND told <= ?",
            (placement.asked, now_ms(), placement.run, placement.asked),
        )

    def skills_in_use(self) -> set[str]:
        rows = self._db.query("SELECT DISTINCT skill FROM placements WHERE asked > rested")
        return {row["skill"] for row in rows}

    def mark_retried(self, run: str) -> None:
        self._db.execute("UPDATE placements SET retry = 0 WHERE run = ?", (run,))

    def halt(self, run: str, reason: str) -> None:
        with self._db.transaction():
            self._db.execute(
                """UPDATE placements SET halt = ? WHERE run = ? AND halt = '""'""",
                (self._values.dump(reason), run),
            )

    def mark_rested(self, placement: Placement, problem: dict[str, str] | None) -> None:
        """Say that all which had been asked, when `placement` was read, is done."""
        with self._db.transaction():
            self._db.execute(
                """UPDATE placements SET rested = ?, halt = '""', problem = ?"""
                " WHERE run = ? AND rested < ?",
                (placement.asked, self._values.dump(problem), placement.run, placement.asked),
            )

    def _placement(self, row: Row) -> Placement:
        row |= {name: self._values.load(row[name]) for name in ("home", "halt", "problem")}
        row |= {name: bool(row[name]) for name in ("dispatched", "clustered", "retry")}
        # A newer worker may have added columns.
        return Placement(**{name: row[name] for name in Placement.__dataclass_fields__})
