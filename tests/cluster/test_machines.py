"""Two homes on one record. Whoever decides, the files are touched by the machine that owns them."""

import os
import time

import pytest

from gatework import Gatework, Refused
from gatework.api.blocking import home_behind
from gatework.api.routines.records import Records, Standing

from support.cluster import Cluster
from support.notes import landed
from support.routines import feed
from support.target import until

pytestmark = [pytest.mark.cluster, pytest.mark.xdist_group("machines"), pytest.mark.timeout(90)]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("machines")) as cluster:
        cluster.workers("owner", "other")
        yield cluster
        print(cluster.logs())


def test_another_machine_approves_and_the_owner_writes(cluster, save, vault):
    owner, other = cluster.open(vault=str(vault)), cluster.open("other")
    [wait] = owner.notes(save()).waits

    run = other.approve(wait)

    assert (run.status, len(landed(vault))) == ("done", 1)
    assert run.folder.is_relative_to(cluster.home("owner"))
    assert not (cluster.home("other") / "runs").exists()
    with pytest.raises(Refused, match="are on owner, and this is other"):
        other.undo(wait.id)
    assert run.id not in other.prune(0).runs
    owner.undo(wait.id)
    assert landed(vault) == {}


def test_an_approval_waits_for_an_absent_owner_and_says_so(cluster, save, vault, aside, caplog):
    [worker] = cluster.workers("laptop")
    [wait] = cluster.open("laptop", vault=str(vault)).notes(save()).waits
    worker.stop()
    assert worker.child.returncode == 0

    approving = aside(cluster.open("other").approve, wait)
    until(lambda: "waits for a worker on laptop" in caplog.text)
    assert landed(vault) == {}
    cluster.workers("laptop")

    assert (approving.result(60).status, len(landed(vault))) == ("done", 1)


def test_a_missing_input_is_answered_from_another_machine(cluster, target):
    run = cluster.open().run("chain", ask=True)
    assert (run.status, target.steps) == ("waiting", [])

    run = cluster.open("other").answer(run.waits[0].id, target.url)

    assert (run.error, run.status, target.names) == ("", "done", ["a", "b", "c"])


def test_a_workflow_started_by_its_file_stays_on_its_machine(cluster, tmp_path):
    (tmp_path / "plugins.py").write_text(
        "import os\nfrom gatework import plugin\n\n"
        "@plugin('loose.where', anywhere=True)\n"
        "def where() -> str:\n    return os.environ['GATEWORK_MACHINE']\n",
        encoding="utf-8",
    )
    (file := tmp_path / "loose.yaml").write_text(
        "name: loose\nsteps:\n  all:\n    each: '{{ range(12) | list }}'\n"
        "    steps:\n      at: {uses: loose.where}\n"
        "outputs: {seen: \"{{ all | map(attribute='at') | unique | list }}\"}\n",
        encoding="utf-8",
    )

    assert cluster.open().run(file).outputs == {"seen": ["owner"]}


def test_a_run_that_began_without_temporal_goes_on_there(cluster, target):
    home, url = cluster.home("owner"), cluster.postgres.url
    with Gatework(home, database_url=url, machine="owner", allow_private=True) as alone:
        [wait] = alone.run("question", {"target": target.url}).waits
    apart = Gatework(cluster.home("other"), database_url=url, machine="other")
    with apart, pytest.raises(Refused, match="are on owner"):
        apart.resume(wait.run)

    assert cluster.open("other").answer(wait.id, "red").status == "done"
    assert target.last("paint")["pid"] != os.getpid()


def test_without_temporal_another_machines_approval_is_left_to_the_owner(
    cluster, save, vault, caplog
):
    def machine(name):
        return Gatework(cluster.home(name), database_url=cluster.postgres.url, machine=name)

    with machine("owner") as owner, machine("other") as other:
        [wait] = owner.notes(save(), to=vault).waits
        other.approve(wait)
        assert (landed(vault), f"resume {wait.run}` on owner" in caplog.text) == ({}, True)

        assert (owner.resume(wait.run).status, len(landed(vault))) == ("done", 1)


def test_a_long_pause_before_a_retry_is_kept(cluster, target):
    (cluster.home("owner") / "skills/job/workflows/patient.yaml").write_text(
        "name: patient\nsteps:\n  a:\n    uses: job.work\n    retry: {max: 1, delay_seconds: 3}\n"
        f"    with: {{target: '{target.url}', name: a}}\n",
        encoding="utf-8",
    )
    target.failing["a"], began = 1, time.monotonic()

    assert (cluster.open().run("patient").status, target.names) == ("done", ["a", "a"])
    assert time.monotonic() - began >= 3


def test_the_doctor_names_the_workers_or_says_that_this_machine_has_none(cluster):
    def finding(machine):
        return next(one for one in cluster.open(machine).doctor() if one.name == "cluster")

    owner, bare = finding("owner"), finding("bare")

    assert (owner.ok, "other, owner" in owner.detail) == (True, True)
    assert (bare.ok, "bare has no worker" in bare.detail) == (False, True)


def test_two_machines_start_a_routine_once_and_either_may(cluster, save, aside):
    owner, other = cluster.open(), cluster.open("other")
    feeds = save("town.xml", feed(1, 2))

    def add(name, day):
        owner.add_routine(name, "digest", {"sources": feeds, "date": day}, cron="0 8 1 1 *")
        records = Records(home_behind(owner).db)
        (plan,) = records.plans()
        records.stand(plan.id, Standing(time.time() - 400 * 86400))

    add("news", "2026-01-01")
    asked = [aside(one.run_routines) for one in (owner, other, owner, other)]
    assert [run.status for one in asked for run in one.result()] == ["done"]
    other.remove_routine("news")

    add("later", "2026-01-02")
    away = feeds.rename(feeds.with_name("away.xml"))
    assert (other.run_routines(), other.routines()[0].failures) == ([], 0)
    away.rename(feeds)
    (run,) = other.run_routines()
    assert run.folder.is_relative_to(cluster.home("other")) and owner.run_routines() == []
    owner.remove_routine("later")

    owner.add_routine("saved", "notes", {"to": feeds.parent / "notes"}, watch=feeds.parent)
    with pytest.raises(Refused, match="runs on owner"):
        other.run_routines("saved")
    owner.remove_routine("saved")
