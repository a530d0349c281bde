import asyncio

import pytest

from gatework.flow import LocalEngine, Runs, Waits, parse_workflow
from gatework.types import Halt, SentBack, Wait, Waiting

pytestmark = [pytest.mark.anyio, pytest.mark.timeout(20)]

LIST = """
  e:
    each: [0, 1, 2]
    limit: 1
    steps:
      make: {uses: value, with: {value: "{{ feedback }}"}}
      ask: {uses: ask, with: {value: "{{ make }}"}, on_reject: {back_to: make}}
"""


class Job:
    """A run whose steps hang or raise when told to. Every `execute` is a restart."""

    def __init__(self, db, steps):
        self.db, self.runs, self.waits = db, Runs(db), Waits(db)
        self.calls, self.errors, self.hang, self.hanging = [], {}, None, asyncio.Event()
        workflow = parse_workflow(f"name: t\nsteps:{steps}", "t")
        self.runs.create(workflow, {}, settings={}, folder="", id="r")

    async def step(self, call):
        self.calls.append(call.key)
        if call.key == self.hang:
            self.hanging.set()
            await asyncio.Event().wait()
        if call.key in self.errors:
            raise self.errors[call.key]
        if call.uses == "ask":
            record = self.waits.get(call.key)
            if not record or record.answer in (None, "stale"):
                raise Waiting([Wait(call.key, "r", "approval", "?")])
            if record.answer != "yes":
                raise SentBack(record.answer)
        return "x" * 5_000_000 if call.uses == "big" else call.arguments.get("value")

    async def execute(self, **options):
        executed = await LocalEngine(self.db, self.step).execute("r", **options)
        return executed and self.runs.status("r")

    async def until(self, key):
        self.hang = key
        task = asyncio.create_task(self.execute())
        await self.hanging.wait()
        return task

    def open(self):
        return [wait.id for wait in self.waits.open()]


async def test_waits_survive_restarts_and_a_rejection_redoes_one_item(db):
    job = Job(db, LIST)
    assert await job.execute() == await job.execute() == "waiting"
    assert len(job.calls) == 6
    for index, answer in enumerate(["stale", "shorter", "yes"]):
        assert job.waits.settle(f"e[{index}].ask", answer)
    assert not job.waits.settle("e[2].ask", "no")
    await job.execute()
    assert job.open() == ["e[0].ask", "e[1].ask@2"]
    assert [item["make"] for item in job.runs.results("r")["e"]] == [[], ["shorter"], []]
    for id in job.open():
        job.waits.settle(id, "yes")
    assert await job.execute() == "done"


async def test_one_executor_sees_decisions_and_an_interruption_keeps_finished_items(db):
    job = Job(db, LIST.replace("limit: 1", "limit: 2"))
    task = await job.until("e[2].make")
    assert await job.execute() is False
    job.waits.settle("e[0].ask", "yes")
    while job.runs.results("r")["e"][0]["states"]["ask"]["state"] != "done":
        await asyncio.sleep(0.02)
    task.cancel()
    await asyncio.wait([task])
    job.hang, job.calls = None, []
    assert await job.execute() == "waiting"
    assert job.calls == ["e[2].make", "e[2].ask"]


async def test_cancelling_stops_the_executor_and_closes_waits(db):
    job = Job(db, LIST)
    task = await job.until("e[2].make")
    job.runs.cancel("r")
    assert (await task, job.open()) == ("cancelled", [])


@pytest.mark.parametrize("error", [ValueError("broken"), Halt("broken")])
async def test_a_failing_step_is_resumed_without_repeating_earlier_ones(db, error):
    job = Job(db, "\n  a: {uses: v}\n  b: {uses: v, needs: a}\n  c: {uses: v, needs: b}")
    job.errors["b"] = error
    assert await job.execute() == await job.execute(retry_failed=True) == "failed"
    assert "broken" in job.runs.get("r").error
    job.errors.clear()
    assert await job.execute(retry_failed=True) == "done"
    assert job.calls == ["a", "b", "b", "b", "c"]


@pytest.mark.parametrize(("a", "b", "joined"), [(1, 0, ["A"]), (0, 1, ["B"]), (0, 0, [])])
async def test_a_join_runs_once_if_any_branch_ran(db, a, b, joined):
    steps = f"""
  a: {{uses: v, when: {bool(a)}, with: {{value: A}}}}
  b: {{uses: v, when: {bool(b)}, with: {{value: B}}}}
  join: {{uses: v, with: {{value: "{{{{ a | default(b) }}}}"}}}}"""
    job = Job(db, steps)
    assert await job.execute() == "done"
    assert [job.runs.results("r")["join"] for key in job.calls if key == "join"] == joined


async def test_a_large_value_through_fifty_steps_is_stored_once(db):
    chain = (f"\n  s{n + 1}: {{uses: v, with: {{value: '{{{{ s{n} }}}}'}}}}" for n in range(50))
    job = Job(db, "\n  s0: {uses: big}" + "".join(chain))
    assert await job.execute() == "done"
    assert len(job.runs.results("r")["s50"]) == 5_000_000
    assert db.one("SELECT sum(length(content)) AS n FROM blobs")["n"] < 6_000_000
    assert db.one("SELECT sum(length(value)) AS n FROM run_events")["n"] < 100_000


async def test_a_kept_journal_is_not_used_once_another_executor_has_gone_on(db):
    job = Job(db, "\n  a: {uses: value, with: {value: 1}}")
    job.errors["a"] = ValueError("not yet")
    await LocalEngine(db, job.step, job.runs).execute("r")
    assert [failure.key for failure in job.runs.failures("r")] == ["a"]

    job.errors.clear()
    await job.execute(retry_failed=True)
    assert job.runs.failures("r") == []
    assert job.runs.results("r")["a"] == 1


async def test_a_follower_hears_of_a_finished_step_while_the_next_one_runs(db):
    job = Job(db, "\n  a: {uses: value}\n  b: {uses: value, needs: [a]}")
    step, seen = job.step, []

    async def watching(call):
        seen.append(job.runs.latest_move())
        while call.key == "b" and job.runs.latest_move() == seen[0]:
            await asyncio.sleep(0.01)
        return await step(call)

    job.step = watching

    assert await job.execute() == "done"
    assert job.calls == ["a", "b"]
