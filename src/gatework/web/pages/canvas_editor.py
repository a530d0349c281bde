"""The installed workflows, and the editor of one."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from gatework.types import Refused
from gatework.web.api.workflows import in_language
from gatework.web.pages.start_words import declared
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)


@router.get("/workflows")
async def workflows(request: Request, console: Console, new: str = "") -> Response:
    trouble = ""
    if new:
        try:
            with in_language(request):
                file = await console.gatework.workflow_file(new, new=True)
            return RedirectResponse(f"/workflows/{file.name}?new=1", 303)
        except Refused as error:
            trouble = str(error)
    files = await console.gatework.workflow_files()
    return render(
        request, "workflows.html", files=files, new=new, trouble=trouble, declared=declared
    )


@router.get("/workflows/{name}")
async def editor(request: Request, console: Console, name: str, new: bool = False) -> HTMLResponse:
    with in_language(request):
        file = await console.gatework.workflow_file(name, new=new)
    return render(request, "editor.html", file=file)


@router.get("/palette")
async def palette(request: Request, console: Console) -> HTMLResponse:
    """Apart from the editor, since it loads every plugin."""
    return render(request, "canvas/palette.html", offers=await console.gatework.palette())
