"""The start page as the server draws it, and the routes that it calls."""

import re
from pathlib import Path

import pytest

from gatework.skills.notes.note_markdown import EXTRACTS

ROUTINES = "/api/settings/routed-routines"


def decide(client, request="", **more):
    return client.post("/start/decision", json={"request": request, **more}).text


def test_unused_words_are_shown_as_text_above_the_form(client):
    shown = decide(client, "summarise a.md, but skip the <b>jokes")

    assert "<li>skip the &lt;b&gt;jokes</li>" in shown
    assert "could change the result" in shown and "--yes" not in shown
    assert 'data-workflow="notes"' in shown


def test_an_unclear_time_must_be_filled_in(client):
    shown = decide(client, "post item 1 on X tomorrow")

    assert re.search(r'<input id="input-at"[^>]* required', shown)
    assert "names no hour" in shown


def test_the_language_that_was_asked_for_reaches_the_run(client, save):
    assert 'data-language="zh"' in decide(client, "summarise a.md in Chinese")

    body = {"workflow": "notes", "inputs": {"sources": [str(save())]}, "language": "zh"}
    client.post("/api/runs?wait=true", json=body)

    assert EXTRACTS.zh in client.get("/api/waits").json()[0]["preview"]


def upload(client, *names, tree=False):
    files = [("files", (name, name)) for name in names]
    return client.post("/api/uploads", params={"tree": tree}, files=files).json()


def test_a_file_with_no_words_is_offered_the_workflows_that_take_it(client):
    def offered(file):
        shown = decide(client, files=[{"path": file}])
        return re.findall('data-pick="(.+?)"', shown.split("<details")[0])

    assert offered("/up/talk.srt") == ["notes"]
    assert offered("/up/resume.pdf")[0] == "site"


def test_a_program_may_name_its_uploads_too(client):
    files = upload(client, "new.md", "an old.md")["paths"]
    body = {"request": "compare new.md with an old.md", "files": files}
    inputs = client.post("/api/route", json=body).json()["inputs"]
    assert [inputs["new"], inputs["old"]] == files


def test_an_uploaded_tree_stays_inside_its_folder_with_no_name_twice(client):
    names = ["d/a.md", "d/A.md", "D/a.md", "d", "../../x/CON/b.md", "d\\e\\f.md"]
    kept = upload(client, *names, tree=True)
    paths = [Path(one) for one in kept["paths"]]
    assert [one.relative_to(kept["folder"]).as_posix() for one in paths] == [
        *("d/a.md", "d/A-2.md", "D-2/a.md", "d-3"),
        *("untitled/untitled/x/CON_/b.md", "d/e/f.md"),
    ]
    assert [one.read_text(encoding="utf-8") for one in paths] == names


def test_a_schedule_that_cannot_be_kept_gets_no_form_that_would_run_it_once(client):
    shown = decide(client, "make my digest every other week")
    assert "notice warn" in shown and "<form" not in shown


def test_only_the_owner_is_offered_a_routine_and_the_settings(client, opened, tmp_path):
    words = f'watch "{tmp_path / "saved"}" and make notes'
    shown = decide(client, words)
    assert "Add this routine" in shown and 'data-name="sources"' not in shown

    other = {"Authorization": f"Bearer {opened().add_token('mei', 'approve')}"}
    shown = client.post("/start/decision", json={"request": words}, headers=other).text
    assert "owner can add a routine" in shown and 'class="primary"' not in shown
    assert 'href="/settings"' not in client.get("/start", headers=other).text
    body = {"workflow": "notes", "watch": str(tmp_path / "saved")}
    assert client.post(ROUTINES, json=body, headers=other).status_code == 403
    assert [client.post(ROUTINES, json=body).status_code for _ in "12"] == [200, 409]


def test_a_routine_watches_neither_an_upload_nor_a_folder_that_may_not_be_read(client, tmp_path):
    def refusal(folder):
        return client.post(ROUTINES, json={"workflow": "notes", "watch": folder}).json()["error"]

    assert "is a copy" in refusal(upload(client, "a.md")["folder"])["message"]
    assert refusal(str(tmp_path))["code"] == "outside-folders"


@pytest.mark.parametrize("settings", [{"concurrency": 3}])
def test_a_form_shows_the_settings_and_says_that_a_model_is_needed(client):
    assert re.search(
        'id="input-concurrency"[^>]*placeholder="3"', client.get("/start?workflow=notes").text
    )
    assert "This job needs a model" in client.get("/start?workflow=plan").text
