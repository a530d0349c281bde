"""The board: work by stage, with its owner and what it waits for."""

import re

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.api import Task
from gatework.api.runs.board import STAGES
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)


@router.get("/board")
async def board(request: Request, console: Console) -> HTMLResponse:
    found = await console.gatework.board()
    stages: dict[str, dict[str, list[Task]]] = {stage: {} for stage in STAGES}
    for task in found.tasks:
        stages[task.stage].setdefault(task.run, []).append(task)
    return render(request, "board.html", stages=stages, board=found, undated=_undated)


def _undated(title: str) -> str:
    return re.sub(r"^\d{4}-\d\d-\d\d-", "", title)
