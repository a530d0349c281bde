"""What a user stored with any release opens whole, and goes on. See `scripts/keep_home.py`."""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from gatework import Gatework
from gatework.api import AsyncGatework, captures
from gatework.web import create_app

from support import cluster
from support.notes import RISE, agent_of, landed, page
from support.routines import article

HOMES = sorted(Path(__file__).with_name("homes").iterdir())
STATUS = {
    **dict.fromkeys(("approved", "compared", "digest", "asked"), "done"),
    **dict.fromkeys(("briefs", "approval", "site", "question", "input"), "waiting"),
    **dict.fromkeys(("routine", "capture"), "waiting"),
    "failed": "failed",
    "cancelled": "cancelled",
    "interrupted": "running",
}


def homes(kept):
    return pytest.mark.parametrize("kept", kept, ids=lambda home: home.name)


every_home, since_routines = homes(HOMES), homes(HOMES[1:])


@pytest.fixture
def database_url():
    """Every kept home is in SQLite."""
    return ""


@pytest.fixture(
    params=[
        pytest.param(False, id="as-kept", marks=pytest.mark.sqlite),
        pytest.param(True, id="moved", marks=pytest.mark.cluster),
    ]
)
def runs(request, kept, tmp_path):
    """Lay the kept home out, perhaps move it to PostgreSQL, and return its runs' ids."""
    for file in kept.rglob("*"):
        if file.is_file() and file.suffix != ".pyc":
            copy = tmp_path / file.relative_to(kept)
            copy.parent.mkdir(parents=True, exist_ok=True)
            text = file.read_text(encoding="utf-8").replace("/ROOT", tmp_path.as_posix())
            copy.write_text(text, encoding="utf-8", newline="\n")
    with closing(sqlite3.connect(tmp_path / "home" / "gatework.db")) as db:
        db.executescript((tmp_path / "record.sql").read_text(encoding="utf-8"))
    if request.param:
        with Gatework() as gatework:
            gatework.move_to(cluster.fresh_schema(cluster.DATABASE_URL))
        # Nothing may still come from the file.
        (tmp_path / "home" / "gatework.db").unlink()
    return json.loads((tmp_path / "runs.json").read_text(encoding="utf-8"))


@pytest.fixture
def gatework(runs):
    with Gatework() as gatework:
        yield gatework


@every_home
def test_every_run_is_listed_and_traced_as_it_stood(gatework, runs):
    status = {run.id: run.status for run in gatework.runs()}

    assert status == {id: STATUS[name] for name, id in runs.items() if name != "token"}
    assert all(gatework.trace(id).as_json() and gatework.picture(id).counts for id in status)
    assert gatework.check() == []
    assert gatework.settings.concurrency == 4
    assert gatework.token_holder(runs["token"]).name == "Mei"


@every_home
def test_finished_runs_keep_their_outputs_and_write_their_files_again(gatework, runs):
    [change] = gatework.show(runs["compared"]).outputs["changes"]
    assert ("30%" in change["old_quote"], "35%" in change["new_quote"]) == (True, True)

    for name in ("approved", "compared", "digest"):
        run = gatework.show(runs[name])
        files = sorted(one for one in run.folder.iterdir() if one.is_file())
        for file in files:
            file.unlink()
        assert gatework.resume(run.id).status == "done"
        assert files and all(file.stat().st_size for file in files)


@every_home
def test_approved_notes_are_found_known_again_and_undone(gatework, runs, kept, tmp_path, vault):
    run = gatework.show(runs["approved"])
    assert (run.usage.model_calls, len(landed(vault))) == (6 if kept.name == "0.1.0" else 7, 2)
    assert RISE in [point["claim"] for note in run.outputs["notes"] for point in note["points"]]
    assert "客流" in gatework.search("客流")[0].snippet
    assert gatework.notes(tmp_path / "saved" / "buses.md", to=vault).waits == []

    for proposal in gatework.proposals(run.id):
        gatework.undo(proposal.id)

    assert landed(vault) == {}


@every_home
def test_a_waiting_note_lands_as_it_was_shown(gatework, runs, vault):
    before, [wait] = landed(vault), gatework.waits(runs["approval"])
    assert gatework.examine(wait.id).points

    assert gatework.approve(wait).status == "done"
    [new] = (text for name, text in landed(vault).items() if name not in before)
    assert "support queue" in new


@every_home
def test_open_briefs_take_their_answers(gatework, runs):
    answers = {
        "classifier": {"category": "learn", "reason": "It explains."},
        "note-taker": {"points": []},
    }
    waits = gatework.waits(runs["briefs"])

    done = gatework.answer_many({w.id: json.dumps(answers[w.detail["agent"]]) for w in waits})

    assert (len(done.accepted), done.refused, done.run.failures) == (2, {}, [])
    assert not {wait.id for wait in waits} & {wait.id for wait in done.run.waits}


