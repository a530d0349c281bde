"""Editing a workflow. Only the PUT writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from gatework.api.editor.palette import NO_PLACE, Insertion
from gatework.api.editor.workflow_files import REFUSALS
from gatework.types import Refused
from gatework.web.api.request_bodies import Body
from gatework.web.graph import draw
from gatework.web.render import language_of, render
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


@contextmanager
def in_language(request: Request) -> Iterator[None]:
    """Put the editor's refusals in the reader's language."""
    try:
        yield
    except Refused as error:
        if words := (REFUSALS | {"no-place": NO_PLACE}).get(error.code):
            raise Refused(words.say(language_of(request)), code=error.code) from error
        raise


@router.post("/{name}/check")
async def check_workflow(request: Request, console: Console, name: str, body: Draft) -> Findings:
    """Check a text as if it were saved under this name."""
    with in_language(request):
        checked = await console.gatework.check_draft(name, body.text)
        file = await console.gatework.workflow_file(name, new=True)
    graph = ""
    if checked.workflow:
        drawn = render(request, "canvas/drawing.html", drawing=draw(checked.workflow))
        graph = bytes(drawn.body).decode()
    faults = [Fault(line=one.line, code=one.code, message=one.message) for one in checked.problems]
    return Findings(problems=faults, graph=graph, version=file.version)


@router.post("/{name}/insert")
async def insert_step(request: Request, console: Console, name: str, body: Inserting) -> Insertion:
    """Return the lines that add a step, and the line that they go after."""
    with in_language(request):
        await console.gatework.workflow_file(name, new=True)
        return await console.gatework.insert_step(body.text, body.line, body.kind, body.name)


@router.put("/{name}")
async def save_workflow(request: Request, console: Console, name: str, body: Saving) -> Saved:
    """Save a sound workflow in the user's own skills. A built-in is copied, never changed."""
    with in_language(request):
        file = await console.gatework.save_workflow(name, body.text, body.version)
    return Saved(version=file.version, path=str(file.target))
