"""Listing workflows, and editing one. Only PUT and DELETE write."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from gatework.api.editor import edits
from gatework.api.editor.drafts import read_draft
from gatework.api.editor.new_steps import add_step
from gatework.api.editor.palette import Insertion, insertion
from gatework.api.editor.workflow_files import check_draft, delete_file, open_file, save_file
from gatework.api.runs.start import startable_by_clients
from gatework.runtime.home import Home
from gatework.types import Problem
from gatework.web.api import response_bodies
from gatework.web.api.request_bodies import Body
from gatework.web.errors import JsonReply
from gatework.web.graph import draw
from gatework.web.remedies import for_browser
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


class Adding(Body):
    do: Literal["add"]
    kind: Literal["plugin", "agent", "workflow"]
    name: str
    after: str = Field("", description="The path of the step to follow. By default, the last.")


class AtPlace(Body):
    where: list[str] = Field(min_length=1, description="The keys that lead to the value.")


class Filling(AtPlace):
    do: Literal["fill"]
    typed: str
    control: Literal["text", "lines", "data", "number", "boolean"] = "text"
    required: bool = Field(False, description="If not, a blank removes the key.")


class Connecting(AtPlace):
    do: Literal["new-input"]
    kind: str = "text"


class Deleting(AtPlace):
    do: Literal["delete"]


class Declaring(Body):
    do: Literal["declare"]
    section: Literal["inputs", "outputs"]
    name: str
    type: str = "text"


class Editing(Draft):
    change: Annotated[
        Adding | Filling | Connecting | Deleting | Declaring, Field(discriminator="do")
    ]


class Edited(BaseModel):
    text: str
    step: str = Field("", description="The path of the step that was added, if one was.")


class Fault(BaseModel):
    line: int
    code: str
    message: str


class Findings(BaseModel):
    problems: list[Fault]
    graph: str = Field(description="SVG. Empty if there are problems.")
    version: str = Field(description="The version that is saved now.")
    warnings: list[Fault] = Field(description="What looks wrong, but does not stop a save.")
    sketch: str = Field(description="SVG, if there are problems and it can be drawn anyway.")


class Saved(BaseModel):
    version: str
    path: str
    built_in: bool = Field(description="True if the text was the built-in's, so no copy was made.")


class Deleted(BaseModel):
    kept: str = Field(description="The folder in which its text is kept.")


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
    if checked.sketch:
        drawn = render(request, "canvas/drawing.html", drawing=draw(checked.sketch))
        graph = bytes(drawn.body).decode()
    return Findings(
        problems=faults(checked.problems),
        warnings=faults(checked.warnings),
        graph="" if checked.problems else graph,
        sketch=graph if checked.problems else "",
        version=file.version,
    )


@router.post("/{name}/edit")
async def edit_workflow(console: Console, name: str, body: Editing) -> Edited:
    """Return the text with one change, and its comments and layout as they were."""
    return await asyncio.to_thread(_edited, console.home, name, body)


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
    return Saved(version=file.version, path=str(file.target), built_in=file.built_in)


@router.delete("/{name}")
async def delete_workflow(console: Console, name: str) -> Deleted:
    """Remove the user's own workflow, or their copy of a built-in."""
    return Deleted(kept=str(await asyncio.to_thread(delete_file, console.home, name)))


def faults(problems: list[Problem]) -> list[Fault]:
    return [
        Fault(line=one.line, code=one.code, message=for_browser(one.message)) for one in problems
    ]


def _edited(home: Home, name: str, body: Editing) -> Edited:
    draft, change = read_draft(home, name, body.text), body.change
    step = ""
    match change:
        case Adding():
            text, step = add_step(draft, change.after, change.kind, change.name)
        case Filling():
            where = tuple(change.where)
            text = edits.fill(draft, where, change.control, change.typed, required=change.required)
        case Connecting():
            text = edits.take_from_input(draft, tuple(change.where), change.kind)
        case Deleting():
            text = edits.delete(draft, tuple(change.where))
        case Declaring():
            text = edits.declare(draft, change.section, change.name, change.type)
    return Edited(text=text, step=step)
