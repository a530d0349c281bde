"""The command that has a workflow written."""

from typing import Annotated

import typer

from gatework.cli.jobs import Again, Budget, Override, finish
from gatework.cli.session import Session
from gatework.cli.setup import offer_found_key


def plan(
    session: Session,
    goal: Annotated[str, typer.Argument(help="What the workflow should do, in your own words.")],
    again: Again = False,
    budget: Budget = None,
    override: Override = "",
) -> None:
    """Have a workflow written for a goal. It is saved on approval, and then runs like any other."""
    offer_found_key(session)
    with session.out.progress() as progress:
        started = session.gatework.run(
            "plan",
            {"goal": goal},
            again=again,
            budget=budget,
            override=override,
            on_progress=progress,
        )
    finish(session, started)
