"""Keeps how each run began."""

from dataclasses import asdict, dataclass, field

from gatework.runtime.start.stages import Stage
from gatework.store import Database, Values
from gatework.types import Json


@dataclass(frozen=True)
class Request:
    """What was asked for. `given` is converted, and includes the answers, which `asked` names."""

    given: dict[str, Json]
    by: str
    in_person: bool
    override: str
    asked: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Start:
    """`stages` are the first six, by name. The result is worked out from the run's record."""

    target: str
    request: Request
    stages: dict[str, Stage]

    @property
    def dispatched(self) -> bool:
        return self.stages["dispatch"].state == "done"

    @property
    def reviewers(self) -> list[str]:
        return list(self.stages["gate"].facts.get("reviewers", ()))


class Starts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)

    def get(self, run: str) -> Start | None:
        row = self._db.one("SELECT * FROM starts WHERE run = ?", (run,))
        if row is None:
            return None
        stages = map(Stage.from_json, self._values.load(row["stages"]))
        request = Request(**self._values.load(row["request"]))
        return Start(row["target"], request, {stage.name: stage for stage in stages})

    def put(self, run: str, start: Start) -> None:
        stages = [stage.as_json() for stage in start.stages.values()]
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO starts (run, target, request, stages) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (run) DO UPDATE SET target = excluded.target,"
                " request = excluded.request, stages = excluded.stages",
                (run, start.target, *map(self._values.dump, (asdict(start.request), stages))),
            )

    def aimed_at(self, target: str) -> list[str]:
        """Return the runs that have this target."""
        rows = self._db.query("SELECT run FROM starts WHERE target = ?", (target,))
        return [row["run"] for row in rows]

    def is_dispatched(self, run: str) -> bool:
        start = self.get(run)
        return start is None or start.dispatched

    def under_key(self, key: str) -> tuple[str, str] | None:
        """Return the digest of the request that used an idempotency key, and its run."""
        row = self._db.one("SELECT request, run FROM start_keys WHERE key = ?", (key,))
        return (row["request"], row["run"]) if row else None

    def put_key(self, key: str, request: str, run: str) -> None:
        sql = "INSERT INTO start_keys (key, request, run) VALUES (?, ?, ?)"
        self._db.execute(sql, (key, request, run))

    def has_key(self, run: str) -> bool:
        return bool(self._db.one("SELECT 1 AS found FROM start_keys WHERE run = ?", (run,)))
