"""Search over approved notes and their sources."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query

from gatework.web.api import request_bodies, response_bodies
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console

router = APIRouter()


@router.get("/search", response_model=response_bodies.Found)
async def search(
    console: Console, q: Annotated[str, Query(max_length=500)], limit: request_bodies.Limit = 20
) -> JsonReply:
    """Search approved notes and their sources."""
    hits = await console.gatework.search(q, limit=limit)
    return JsonReply({"hits": [asdict(hit) for hit in hits]})
