"""Settling what waits."""

import asyncio
from dataclasses import asdict, replace
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gatework.api import NotLanded
from gatework.api.hosts.allowed_folders import PLACES
from gatework.api.review import outcomes, sequels
from gatework.api.runs.run import wait_json
from gatework.types import Wait, say
from gatework.web.api import request_bodies, response_bodies
from gatework.web.api.runs import going_on
from gatework.web.earlier_model import ask_first_about
from gatework.web.errors import JsonReply
from gatework.web.remedies import for_browser
from gatework.web.request_context import Console

router = APIRouter(tags=["deciding"])


class ProposalOutcome(BaseModel):
    id: str
    run: str
    title: str
    state: str = Field(description="Only `applied` means that it landed.")
    detail: str = Field(description="Where it landed, or why it did not.")
    note: str = Field(description="The path of the note that stands, if it is about a note.")
    restorable: bool = Field(description="Whether `restore` can land it after a drop or an undo.")


def _shown(id: str, body: request_bodies.Shown) -> str | Wait:
    return Wait(id, "", "approval", "", {"digest": body.digest}) if body.digest else id


@router.get("/waits", response_model=list[response_bodies.Wait])
async def list_waits(
    console: Console,
    run: str | None = None,
    kind: Literal["approval", "question", "brief"] | None = None,
    limit: request_bodies.Limit = 100,
) -> JsonReply:
    """What waits: proposals with doubts first, and otherwise the oldest."""
    waits = [one for one in await console.gatework.waits(run) if kind in (None, one.kind)]
    return JsonReply([wait_json(one) for one in waits[:limit]])


@router.post("/proposals/{id}/approve", response_model=response_bodies.Run)
async def approve(
    console: Console, id: str, body: request_bodies.Approval, wait: request_bodies.Wait = False
) -> JsonReply:
    """Land a proposal. To approve it again changes nothing."""
    by = replace(console.decider, relayed=body.relayed)
    try:
        run = await console.gatework.approve(_shown(id, body), keep=body.keep, by=by, wait=False)
    except NotLanded as error:
        console.background(console.gatework.go_on(error.run.id))
        raise
    return await going_on(console, run, wait)


@router.post("/proposals/{id}/reject", response_model=response_bodies.Run)
async def reject(
    console: Console, id: str, body: request_bodies.Rejection, wait: request_bodies.Wait = False
) -> JsonReply:
    if body.why:
        ask_first_about(console, id)
    shown = _shown(id, body)
    run = await console.gatework.reject(shown, why=body.why, by=console.decider, wait=False)
    return await going_on(console, run, wait)


@router.post("/proposals/{id}/edit", response_model=response_bodies.Run)
async def edit(
    console: Console, id: str, body: request_bodies.Edit, wait: request_bodies.Wait = False
) -> JsonReply:
    """Change a proposal. It is verified again, and a new one takes its place."""
    ask_first_about(console, id)
    run = await console.gatework.edit(_shown(id, body), body.edit, by=console.decider, wait=False)
    return await going_on(console, run, wait)


@router.post("/proposals/{id}/undo", response_model=response_bodies.Run | None)
async def undo(console: Console, id: str) -> JsonReply:
    """Take back what a proposal landed. Gives null if its run has been pruned."""
    run = await console.gatework.undo(id, by=console.decider)
    return JsonReply(run.as_json() if run else None)


@router.post("/proposals/{id}/restore", response_model=response_bodies.Run | None)
async def restore(console: Console, id: str) -> JsonReply:
    """Land a file that was dropped or undone, as it was. Gives null if its run has been pruned."""
    run = await console.gatework.restore(id, by=console.decider)
    return JsonReply(run.as_json() if run else None)


@router.post("/proposals/{id}/give-up", response_model=ProposalOutcome)
async def give_up(console: Console, id: str) -> JsonReply:
    """Drop a proposal whose redo failed."""
    await asyncio.to_thread(sequels.give_up, console.home, id, console.decider)
    return await outcome(console, id)


@router.get("/proposals/{id}/outcome", response_model=ProposalOutcome)
async def outcome(console: Console, id: str) -> JsonReply:
    """What has become of a proposal."""
    found = await asyncio.to_thread(outcomes.outcome, console.home, id)
    return JsonReply(asdict(found) | {"detail": for_browser(say(found.detail))})


@router.post("/proposals/{id}/resolve", response_model=response_bodies.Run)
async def resolve(console: Console, id: str, body: request_bodies.Outcome) -> JsonReply:
    """Say whether an effect of unknown outcome took place."""
    resolving = console.gatework.resolve(id, happened=body.happened, by=console.decider)
    return JsonReply((await asyncio.shield(console.background(resolving))).as_json())


@router.post("/waits/{id}/answer", response_model=response_bodies.Run)
async def answer(
    console: Console, id: str, body: request_bodies.Answer, wait: request_bodies.Wait = False
) -> JsonReply:
    """Answer a question or a brief."""
    ask_first_about(console, id)
    text = body.text
    for one in await console.gatework.waits():
        if one.id.startswith(id) and one.detail.get("type") in PLACES and text.strip():
            place = await asyncio.to_thread(console.places.admit, one.detail["type"], text.strip())
            text = place[0] if isinstance(place, list) else place
    return await going_on(console, await console.gatework.answer(id, text, wait=False), wait)
