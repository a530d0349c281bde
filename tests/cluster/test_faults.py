"""Real workers and servers die mid-run. Nothing is lost, and no effect reaches the target twice."""

from collections import Counter

import pytest

from support.cluster import Cluster
from support.target import until

pytestmark = [pytest.mark.cluster, pytest.mark.timeout(150)]
NAMES = [f"w{number}" for number in range(12)]
MIDDLE = NAMES[4:8]


@pytest.fixture
def cluster(request, tmp_path):
    with Cluster(tmp_path, **getattr(request, "param", {})) as cluster:
        yield cluster
        print(cluster.logs())


@pytest.fixture
def halfway(cluster, target, aside):
    """Start twelve items, and return when four have landed and the next four are in a step."""

    def halfway(*machines, **settings):
        allow = f'[allow]\nrequests = ["POST {target.url}/effect"]\n'
        (cluster.home("owner") / "gatework.toml").write_text(allow, encoding="utf-8")
        workers = cluster.workers(*machines, **settings)
        target.held |= set(MIDDLE)
        running = aside(cluster.open().run, "batch", {"target": target.url, "count": len(NAMES)})
        target.reach(*MIDDLE)
        assert len(target.effects) == 4
        return running, workers

    return halfway


def assert_whole(run, target):
    """Only a step that was under way may have run again, and what landed is what was recorded."""
    assert (run.status, run.failures, run.unknown) == ("done", [], [])
    assert [result.split("=")[0] for result in run.outputs["results"]] == NAMES
    assert sorted(target.effects) == sorted(run.outputs["results"])
    assert {name for name, times in Counter(target.names).items() if times > 1} <= set(MIDDLE)


def test_the_other_worker_finishes_the_steps_of_one_that_is_killed(halfway, target):
    running, workers = halfway("owner", "owner")
    busy = target.last(MIDDLE[0])["pid"]
    [victim] = [worker for worker in workers if worker.child.pid == busy]

    victim.kill()
    target.held.clear()

    assert_whole(running.result(120), target)
    assert target.last(MIDDLE[0])["pid"] != busy


@pytest.mark.parametrize("cluster", [{"own_postgres": True}], ids=["own"], indirect=True)
def test_steps_that_end_while_postgresql_is_down_are_not_lost(halfway, cluster, target):
    running, workers = halfway("owner", "other")

    cluster.postgres.stop()
    target.held.clear()
    until(lambda: all(target.failing[name] < 0 for name in MIDDLE))
    cluster.postgres.start()

    assert_whole(running.result(120), target)
    assert all(worker.alive for worker in workers)


def test_steps_that_end_while_temporal_is_down_are_not_lost(halfway, cluster, target):
    running, workers = halfway("owner", "other")

    cluster.temporal.stop()
    target.held.clear()
    until(lambda: all(target.failing[name] < 0 for name in MIDDLE))
    cluster.temporal.start()

    assert_whole(running.result(120), target)
    assert all(worker.alive for worker in workers)


def test_an_approval_given_while_temporal_is_down_takes_the_run_on_unattended(cluster, target):
    cluster.workers("owner")
    with cluster.open() as gatework:
        [wait] = gatework.run("send", {"target": target.url}).waits
        cluster.temporal.stop()
        gatework.approve(wait, wait=False)
    assert target.names == ["make"]

    cluster.temporal.start()

    reader = cluster.open()
    until(lambda: reader.show(wait.run).status == "done", 120)
    assert (target.names, target.effects) == (["make", "after"], [target.last("make")["result"]])


def test_a_worker_that_replaces_another_finishes_a_waiting_run(cluster, target):
    [old] = cluster.workers("owner")
    [wait] = cluster.open().run("send", {"target": target.url}).waits
    old.stop()
    plugins = cluster.home("owner") / "skills" / "job" / "plugins.py"
    plugins.write_text(plugins.read_text(encoding="utf-8") + "\nVERSION = 2\n", encoding="utf-8")
    [new] = cluster.workers("owner")

    run = cluster.open().approve(wait)

    assert run.status == "done"
    assert [step["pid"] for step in target.steps] == [old.child.pid, new.child.pid]
    assert target.effects == [target.last("make")["result"]]


def test_a_worker_without_the_skill_says_so_and_takes_none_of_its_steps(cluster, target, aside):
    [bare] = cluster.workers("bare", skill=False)
    running = aside(cluster.open().run, "fan", {"target": target.url, "count": 6})

    until(lambda: "job" in bare.output().replace(str(cluster.folder), ""))
    assert target.steps == []
    [owner] = cluster.workers("owner")

    run = running.result(120)
    assert (run.status, run.failures) == ("done", [])
    assert [step["pid"] for step in target.steps] == [owner.child.pid] * 6


def test_local_steps_wait_for_their_own_machine_while_others_run_anywhere(cluster, target, aside):
    [other] = cluster.workers("other")
    running = aside(cluster.open().run, "placed", {"target": target.url, "count": 3})

    target.reach("w0", "w1", "w2")
    [owner] = cluster.workers("owner")

    assert running.result(120).status == "done"
    assert sorted((step["name"], step["pid"]) for step in target.steps) == [
        *((f"h{number}", owner.child.pid) for number in range(3)),
        *((f"w{number}", other.child.pid) for number in range(3)),
    ]
