"""Questions, routines and captures, when workers take the steps. The command only waits."""

import time

import pytest
from fastapi.testclient import TestClient

from gatework.api import AsyncGatework
from gatework.api.blocking import home_behind
from gatework.api.routines.records import Records, Standing
from gatework.web import create_app

from support import ask
from support.cluster import Cluster, histories_of
from support.extension import at_rest
from support.notes import ARTICLE, RISE, landed, page
from support.routines import Inbox, article
from support.target import until

pytestmark = [pytest.mark.cluster, pytest.mark.xdist_group("daily"), pytest.mark.timeout(120)]
LEVY = "a levy on late parking"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("daily")) as cluster:
        cluster.workers("owner", "other")
        yield cluster
        print(cluster.logs())


@pytest.fixture(autouse=True)
def no_step_here(monkeypatch):
    """So whatever gets done was done by a worker."""
    monkeypatch.delattr("gatework.runtime.runner.LocalEngine")


def went_through_temporal(cluster, run):
    events = (event for one in histories_of(cluster.temporal.address, run) for event in one)
    return any(event.HasField("activity_task_completed_event_attributes") for event in events)


def test_a_question_is_answered_from_the_askers_files_and_another_machine_saves_it(
    cluster, serve, save, vault
):
    server = serve(ask.agents([ask.sentence(), ask.sentence("Ridership rose by 45%.")]))
    owner = cluster.open(model="scripted", base_url=server.url)

    run = owner.ask(ask.QUESTION, within=save(), save=True, to=vault)

    [point], [refused] = run.outputs["points"], run.outputs["refused"]
    assert (point["claim"], point["quote"], "45%" in refused["claim"]) == (ask.ANSWER, RISE, True)
    assert went_through_temporal(cluster, run.id)
    assert not (cluster.home("other") / "library").exists()
    assert cluster.open("other").approve(*run.waits).status == "done"
    [answer] = landed(vault).values()
    assert ask.ANSWER in answer


def test_a_routine_takes_each_file_once_tells_of_it_and_approves_nothing(
    cluster, save, vault, brisk
):
    folder = save("1.md", article(1)).parent
    with Inbox() as inbox:
        owner = cluster.open(vault=str(vault), notify=inbox.address)
        owner.add_routine("saved", "notes", watch=folder)
        [first] = owner.run_routines()
        assert owner.run_routines() == []
        [message] = inbox.messages
    save("2.md", article(2))
    [second] = cluster.open(vault=str(vault)).run_routines()
    owner.remove_routine("saved")

    assert "Waiting for your approval: 1" in message and first.id in message
    assert [len(first.waits), len(second.waits), landed(vault)] == [1, 1, {}]
    assert went_through_temporal(cluster, first.id)
    cluster.open("other").approve(*first.waits, *second.waits)
    assert len(landed(vault)) == 2


def test_a_routines_failed_run_is_tried_again_by_a_worker(cluster, target, monkeypatch):
    monkeypatch.setattr("gatework.api.routines.tending.RETRY_SECONDS", (0,))
    owner, target.failing["b"] = cluster.open(), 1
    owner.add_routine("yearly", "chain", {"target": target.url}, cron="0 8 1 1 *")
    records = Records(home_behind(owner).db)
    [plan] = (one for one in records.plans() if one.name == "yearly")
    records.stand(plan.id, Standing(time.time() - 400 * 86400))

    [failed], [mended] = owner.run_routines(), owner.run_routines()

    assert (failed.status, mended.status, mended.id) == ("failed", "done", failed.id)
    assert (target.names, records.standing(plan.id).failures) == (["a", "b", "b", "c"], 0)
    owner.remove_routine("yearly")


@pytest.fixture
def send(cluster, vault):
    """Send a page to the console of a machine, and wait until it has nothing left to do."""
    gatework = AsyncGatework(**cluster.settings("owner"), vault=str(vault))
    app = create_app(gatework, "token")
    headers = {"Authorization": "Bearer token"}
    with TestClient(app, base_url="http://127.0.0.1", headers=headers) as client:

        def send(**fields):
            sent = {"url": "https://harwick.example/buses", "title": "", "html": page(ARTICLE)}
            reply = client.post("/api/captures", json=sent | fields).raise_for_status()
            at_rest(app)
            return reply.json()

        yield send
        client.portal.call(app.state.shared.stop)
        client.portal.call(gatework.close)


def test_a_captured_page_gets_one_note_with_its_later_highlight(cluster, send, vault):
    other = cluster.open("other")

    first, again, marked = send(), send(), send(highlights=[LEVY])

    assert [one["code"] for one in (first, again, marked)] == ["new", "same", "highlights"]
    assert again["run"] == first["run"] and went_through_temporal(cluster, marked["run"])
    until(lambda: other.show(first["run"]).status == "done")
    assert (other.waits(first["run"]), landed(vault)) == ([], {})
    assert other.approve_all(marked["run"]).status == "done"
    [note] = landed(vault).values()
    assert RISE in note and f"=={LEVY}==" in note
