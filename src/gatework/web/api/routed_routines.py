"""Adds the routine that a request in words asked for. Its address makes that the owner's."""

import asyncio
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gatework.api.routines.routine import Routine
from gatework.api.runs.routed_routine import RoutedRoutine
from gatework.api.runs.start import named_by_client
from gatework.types import Language, Phrase, Refused
from gatework.web.api.request_bodies import Body
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console, Visit

router = APIRouter(prefix="/settings")

_A_COPY = Phrase(
    "An uploaded folder is a copy, which never changes. To watch the real one, write its full "
    "path in the request.",
    "上传的文件夹只是副本，不会再有变化。如需监视原文件夹，请在请求中写出它的完整路径。",
)


class Wanted(Body):
    workflow: str
    inputs: dict[str, Any] = Field(
        {}, description="As for a run, but without the one that `watch` fills."
    )
    cron: str = Field("", description="When it starts. Give this or `watch`.")
    watch: str = Field("", description="The folder whose new files it takes.")
    only_new: bool = Field(False, description="Leave out what is in that folder already.")
    language: Language | None = None


class Added(BaseModel):
    name: str
    next: str | None


@router.post("/routed-routines", response_model=Added)
async def add_routed_routine(console: Console, body: Wanted) -> JsonReply:
    """Add a routine, named after its workflow. One that does just the same is not added twice."""
    routine = await asyncio.to_thread(_add, console, body)
    return JsonReply({"name": routine.name, "next": routine.next})


def watchable(console: Visit, place: str) -> str:
    watched = console.readable(place)
    if watched.is_relative_to(console.places.uploads.resolve()):
        raise Refused(_A_COPY)
    return str(watched)


def _add(console: Visit, body: Wanted) -> Routine:
    inputs = console.places.inputs(named_by_client(console.home, body.workflow), body.inputs)
    terms = (body.cron, body.watch and watchable(console, body.watch), body.only_new, body.language)
    return RoutedRoutine(console.home, body.workflow, inputs, *terms).add()
