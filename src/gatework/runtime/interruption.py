"""Tells a run that is being worked on from one whose process has gone. Both are `running`."""

from datetime import UTC, datetime, timedelta

from gatework.flow import RunRecord
from gatework.runtime.home import Home

# A run is recorded a moment before its lock is taken. To ask for the lock then would also risk
# turning away the process that is about to take it.
TIME_TO_BEGIN = timedelta(seconds=3)


def is_interrupted(home: Home, record: RunRecord) -> bool:
    """A run's lock dies with its process. Of one that others have to take on, it says nothing."""
    if record.status != "running" or home.machines.left_to_others(record.id):
        return False
    if datetime.now(UTC) - datetime.fromisoformat(record.updated) < TIME_TO_BEGIN:
        return False
    with home.db.lock(f"run-{record.id}") as free:
        # It may have come to rest since `record` was read.
        now = home.runs.get(record.id) if free else None
    return now is not None and now.updated == record.updated


def interrupted_runs(home: Home) -> set[str]:
    return {one.id for one in home.runs.with_status("running") if is_interrupted(home, one)}
