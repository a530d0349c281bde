"""Commands for those who write workflows."""

from typing import Annotated

import typer

from gatework.cli import completion
from gatework.cli.session import Session


def schema(session: Session) -> None:
    """Print the JSON Schema of a workflow file, for your editor."""
    session.out.json(session.gatework.schema())


def graph(
    session: Session,
    workflow: Annotated[
        str, typer.Argument(autocompletion=completion.workflows, help="A workflow's name or file.")
    ],
) -> None:
    """Print a workflow as a Mermaid flowchart."""
    out, chart = session.out, session.gatework.graph(workflow)
    if out.as_json:
        out.json({"mermaid": chart})
    else:
        out.say(chart.rstrip())
