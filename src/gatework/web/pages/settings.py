"""Settings, for the console's owner. On a first visit, the same page leads through them."""

import asyncio
import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.agents import PROVIDERS, found_keys
from gatework.api.admin import doctor
from gatework.api.admin.console_settings import ModelForm, key_origin, output_folders
from gatework.api.admin.setup import is_first_visit
from gatework.api.admin.tokens import tokens
from gatework.api.routines.routine import occasion, routines
from gatework.api.runs.start import startable_by_clients
from gatework.flow import Workflow
from gatework.plugins.registry.skills import translated_for
from gatework.runtime.start.input_values import setting_named
from gatework.system.event_loop import run_in_new_loop
from gatework.web.render import language_of, render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)


@router.get("/settings")
async def settings(request: Request, console: Console) -> HTMLResponse:
    home, now = console.home, console.gatework.settings
    is_first, form = is_first_visit(home), ModelForm.of(now)
    if is_first and (found := found_keys(os.environ)):
        form = ModelForm.of(replace(now, model=found[0][1]))
    jobs = await asyncio.to_thread(startable_by_clients, home)
    return render(
        request,
        "settings.html",
        is_first=is_first,
        settings=now,
        form=form,
        providers=PROVIDERS,
        key_origin=lambda names: next(filter(None, (key_origin(now, one) for one in names)), ""),
        usual_vault=Path.home() / "Documents" / "Gatework"
        if is_first
        else Path("notes").absolute(),
        outputs=output_folders(jobs.values()),
        saved=lambda name: setting_named(name, now),
        working=Path.cwd(),
        zone=f"UTC{datetime.now().astimezone().isoformat()[-6:]}",
        routines=routines(home),
        occasion=occasion,
        jobs={name: one for name, one in jobs.items() if _takes_one_place(one)},
        translated=translated_for,
        tokens=tokens(home),
    )


@router.get("/settings/checks")
async def checks(request: Request, console: Console) -> HTMLResponse:
    """In a loop of its own, since the checks import every skill and start a browser."""
    examining = doctor.examine(console.gatework.settings, language_of(request))
    findings = await asyncio.to_thread(run_in_new_loop, examining)
    return render(request, "settings/checks.html", findings=findings, names=doctor.NAMES)


def _takes_one_place(workflow: Workflow) -> bool:
    needed = [one.type for one in workflow.inputs.values() if one.required and not one.infer]
    return needed == ["paths"] and bool(workflow.triggers.kinds)
