"""The library: search it or ask it, and read what is found."""

import asyncio
from collections.abc import Iterable, Iterator
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.api.library_answers import recent_questions
from gatework.api.search import MOST_CHARS, recent_files
from gatework.router.plain_questions import is_plain_question
from gatework.types import GateworkError
from gatework.web.pages import library_answer, library_note
from gatework.web.pages.library_markdown import note_address
from gatework.web.pages.library_searches import MOST_HITS, searches_of
from gatework.web.render import render
from gatework.web.request_context import Console, Visit

router = APIRouter(include_in_schema=False)
router.include_router(library_note.router)
router.include_router(library_answer.router)

_RECENT_FILES, _RECENT_QUESTIONS = 20, 5


@router.get("/library")
async def library(request: Request, console: Console, q: str = "") -> HTMLResponse:
    shown = await (_found(console, q.strip()) if q.strip() else _recent(console))
    return render(
        request,
        "library.html",
        q=q.strip(),
        most_chars=MOST_CHARS,
        note_address=note_address,
        **shown,
    )


async def _recent(console: Visit) -> dict[str, Any]:
    return {
        "files": await recent_files(console.home, _RECENT_FILES),
        "questions": await asyncio.to_thread(recent_questions, console.home, _RECENT_QUESTIONS),
    }


async def _found(console: Visit, words: str) -> dict[str, Any]:
    if len(words) > MOST_CHARS:
        return {}
    searches = searches_of(console)
    try:
        early = await searches.at_once(console, words)
        found, is_stale = early or (await searches.found(console, words), False)
    except GateworkError as error:
        return {"error": str(error)}
    if found is None:
        return {"is_pending": True, "delay": searches.delay}
    return {
        "hits": found[0],
        "is_stale": is_stale,
        "unread": found[1].unread,
        "most": MOST_HITS,
        "pieces": _pieces,
        "is_question": is_plain_question(words),
    }


def _pieces(text: str, marks: Iterable[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    """Cut `text` into pairs: plain words, then the marked words that follow them."""
    at = 0
    for start, end in sorted(marks):
        yield text[at:start], text[max(at, start) : end]
        at = max(at, end)
    yield text[at:], ""
