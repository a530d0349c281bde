"""Keeping up with many runs, without computing their outputs."""

from dataclasses import dataclass

from gatework.agents import Account, Usage
from gatework.api.runs.labels import Label, labels_of, update_labels
from gatework.api.runs.outcome import Outcome
from gatework.flow import RunFilter, RunRecord
from gatework.runtime.home import Home
from gatework.types import Json, Phrase, Refused

_NOT_FAILED = Phrase(
    "Run {run} has not failed, so it cannot be dismissed. If it is under way, cancel it.",
    "运行 {run} 没有失败，不能忽略。如果它还在进行，可以取消它。",
)


@dataclass(frozen=True)
class RunRow:
    """`seconds` is the time spent working, without the time spent waiting for anyone."""

    id: str
    workflow: str
    title: str
    status: str
    created: str
    seconds: float
    usage: Usage
    waits: int
    request: str
    outcome: Outcome
    dismissed: bool


def run_list(
    home: Home, *, limit: int = 50, before: str | None = None, status: str | None = None
) -> list[RunRow]:
    """List runs, newest first. `before` is the id of the last run of the page before."""
    return search_runs(home, RunFilter(status=status or ""), limit=limit, before=before)


def search_runs(home: Home, wanted: RunFilter, *, limit: int, before: str | None) -> list[RunRow]:
    """List the runs that fit. The first search of an older home reads every run, once."""
    if wanted.reads_labels:
        update_labels(home)
    last = home.find_run(before) if before else None
    return _rows(home, home.runs.page(max(limit, 0), last, wanted))


def run_row(home: Home, run: str) -> RunRow:
    """Return one run as `run_list` has it. Unlike `show`, this computes no outputs."""
    return _rows(home, [home.find_run(run)])[0]


def dismiss(home: Home, run: str, *, undo: bool = False) -> RunRow:
    """Take a run that failed, wholly or in part, off the list and the board until it is resumed."""
    row = run_row(home, run)
    if not (undo or row.outcome.has_failed):
        raise Refused(_NOT_FAILED.fill(run=row.id), code="not-failed")
    home.runs.dismiss(row.id, not undo)
    return run_row(home, row.id)


def changes(home: Home, since: str = "") -> tuple[str, list[dict[str, Json]]]:
    """Return a cursor, and the runs that any process has moved since the cursor `since`.

    Begin with an empty one, which gives no runs.
    """
    runs = home.runs
    latest = runs.latest_move()
    moved = runs.moved_since(int(since)) if since.isdecimal() and len(since) < 19 else {}
    return str(latest), [change_of(home, id, status) for id, status in moved.items()]


def change_of(home: Home, run: str, status: str) -> dict[str, Json]:
    return {"run": run, "status": status, "waits": home.waits.count(run)}


def interrupted(home: Home) -> list[str]:
    """Return the runs that have work to do and no process doing it, for `go_on`."""
    found = []
    running = [record.id for record in home.runs.with_status("running")]
    answered = [id for id in home.waits.answered() if home.runs.status(id) == "waiting"]
    for id in dict.fromkeys([*running, *answered]):
        if home.machines.left_to_others(id):
            continue
        with home.db.lock(f"run-{id}") as free:
            found += [id] * free
    return found


def _rows(home: Home, records: list[RunRecord]) -> list[RunRow]:
    labels = labels_of(home, [record.id for record in records])
    return [_row(home, one, labels[one.id]) for one in records if one.id in labels]


def _row(home: Home, record: RunRecord, label: Label) -> RunRow:
    return RunRow(
        id=record.id,
        workflow=record.workflow,
        title=label.title,
        status=record.status,
        created=record.created,
        seconds=Account(home.db, record.id).spent("seconds"),
        usage=home.conversations.usage(record.id),
        waits=home.waits.count(record.id),
        request=label.request,
        outcome=label.outcome,
        dismissed=label.dismissed,
    )
