"""A browser sends pages to a console that dies. What was acknowledged is never sent again."""

import asyncio

from faults import disk, reviewer
from faults.log import entries, note, of, to_do
from faults.points import reach

from gatework.api import captures
from gatework.api.client import home_of
from gatework.api.left_over import left_over

from support.notes import CHINESE, page
from support.routines import article

PAGES = {"ferry": article(0), "buses": CHINESE}
MARKED = {name: text.strip().split("\n\n")[1:] for name, text in PAGES.items()}
# Each is a page and what is marked on it, or what the user does in the console.
STEPS = (
    ("buses",),
    "reject",
    ("ferry",),
    ("ferry",),
    # Its first run may still be under way.
    ("ferry", MARKED["ferry"][0]),
    # To mark a page that was turned down is to want its note after all, which takes a second run.
    ("buses", MARKED["buses"][1]),
    "approve",
    ("ferry", MARKED["ferry"][2]),
    "approve",
)
RUNS, FILES = 6, 5
look = reviewer.look


async def prepare(open_home):
    async with open_home() as gatework:
        await gatework.runs()


async def live(gatework):
    home = home_of(gatework)
    # As the console does when it starts.
    tasks = [asyncio.create_task(work) for work in left_over(home)]
    for step in to_do(*STEPS):
        reach(f"before step {len(of(entries(), 'done')) + 1}")
        if isinstance(step, str):
            await asyncio.gather(*tasks)
            await (reviewer.approve_all if step == "approve" else _reject)(gatework)
            continue
        name, *marked = step
        url, title = f"https://town.example/{name}", _title(name)
        captured = await captures.capture(home, url, title, page(PAGES[name]), marked)
        note("acknowledged", captured.run, sent=step)
        tasks.append(asyncio.create_task(captures.go_on(home, captured)))


async def _reject(gatework):
    for wait in await gatework.waits():
        await gatework.reject(wait, by=reviewer.ME)


def _title(name):
    return PAGES[name].splitlines()[0].removeprefix("# ")


def audit(log):
    yield from reviewer.audit_vault(log, [*map(_title, PAGES)])
    run_of = {}
    for entry in log:
        if entry["what"] == "acknowledged":
            if run_of.setdefault(tuple(entry["sent"]), entry["name"]) != entry["name"]:
                yield f"twice: {entry['sent']} was given a second run"
        elif entry["what"] == "disk":
            for run in set(run_of.values()) - set(entry["runs"]):
                yield f"lost: the run {run} was acknowledged, and is not on disk"
    notes = "".join(disk.vault().values())
    for marked in (one for sent in run_of for one in sent[1:]):
        if (count := notes.count(f"> =={marked}")) != 1:
            yield f"{'twice' if count else 'lost'}: {marked!r} is marked {count} times"
    if len(runs := of(log, "disk")[-1]["runs"]) > RUNS:
        yield f"twice: there are {len(runs)} runs"
    if len(files := disk.uploads()) != FILES:
        yield f"wrong: the pages are kept as {files}"
