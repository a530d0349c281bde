"""`gatework mcp`: serve an agent's host over standard input and output."""

from pathlib import Path
from typing import Annotated

import typer

from gatework.cli.session import Session


def mcp(
    session: Session,
    folders: Annotated[
        list[Path] | None,
        typer.Argument(help="The only folders that it may read or file notes in."),
    ] = None,
    result_bytes: Annotated[
        int | None,
        typer.Option(min=4000, metavar="N", help="A longer result comes in pages; default 39000."),
    ] = None,
) -> None:
    """Serve Gatework's jobs to an MCP client, over standard input and output."""
    from gatework.mcp import serve
    from gatework.system.event_loop import run_in_new_loop

    run_in_new_loop(serve(folders or [], session.settings, result_bytes))
