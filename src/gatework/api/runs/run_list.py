"""Keeping up with many runs, without computing their outputs."""

import re
from dataclasses import dataclass
from pathlib import Path

from gatework.agents import Account, Usage
from gatework.flow import RunRecord
from gatework.runtime.home import Home
from gatework.types import Json

_DATED = re.compile(r"^\d{4}-\d\d-\d\d-")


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


def run_list(
    home: Home, *, limit: int = 50, before: str | None = None, status: str | None = None
) -> list[RunRow]:
    """List runs, newest first. `before` is the id of the last run of the page before."""
    last = home.find_run(before) if before else None
    return [_row(home, one) for one in home.runs.page(max(limit, 0), last, status)]


def run_row(home: Home, run: str) -> RunRow:
    """Return one run as `run_list` has it. Unlike `show`, this computes no outputs."""
    return _row(home, home.find_run(run))


def changes(home: Home, since: str = "") -> tuple[str, list[dict[str, Json]]]:
    """Return a cursor, and the runs that any process has moved since the cursor `since`.

    Begin with an empty one, which gives no runs.
    """
    runs, waits = home.runs, home.waits
    latest = runs.latest_move()
    moved = runs.moved_since(int(since)) if since.isdecimal() and len(since) < 19 else {}
    listed = [{"run": id, "status": s, "waits": waits.count(id)} for id, s in moved.items()]
    return str(latest), listed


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


def _row(home: Home, record: RunRecord) -> RunRow:
    return RunRow(
        id=record.id,
        workflow=record.workflow,
        title=_DATED.sub("", Path(record.folder).name),
        status=record.status,
        created=record.created,
        seconds=Account(home.db, record.id).spent("seconds"),
        usage=home.conversations.usage(record.id),
        waits=home.waits.count(record.id),
    )
