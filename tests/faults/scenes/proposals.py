"""A user takes a job as far as it goes, which takes a proposal down every path.

Only the MCP server is a stand-in.
"""

import json
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from faults import disk
from faults.log import CALLS, note, seen
from faults.points import reach
from faults.reviewer import ME
from faults.scenes import proposals_audit

from gatework import GateworkError, NotLanded
from gatework.agents.tools import ToolResult
from gatework.plugins.effect_kinds.file import FileEffect
from gatework.plugins.mcp import Servers

JOB = Path(__file__).parents[1] / "job" / "job.yaml"


async def prepare(_open_home):
    Path("home/gatework.toml").write_text('[mcp.post]\ncommand = "none"\n', encoding="utf-8")
    _watch_acts()


def look():
    rows = disk.rows("SELECT value FROM run_events WHERE kind = 'done'")
    note("disk", "", results=[value for (text,) in rows if "=" in str(value := json.loads(text))])


def audit(log):
    return proposals_audit.audit(log, disk.vault())


def _watch_acts():
    apply = FileEffect.apply

    def writing(effect, proposal):
        apply(effect, proposal)
        note("act", proposal.draft.title, text=proposal.draft.change["text"])

    def calling(_servers, _server, tool, arguments):
        reach("before the call")
        if tool in ("refused", "dropped") and not seen("mishap", tool):
            note("mishap", tool)
            if tool == "refused":
                return ToolResult("Not now.", failed=True)
            raise GateworkError("The call never arrived.")
        note("act", tool, text=arguments["text"])
        reach("after the call")
        if tool == "unanswered":
            raise GateworkError("The reply never arrived.")
        return ToolResult("Done.")

    FileEffect.apply, Servers.call = writing, calling
    Servers.tools = lambda *_: [SimpleNamespace(name=name) for name in CALLS]


async def live(gatework):
    run = await gatework.start(JOB, {}, key="the only one")
    for _ in range(40):
        if run.status == "cancelled":
            states = [(one.draft.title, one.state) for one in await gatework.proposals(run.id)]
            return note("end", run.outputs["last"], states=states)
        with suppress(NotLanded):
            await _take_a_turn(gatework, run.id)
        run = await gatework.show(run.id)
    raise AssertionError(f"The run does not end: {run.error} {run.failures}")


async def _take_a_turn(gatework, id):
    with suppress(OSError):
        Path("vault", "blocked").rmdir()
    run = await gatework.resume(id)
    proposals = await gatework.proposals(id)
    waits = [wait for wait in run.waits if wait.kind == "approval" and wait.title != "ignored"]
    if unknown := [one for one in proposals if one.state == "unknown"]:
        await gatework.resume(id)
        for one in unknown:
            happened = seen("act", one.draft.title)
            note("said", one.draft.title, happened=happened)
            await gatework.resolve(one.id, happened=happened, by=ME)
    elif waits:
        await _review(gatework, waits[:4])
    elif run.outputs["last"]:
        [undone] = [one for one in proposals if one.draft.title == "undone"]
        await gatework.undo(undone.id, by=ME)
        await gatework.cancel(id)


async def _review(gatework, waits):
    approved = []
    for wait in waits:
        name, preview = wait.title, wait.detail["preview"]
        if name == "rejected" or preview.startswith("redone/0"):
            await gatework.reject(wait, why="Again." if name == "redone" else "", by=ME)
            continue
        first = not seen("approve", name)
        if name == "moved" and first:
            Path("vault", name).write_text("the user's own", encoding="utf-8")
        if name == "blocked" and first:
            Path("vault", name).mkdir()
        note("approve", name, preview=preview)
        approved.append(wait)
    if approved:
        await gatework.approve(*approved, by=ME)
