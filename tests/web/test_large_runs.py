"""What keeps the console quick beside a large run gives the same answers as the plain way."""

import asyncio
import json
import os

import pytest

from gatework.api.runs.encoded import as_listed, encoded
from gatework.api.runs.kept_replays import replayed
from gatework.runtime import right_of_way, runner
from gatework.runtime.side_process import in_side_process
from gatework.types import Refused
from gatework.web.api import listed_runs

JOB = """
name: job
inputs: {to: {type: folder}}
steps:
  save: {uses: files.write, with: {folder: "{{ inputs.to }}", path: a.md, text: A}}
outputs:
  maker: {uses: desk.maker, with: {}}
  state: "{{ run.proposals[0].state }}"
"""
MAKER = """
import os
from gatework import plugin

@plugin("desk.maker")
def maker() -> int:
    print("A skill may print.")
    return os.getpid()
"""


@pytest.fixture
def run(install, opened, vault, home):
    install("workflows/job.yaml", JOB)
    install("plugins.py", MAKER)
    return opened().run("job", {"to": str(vault)})


def approve(client, run):
    return client.post(f"/api/proposals/{run.waits[0].id}/approve?wait=true", json={}).json()


def test_a_large_run_is_published_by_another_process(client, run, monkeypatch):
    monkeypatch.setattr(runner, "_WAITS_WORTH_A_PROCESS", -1)

    outputs = approve(client, run)["outputs"]

    assert outputs["state"] == "applied"
    assert outputs["maker"] != os.getpid() == run.outputs["maker"]


def test_work_that_fails_in_another_process_raises_its_own_error(home):
    with pytest.raises(Refused, match="no run 'absent'"):
        in_side_process(runner.publish, home, "absent")


def test_the_list_follows_a_run_after_it_has_ended(client, run):
    def listed():
        [one] = client.get("/api/runs").json()
        assert one == client.get(f"/api/runs/{run.id}").json()
        return one["outputs"]["state"]

    assert listed() == "pending"
    approve(client, run)
    assert listed() == listed() == "applied"
    client.post(f"/api/proposals/{run.waits[0].id}/undo")
    assert listed() == "undone"


def test_a_large_run_under_way_is_listed_as_last_described_until_the_next_is_made(
    client, app, run, home, monkeypatch
):
    def maker():
        return client.get("/api/runs").json()[0]["outputs"]["maker"]

    async def renewed():
        await asyncio.gather(*listed_runs._listed[app.state.shared].renewing.values())

    monkeypatch.setattr(listed_runs, "LARGE_BYTES", 0)
    monkeypatch.setattr(listed_runs, "RENEW_SECONDS", 0)
    monkeypatch.setattr(listed_runs, "OLDEST_SECONDS", 3600)
    home.runs.set_status(run.id, "running")

    assert maker() == maker() == os.getpid()
    client.portal.call(renewed)
    monkeypatch.setattr(listed_runs, "RENEW_SECONDS", 3600)
    assert maker() != os.getpid()
    monkeypatch.setattr(listed_runs, "OLDEST_SECONDS", 0)
    assert maker() == os.getpid()
    monkeypatch.setattr(listed_runs, "OLDEST_SECONDS", 3600)
    home.runs.set_status(run.id, "waiting")
    assert json.loads(as_listed(home, run.id)) == client.get("/api/runs").json()[0]


def test_a_kept_replay_takes_up_what_happened_since(client, run, home):
    with replayed(home, home.find_run(run.id)) as first:
        assert first.scheduler.top.cells["save"].state == "waiting"
    approve(client, run)

    with replayed(home, home.find_run(run.id)) as second:
        assert second is first
        assert (second.record.status, second.scheduler.top.cells["save"].state) == ("done", "done")


def test_a_name_that_is_not_unicode_is_still_encoded():
    value = {"source": "caf\udce9.md", "title": "夜班"}

    assert json.loads(encoded(value)) == value


@pytest.mark.anyio
async def test_a_long_run_gives_way_to_a_request_but_not_for_ever(monkeypatch):
    async def step(call):
        return call

    monkeypatch.setattr(right_of_way, "SHORT_RUN_STEPS", 1)
    monkeypatch.setattr(right_of_way, "LONGEST_SECONDS", 3600)
    way = right_of_way.RightOfWay()
    run_step = way.giving_way(step)

    with way.claimed() as release:
        assert await run_step("first") == "first"
        second = asyncio.create_task(run_step("second"))
        assert not (await asyncio.wait([second], timeout=0.01))[0]
        release()
        assert await second == "second"

    monkeypatch.setattr(right_of_way, "LONGEST_SECONDS", 0.01)
    with way.claimed():
        assert await run_step("third") == "third"


def test_a_copy_of_a_built_in_workflow_is_offered_as_soon_as_it_is_saved(client, install):
    def description():
        listed = client.get("/api/workflows").json()
        return next(one["description"] for one in listed if one["name"] == "notes")

    assert description() == description() != "Mine."
    steps = "steps: {one: {uses: core.value, with: {value: 1}}}"
    install("workflows/notes.yaml", f"name: notes\ndescription: Mine.\n{steps}")
    assert description() == "Mine."
