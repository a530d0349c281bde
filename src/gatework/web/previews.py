"""Shows a generated site in a sandbox, which has no origin and so no way to the console."""

import secrets
from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles

from gatework.types import Wait

PREFIX = "/preview/"
router = APIRouter(include_in_schema=False)


class Previews:
    """Each folder gets a key that cannot be guessed: a sandboxed page sends no cookie."""

    def __init__(self) -> None:
        self._keys: dict[Path, str] = {}
        self.folders: dict[str, Path] = {}

    def url(self, wait: Wait) -> str:
        """Return the address of the wait's page, or nothing if it has none."""
        return self.url_of(Path(wait.detail["page"])) if wait.detail.get("page") else ""

    def url_of(self, page: Path) -> str:
        key = self._keys.setdefault(page.parent, secrets.token_urlsafe(24))
        self.folders[key] = page.parent
        return f"{PREFIX}{key}/{quote(page.name)}"


@router.get(PREFIX + "{key}/{path:path}")
async def preview(request: Request, key: str, path: str) -> Response:
    folder = request.app.state.shared.previews.folders.get(key)
    if folder is None or any(part.startswith(".") for part in Path(path).parts):
        raise HTTPException(404)
    files = StaticFiles(directory=folder, html=True, check_dir=False)
    response = await files.get_response(path, request.scope)
    own = f"http://{request.headers['host']}{PREFIX}{key}/"
    response.headers["Content-Security-Policy"] = (
        f"sandbox allow-scripts; default-src {own} data: 'unsafe-inline'; connect-src 'none'; "
        "form-action 'none'; object-src 'none'; base-uri 'none'"
    )
    # To a page without an origin, its own fonts and modules are foreign.
    response.headers["Access-Control-Allow-Origin"] = "*"
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
