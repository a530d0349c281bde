"""Workflows, the board, search and chat."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query

from gatework.web.api import request_bodies, response_bodies
from gatework.web.api.runs import offered
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console

router = APIRouter()


@router.get("/workflows", response_model=list[response_bodies.Workflow])
async def list_workflows(console: Console) -> JsonReply:
    return JsonReply(
        [
            {
                "name": name,
                "description": workflow.description,
                "inputs": {
                    key: {
                        "type": one.type,
                        "required": one.required,
                        "about": one.description or one.ask,
                        "default": one.default,
                    }
                    for key, one in workflow.inputs.items()
                },
            }
            for name, workflow in (await offered(console)).items()
        ]
    )


@router.get("/board", response_model=response_bodies.Board)
async def show_board(console: Console) -> JsonReply:
    return JsonReply((await console.gatework.board()).as_json())


@router.get("/search", response_model=response_bodies.Found)
async def search(
    console: Console, q: Annotated[str, Query(max_length=500)], limit: request_bodies.Limit = 20
) -> JsonReply:
    """Search approved notes and their sources."""
    hits = await console.gatework.search(q, limit=limit)
    return JsonReply({"hits": [asdict(hit) for hit in hits]})


@router.post("/chat", response_model=response_bodies.Chat)
async def chat(console: Console, body: request_bodies.Message) -> JsonReply:
    """Say one thing to an agent. It is granted no file."""
    reply = await console.gatework.chat(body.agent, body.text, conversation=body.conversation or "")
    return JsonReply(reply.as_json())