@every_home
def test_a_site_goes_on_from_its_first_stop(gatework, runs, tmp_path):
    run = gatework.show(runs["site"])
    while run.waits[0].kind == "question":
        run = gatework.answer(run.waits[0].id, "ok")

    assert gatework.approve_all(run.id).status == "done"
    assert "Carvalho" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")


@every_home
@pytest.mark.parametrize("name", ["question", "input"])
def test_the_users_own_skill_goes_on_from_its_question(gatework, runs, tmp_path, name):
    run = gatework.show(runs[name])
    if name == "input":
        run = gatework.answer(run.waits[0].id, str(tmp_path / "out"))
    run = gatework.answer(run.waits[0].id, "梅")

    assert gatework.approve_all(run.id).outputs == {"said": "Hello, 梅"}
    assert landed(tmp_path / "out") == {"greeting.txt": "Hello, 梅"}


@every_home
def test_a_failed_run_is_resumed_without_its_finished_steps(gatework, runs, tmp_path):
    stamp = gatework.show(runs["failed"]).outputs["stamp"]
    (tmp_path / "late.txt").write_text("here now", encoding="utf-8")

    assert gatework.resume(runs["failed"]).outputs == {"stamp": stamp, "text": "here now"}


@every_home
def test_every_run_has_a_page_that_opens_on_what_it_made(gatework, runs):
    headers = {"Authorization": f"Bearer {runs['token']}"}
    app = create_app(AsyncGatework(), "the-consoles-own-token")
    # Outside `with`, the console does not take up the runs that were under way.
    client = TestClient(app, base_url="http://127.0.0.1", headers=headers)
    pages = {name: client.get(f"/runs/{id}") for name, id in runs.items() if name != "token"}
    failed = client.get("/runs?status=failed").text
    asyncio.run(app.state.shared.gatework.close())

    assert {page.status_code for page in pages.values()} == {200}
    assert f'<iframe src="/api/runs/{runs["compared"]}/files/report.html' in pages["compared"].text
    assert "<h1>Digest" in pages["digest"].text
    assert "/library/note?path=" in pages["approved"].text
    assert runs["failed"] in failed and runs["digest"] not in failed


@since_routines
def test_an_interrupted_run_goes_on_and_pays_only_for_the_call_in_flight(
    opened, runs, serve, vault
):
    server = serve()
    gatework = opened(server)

    run = gatework.resume(runs["interrupted"], model="scripted")

    assert {agent_of(request) for request in server.requests} == {"verifier"}
    assert gatework.approve_all(run.id).status == "done"
    assert any("library 1" in text for text in landed(vault).values())


@since_routines
def test_a_cancelled_runs_source_can_be_noted_afresh(gatework, runs, tmp_path, vault):
    assert gatework.waits(runs["cancelled"]) == []
    assert len(gatework.notes(tmp_path / "saved" / "cancelled.md", to=vault).waits) == 1


@since_routines
def test_routines_stand_and_note_only_what_is_new(gatework, runs, tmp_path, vault, brisk):
    inbox, morning = gatework.routines()
    assert (inbox.last_run["run"], morning.name) == (runs["routine"], "morning")
    gatework.approve_all(runs["routine"])
    before = landed(vault)
    (tmp_path / "saved" / "inbox" / "clinic.md").write_text(article(4), encoding="utf-8")

    [run] = gatework.run_routines("inbox")
    gatework.approve_all(run.id)

    [new] = (text for name, text in landed(vault).items() if name not in before)
    assert "clinic 4" in new


@since_routines
def test_a_captured_page_lands_with_its_highlight_and_is_known_again(gatework, runs, vault):
    async def send_again():
        async with AsyncGatework(vault=str(vault)) as again:
            url = "https://harwick.example/harbour"
            sent = await captures.capture(again._home, url, "Harbour", page(article(3)))
            await captures.go_on(again._home, sent)
            return sent.run

    gatework.approve_all(runs["capture"])

    [note] = (text for text in landed(vault).values() if "harbour 3" in text)
    assert "a levy of 5 pounds" in note.partition("highlights")[2]
    assert gatework.waits(asyncio.run(send_again())) == []


@since_routines
def test_a_question_can_be_followed_up(gatework, runs):
    run = gatework.ask("And what did drivers report?", follows=runs["asked"])

    assert "fewer disputes" in json.dumps(run.outputs)
