"""Review: everything that waits, one item at a time beside its source."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import HTMLResponse

from gatework.api.review import queue as review_queue
from gatework.api.review.aftermath import aftermath
from gatework.api.review.outcomes import outcome, outcome_of
from gatework.api.review.queue import Queue
from gatework.api.review.sequels import sequel
from gatework.api.runs.failure_causes import cause_of
from gatework.api.runs.run_list import run_list
from gatework.runtime.cautions import failed_redo_lines, source_lines
from gatework.text.verdicts import DOUBTS, VERDICTS
from gatework.types import SPEAKERS, Phrase, Refused
from gatework.web.pages.review_excerpts import Fold, unfold, unplaced
from gatework.web.pages.review_item import ReviewItem, effect_label, item_of
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)

_ROWS = 100
_RUNS = 30
_COUNTED = Phrase("{name} ({n})", "{name}（{n}）")
_WORDS: dict[str, Any] = {
    "verdicts": VERDICTS,
    "speakers": SPEAKERS,
    "doubt": DOUBTS["label"],
    "with_doubts": DOUBTS["supported"],
    "unplaced": unplaced,
    "stages": {
        "working": Phrase("Being redone", "正在重做"),
        "briefed": Phrase("Waits for an agent", "等待智能体"),
        "failed": Phrase("Redo failed", "重做失败"),
        "ended": Phrase("No new version", "没有新版本"),
    },
    "source_lines": source_lines,
    "failed_redo_lines": failed_redo_lines,
    # A Windows path is split at either kind of slash.
    "file_of": lambda source: source if "://" in source else PureWindowsPath(source).name,
}

Offset = Annotated[int, Query(ge=0, le=2**31)]


@router.get("/")
async def review(request: Request, console: Console, item: str = "") -> HTMLResponse:
    values = await _queue(request, console)
    shown = await _item(console, item) if item else None
    rows = [*values["queue"].items, *(one for one, _ in values["after"].redoing)]
    if shown is None and rows:
        shown = await _item(console, rows[0].id)
    return render(request, "review.html", item=shown, **values, **_WORDS)


@router.get("/review/queue")
async def queue(request: Request, console: Console) -> HTMLResponse:
    return render(request, "review/queue.html", **await _queue(request, console), **_WORDS)


@router.get("/review/items/{id}")
async def one_item(request: Request, console: Console, id: str) -> HTMLResponse:
    """Its latest version, with the options named by `keep`. Empty if it was withdrawn."""
    if shown := await _item(console, id, request.query_params.getlist("keep")):
        return render(request, "review/item.html", item=shown, **_WORDS)
    return HTMLResponse()


@router.get("/review/items/{id}/sources/{number}")
async def folded_text(
    request: Request, console: Console, id: str, number: int, start: Offset, end: Offset
) -> HTMLResponse:
    sources = (await review_queue.examine(console.home, id)).sources
    if not 0 <= number < len(sources):
        raise HTTPException(404)
    parts = unfold(sources[number], Fold(start, end))
    return render(request, "review/text.html", item={"id": id}, number=number, parts=parts)


async def _item(console: Console, id: str, keep: Sequence[str] = ()) -> ReviewItem | None:
    home = console.home
    with suppress(Refused):
        while (after := await asyncio.to_thread(sequel, home, id)) and after.successor:
            id = after.successor
        examined = await review_queue.examine(home, id, keep=keep, answered=True)
        proposal, decided = examined.proposal, None
        if proposal and not after and proposal.state in ("applied", "rejected", "undone"):
            decided = outcome_of(home, proposal)
        page = console.previews.url(examined.wait) if examined.wait else ""
        if after and after.error:
            cause = await asyncio.to_thread(cause_of, home, after.run, after.error)
            after = replace(after, error=cause)
        return await asyncio.to_thread(item_of, examined, page, after, decided)
    return None


async def _queue(request: Request, console: Console) -> dict[str, Any]:
    asked = request.query_params
    chosen = {name: asked[name] for name in ("category", "verdict", "run") if asked.get(name)}
    run, category, verdict = (chosen.get(name) for name in ("run", "category", "verdict"))
    try:
        found = await review_queue.queue(
            console.home, run=run, category=category, verdict=verdict, limit=_ROWS
        )
    except Refused:  # A saved address may name a run that has since been pruned.
        found = Queue([], 0, {}, {}, [], [])
    runs = run_list(console.home, limit=_RUNS, status="waiting")
    filters: dict[str, dict[str, Phrase | str]] = {
        "category": _counted(found.categories, found.labels),
        "verdict": _counted(found.verdicts, VERDICTS),
        "run": {one.id: f"{one.title} · {one.workflow}" for one in runs},
    }
    for name, value in chosen.items():
        filters[name].setdefault(value, (VERDICTS | found.labels).get(value, value))
    own_labels = review_queue.effect_labels(console.home, found)
    return {
        "queue": found,
        "after": await asyncio.to_thread(aftermath, console.home, run),
        "approved": await asyncio.to_thread(
            lambda: [outcome(console.home, one.id) for one in found.decided]
        ),
        "chosen": chosen,
        "filters": filters,
        "label_of": lambda one: (
            found.labels.get(one.category) or effect_label(one.effect, own_labels.get(one.effect))
        ),
    }


def _counted(counts: dict[str, int], names: dict[str, Phrase]) -> dict[str, Phrase | str]:
    return {key: _COUNTED.fill(name=names.get(key, key), n=n) for key, n in counts.items()}
