"""The files of a run."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, HTMLResponse, Response

from gatework.api.runs.files import run_file, run_files
from gatework.text.charset import decode_or_note
from gatework.web.api import run_controls
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console
from gatework.web.upload_folder import by_name

router = APIRouter(tags=["runs"])
router.include_router(run_controls.router)

# Not from `mimetypes`, which on Windows says whatever the registry does.
PAGES = dict.fromkeys((".html", ".htm"), "text/html")
PICTURES = {
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp")},
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
}
TEXTS = {
    **dict.fromkeys((".txt", ".yaml", ".yml", ".toml", ".mmd", ".csv", ".tsv"), "text/plain"),
    **dict.fromkeys((".css", ".js", ".py", ".sql", ".diff", ".log", ".jsonl"), "text/plain"),
    ".md": "text/markdown",
    ".json": "application/json",
}
_SHOWN = PAGES | PICTURES | TEXTS
_SANDBOX = {
    # As for a preview: without an origin, a page has no way to the console.
    "Content-Security-Policy": (
        "sandbox allow-scripts; default-src data: 'unsafe-inline'; connect-src 'none'; "
        "form-action 'none'; object-src 'none'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "X-Frame-Options": "SAMEORIGIN",
    # A browser does not open a sandboxed page that has any other.
    "Cross-Origin-Opener-Policy": "unsafe-none",
    "Referrer-Policy": "no-referrer",
}


@router.get("/runs/{id}/files", response_model=list[str])
async def list_files(console: Console, id: str) -> JsonReply:
    """The names of the run's readable files. A name may hold folders, with `/` between them."""
    record = console.home.find_run(id)
    console.home.machines.require_here(record.id)
    return JsonReply([*await asyncio.to_thread(run_files, console.home, record)])


@router.get("/runs/{id}/files/{name:path}", response_class=FileResponse)
async def get_file(
    console: Console,
    id: str,
    name: str,
    download: Annotated[bool, Query(description="Have a browser save it.")] = False,
    short: Annotated[bool, Query(description="In a page, call uploads by their names.")] = False,
) -> Response:
    """One file. A browser shows it in a sandbox."""
    path = await asyncio.to_thread(run_file, console.home, id, name)
    if short and not download and path.suffix.lower() in PAGES:
        page = await asyncio.to_thread(lambda: decode_or_note(path.read_bytes(), "utf-8"))
        if (shorter := by_name(page, console.places.uploads)) != page:
            return HTMLResponse(shorter, headers=_SANDBOX)
    media = _SHOWN.get(path.suffix.lower())
    return FileResponse(
        path,
        headers=_SANDBOX,
        media_type=media or "application/octet-stream",
        filename=path.name,
        content_disposition_type="inline" if media and not download else "attachment",
    )
