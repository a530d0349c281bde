"""Start: a request in words, what the router makes of it, and a form for each workflow."""

import secrets
from collections.abc import Mapping
from dataclasses import replace

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from gatework.api import AsyncGatework
from gatework.api.runs.route import Route
from gatework.api.runs.start import startable_by_clients
from gatework.flow import Workflow
from gatework.plugins.registry.skills import translated_for
from gatework.router.paths_and_links import Disk, find_places
from gatework.runtime.home import Home
from gatework.types import Json, Phrase, Refused, say
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)
# A request is short, so the router sees this many files; the others follow the last of them.
_ROUTED_FILES = 3
_TOO_MANY = Phrase(
    "{name} cannot take this many files. Check which are used below.",
    "{name} 接收不了这么多文件。请核对下面用到了哪些。",
)


class Asked(BaseModel):
    request: str = ""
    files: list[str] = []
    workflow: str | None = None


@router.get("/start")
async def start(request: Request, console: Console, workflow: str = "") -> HTMLResponse:
    offered = _offered(console.home)
    if workflow and workflow not in offered:
        return render(request, "error.html", status_code=404, status=404)
    try:
        model, trouble = console.gatework.settings.model_choice(), ""
    except Refused as error:
        model, trouble = None, str(error)
    return _render(request, "start.html", offered, name=workflow, model=model, trouble=trouble)


@router.post("/start/decision")
async def decision(request: Request, console: Console, asked: Asked) -> HTMLResponse:
    """Show what would start and why, or what there is to choose from. Nothing is started."""
    gatework, offered = console.gatework, _offered(console.home)
    words = " ".join([asked.request, *(f'"{file}"' for file in asked.files[:_ROUTED_FILES])])
    route = await gatework.route(words, workflow=asked.workflow, look=False)
    unsure = route.workflow is None and not route.candidates
    return _render(
        request,
        "start_decision.html",
        offered,
        route=_with_every_file(route, asked.files),
        chosen=bool(asked.workflow),
        fitting=await _fitting(gatework, words, offered) if unsure else [],
    )


def _render(
    request: Request, template: str, offered: Mapping[str, Workflow], **values: Json
) -> HTMLResponse:
    key = secrets.token_hex(16)
    return render(
        request, template, workflows=offered, translated=translated_for, key=key, **values
    )


def _offered(home: Home) -> dict[str, Workflow]:
    """Return those a person may start, the ones that take most kinds of file first."""
    return dict(
        sorted(startable_by_clients(home).items(), key=lambda pair: -len(pair[1].triggers.kinds))
    )


async def _fitting(
    gatework: AsyncGatework, words: str, offered: Mapping[str, Workflow]
) -> list[str]:
    """Return the workflows that can take all the files and links named, the best fit first."""
    places = find_places(words, Disk())[1]
    kinds = {kind for place in places if not place.bare for kind in place.kinds()}
    ranks = {}
    for name, workflow in offered.items():
        if shared := kinds.intersection(workflow.triggers.kinds):
            route = await gatework.route(words, workflow=name, look=False)
            leaves_a_file = any(place.written in route.unused for place in places)
            if not leaves_a_file and (route.code == "needs-yes" or not route.problem):
                ranks[name] = (len(route.missing), -len(shared))
    return sorted(ranks, key=ranks.__getitem__)


def _with_every_file(route: Route, files: list[str]) -> Route:
    if not (route.workflow and (others := files[_ROUTED_FILES:])):
        return route
    for name, value in route.inputs.items():
        if isinstance(value, list) and files[_ROUTED_FILES - 1] in value:
            return replace(route, inputs={**route.inputs, name: [*value, *others]})
    return replace(route, problem=say(_TOO_MANY, name=route.workflow), code=Refused.code)
