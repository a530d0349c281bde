"""Listing workflows, and editing one. Only the PUT writes."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from gatework.api.editor.palette import Insertion, insertion
from gatework.api.editor.workflow_files import check_draft, open_file, save_file
from gatework.api.runs.start import startable_by_clients
from gatework.web.api import response_bodies
from gatework.web.api.request_bodies import Body
from gatework.web.errors import JsonReply
from gatework.web.graph import draw
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(prefix="/workflows", tags=["workflows"])


class Draft(Body):
    text: str


class Saving(Draft):
    version: str = Field("", description="The version that was edited. Empty for a new workflow.")


class Inserting(Draft):
    line: int = Field(0, description="The new step follows the one at this line, or else the last.")
    kind: Literal["plugin", "agent"]
    name: str


class Fault(BaseModel):
    line: int
    code: str
    message: str


class Findings(BaseModel):
    problems: list[Fault]
    graph: str = Field(description="SVG. Empty if there are problems.")
    version: str = Field(description="The version that is saved now.")


class Saved(BaseModel):
    version: str
    path: str


@router.get("", response_model=list[response_bodies.Workflow])
async def list_workflows(console: Console) -> JsonReply:
    return JsonReply(
        [
            {
                "name": name,
                "description": workflow.description,
                "inputs": {
                    key: {
                        "type": one.type,
                        "required": one.required,
                        "about": one.description or one.ask,
                        "default": one.default,
                    }
                    for key, one in workflow.inputs.items()
                },
            }
            for name, workflow in startable_by_clients(console.home).items()
        ]
    )


@router.post("/{name}/check")
async def check_workflow(request: Request, console: Console, name: str, body: Draft) -> Findings:
    """Check a text as if it were saved under this name."""
    checked = await asyncio.to_thread(check_draft, console.home, name, body.text)
    file = open_file(console.home, name, new=True)
    graph = ""
    if checked.workflow:
        drawn = render(request, "canvas/drawing.html", drawing=draw(checked.workflow))
        graph = bytes(drawn.body).decode()
    faults = [Fault(line=one.line, code=one.code, message=one.message) for one in checked.problems]
    return Findings(problems=faults, graph=graph, version=file.version)


@router.post("/{name}/insert")
async def insert_step(console: Console, name: str, body: Inserting) -> Insertion:
    """Return the lines that add a step, and the line that they go after."""
    open_file(console.home, name, new=True)
    return await asyncio.to_thread(
        insertion, console.home, body.text, body.line, body.kind, body.name
    )


@router.put("/{name}")
async def save_workflow(console: Console, name: str, body: Saving) -> Saved:
    """Save a sound workflow in the user's own skills. A built-in is copied, never changed."""
    file = await asyncio.to_thread(save_file, console.home, name, body.text, body.version)
    return Saved(version=file.version, path=str(file.target))
