"""Temporal may send a step twice, or give up on it. The record takes each outcome once."""

import asyncio
from contextlib import closing, nullcontext

import pytest

from gatework.flow import Runs, parse_workflow
from gatework.flow.cluster import Placements
from gatework.flow.cluster.activities import Activities
from gatework.flow.cluster.payloads import Due
from gatework.store import open_database

from support.cluster import database

pytestmark = [pytest.mark.cluster, pytest.mark.anyio, pytest.mark.timeout(60)]
DUE = Due("r1", "a", 0)


class Machine:
    name = "here"

    def __init__(self):
        self.calls, self.began, self.go = 0, asyncio.Event(), asyncio.Event()

    def is_local(self, run, step):
        return False

    def steps_of(self, run):
        return nullcontext(self.run_step)

    async def run_step(self, call):
        self.calls += 1
        self.began.set()
        await self.go.wait()
        return self.calls


@pytest.fixture
def shared(tmp_path):
    """Two workers' connections to a record in which step `a` is due."""
    with (
        database() as server,
        closing(open_database(tmp_path, server.url)) as one,
        closing(open_database(tmp_path, server.url)) as other,
    ):
        workflow = parse_workflow("name: w\nsteps:\n  a: {uses: core.value}\n", "w.yaml")
        Runs(one).create(workflow, {}, settings={}, folder="", id="r1")
        placements = Placements(one)
        placements.place("r1", "here", "", "", dispatched=True)
        placements.give_to_cluster("r1")
        placements.ask("r1")
        yield one, other


async def test_a_step_sent_to_two_workers_runs_once(shared):
    machine = Machine()
    both = asyncio.gather(*(Activities(db, machine).step(DUE) for db in shared))
    await machine.began.wait()
    await asyncio.sleep(0.5)
    machine.go.set()

    assert [[event.kind for event in news.events] for news in await both] == [["done"]] * 2
    assert machine.calls == 1


async def test_a_worker_whose_lock_was_taken_in_an_outage_lets_the_other_finish(shared):
    (one, other), first, second = shared, Machine(), Machine()
    cut_off = asyncio.ensure_future(Activities(one, first).step(DUE))
    await first.began.wait()
    [row] = one.query("SELECT pg_backend_pid() AS pid")
    other.query("SELECT pg_terminate_backend(?::int, 5000)", (row["pid"],))
    taking_over = asyncio.ensure_future(Activities(other, second).step(DUE))
    await second.began.wait()

    first.go.set()
    await asyncio.sleep(0.5)
    second.go.set()

    assert [news.length for news in await asyncio.gather(cut_off, taking_over)] == [1, 1]


async def test_a_step_that_no_worker_finishes_fails_with_a_remedy(shared):
    await Activities(shared[0], Machine()).give_up(DUE)

    [failure] = Runs(shared[0]).failures("r1")
    assert (failure.code, "resume" in failure.message) == ("worker-lost", True)
