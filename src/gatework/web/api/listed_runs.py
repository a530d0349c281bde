"""The runs of `GET /api/runs`, each as encoded JSON. It has their whole outputs and waits.

A run that has ended is described once for each time that it moves. Describing a large run under way
takes seconds, so its last description is given while the next is made.
"""

import asyncio
from dataclasses import dataclass, field, replace
from time import monotonic
from weakref import WeakKeyDictionary

from gatework.api.runs.encoded import as_listed
from gatework.flow import RunFilter, RunRecord
from gatework.runtime.home import Home
from gatework.runtime.side_process import in_side_process
from gatework.types import Language, spoken_language
from gatework.web.request_context import Shared, Visit

LARGE_BYTES = 200_000
RENEW_SECONDS, OLDEST_SECONDS = 3, 15
_MOST_KEPT = 200


@dataclass(frozen=True)
class _Described:
    """`moved` and `updated` are the run's, from before it was described at the time `began`."""

    json: bytes
    moved: int
    updated: str
    began: float


@dataclass
class _Listed:
    kept: dict[tuple[str, Language], _Described] = field(default_factory=dict)
    renewing: dict[str, asyncio.Task[None]] = field(default_factory=dict)


_listed = WeakKeyDictionary[Shared, _Listed]()


async def listed_runs(console: Visit, limit: int, before: str | None) -> list[bytes]:
    home, language = console.home, spoken_language()
    listed = _listed.setdefault(console.shared, _Listed())
    records = home.runs.page(max(limit, 0), home.find_run(before) if before else None, RunFilter())
    moves = {id: one.moved for id, one in home.runs.labels.of([r.id for r in records]).items()}
    found = []
    for record in (one for one in records if one.id in moves):
        key = record.id, language
        kept = listed.kept.get(key)
        if not (kept and _stands(kept, record, moves[record.id])):
            kept = await asyncio.to_thread(_described, home, record, moves[record.id])
        elif record.status == "running" and monotonic() - kept.began > RENEW_SECONDS:
            _renew(console, listed, key, record)
        # The last to be listed is the last to go.
        listed.kept.pop(key, None)
        listed.kept[key] = kept
        found.append(kept.json)
    for key in [*listed.kept][:-_MOST_KEPT]:
        del listed.kept[key]
    return found


def _stands(kept: _Described, record: RunRecord, moved: int) -> bool:
    # What waits is never kept, since it tells of sources, which can change at any time.
    if record.status == "waiting" or kept.updated != record.updated:
        return False
    if record.status == "running":
        return len(kept.json) > LARGE_BYTES and monotonic() - kept.began < OLDEST_SECONDS
    return kept.moved == moved


def _described(home: Home, record: RunRecord, moved: int) -> _Described:
    began = monotonic()
    return _Described(as_listed(home, record.id), moved, record.updated, began)


def _renew(console: Visit, listed: _Listed, key: tuple[str, Language], record: RunRecord) -> None:
    async def renew() -> None:
        began = monotonic()
        try:
            json = await asyncio.to_thread(in_side_process, as_listed, console.home, record.id)
        finally:
            del listed.renewing[record.id]
        if (kept := listed.kept.get(key)) and kept.updated == record.updated and kept.began < began:
            listed.kept[key] = replace(kept, json=json, began=began)

    if record.id not in listed.renewing:
        listed.renewing[record.id] = console.background(renew())
