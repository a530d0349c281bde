"""A run on a canvas. The page comes at once; what needs the run's whole record follows."""

import asyncio
import json
from collections import Counter

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.api.editor.run_replay import STATES
from gatework.api.editor.run_view import open_step, step_states
from gatework.api.runs.run_list import run_row
from gatework.types import Json, Language, Phrase
from gatework.web.pages.runs import STATUSES
from gatework.web.render import language_of, render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)
_LONGEST = 20_000
_WORDS = STATUSES | {
    "pending": Phrase("Not started", "未开始"),
    "skipped": Phrase("Skipped", "已跳过"),
    "superseded": Phrase("Replaced", "已被取代"),
}
_CUT = Phrase("… and {n} more characters", "…… 另有 {n} 个字符")


@router.get("/runs/{id}/activity")
async def activity(request: Request, console: Console, id: str) -> HTMLResponse:
    return render(request, "canvas/activity_lines.html", row=run_row(console.home, id))


@router.get("/runs/{id}/states")
async def states(request: Request, console: Console, id: str) -> dict[str, dict[str, str]]:
    found, language = await asyncio.to_thread(step_states, console.home, id), language_of(request)
    return {
        path: _standing(counts, found.items.get(path), language)
        for path, counts in found.counts.items()
    }


@router.get("/runs/{id}/step")
async def step(
    request: Request, console: Console, id: str, path: str, key: str = ""
) -> HTMLResponse:
    opened = await asyncio.to_thread(open_step, console.home, id, path, key)
    return render(request, "canvas/step.html", opened=opened, words=_WORDS, plain=_plain)


def _standing(own: Counter[str], items: Counter[str] | None, language: Language) -> dict[str, str]:
    """A list, or a step inside one, says how many of its items are in each state."""
    state, counts = min(own, key=STATES.index), items or own
    if items is None and own.total() == 1:
        return {"state": state, "count": "", "words": _WORDS[state].say(language)}
    parts = (f"{_WORDS[one].say(language)} {counts[one]}" for one in STATES if counts[one])
    return {
        "state": state,
        "count": f"{counts['done']}/{counts.total()}",
        "words": " · ".join(parts),
    }


def _plain(value: Json, language: Language) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
    if len(text) > _LONGEST:
        text = f"{text[:_LONGEST]}\n{_CUT.say(language, n=len(text) - _LONGEST)}"
    return text.encode(errors="replace").decode()
