"""The board: work by stage, with its owner and what it waits for."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.api import Task
from gatework.api.runs.board import STAGES
from gatework.api.runs.outcome import FAILED
from gatework.web.pages.runs import OUTCOMES
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)


@router.get("/board")
async def board(request: Request, console: Console) -> HTMLResponse:
    found = await console.gatework.board()
    stages: dict[str, dict[str, list[Task]]] = {stage: {} for stage in STAGES}
    for task in [*found.tasks, *found.cancelled]:
        # A run that ended with failed steps stands among the failed alone.
        if not (task.stage == "done" and task.outcome in FAILED):
            stages[task.stage].setdefault(task.run, []).append(task)
    ended = sorted(stages["done"].items(), key=lambda run: run[1][0].updated, reverse=True)
    stages["done"] = dict(ended)
    return render(
        request, "board.html", stages=stages, board=found, outcomes=OUTCOMES, dismissible=FAILED
    )
