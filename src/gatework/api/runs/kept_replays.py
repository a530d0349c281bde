"""The replays of the runs that were looked at last. A later look reads only the new events."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

from gatework.api.runs.replay import Replay
from gatework.flow import Failure, RunRecord
from gatework.runtime.home import Home

_MOST_KEPT = 8


@dataclass
class _Kept:
    replay: Replay | None = None
    in_use: threading.RLock = field(default_factory=threading.RLock)


class _Replays:
    def __init__(self) -> None:
        self.of = lru_cache(maxsize=_MOST_KEPT)(lambda _run: _Kept())


_replays = WeakKeyDictionary[Home, _Replays]()


@contextmanager
def replayed(home: Home, record: RunRecord) -> Iterator[Replay]:
    """Nobody else uses the replay meanwhile. Keep none of its cells, since they change later."""
    kept = _replays.setdefault(home, _Replays()).of(record.id)
    with kept.in_use:
        # One that an error left half way is not used again.
        replay, kept.replay = kept.replay, None
        # Answers may change the inputs, until the first step runs.
        if replay is None or replay.record.inputs != record.inputs:
            replay = Replay(home.db, record, home.runs.workflow(record.id))
        else:
            replay.record = record
            replay.catch_up()
        kept.replay = replay
        yield replay


def failures_of(home: Home, record: RunRecord) -> list[Failure]:
    if not home.runs.ever_failed([record.id]):
        return []
    with replayed(home, record) as replay:
        return replay.failures()
