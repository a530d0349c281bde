"""The command that lists what a host has to answer."""

from typing import Annotated

import typer

from gatework.cli import completion
from gatework.cli.session import Session
from gatework.types import Phrase

_NONE = Phrase("No brief waits. See: {show}", "没有待回答的任务单。查看：{show}")


def briefs(
    session: Session,
    run: Annotated[
        str, typer.Argument(autocompletion=completion.runs, help="A run's id, or last.")
    ] = "last",
) -> None:
    """List a run's open briefs in batches, one file for each subagent."""
    out, id = session.out, session.gatework.show(run).id
    batches = session.gatework.briefs(id)
    if out.as_json:
        following = out.command(f"answer --all {id}" if batches else f"show {id}")
        out.json({"run": id, "batches": [batch.as_json() for batch in batches], "next": following})
    elif batches:
        out.batches(id, batches)
    else:
        out.say(_NONE, show=out.command(f"show {id}"))
