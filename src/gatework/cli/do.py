"""`do`: a request in words."""

import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from gatework.cli import completion
from gatework.cli.jobs import Again, Budget, Override, finish
from gatework.cli.session import Session
from gatework.cli.setup import offer_found_key
from gatework.types import Phrase

if TYPE_CHECKING:
    from gatework.api import Route

_WHICH = Phrase("Which one? (a number; Enter for none) ", "选哪一个？（输入序号，回车放弃）")
_MISSING = Phrase("It would ask for: {names}", "还会询问：{names}")
_PROBLEM = Phrase("It would not start: {problem}", "无法开始：{problem}")


def do(
    session: Session,
    request: Annotated[list[str], typer.Argument(help="What you want, in English or Chinese.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the decision and why; start nothing.")
    ] = False,
    workflow: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            autocompletion=completion.workflows,
            help="Choose the workflow yourself.",
        ),
    ] = None,
    again: Again = False,
    budget: Budget = None,
    override: Override = "",
) -> None:
    """Say what you want, and the workflow for it starts."""
    # The shell has taken the quotes off a path with spaces.
    words = " ".join(f'"{w}"' if request[1:] and _is_spaced_path(w) else w for w in request)
    if dry_run:
        _show(session, session.gatework.route(words, workflow=workflow))
        return
    if session.interactive and not workflow:
        route = session.gatework.route(words)
        workflow = None if route.workflow else _ask(session, route)
    offer_found_key(session)
    with session.out.progress() as progress:
        started = session.gatework.do(
            words,
            workflow=workflow,
            again=again,
            budget=budget,
            override=override,
            on_progress=progress,
        )
    finish(session, started)


def _is_spaced_path(argument: str) -> bool:
    return " " in argument and os.path.lexists(argument)


def _ask(session: Session, route: "Route") -> str:
    _show(session, route)
    numbered = {str(number): name for number, name in enumerate(route.choices, 1)}
    with suppress(EOFError):
        while answer := input(_WHICH.say(session.out.language)).strip():
            if (name := numbered.get(answer, answer)) in route.choices:
                return name
    raise typer.Exit(2)


def _show(session: Session, route: "Route") -> None:
    out = session.out
    if out.as_json:
        out.json(route.as_json(out.language))
        return
    out.say(route.why)
    for number, (name, description) in enumerate(route.choices.items(), 1):
        out.say(f"  {number}. {name}  {description}")
    for name, value in route.inputs.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        out.say(f"  {name} = {text}")
    if route.missing:
        out.say(_MISSING, names=", ".join(route.missing))
    if route.problem:
        out.say(_PROBLEM, problem=route.problem)
