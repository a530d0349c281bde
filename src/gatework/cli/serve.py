"""`gatework serve`: the web console."""

import os
import re
import secrets
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Annotated
from urllib.parse import quote

import typer

from gatework.cli.session import Session
from gatework.system.interruption import end_soon
from gatework.types import Phrase, Refused

_SWITCH_SECONDS = 0.001
_OPEN = Phrase(
    "The console is open. Keep this link to yourself; Ctrl+C stops it.",
    "控制台已启动。请勿把链接交给别人；按 Ctrl+C 停止。",
)
_TOKEN = Phrase(
    "GATEWORK_TOKEN may hold only ASCII letters, digits and punctuation. Change or unset it.",
    "GATEWORK_TOKEN 只能包含 ASCII 字母、数字和标点。请修改或取消设置。",
)


def serve(
    session: Session,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8730,
    allow: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", help="May be read, besides uploads and the vault."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
) -> None:
    """Review, start and follow work in your browser."""
    import asyncio
    import gc
    import webbrowser

    from gatework.api import AsyncGatework
    from gatework.web import Server, create_app, listen

    out, token = session.out, os.environ.get("GATEWORK_TOKEN") or secrets.token_urlsafe(32)
    if not re.fullmatch("[!-~]+", token):
        raise Refused(_TOKEN)
    gatework = AsyncGatework(**session.settings)

    class SoonStopped(Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            # Here, since a step that computes may keep the loop from ever shutting down.
            super().handle_exit(sig, frame)
            if sig == signal.SIGINT:
                end_soon(0)

    server = SoonStopped(create_app(gatework, token, allow or []))

    # A request waits for the interpreter whenever a run's thread has it, and for each collection.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()

    async def run() -> None:
        async with gatework:
            # A home that cannot be used is refused before any link is printed.
            await gatework.runs(1)
            with listen(port) as listener:
                url = f"http://127.0.0.1:{listener.getsockname()[1]}"
                link = f"{url}/?token={quote(token, safe='')}"
                if out.as_json:
                    out.json({"url": url, "link": link})
                else:
                    out.say(_OPEN)
                    print(link)
                sys.stdout.flush()
                if session.interactive and not no_open:
                    threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
                await server.serve([listener])

    with suppress(KeyboardInterrupt):
        asyncio.run(run())
