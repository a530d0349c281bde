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

from gatework.agents import tables as agent_tables
from gatework.agents.prune import forget_answers
from gatework.api import tables as api_tables
from gatework.api.routines.records import Records as Routines
from gatework.effects import Proposal, Proposals
from gatework.effects import tables as effect_tables
from gatework.effects.restore import is_note
from gatework.flow import RunRecord, Runs
from gatework.flow import tables as flow_tables
from gatework.flow.cluster import Placements
from gatework.library.library import unused_files
from gatework.plugins import tables as plugin_tables
from gatework.runtime import tables as runtime_tables
from gatework.runtime.home import Home
from gatework.runtime.machines import Machines
from gatework.sources import cache
from gatework.sources import tables as source_tables
from gatework.store import Database
from gatework.store import tables as store_tables
from gatework.store.backups import backup_lock
from gatework.store.sweep import sweep
from gatework.types import Phrase, Refused

_MOST_DAYS = 36500
_UPLOAD = re.compile("upload-[0-9a-f]+")
TABLES = (
    *api_tables.TABLES,
    *runtime_tables.TABLES,
    *plugin_tables.TABLES,
    *effect_tables.TABLES,
    *agent_tables.TABLES,
    *flow_tables.TABLES,
    *source_tables.TABLES,
    *store_tables.TABLES,
)
_BAD_AGE = Phrase(
    "The age cannot be {days}. Give 0 to {most} days.", "天数不能是 {days}。请给出 0 到 {most} 天。"
)


@dataclass(frozen=True)
class Pruned:
    """What was freed, or would be. `left` names the files and folders that could not be removed."""

    runs: list[str]
    cached_answers: int
    extractions: int
    blobs: int
    uploads: int = 0
    left: list[str] = field(default_factory=list)


async def prune(home: Home, older_than_days: float, dry_run: bool) -> Pruned:
    if not 0 <= older_than_days <= _MOST_DAYS:
        raise Refused(_BAD_AGE.fill(days=older_than_days, most=_MOST_DAYS))
    before = datetime.now(UTC) - timedelta(days=older_than_days)
    db, machines, folder = home.db, home.machines, home.settings.home

    def prune_safely() -> Pruned:
        # A row that damage hides would cost the values and uploads that it names.
        db.check()
        # A backup under way has yet to copy the files that its record names.
        with backup_lock(folder):
            return _prune(db, machines, folder, before, dry_run)

    return await asyncio.to_thread(prune_safely)


class _DryRun(Exception):
    """Rolls the transaction back."""


def _prune(db: Database, machines: Machines, home: Path, before: datetime, dry_run: bool) -> Pruned:
    stamp = before.isoformat(timespec="microseconds")
    with suppress(_DryRun), db.transaction():
        records = Runs(db).list()
        over = {record.id for record in records if _is_over(db, record)}
        old = [record for record in records if record.id in over and record.updated < stamp]
        # Only its own machine can remove a run's folder.
        old = [record for record in old if not machines.elsewhere(record.id)]
        gone = {record.id for record in old}
        _delete_rows(db, gone, {record.id for record in records})
        # Nothing says which run read which file, so all since the oldest unfinished one stay.
        since = min([stamp, *(one.created[:19] for one in records if one.id not in over)])
        uploads = _unused_uploads(db, home, [one for one in records if one.id not in gone], before)
        pruned = Pruned(
            runs=[record.id for record in old],
            cached_answers=forget_answers(db, stamp),
            extractions=cache.forget(db, since),
            blobs=sweep(db, TABLES),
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
        *unused_files(home, before.timestamp()),
        *(home / "locks" / name for name in locks),
    ]
    return replace(pruned, left=[str(path) for path in paths if not _removed(path)])


def _delete_rows(db: Database, runs: set[str], known: set[str]) -> None:
    proposals = Proposals(db)
    # What an earlier prune kept may have been followed by a newer version since.
    orphaned = {one.run for one in proposals.turned_down() if one.run not in known}
    theirs = [one for run in runs | orphaned for one in proposals.of_run(run)]
    kept = {one.id: one.run for one in theirs if _outlives_its_run(proposals, one)}
    keys = {
        "run": runs,
        "proposal": {one.id for one in theirs} - kept.keys(),
        "spent_run": (runs | orphaned) - set(kept.values()),
    }
    for table in (one for one in TABLES if one.rows):
        sql = f"DELETE FROM {table.name} WHERE {table.rows}"
        db.execute_many(sql, [(key,) for key in keys[table.of]])


def _outlives_its_run(proposals: Proposals, proposal: Proposal) -> bool:
    """`undo`, memories and the replacing of notes rest on what is applied.

    A note's last version that was dropped or undone can be restored, and is not offered again.
    """
    if proposal.state not in ("rejected", "undone") or not is_note(proposal):
        return proposal.state == "applied"
    versions = proposals.offered(proposal.draft.subject)
    decided = [one.id for one in versions if one.state in ("applied", "rejected", "undone")]
    return decided[-1] == proposal.id


def _unused_uploads(
    db: Database, home: Path, kept: list[RunRecord], before: datetime
) -> list[Path]:
    """Return the old uploads and piped inputs that no run, routine or proposal names."""
    folders = (home / "uploads").glob("upload-*")
    old = [folder for folder in folders if folder.stat().st_mtime < before.timestamp()]
    if not old:
        return []
    drafts = [one.draft for one in Proposals(db).find("")]
    inputs = [record.inputs for record in kept]
    named = set(_UPLOAD.findall(str([*inputs, *drafts, *Routines(db).plans()])))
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


def _removed(path: Path) -> bool:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()
    return not path.exists()
