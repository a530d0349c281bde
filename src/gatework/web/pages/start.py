"""Start: a request in words, what the router makes of it, and a form for each workflow."""

import asyncio
import secrets

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import Field

from gatework.api.runs import text_in_request
from gatework.api.runs.start import startable_by_clients
from gatework.flow import Workflow
from gatework.plugins.registry.skills import translated_for
from gatework.router import Attachment
from gatework.runtime.home import Home
from gatework.types import Json, Refused, say
from gatework.web.api.request_bodies import Body
from gatework.web.api.uploads import MOST_FILES
from gatework.web.guard import UPLOAD_MEGABYTES
from gatework.web.pages.start_decision import decide, like_run
from gatework.web.pages.start_form import form_of
from gatework.web.render import render
from gatework.web.request_context import Console, Visit
from gatework.web.upload_folder import members

router = APIRouter(include_in_schema=False)


class Attached(Body):
    path: str
    name: str = ""
    modified: float | None = None
    pasted: bool = False


class Asked(Body):
    """If it is `whole`, no part of the request is taken for a text to work on."""

    request: str = ""
    files: list[Attached] = Field([], max_length=2000)
    workflow: str | None = None
    whole: bool = False


@router.get("/start")
async def start(
    request: Request, console: Console, workflow: str = "", like: str = ""
) -> HTMLResponse:
    """With `like`, a run's id, the workflow's form is filled in to do that run again."""
    offered = await asyncio.to_thread(_offered, console.home)
    if workflow and workflow not in offered:
        return render(request, "error.html", status_code=404, status=404)
    if workflow and like:
        again, absent = await asyncio.to_thread(
            like_run, console, like, workflow, offered[workflow]
        )
        return _render(
            request, console, "start.html", workflows=offered, form=again, absent=absent, again=True
        )
    form = form_of(workflow, offered[workflow], console.home.settings, {}) if workflow else None
    return _render(request, console, "start.html", workflows=offered, form=form)


@router.post("/start/decision")
async def decision(request: Request, console: Console, asked: Asked) -> HTMLResponse:
    """Show what would start and why, or what there is to choose from. Nothing is started."""
    return await asyncio.to_thread(_decision, request, console, asked)


def _decision(request: Request, console: Visit, asked: Asked) -> HTMLResponse:
    home, uploads = console.home, console.places.uploads
    files = [
        Attachment(**one.model_dump(), members=members(one.path, uploads)) for one in asked.files
    ]
    if not asked.whole and (
        parts := text_in_request.split(home, asked.request, files, asked.workflow)
    ):
        return render(request, "start_split.html", order=parts[0], text=parts[1])
    offered = _offered(home)
    return _render(
        request,
        console,
        "start_decision.html",
        workflows=offered,
        decision=decide(console, asked.request, files, asked.workflow, offered),
        chosen=bool(asked.workflow),
    )


def _render(request: Request, console: Visit, template: str, **values: Json) -> HTMLResponse:
    try:
        model, trouble = console.home.settings.model_choice(), ""
    except Refused as error:
        model, trouble = None, say(error)
    return render(
        request,
        template,
        model=model,
        trouble=trouble,
        translated=translated_for,
        key=secrets.token_hex(16),
        limits={"files": MOST_FILES, "megabytes": UPLOAD_MEGABYTES},
        **values,
    )


def _offered(home: Home) -> dict[str, Workflow]:
    """Return those a person may start, the ones that take most kinds of file first."""
    return dict(
        sorted(startable_by_clients(home).items(), key=lambda pair: -len(pair[1].triggers.kinds))
    )
