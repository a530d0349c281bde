"""Tells clients when a run's record moves, in whichever process."""

import asyncio
import json
from collections.abc import AsyncIterator
from itertools import count

from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse

from gatework.api.client import home_of
from gatework.api.runs import run_list
from gatework.runtime.interruption import interrupted_runs
from gatework.web.request_context import Console, Shared

router = APIRouter(tags=["runs"])

_PAUSE_SECONDS = 0.3
_TURNS_BETWEEN_PROBES = 7


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


@router.get("/events", response_class=EventStream)
async def events(console: Console, request: Request, since: str = "") -> EventStream:
    """Server-sent events: `change`, with `run`, `status` and the number of `waits`.

    Give the last event's id as `since` to get what was missed.
    """
    cursor = since or run_list.changes(console.home)[0]
    return EventStream(_changes(console.shared, request, cursor))


async def _changes(shared: Shared, request: Request, cursor: str) -> AsyncIterator[str]:
    yield f"retry: 2000\nid: {cursor}\nevent: ready\ndata: {{}}\n\n"
    home, stopped = home_of(shared.gatework), set[str]()
    for turn in count(1):
        if shared.stopping:
            return
        cursor, changes = run_list.changes(home, cursor)
        # A process that dies moves no record.
        if turn % _TURNS_BETWEEN_PROBES == 0:
            told, stopped = stopped, interrupted_runs(home)
            changes += [run_list.change_of(home, id, "running") for id in stopped - told]
        if changes and not await request.state.identify():
            return
        for change in changes:
            yield f"id: {cursor}\nevent: change\ndata: {json.dumps(change)}\n\n"
        await asyncio.sleep(_PAUSE_SECONDS)
