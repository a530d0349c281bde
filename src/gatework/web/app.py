"""Puts the console together."""

import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from gatework.api import AsyncGatework
from gatework.api.client import home_of
from gatework.api.left_over import left_over
from gatework.api.routines.service import keep_running
from gatework.runtime.right_of_way import RightOfWay
from gatework.web import api, errors, previews
from gatework.web.guard import Guard
from gatework.web.pages import (
    board,
    canvas,
    canvas_editor,
    chat,
    extension,
    library,
    review,
    run,
    runs,
    search,
    settings,
    start,
)
from gatework.web.request_context import Shared
from gatework.web.requests_first import RequestsFirst

_PAGES = (
    *(review, start, runs, run, canvas, canvas_editor, board),
    *(chat, library, search, settings, extension),
)


def create_app(gatework: AsyncGatework, token: str, folders: Sequence[Path] = ()) -> FastAPI:
    """Return the console of one home. It reads uploads, the vault and `folders`."""
    shared = Shared(gatework, folders)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        for work in left_over(home_of(gatework)):
            shared.background(work)
        shared.background(shared.follow_settings())
        shared.background(keep_running(home_of(gatework)))
        yield
        await shared.stop()

    # The stock documentation pages load their scripts from another host.
    app = FastAPI(
        title="Gatework",
        version=version("gatework"),
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.shared = shared
    app.include_router(api.router)
    app.include_router(previews.router)
    for page in _PAGES:
        app.include_router(page.router)
    # The Windows registry may call scripts plain text, which no browser runs as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    errors.handle(app)
    app.add_middleware(Guard, token=token, gatework=gatework)
    way = home_of(gatework).right_of_way = RightOfWay()
    app.add_middleware(RequestsFirst, way=way)
    return app
