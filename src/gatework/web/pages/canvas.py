"""The parts of a run's graph that need its whole record, and so follow its page."""

import asyncio
import json
from collections import Counter
from dataclasses import asdict
from functools import partial
from time import time

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from gatework.api.editor import run_view
from gatework.api.editor.run_states import STATES, StepStates, worst
from gatework.types import Json, Language, Phrase
from gatework.web.render import language_of, render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)
# The panel is fetched again and again in a live run, so a long value waits to be asked for.
_LONGEST = 20_000
_WORDS = {
    "failed": Phrase("Failed", "失败"),
    "running": Phrase("Running", "运行中"),
    "waiting": Phrase("Waiting", "等待中"),
    "stopped": Phrase("Stopped", "已中止"),
    "cancelled": Phrase("Cancelled", "已取消"),
    "unread": Phrase("Not read", "未能读取"),
    "dropped": Phrase("Dropped", "已丢弃"),
    "undone": Phrase("Undone", "已撤销"),
    "superseded": Phrase("Replaced", "已被取代"),
    "pending": Phrase("Not started", "未开始"),
    "done": Phrase("Done", "已完成"),
    "skipped": Phrase("Skipped", "已跳过"),
}
_NO_ITEMS = Phrase("Skipped: no items", "已跳过：没有条目")


@router.get("/runs/{id}/activity")
async def activity(request: Request, console: Console, id: str) -> HTMLResponse:
    awaited = await asyncio.to_thread(run_view.activity_of, console.home, id)
    return render(request, "canvas/activity_lines.html", run=id, awaited=awaited, now=time())


@router.get("/runs/{id}/states")
async def states(request: Request, console: Console, id: str) -> dict[str, dict[str, str]]:
    found = await asyncio.to_thread(run_view.step_states, console.home, id)
    return {path: _standing(found, path, language_of(request)) for path in found.counts}


@router.get("/runs/{id}/step")
async def step(
    request: Request,
    console: Console,
    id: str,
    path: str,
    key: str = "",
    item: str = "",
    near: str = "",
    whole: bool = False,
) -> HTMLResponse:
    home, line = console.home, None
    opened = await asyncio.to_thread(run_view.open_step, home, id, path, key, item=item, near=near)
    if opened.state == "failed" and not opened.faults:
        line = await asyncio.to_thread(run_view.line_of_step, home, id, path)
    return render(
        request,
        "canvas/step.html",
        run=id,
        path=path,
        opened=opened,
        line=line,
        words=_WORDS,
        plain=_plain,
        longest=None if whole else _LONGEST,
        now=time(),
    )


@router.get("/runs/{id}/request")
async def model_request(
    request: Request,
    console: Console,
    id: str,
    conversation: str,
    turn: int,
    started: float = 0,
    download: bool = False,
) -> Response:
    find = partial(run_view.request_of, console.home, id, conversation, turn, started)
    asked = await asyncio.to_thread(find)
    if not download:
        return render(request, "canvas/request.html", asked=asked, plain=_plain)
    headers = {"Content-Disposition": f'attachment; filename="request-{turn}.json"'}
    return Response(_plain(asdict(asked)), media_type="application/json", headers=headers)


def _standing(found: StepStates, path: str, language: Language) -> dict[str, str]:
    """A list, or a step inside one, says how many of its items are in each state."""
    own, items = found.counts[path], found.items.get(path)
    state, counts, count = worst(own), items or own, ""
    if items == Counter():
        parts = [_NO_ITEMS.say(language)]
    elif items is None and own.total() == 1:
        parts = [_WORDS[state].say(language)]
    else:
        parts = [f"{_WORDS[one].say(language)} {counts[one]}" for one in STATES if counts[one]]
        count = f"{counts['done']}/{counts.total()}"
    if path in found.unread:
        parts.append(f"{_WORDS['unread'].say(language)} {found.unread[path]}")
    return {"state": state, "count": count, "words": " · ".join(parts)}


def _plain(value: Json) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
    return text.encode(errors="replace").decode()
