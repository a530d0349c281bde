"""Runs: what each was started with, and how far it has come."""

import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from gatework.flow.called_workflows import calls_of, restore
from gatework.flow.checks import refuse_unsound
from gatework.flow.jobs import Call
from gatework.flow.journal import Failure, Journal, StepRecord, step_records
from gatework.flow.run_labels import DISMISSED, RunFilter, RunLabels
from gatework.flow.waits import ASK, MOVE, Waits
from gatework.flow.workflow import Workflow
from gatework.store import Database, Row, Values, now
from gatework.types import Json, Phrase, Refused

RunStatus: TypeAlias = Literal["running", "waiting", "done", "failed", "cancelled"]

_SELECT = "SELECT id, workflow, status, folder, inputs, settings, error, created, updated FROM runs"
_NEWEST_FIRST = "ORDER BY created DESC, id DESC"
_IDS_PER_QUERY = 500

NO_RUN = Phrase(
    "There is no run {run!r}. `gatework runs` lists them.",
    "没有编号为 {run!r} 的运行。可用 `gatework runs` 查看。",
)


@dataclass(frozen=True)
class RunRecord:
    """A run whose process was stopped stays `running` until it is resumed."""

    id: str
    workflow: str
    status: RunStatus
    folder: str
    inputs: dict[str, Json]
    settings: dict[str, Json]
    error: str
    created: str
    updated: str


