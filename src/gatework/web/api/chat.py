"""Chat with an agent."""

from fastapi import APIRouter

from gatework.web.api import request_bodies, response_bodies
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console

router = APIRouter()


@router.post("/chat", response_model=response_bodies.Chat)
async def chat(console: Console, body: request_bodies.Message) -> JsonReply:
    """Say one thing to an agent. It is granted no file."""
    reply = await console.gatework.chat(body.agent, body.text, conversation=body.conversation or "")
    return JsonReply(reply.as_json())
