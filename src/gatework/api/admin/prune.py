"""Frees finished runs, old cache entries, and the stored values that nothing refers to.

Everything leaves the record in one transaction. Writers store a value in the same transaction as
the row that refers to it, so a sweep never meets a value whose row is still to come.
"""

import asyncio
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from gatework.agents import prune as agents
from gatework.api.runs.control import Base
from gatework.effects import Proposals
from gatework.flow import RunRecord, Runs
from gatework.flow.cluster import Placements
from gatework.runtime.machines import Placing
from gatework.store import Database
from gatework.types import Refused

_MOST_DAYS = 36500
# Loose about the quotes: the journal holds a list's items as JSON within JSON.
_REFERENCE = re.compile(r"\$blob\W+([0-9a-f]{64})")
_UPLOAD = re.compile("upload-[0-9a-f]+")
# An applied proposal outlives its run: `undo`, memories and the replacing of notes rest on it.
_NOT_APPLIED = "run = ? AND state <> 'applied'"
_OF_PROPOSALS = f"proposal IN (SELECT id FROM proposals WHERE {_NOT_APPLIED})"
# Each table with the condition that picks a run's rows, in the order in which they can go.
RUN_ROWS = {
    **agents.RUN_ROWS,
    "decisions": _OF_PROPOSALS,
    "effect_calls": _OF_PROPOSALS,
    "effect_notes": _OF_PROPOSALS,
    "reviews": _OF_PROPOSALS,
    "proposals": _NOT_APPLIED,
    "effect_skills": "run = ? AND run NOT IN (SELECT run FROM proposals)",
    "placements": "run = ? AND run NOT IN (SELECT run FROM proposals)",
    **dict.fromkeys(("reservations", "run_events", "starts", "waits"), "run = ?"),
    **dict.fromkeys(("outputs", "saved_views", "exported_spans", "start_keys"), "run = ?"),
    "runs": "id = ?",
}
# The tables whose rows belong to no run, and whether they may refer to blobs.
SHARED = {
    "cached_answers": True,
    "memories": True,
    "ledger": True,
    "extractions": False,
    "rate_slots": False,
    "console_tokens": False,
    "workers": False,
    "migrations": False,
    "blobs": False,
}


@dataclass(frozen=True)
class Pruned:
    """What was freed, or would be. `left` names the files and folders that could not be removed."""

    runs: list[str]
    cached_answers: int
    extractions: int
    blobs: int
    uploads: int = 0
    left: list[str] = field(default_factory=list)


class Pruning(Base):
    async def prune(self, older_than_days: float = 30, *, dry_run: bool = False) -> Pruned:
        """Free the runs that ended longer ago, with their folders, and older cache and uploads.

        A run that waits, runs or has an effect of unknown outcome stays, as does what has landed.
        """
        if not 0 <= older_than_days <= _MOST_DAYS:
            raise Refused(f"The age cannot be {older_than_days}. Give 0 to {_MOST_DAYS} days.")
        before = datetime.now(UTC) - timedelta(days=older_than_days)
        db, home = self._runner.services.db, self.settings.home
        return await asyncio.to_thread(_prune, db, self._runner.placing, home, before, dry_run)


class _DryRun(Exception):
    """Rolls the transaction back."""


def _prune(db: Database, placing: Placing, home: Path, before: datetime, dry_run: bool) -> Pruned:
    stamp = before.isoformat(timespec="microseconds")
    with suppress(_DryRun), db.transaction():
        records = Runs(db).list()
        over = {record.id for record in records if _is_over(db, record)}
        old = [record for record in records if record.id in over and record.updated < stamp]
        # Only its own machine can remove a run's folder.
        old = [record for record in old if not placing.elsewhere(record.id)]
        gone = {record.id for record in old}
        for table, condition in RUN_ROWS.items():
            db.execute_many(f"DELETE FROM {table} WHERE {condition}", [(one.id,) for one in old])
        # Nothing says which run read which file, so all since the oldest unfinished one stay.
        since = min([stamp, *(one.created[:19] for one in records if one.id not in over)])
        uploads = _unused_uploads(db, home, [one for one in records if one.id not in gone], before)
        pruned = Pruned(
            runs=[record.id for record in old],
            cached_answers=agents.forget_answers(db, stamp),
            extractions=db.execute(
                "DELETE FROM extractions WHERE created < ?", (since.replace("T", " "),)
            ),
            blobs=_sweep(db),
            uploads=len(uploads),
        )
        if dry_run:
            raise _DryRun
    if dry_run:
        return pruned
    # If the user removed a folder, a later run may have taken its name.
    taken = {record.folder for record in Runs(db).list()}
    folders = {home / record.folder for record in old if record.folder not in taken}
    locks = [f"{kind}-{record.id}.lock" for record in old for kind in ("run", "spans", "start")]
    paths = [
        *sorted(folder for folder in folders if folder.parent == home / "runs"),
        *uploads,
        *(home / "locks" / name for name in locks),
    ]
    return replace(pruned, left=[str(path) for path in paths if not _removed(path)])


def _unused_uploads(
    db: Database, home: Path, kept: list[RunRecord], before: datetime
) -> list[Path]:
    """Return the console's old uploads that no run names, and no landed note has as its source."""
    folders = (home / "uploads").glob("upload-*")
    old = [folder for folder in folders if folder.stat().st_mtime < before.timestamp()]
    if not old:
        return []
    landed = [one.draft for one in Proposals(db).find("") if one.state == "applied"]
    named = set(_UPLOAD.findall(str([*(record.inputs for record in kept), *landed])))
    return sorted(folder for folder in old if folder.name not in named)


def _is_over(db: Database, record: RunRecord) -> bool:
    if record.status in ("running", "waiting"):
        return False
    if (placement := Placements(db).get(record.id)) and placement.active:
        return False
    states = {proposal.state for proposal in Proposals(db).of_run(record.id)}
    if states & {"approved", "applying", "unknown"}:
        return False
    with db.lock(f"run-{record.id}") as held:
        return held


def _sweep(db: Database) -> int:
    """Drop the blobs that no row refers to, directly or through other blobs."""
    found: set[str] = set()
    for table in (*RUN_ROWS, *(name for name, refers in SHARED.items() if refers)):
        for row in db.query(f"SELECT * FROM {table}"):
            found.update(_REFERENCE.findall(" ".join(map(str, row.values()))))
    unmarked = {row["hash"] for row in db.query("SELECT hash FROM blobs")}
    while found := found & unmarked:
        unmarked -= found
        found = {
            inner
            for digest in found
            for row in db.query("SELECT content FROM blobs WHERE hash = ?", (digest,))
            for inner in _REFERENCE.findall(row["content"])
        }
    db.execute_many("DELETE FROM blobs WHERE hash = ?", [(digest,) for digest in unmarked])
    return len(unmarked)


def _removed(path: Path) -> bool:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()
    return not path.exists()
