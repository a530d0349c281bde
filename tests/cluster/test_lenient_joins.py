"""Runs in which release 0.1.0 let a step past its check go on, on both engines."""

import base64
import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from gatework import Gatework
from gatework.flow import parse_workflow
from gatework.flow.cluster.payloads import packed, unpacked
from gatework.flow.graph import graph_of
from gatework.flow.scheduler import Event, Scheduler

from support.cluster import Cluster
from support.notes import landed

RECORD = Path(__file__).with_name("lenient_joins.sql")
ON_CLUSTER = [pytest.mark.cluster, pytest.mark.xdist_group("lenient"), pytest.mark.timeout(120)]
# The file that this was read from is gone, so a step that ran again would fail.
DRAFT = "An invented claim."
GATE = """name: t
steps:
  draft: {uses: v}
  check: {uses: v}
  write: {uses: v, needs: [check], with: {text: "{{ draft }}"}}
"""


@pytest.fixture(scope="module", params=["local", pytest.param("cluster", marks=ON_CLUSTER)])
def gatework(request, tmp_path_factory):
    root = tmp_path_factory.mktemp(request.param)
    home = root / "home"
    (home / "skills" / "old" / "workflows").mkdir(parents=True)
    with closing(sqlite3.connect(home / "gatework.db")) as db:
        db.executescript(RECORD.read_text(encoding="utf-8").replace("/ROOT", root.as_posix()))
    if request.param == "local":
        with Gatework(home, entailment_model="off") as gatework:
            yield gatework
        return
    with Cluster(root) as cluster:
        with Gatework(home, machine="home") as before:
            before.move_to(cluster.postgres.url)
        cluster.workers("home")
        yield cluster.open("home")
        print(cluster.logs())


def left(gatework, workflow):
    [run] = (gatework.show(one.id) for one in gatework.runs() if one.workflow == workflow)
    return run, gatework.settings.home.parent / workflow


def states(run):
    return {name: one["state"] for name, one in run.outputs["states"].items()}


def test_a_proposal_past_a_failed_check_says_so_outlives_a_resume_and_lands_once(gatework):
    run, folder = left(gatework, "failed")
    [[remark]] = (wait.detail["remarks"] for wait in run.waits)
    assert remark.startswith("The check verify, which this rests on, did not pass: ")

    [wait] = gatework.resume(run.id).waits
    assert wait.detail["remarks"] == [remark]

    run = gatework.approve(wait)
    assert landed(folder) == {"a.txt": DRAFT}
    assert states(run) == {"draft": "done", "verify": "failed", "write": "done", "later": "skipped"}
    assert sorted(one.state for one in gatework.proposals(run.id)) == ["applied", "superseded"]


def test_a_step_that_ran_past_a_skipped_check_keeps_its_result(gatework):
    run, folder = left(gatework, "skipped")
    said = ["它所依赖的检查 check 没有通过：该步骤被跳过了。"]

    assert gatework.resume(run.id).waits == run.waits
    assert [wait.detail["remarks"] for wait in run.waits] == [said, said]
    assert gatework.approve_all(run.id).status == "done"
    assert landed(folder) == {"a.txt": DRAFT, "b.txt": DRAFT}
    assert gatework.picture(run.id).counts["text"] == {"done": 1}


def test_a_step_that_had_not_begun_is_stopped_by_its_check(gatework):
    run, _ = left(gatework, "asked")

    run = gatework.answer(run.waits[0].id, DRAFT)

    assert (run.status, states(run)["write"], gatework.proposals(run.id)) == ("done", "skipped", [])


def test_a_temporal_history_is_replayed_by_the_rule_that_began_it():
    new = packed(Scheduler(graph_of(parse_workflow(GATE, "t"))))
    outline, snapshot = json.loads(zlib.decompress(base64.b64decode(new)))
    for node in outline["nodes"].values():
        del node["joins"]
    old = base64.b64encode(zlib.compress(json.dumps([outline, snapshot]).encode())).decode()

    for standing, started in ((new, []), (old, ["write"])):
        scheduler = unpacked(standing)
        scheduler.handle(Event("done", "draft"))
        assert scheduler.handle(Event("failed", "check")).start == started
