"""Starting runs, steering them and looking at them."""

import asyncio
import secrets
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response

from gatework.api import Run
from gatework.api.runs.control import existing, take_on
from gatework.api.runs.route import language_for
from gatework.api.runs.route import route as route_request
from gatework.api.runs.start import named_by_client, start_once, startable_by_clients
from gatework.router import Attachment
from gatework.runtime.start.starter import Exists
from gatework.types import Refused
from gatework.web.api import request_bodies, response_bodies, routed_routines
from gatework.web.api.listed_runs import listed_runs
from gatework.web.earlier_model import ask_first
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console, Visit
from gatework.web.upload_folder import members

router = APIRouter(tags=["runs"])
router.include_router(routed_routines.router)

_PAUSE_SECONDS = 0.5


async def going_on(console: Visit, run: Run, wait: bool) -> JsonReply:
    """Go on with the run, whether or not the client stays."""
    if not wait:
        console.background(take_on(console.home, run.id))
        return JsonReply(run.as_json())
    while True:
        now = await asyncio.shield(console.background(console.gatework.go_on(run.id)))
        # Still running means that another request or process has the run.
        if now.status != "running":
            return JsonReply(replace(now, approved_with=run.approved_with).as_json())
        await asyncio.sleep(_PAUSE_SECONDS)


@router.get("/runs", response_model=list[response_bodies.Run])
async def list_runs(
    console: Console, limit: request_bodies.Limit = 50, before: str | None = None
) -> Response:
    """Runs, newest first. For the next page, give the last run's id as `before`."""
    runs = await listed_runs(console, limit, before)
    return Response(b"[%b]" % b",".join(runs), media_type="application/json")


@router.post("/runs", response_model=response_bodies.Run)
async def start_run(
    console: Console,
    body: request_bodies.Start,
    idempotency_key: Annotated[str | None, Header()] = None,
    wait: request_bodies.Wait = False,
) -> JsonReply:
    """Start a workflow. The same key and request give the same run."""
    workflow = await asyncio.to_thread(named_by_client, console.home, body.workflow)
    inputs = await asyncio.to_thread(console.places.inputs, workflow, body.inputs)
    key = idempotency_key or secrets.token_hex(16)
    try:
        run = await start_once(
            console.home,
            body.workflow,
            inputs,
            key=key,
            ask=body.ask,
            routed={"request": body.request} if body.request.strip() else None,
            again=body.again,
            wait=False,
            language=body.language,
        )
    except Exists as found:
        return JsonReply((await existing(console.home, found)).as_json())
    return await going_on(console, run, wait)


@router.get("/runs/{id}", response_model=response_bodies.Run)
async def show_run(console: Console, id: str) -> JsonReply:
    return JsonReply((await console.gatework.show(id)).as_json())


@router.post("/runs/{id}/resume", response_model=response_bodies.Run)
async def resume_run(
    console: Console,
    id: str,
    wait: request_bodies.Wait = False,
    present_model: Annotated[bool, Query(description="With the model of the settings.")] = False,
) -> JsonReply:
    """Go on with a run, and try its failed steps again."""
    run = await console.gatework.show(id)
    if not present_model:
        ask_first(console, run.id)
    model = console.gatework.settings.model if present_model else None
    task = console.background(console.gatework.resume(run.id, model=model))
    # A refusal comes at once, and belongs in the response.
    await asyncio.wait([task], timeout=None if wait else _PAUSE_SECONDS)
    resumed = task.result() if task.done() else await console.gatework.show(run.id)
    return JsonReply(resumed.as_json())


@router.post("/runs/{id}/cancel", response_model=response_bodies.Run)
async def cancel_run(console: Console, id: str) -> JsonReply:
    """Stop a run and withdraw what waits. What has landed stays."""
    return JsonReply((await console.gatework.cancel(id)).as_json())


@router.get("/runs/{id}/trace", response_model=response_bodies.Trace)
async def trace_run(console: Console, id: str) -> JsonReply:
    return JsonReply((await console.gatework.trace(id)).as_json())


@router.post("/route", response_model=response_bodies.Route)
async def route(console: Console, body: request_bodies.Words) -> JsonReply:
    """Say which workflow a request in words asks for, and with what. Nothing is started."""
    uploads = console.places.uploads
    attachments = await asyncio.to_thread(
        lambda: [Attachment(path, members=members(path, uploads)) for path in body.files]
    )
    # Looking would tell which files exist outside the folders that may be read.
    found = await asyncio.to_thread(
        route_request,
        console.home,
        body.request,
        workflow=body.workflow,
        look=False,
        attachments=attachments,
    )
    if workflow := startable_by_clients(console.home).get(found.workflow or ""):
        missing = [name for name in found.missing if not workflow.inputs[name].infer]
        try:
            inputs = await asyncio.to_thread(console.places.inputs, workflow, found.inputs)
            found = replace(found, inputs=inputs, missing=missing)
        except Refused as error:
            found = replace(found, problem=found.problem or str(error))
    return JsonReply(
        found.as_json(language_for(console.home, body.request)) | {"choices": found.choices}
    )
