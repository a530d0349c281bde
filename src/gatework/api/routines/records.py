"""Keeps the routines, the files that each has taken, and the runs that each looks after."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

from gatework.runtime.settings import Settings
from gatework.runtime.start.input_values import setting_named
from gatework.store import Database, Row, Values
from gatework.types import Json, Language, Phrase


@dataclass(frozen=True)
class Plan:
    """What the user asked for. It has a `cron` expression, or a place to `watch`.

    `settings` are those that were given in place of the home's. `budget` is None for the default.
    `unless_set` names the setting of each input that was only a default, and gives way to it.
    `machine`, `zone` and `language` are those of the command that added it.
    """

    id: str
    name: str
    workflow: str
    inputs: dict[str, Json]
    cron: str = ""
    watch: str = ""
    budget: dict[str, float] | None = None
    settings: dict[str, Json] = field(default_factory=dict)
    unless_set: dict[str, str] = field(default_factory=dict)
    machine: str = ""
    zone: str = ""
    language: Language = "en"

    def settings_over(self, settings: Settings) -> Settings:
        return replace(settings, **self.settings)

    def inputs_under(self, settings: Settings) -> dict[str, Json]:
        own = self.settings_over(settings)
        settled = {name for name, key in self.unless_set.items() if setting_named(key, own)}
        return {name: value for name, value in self.inputs.items() if name not in settled}


@dataclass(frozen=True)
class Standing:
    """Its times up to `since` are dealt with. Like `failing_since`, that is in epoch seconds.

    `failures` counts the tries in a row that failed, the last with `error`, in `failed_run` if it
    got that far. `untold` is why the last message did not reach the user. The last run left
    `unread` sources. If they may yet be reached, a watched list is given again at `again_at`, which
    has happened `agains` times in a row.
    """

    since: float
    last_run: str = ""
    failures: int = 0
    failing_since: float = 0
    failed_run: str = ""
    error: Phrase | None = None
    untold: Phrase | None = None
    unread: int = 0
    again_at: float = 0
    agains: int = 0


@dataclass(frozen=True)
class Care:
    """What a routine knows of one of its runs, which had spent `before` when `day` began.

    It is due for another try at `retry_at`, if that is set. `rested` is when it last came to rest.
    A message that reached nobody is sent again at `tell_at`.
    """

    run: str
    day: str = ""
    before: dict[str, float] = field(default_factory=dict)
    tries: int = 0
    retry_at: float = 0
    rested: float = 0
    told: bool = False
    tell_at: float = 0

    @property
    def tended(self) -> bool:
        return not (self.rested and self.told) or bool(self.retry_at)


class Records:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)

    def add(self, plan: Plan, standing: Standing) -> bool:
        """Returns False if the name is taken."""
        with self._db.transaction():
            return bool(
                self._db.execute(
                    "INSERT INTO routines (folded_name, id, plan, standing) VALUES (?, ?, ?, ?)"
                    " ON CONFLICT DO NOTHING",
                    (plan.name.casefold(), plan.id, self._dump(plan), self._dump(standing)),
                )
            )

    def remove(self, id: str) -> None:
        with self._db.transaction():
            self._db.execute("DELETE FROM routines WHERE id = ?", (id,))
            for table in ("routine_marks", "routine_runs"):
                self._db.execute(f"DELETE FROM {table} WHERE routine = ?", (id,))

    def hand_over(self, machine: str) -> None:
        """Make every routine that of `machine`."""
        for plan in self.plans():
            handed = self._dump(replace(plan, machine=machine))
            self._db.execute("UPDATE routines SET plan = ? WHERE id = ?", (handed, plan.id))

    def plans(self) -> list[Plan]:
        rows = self._db.query("SELECT plan FROM routines ORDER BY folded_name")
        return [Plan(**self._values.load(row["plan"])) for row in rows]

    def standing(self, id: str) -> Standing | None:
        """Returns None once the routine has been removed."""
        if not (row := self._db.one("SELECT standing FROM routines WHERE id = ?", (id,))):
            return None
        kept = self._values.load(row["standing"])
        return Standing(**kept | {k: Phrase(**kept[k]) for k in ("error", "untold") if kept[k]})

    def stand(self, id: str, standing: Standing) -> None:
        with self._db.transaction():
            sql = "UPDATE routines SET standing = ? WHERE id = ?"
            self._db.execute(sql, (self._dump(standing), id))

    def marks(self, id: str) -> set[str]:
        rows = self._db.query("SELECT mark FROM routine_marks WHERE routine = ?", (id,))
        return {row["mark"] for row in rows}

    def mark(self, id: str, taken: Iterable[str], gone: Iterable[str] = ()) -> None:
        with self._db.transaction():
            self._db.execute_many(
                "INSERT INTO routine_marks (routine, mark) VALUES (?, ?) ON CONFLICT DO NOTHING",
                [(id, mark) for mark in taken],
            )
            sql = "DELETE FROM routine_marks WHERE routine = ? AND mark = ?"
            self._db.execute_many(sql, [(id, mark) for mark in gone])

    def tended(self, id: str) -> list[Care]:
        sql = "SELECT care FROM routine_runs WHERE routine = ? AND tended = 1 ORDER BY day, run"
        return self._cares(self._db.query(sql, (id,)))

    def of_day(self, id: str, day: str) -> list[Care]:
        sql = "SELECT care FROM routine_runs WHERE routine = ? AND day = ?"
        return self._cares(self._db.query(sql, (id, day)))

    def starter_of(self, run: str) -> Plan | None:
        sql = "SELECT plan FROM routines JOIN routine_runs ON routine = id WHERE run = ?"
        return (
            Plan(**self._values.load(row["plan"])) if (row := self._db.one(sql, (run,))) else None
        )

    def keep(self, id: str, care: Care) -> None:
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO routine_runs (run, routine, day, tended, care) VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT (run) DO UPDATE SET day = excluded.day, tended = excluded.tended,"
                " care = excluded.care",
                (care.run, id, care.day, int(care.tended), self._dump(care)),
            )

    def _cares(self, rows: list[Row]) -> list[Care]:
        return [Care(**self._values.load(row["care"])) for row in rows]

    def _dump(self, value: Plan | Standing | Care) -> str:
        return self._values.dump(asdict(value))
