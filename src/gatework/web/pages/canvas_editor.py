"""The installed workflows, and the editor of one."""

import asyncio
from difflib import unified_diff

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from gatework.api.editor.drafts import read_draft
from gatework.api.editor.forms import StepForm, WorkflowForm, step_form, workflow_form
from gatework.api.editor.palette import offers
from gatework.api.editor.workflow_files import check_draft, list_files, open_file, refuse_unreadable
from gatework.flow.workflow import FITS
from gatework.runtime.home import Home
from gatework.types import Refused
from gatework.web.api.workflows import Draft, faults
from gatework.web.graph import draw
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)


@router.get("/workflows")
async def workflows(request: Request, console: Console, new: str = "") -> Response:
    trouble = ""
    if new:
        try:
            file = await asyncio.to_thread(open_file, console.home, new.strip(), new=True)
            return RedirectResponse(f"/workflows/{file.name}?new=1", 303)
        except Refused as error:
            trouble = str(error)
    files = await asyncio.to_thread(list_files, console.home)
    return render(request, "workflows.html", files=files, new=new, trouble=trouble)


@router.get("/workflows/{name}")
async def editor(request: Request, console: Console, name: str, new: bool = False) -> HTMLResponse:
    """The saved text comes checked and drawn, since a viewer may not ask for a check."""
    new = new and request.state.holder.may("approve")
    file = await asyncio.to_thread(open_file, console.home, name, new=new)
    checked = await asyncio.to_thread(check_draft, console.home, name, file.text)
    found = {
        "problems": [one.model_dump() for one in faults(checked.problems)],
        "warnings": [one.model_dump() for one in faults(checked.warnings)],
    }
    drawing = draw(checked.sketch) if checked.sketch else None
    return render(request, "editor.html", file=file, found=found, drawing=drawing)


@router.get("/workflows/{name}/form")
async def saved_form(
    request: Request, console: Console, name: str, step: str = "", line: int = 0
) -> HTMLResponse:
    file = await asyncio.to_thread(open_file, console.home, name)
    return await draft_form(request, console, name, Draft(text=file.text), step, line)


@router.post("/workflows/{name}/form")
async def draft_form(
    request: Request, console: Console, name: str, body: Draft, step: str = "", line: int = 0
) -> HTMLResponse:
    """The form of the step at this path or line, or else of the workflow."""
    form = await asyncio.to_thread(_form, console.home, name, body.text, step, line)
    return render(request, "editor/form.html", form=form, types=list(FITS))


@router.post("/workflows/{name}/changes")
async def draft_changes(request: Request, console: Console, name: str, body: Draft) -> HTMLResponse:
    """How a text differs from the built-in, or else from what is saved."""
    refuse_unreadable(body.text)
    file = await asyncio.to_thread(open_file, console.home, name, new=True)
    old, new = (file.original or file.text).splitlines(), body.text.splitlines()
    lines = await asyncio.to_thread(lambda: list(unified_diff(old, new, lineterm=""))[2:])
    return render(request, "editor/changes.html", lines=lines)


@router.get("/workflows/{name}/changes")
async def saved_changes(request: Request, console: Console, name: str) -> HTMLResponse:
    file = await asyncio.to_thread(open_file, console.home, name)
    return await draft_changes(request, console, name, Draft(text=file.text))


@router.get("/palette")
async def palette(request: Request, console: Console) -> HTMLResponse:
    """Apart from the editor, since it loads the user's plugins."""
    return render(
        request, "canvas/palette.html", offers=await asyncio.to_thread(offers, console.home)
    )


def _form(home: Home, name: str, text: str, path: str, line: int) -> StepForm | WorkflowForm | None:
    try:
        draft = read_draft(home, name, text)
        step = draft.step_on(line) if line else draft.step(path)
        return step_form(draft, step) if step else workflow_form(draft)
    except Refused:
        return None  # The list of errors says why.
