"""One routine watches a folder that gets files twice. Another has its time, and fails at first."""

import json
import time
from collections import Counter
from pathlib import Path

from faults import disk, reviewer
from faults.log import note, of, to_do

from gatework.api.client import home_of
from gatework.api.routines.records import Records, Standing

from support.routines import article

JOB = Path(__file__).parents[1] / "job" / "morning.yaml"
WAVES = ((0, 1), (2,))
look = reviewer.look


async def prepare(open_home):
    Path("inbox").mkdir()
    Path("offline").touch()
    Path("home/gatework.toml").write_text('notify = "json://127.0.0.1"\n', encoding="utf-8")
    async with open_home() as gatework:
        await gatework.add_routine("saved", "notes", watch="inbox")
        await gatework.add_routine("morning", JOB, cron="0 8 1 1 *")
        records = Records(home_of(gatework).db)
        [morning] = (plan for plan in records.plans() if plan.cron)
        records.stand(morning.id, Standing(since=time.time() - 400 * 86400))


async def live(gatework):
    for step in to_do(WAVES[0], "turn", "online", WAVES[1], "turn", "turn", "approve", "turn"):
        if step == "turn":
            await gatework.run_routines()
        elif step == "online":
            Path("offline").unlink(missing_ok=True)
        elif step == "approve":
            note("review", "", runs=[wait.run for wait in await gatework.waits()])
            await reviewer.approve_all(gatework)
        else:
            for number in step:
                Path("inbox", f"{number}.md").write_text(article(number), encoding="utf-8")


def audit(log):
    titles = [article(number).splitlines()[0][2:] for wave in WAVES for number in wave]
    yield from reviewer.audit_vault(log, [*titles, "Morning"])
    runs = dict(disk.rows("SELECT id, workflow FROM runs"))
    for workflow, wanted in {"notes": len(WAVES), "morning": 1}.items():
        if (count := Counter(runs.values())[workflow]) != wanted:
            yield f"{'twice' if count > wanted else 'lost'}: {workflow} has {count} runs"
    for run in runs:
        yield from _messages(log, run)
    standings = [json.loads(one) for (one,) in disk.rows("SELECT standing FROM routines")]
    if any(one["failures"] for one in standings):
        yield "wrong: a routine is still said to fail"


def _messages(log, run):
    """A message cannot be sent and recorded at once, so one that a kill follows may come again.

    It may not once it is on record, which it is when the process has finished its turn.
    """
    sent = [one for one in of(log, "message") if run in one["body"]]
    if not sent:
        yield f"lost: the user was never told of {run}"
    is_told = is_final = False
    for entry in log:
        if entry in sent and (is_told or is_final):
            yield f"twice: the user was told of {run} again"
        is_final = is_final or (is_told and entry["what"] == "done")
        is_told = entry in sent or (is_told and entry["what"] != "killed")
