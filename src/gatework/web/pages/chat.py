"""Chat with an agent that can talk."""

import asyncio

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from gatework.api.chat import check_chat, talking_agents
from gatework.api.chat_history import Chat
from gatework.runtime.waits import open_waits
from gatework.types import Refused
from gatework.web.api.chat import Chats
from gatework.web.render import render

router = APIRouter(include_in_schema=False)


@router.get("/chat")
async def new_chat(request: Request, chats: Chats, agent: str = "") -> HTMLResponse:
    return await _page(request, chats, None, agent)


@router.get("/chat/{id}")
async def chat(request: Request, chats: Chats, id: str) -> HTMLResponse:
    found = chats.find(id)
    return await _page(request, chats, found, found.agent)


@router.get("/chat/{id}/answer")
async def answer(request: Request, chats: Chats, id: str) -> Response:
    """The answer that is being written, as far as it has come. With none, there is no content."""
    if exchange := chats.answers.under_way(chats.find(id).id):
        return render(request, "chat_answer.html", exchange=exchange)
    return Response(status_code=204)


async def _page(request: Request, chats: Chats, chat: Chat | None, asked: str) -> HTMLResponse:
    home = chats.home
    agents = await asyncio.to_thread(talking_agents, home)
    agent = asked if chat or asked in agents else next(iter(agents), "")
    model, refusal = "", None
    try:
        check_chat(home, agent)
        model = home.settings.model_choice().label
    except Refused as error:
        refusal = error
    exchanges = await chats.answers.exchanges(home, chat) if chat else []
    return render(
        request,
        "chat.html",
        chats=await chats.all(),
        chat=chat,
        exchanges=exchanges,
        waits={one.run: open_waits(home, one.run) for one in exchanges if one.run},
        agents=agents,
        agent=agent,
        not_offered=asked if asked != agent else "",
        model=model,
        refusal=refusal,
    )