class Runs:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)
        self._kept: Journal | None = None
        self.labels = RunLabels(db)

    def create(
        self,
        workflow: Workflow,
        inputs: dict[str, Json],
        *,
        settings: dict[str, Json],
        folder: str,
        id: str,
    ) -> RunRecord:
        """Record a run with its copies of its workflows. A graph that cannot run is refused."""
        refuse_unsound(workflow)
        created = now()
        with self._db.transaction():
            parts = (workflow.file, workflow.text, calls_of(workflow), folder, inputs, settings, "")
            self._db.execute(
                "INSERT INTO runs (id, workflow, status, created, updated, file, definition,"
                " calls, folder, inputs, settings, error)"
                " VALUES (?, ?, 'running', ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (id, workflow.name, created, created, *map(self._values.dump, parts)),
            )
            self.touch(id)
        return self._record(self._row(_SELECT, id))

    def restate(self, id: str, inputs: dict[str, Json], settings: dict[str, Json]) -> None:
        """Replace what a run starts with. Once a step has run, its inputs must stay the same."""
        with self._db.transaction():
            self._db.execute(
                "UPDATE runs SET inputs = ?, settings = ? WHERE id = ?",
                (self._values.dump(inputs), self._values.dump(settings), id),
            )

    def get(self, id: str) -> RunRecord | None:
        row = self._db.one(f"{_SELECT} WHERE id = ?", (id,))
        return None if row is None else self._record(row)

    def find(self, prefix: str) -> builtins.list[RunRecord]:
        """Return the runs whose id starts with `prefix`, newest first."""
        query = f"{_SELECT} WHERE id >= ? AND id < ? {_NEWEST_FIRST}"
        return [self._record(row) for row in self._db.query(query, (prefix, prefix + "\uffff"))]

    def list(self, limit: int | None = None) -> builtins.list[RunRecord]:
        """Return runs, newest first."""
        most, parameters = ("", ()) if limit is None else ("LIMIT ?", (limit,))
        rows = self._db.query(f"{_SELECT} {_NEWEST_FIRST} {most}", parameters)
        return [self._record(row) for row in rows]

    def page(
        self, limit: int, before: RunRecord | None, wanted: RunFilter
    ) -> builtins.list[RunRecord]:
        """Return the runs that follow `before`, newest first."""
        where, parameters = wanted.conditions()
        if before:
            where.append("(created, id) < (?, ?)")
            parameters += [before.created, before.id]
        query = f"{_SELECT} WHERE {' AND '.join(where)} {_NEWEST_FIRST} LIMIT ?"
        return [self._record(row) for row in self._db.query(query, (*parameters, limit))]

    def workflow_names(self, ids: builtins.list[str]) -> dict[str, str]:
        rows = self._among("SELECT id, workflow FROM runs WHERE id", ids)
        return {row["id"]: row["workflow"] for row in rows}

    def touch(self, id: str) -> None:
        """Let those who follow the runs know that this one's record has changed."""
        self._db.execute(f"{MOVE} WHERE id = ?", (id,))

    def latest_move(self) -> int:
        return int(self._db.query("SELECT max(moved) AS n FROM runs")[0]["n"] or 0)

    def moved_since(self, move: int) -> dict[str, RunStatus]:
        rows = self._db.query("SELECT id, status FROM runs WHERE moved > ? ORDER BY moved", (move,))
        return {row["id"]: row["status"] for row in rows}

    def with_status(
        self, status: RunStatus, *, since: str = "", limit: int | None = None
    ) -> builtins.list[RunRecord]:
        """Return the undismissed runs in a status that changed `since` a time, the latest first."""
        most, parameters = ("", ()) if limit is None else ("LIMIT ?", (limit,))
        where = f"status = ? AND updated >= ? AND NOT {DISMISSED}"
        query = f"{_SELECT} WHERE {where} ORDER BY updated DESC {most}"
        return [self._record(row) for row in self._db.query(query, (status, since, *parameters))]

    def count(self, status: RunStatus) -> int:
        rows = self._db.query("SELECT count(*) AS n FROM runs WHERE status = ?", (status,))
        return int(rows[0]["n"])

    def dismiss(self, id: str, dismissed: bool) -> None:
        """Put a run out of sight until its status is next set, or bring it back."""
        mark = "updated" if dismissed else "''"
        with self._db.transaction():
            self._db.execute(f"UPDATE runs SET dismissed = {mark} WHERE id = ?", (id,))
            self.touch(id)

    def workflows_run(self) -> builtins.list[str]:
        """Return the names of the workflows that have runs."""
        rows = self._db.query("SELECT DISTINCT workflow FROM runs ORDER BY workflow")
        return [row["workflow"] for row in rows]

    def ever_failed(self, ids: builtins.list[str]) -> set[str]:
        """Return those of `ids` in which a step has failed. Only they can have `failures`."""
        rows = self._among("SELECT run FROM run_events WHERE kind = 'failed' AND run", ids)
        return {row["run"] for row in rows}

    def _among(self, select: str, ids: builtins.list[str]) -> Iterator[Row]:
        for start in range(0, len(ids), _IDS_PER_QUERY):
            some = ids[start : start + _IDS_PER_QUERY]
            yield from self._db.query(f"{select} IN ({', '.join('?' * len(some))})", some)

    def workflow(self, id: str) -> Workflow:
        """Return the workflow as it was when the run started."""
        row = self._row("SELECT definition, file, calls FROM runs", id)
        text, file, calls = (
            self._values.load(row[name]) for name in ("definition", "file", "calls")
        )
        return restore(text, file, tuple(map(tuple, calls)))

    def status(self, id: str) -> RunStatus:
        status: RunStatus = self._row("SELECT status FROM runs", id)["status"]
        return status

    def inputs(self, id: str) -> dict[str, Json]:
        return dict(self._values.load(self._row("SELECT inputs FROM runs", id)["inputs"]))

    def journal(self, id: str) -> Journal:
        return Journal(self._db, id, self.workflow(id), self.inputs(id))

    def length(self, id: str) -> int:
        """Return how many events the run's journal has."""
        query = "SELECT count(*) AS n FROM run_events WHERE run = ?"
        return int(self._db.query(query, (id,))[0]["n"])

    def keep(self, journal: Journal) -> None:
        """Take a journal that is committed and no longer written to, to spare a replay."""
        self._kept = journal

    def results(self, id: str) -> dict[str, Json]:
        """Return `inputs`, each top-level step's result or None, and their `states`."""
        return self._replayed(id).results(active=self.status(id) == "running")

    def calls(self, id: str) -> Iterator[tuple[Call, str, dict[str, Json]]]:
        """Yield each called workflow that has views, with its step's state and its results."""
        return self._replayed(id).calls(active=self.status(id) == "running")

    def failures(self, id: str) -> builtins.list[Failure]:
        return self._replayed(id).failures()

    def steps(self, id: str) -> builtins.list[StepRecord]:
        """Return each time that a step ran, in the order in which they ended."""
        return step_records(self._db, id)

    def ended_at(self, id: str, events: Iterable[int]) -> dict[int, float]:
        """Return when these events of the journal ended, of those that are a step's ending."""
        query = "SELECT ended FROM run_events WHERE run = ? AND number = ? AND ended IS NOT NULL"
        return {n: row["ended"] for n in set(events) for row in self._db.query(query, (id, n))}

    def cancel(self, id: str) -> bool:
        """Stop the run for good, whoever is executing it. Returns False if it was already over."""
        with self._db.transaction():
            if self.status(id) in ("done", "cancelled"):
                return False
            self.set_status(id, "cancelled")
            Waits(self._db).close(id)
            self._db.execute(f"{ASK} WHERE run = ?", (id,))
        return True

    def set_status(self, id: str, status: RunStatus, error: str = "") -> None:
        """Change the status, unless the run has been cancelled."""
        with self._db.transaction():
            self._db.execute(
                "UPDATE runs SET status = ?, error = ?, updated = ?"
                " WHERE id = ? AND status <> 'cancelled'",
                (status, self._values.dump(error), now(), id),
            )
            self.touch(id)

    def _replayed(self, id: str) -> Journal:
        kept = self._kept
        return kept if kept and kept.is_whole_record_of(id) else self.journal(id)

    def _row(self, select: str, id: str) -> Row:
        row = self._db.one(f"{select} WHERE id = ?", (id,))
        if row is None:
            raise Refused(NO_RUN.fill(run=id), code="unknown-run")
        return row

    def _record(self, row: Row) -> RunRecord:
        # Paths and messages are stored as values too: they need not be valid Unicode.
        for name in ("folder", "inputs", "settings", "error"):
            row[name] = self._values.load(row[name])
        return RunRecord(**row)
