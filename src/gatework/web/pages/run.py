"""A run's page: what it made, with its graph one click behind."""

import asyncio
import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from gatework.api.editor.run_view import workflow_of
from gatework.api.editor.workflow_files import open_file
from gatework.api.runs.failure_causes import cause_of, failed_items
from gatework.api.runs.results import Results, results_of
from gatework.api.runs.run_list import run_row
from gatework.api.runs.titles import name_of
from gatework.runtime.home import Home
from gatework.runtime.start.model_change import other_model
from gatework.text.proposal_states import PROPOSAL_STATES
from gatework.text.verdicts import DOUBTS, VERDICTS
from gatework.types import Refused
from gatework.web.graph import draw
from gatework.web.pages.library_markdown import note_address
from gatework.web.pages.run_changes import changes_of
from gatework.web.pages.run_markdown import report_html
from gatework.web.pages.run_viewer import Choice, lines_of, view
from gatework.web.pages.runs import OUTCOMES, duration
from gatework.web.render import language_of, render
from gatework.web.request_context import Console, Visit
from gatework.web.upload_folder import by_name

router = APIRouter(include_in_schema=False)
# A run's error is stored as text, and this is how it names the limit that was reached.
_BUDGET = re.compile(r"--budget (calls|tokens|dollars|seconds)=N")


@router.get("/runs/{id}")
async def run(
    request: Request, console: Console, id: str, choice: Annotated[Choice, Depends()], tab: str = ""
) -> HTMLResponse:
    return await asyncio.to_thread(_page, request, console, "run.html", id, choice, tab)


@router.get("/runs/{id}/overview")
async def overview(
    request: Request, console: Console, id: str, choice: Annotated[Choice, Depends()], tab: str = ""
) -> HTMLResponse:
    """The parts of the page that change as the run moves."""
    return await asyncio.to_thread(_page, request, console, "run/parts.html", id, choice, tab)


def _page(
    request: Request, console: Visit, template: str, id: str, choice: Choice, tab: str
) -> HTMLResponse:
    row = run_row(console.home, id)
    record = console.home.find_run(row.id)
    reached = _BUDGET.search(record.error)
    values: dict[str, Any] = {
        "row": row,
        "error": cause_of(console.home, row.id, record.error),
        "by_name": partial(by_name, uploads=console.places.uploads),
        "other_model": other_model(record, console.home.settings),
        "budget_unit": reached[1] if reached else "",
        "on_graph": tab == "graph",
        "outcomes": OUTCOMES,
        "duration": duration,
    }
    if row.status not in ("running", "waiting"):
        values |= _ways_on(console.home, row.workflow)
    if tab != "graph":
        values |= _results(request, console, row.id, choice)
    elif template == "run.html":
        values["drawing"] = draw(workflow_of(console.home, row.id))
    return render(request, template, **values)


def _ways_on(home: Home, workflow: str) -> dict[str, bool]:
    """A workflow that was run by its file, or has been deleted, offers neither."""
    ways = {}
    with suppress(Refused):
        ways["is_own"] = not open_file(home, workflow).built_in
        ways["can_start"] = not home.catalogue.workflow(workflow)[0].internal
    return ways


def _results(request: Request, console: Visit, run: str, choice: Choice) -> dict[str, Any]:
    results, language = results_of(console.home, run), language_of(request)
    return {
        "results": results,
        "viewed": view(results, run, choice, console.previews, language),
        "summary": [
            # Its files are listed beside this, by these shorter names.
            line.replace(f"{results.folder}{os.sep}", "")
            for value in results.summary
            for line in lines_of(value, language)
        ],
        "failures": _by_cause(results),
        "item_of": failed_items(console.home, run) if results.failures else {},
        "report_html": partial(report_html, uploads=console.places.uploads),
        "unread": [
            (name_of(str(one.get("source", ""))), " ".join(lines_of(one.get("reason"), language)))
            for one in results.unread
        ],
        "changes": changes_of(results.changes),
        "states": PROPOSAL_STATES,
        "verdicts": VERDICTS,
        "doubts": DOUBTS,
        "name_of": name_of,
        "citation": partial(_citation, console.home.settings.vault),
    }


def _citation(vault: str, point: dict[str, Any]) -> str:
    """Return where the library shows a verdict's quote, or nothing if its source is not there."""
    source = str(point.get("source") or "")
    path = point.get("note") or (source if vault and Path(source).is_relative_to(vault) else "")
    quote, at = point.get("quote") or "", point.get("start")
    return note_address(path, source=source, quote=quote, at=at) if path else ""


def _by_cause(results: Results) -> dict[str, list[str]]:
    """Twenty items that failed for one reason are one line."""
    keys: dict[str, list[str]] = {}
    for failure in results.failures:
        keys.setdefault(failure.message, []).append(failure.key)
    return keys
