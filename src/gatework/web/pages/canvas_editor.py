"""The installed workflows, and the editor of one."""

import asyncio

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from gatework.api.editor.palette import offers
from gatework.api.editor.workflow_files import list_files, open_file
from gatework.types import Refused
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)


@router.get("/workflows")
async def workflows(request: Request, console: Console, new: str = "") -> Response:
    trouble = ""
    if new:
        try:
            file = open_file(console.home, new, new=True)
            return RedirectResponse(f"/workflows/{file.name}?new=1", 303)
        except Refused as error:
            trouble = str(error)
    files = list_files(console.home)
    return render(request, "workflows.html", files=files, new=new, trouble=trouble)


@router.get("/workflows/{name}")
async def editor(request: Request, console: Console, name: str, new: bool = False) -> HTMLResponse:
    file = open_file(console.home, name, new=new)
    return render(request, "editor.html", file=file)


@router.get("/palette")
async def palette(request: Request, console: Console) -> HTMLResponse:
    """Apart from the editor, since it loads every plugin."""
    return render(
        request, "canvas/palette.html", offers=await asyncio.to_thread(offers, console.home)
    )
