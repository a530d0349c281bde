"""Chat with any agent."""

import json

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup
from pydantic import BaseModel, JsonValue

from gatework.api.chat import check_chat, installed_agents
from gatework.types import Refused
from gatework.web.render import markdown, render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)


class Answer(BaseModel):
    output: JsonValue


@router.get("/chat")
async def chat(request: Request, console: Console, agent: str = "") -> HTMLResponse:
    gatework = console.gatework
    agents = installed_agents(console.home)
    if agent and agent not in agents:
        return render(request, "error.html", status_code=404, status=404)
    agent, model, refusal = agent or next(iter(agents)), "", None
    try:
        check_chat(console.home, agent)
        model = gatework.settings.model_choice().label
    except Refused as error:
        refusal = error
    return render(request, "chat.html", agents=agents, agent=agent, model=model, refusal=refusal)


@router.post("/chat/answer")
async def answer(given: Answer) -> HTMLResponse:
    """Lay out an agent's answer: words as Markdown, and anything else as JSON."""
    if isinstance(given.output, str):
        return HTMLResponse(markdown(given.output))
    laid_out = json.dumps(given.output, ensure_ascii=False, indent=2)
    return HTMLResponse(Markup("<pre>{}</pre>").format(laid_out))
