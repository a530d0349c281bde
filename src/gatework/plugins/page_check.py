"""A look at a workspace's page, made once in a run for the same files."""

import asyncio
from dataclasses import asdict

from gatework.flow import StepCall
from gatework.plugins.services import Services
from gatework.plugins.workspaces.paths import confined
from gatework.plugins.workspaces.trees import Trees, Workspace
from gatework.plugins.write_once_values import Reservations
from gatework.sources.browser.page_check import look_at
from gatework.types import Look


async def look(services: Services, call: StepCall, ws: Workspace, page: str) -> Look:
    from pydantic import TypeAdapter

    shape, record = TypeAdapter(Look), Reservations(services.db, call.run)
    seen = ["look", asdict(ws), page]
    # A replay must go the same way, but a retry or another step may find a browser installed.
    unseen = [*seen, call.key, call.attempt]
    if not (recorded := record.get(unseen) or record.get(seen)):
        files = await asyncio.to_thread(Trees(services.db).whole, ws)
        found = await look_at(files, confined(page), services.browser)
        value = shape.dump_python(found, mode="json")
        recorded = record.settle(unseen if found.unavailable else seen, value)
    return shape.validate_python(recorded)
