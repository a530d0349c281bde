"""The `ask` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gatework.cli.jobs import Again, Budget, Override, finish
from gatework.cli.search import Within
from gatework.cli.session import Session
from gatework.cli.setup import offer_found_key
from gatework.types import Phrase, Refused

_EITHER = Phrase(
    "Use either `ask QUESTION` or `ask --batch FILE.jsonl`. A batch cannot be saved or continued.",
    "请使用 `ask 问题` 或 `ask --batch 文件.jsonl` 之一。批量提问不能保存或接续。",
)


def ask(
    session: Session,
    question: Annotated[
        list[str] | None, typer.Argument(help="What you want to know, in English or Chinese.")
    ] = None,
    within: Within = None,
    follow: Annotated[
        bool, typer.Option("--continue", help="Follow on from the last question.")
    ] = False,
    save: Annotated[bool, typer.Option("--save", help="Propose the answer as a note.")] = False,
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save it in this folder, in place of the vault."),
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Rows of id and question.")
    ] = None,
    again: Again = False,
    budget: Budget = None,
    override: Override = "",
) -> None:
    """Answer a question from your library, and check each sentence."""
    if (question or follow or save or to) if batch else not question:
        raise Refused(_EITHER)
    offer_found_key(session)
    gatework = session.gatework
    start = (
        partial(gatework.ask_batch, batch)
        if batch
        else partial(
            gatework.ask,
            " ".join(question or ()),
            follows="last" if follow else "",
            save=save or bool(to),
            to=to,
        )
    )
    with session.out.progress() as progress:
        run = start(
            within=within or (), again=again, budget=budget, override=override, on_progress=progress
        )
    if batch and session.out.as_json and run.status == "done" and not run.failures:
        session.out.json(run.outputs["answers"])
        return
    finish(session, run)
    if run.failures:
        raise typer.Exit(1)
