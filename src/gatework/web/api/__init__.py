"""The JSON API. Its shapes are those of the command line's `--json`."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from gatework.web.api import (
    board,
    captures,
    chat,
    decisions,
    events,
    run_files,
    runs,
    search,
    settings,
    uploads,
    workflows,
)
from gatework.web.api.response_bodies import Failed

__all__ = ["router"]

# English only: the schema of the API is for programmers.
router = APIRouter(
    prefix="/api",
    # This only describes the token. The guard checks it.
    dependencies=[Depends(HTTPBearer(auto_error=False))],
    responses={"4XX": {"model": Failed, "description": "The cause and the remedy."}},
    generate_unique_id_function=lambda route: route.name,
)
for _part in (
    *(runs, run_files, decisions, workflows, board, search),
    *(chat, uploads, captures, settings, events),
):
    router.include_router(_part.router)
