"""What can be done with a run that has stopped: dismiss it, or let it spend more."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from gatework.api.runs.run_list import dismiss
from gatework.web.api import response_bodies
from gatework.web.earlier_model import ask_first
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console

router = APIRouter()
_REFUSAL_SECONDS = 0.5


class Dismissal(BaseModel):
    run: str
    dismissed: bool


class NewBudget(BaseModel):
    """New totals, for any of `calls`, `tokens`, `dollars` and `seconds`."""

    budget: dict[str, float]


@router.post("/runs/{id}/dismiss", response_model=Dismissal)
async def dismiss_run(
    console: Console, id: str, undo: Annotated[bool, Query(description="Bring it back.")] = False
) -> JsonReply:
    """Take a failed run off the list and the board, until it is resumed. Nothing is deleted."""
    row = await asyncio.to_thread(dismiss, console.home, id, undo=undo)
    return JsonReply({"run": row.id, "dismissed": row.dismissed})


@router.post("/runs/{id}/budget", response_model=response_bodies.Run)
async def raise_budget(console: Console, id: str, body: NewBudget) -> JsonReply:
    """Resume a run with a new budget. What it has spent still counts."""
    run = console.home.find_run(id).id
    ask_first(console, run)
    task = console.background(console.gatework.resume(run, budget=body.budget))
    await asyncio.wait([task], timeout=_REFUSAL_SECONDS)
    resumed = task.result() if task.done() else await console.gatework.show(run)
    return JsonReply(resumed.as_json())
