"""The board: work by stage."""

from fastapi import APIRouter

from gatework.web.api import response_bodies
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console

router = APIRouter()


@router.get("/board", response_model=response_bodies.Board)
async def show_board(console: Console) -> JsonReply:
    return JsonReply((await console.gatework.board()).as_json())
