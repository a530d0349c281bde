"""Settling what waits."""

import asyncio
from dataclasses import replace
from typing import Literal

from fastapi import APIRouter

from gatework.api import NotLanded, wait_json
from gatework.api.folders import PLACES
from gatework.types import Wait
from gatework.web.api import bodies, replies
from gatework.web.api.runs import going_on
from gatework.web.console import Console
from gatework.web.errors import Reply

router = APIRouter(tags=["deciding"])


def _shown(id: str, body: bodies.Shown) -> str | Wait:
    return Wait(id, "", "approval", "", {"digest": body.digest}) if body.digest else id


@router.get("/waits", response_model=list[replies.Wait])
async def list_waits(
    console: Console,
    run: str | None = None,
    kind: Literal["approval", "question", "brief"] | None = None,
    limit: bodies.Limit = 100,
) -> Reply:
    """What waits: proposals with doubts first, and otherwise the oldest."""
    waits = [one for one in await console.gatework.waits(run) if kind in (None, one.kind)]
    return Reply([wait_json(one) for one in waits[:limit]])


@router.post("/proposals/{id}/approve", response_model=replies.Run)
async def approve(
    console: Console, id: str, body: bodies.Approval, wait: bodies.Wait = False
) -> Reply:
    """Land a proposal. To approve it again changes nothing."""
    by = replace(console.decider, relayed=body.relayed)
    try:
        run = await console.gatework.approve(_shown(id, body), keep=body.keep, by=by, wait=False)
    except NotLanded as error:
        console.background(console.gatework.go_on(error.run.id))
        raise
    return await going_on(console, run, wait)


@router.post("/proposals/{id}/reject", response_model=replies.Run)
async def reject(
    console: Console, id: str, body: bodies.Rejection, wait: bodies.Wait = False
) -> Reply:
    shown = _shown(id, body)
    run = await console.gatework.reject(shown, why=body.why, by=console.decider, wait=False)
    return await going_on(console, run, wait)


@router.post("/proposals/{id}/edit", response_model=replies.Run)
async def edit(console: Console, id: str, body: bodies.Edit, wait: bodies.Wait = False) -> Reply:
    """Change a proposal. It is verified again, and a new one takes its place."""
    run = await console.gatework.edit(_shown(id, body), body.edit, by=console.decider, wait=False)
    return await going_on(console, run, wait)


@router.post("/proposals/{id}/undo", response_model=replies.Run | None)
async def undo(console: Console, id: str) -> Reply:
    """Take back what a proposal landed. Gives null if its run has been pruned."""
    run = await console.gatework.undo(id, by=console.decider)
    return Reply(run.as_json() if run else None)


@router.post("/proposals/{id}/resolve", response_model=replies.Run)
async def resolve(console: Console, id: str, body: bodies.Outcome) -> Reply:
    """Say whether an effect of unknown outcome took place."""
    resolving = console.gatework.resolve(id, happened=body.happened, by=console.decider)
    return Reply((await asyncio.shield(console.background(resolving))).as_json())


@router.post("/waits/{id}/answer", response_model=replies.Run)
async def answer(
    console: Console, id: str, body: bodies.Answer, wait: bodies.Wait = False
) -> Reply:
    """Answer a question or a brief."""
    text = body.text
    for one in await console.gatework.waits():
        if one.id.startswith(id) and one.detail.get("type") in PLACES and text.strip():
            place = await asyncio.to_thread(console.places.admit, one.detail["type"], text.strip())
            text = place[0] if isinstance(place, list) else place
    return await going_on(console, await console.gatework.answer(id, text, wait=False), wait)
