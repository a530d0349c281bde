"""Search over the library."""

from collections.abc import Iterable, Iterator

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.types import Refused
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)
_MOST = 50


@router.get("/search")
async def search(request: Request, console: Console, q: str = "") -> HTMLResponse:
    q, refusal = q.strip(), ""
    try:
        hits = await console.gatework.search(q, limit=_MOST) if q else []
    except Refused as error:
        hits, refusal = [], str(error)
    return render(
        request, "search.html", q=q, hits=hits, most=_MOST, refusal=refusal, pieces=_pieces
    )


def _pieces(text: str, marks: Iterable[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    """Cut `text` into pairs: plain words, then the marked words that follow them."""
    at = 0
    for start, end in sorted(marks):
        yield text[at:start], text[max(at, start) : end]
        at = max(at, end)
    yield text[at:], ""
