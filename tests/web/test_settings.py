import json
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gatework import Gatework
from gatework.api import AsyncGatework
from gatework.web import create_app

from support.chat_server import Reply
from support.console import running
from support.keyring_backends import Store
from support.notes import agents

KEY = "sk-the-right-one"


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    """The console may put a key into its environment. The checks start no second browser."""
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "user")
    monkeypatch.setattr("gatework.api.admin.doctor.find_browser", lambda _: None)


@pytest.fixture
def server(serve):
    answer = agents()

    def respond(request):
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return Reply(status=401)
        return answer(request) if "Knowledge" in request.system else {"ok": True}

    return serve(respond)


def saved(tmp_path):
    return (tmp_path / "home" / "gatework.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize("settings", [{}])
def test_a_first_visit_leads_to_a_working_model_and_a_vault(
    tab, console, server, save, tmp_path, assert_accessible
):
    tab.goto(console.link)
    expect(tab.get_by_role("heading", name="Welcome to Gatework")).to_be_visible()
    expect(tab.get_by_label("Vault")).to_be_hidden()
    tab.get_by_label("Who writes and checks").select_option("server")
    tab.get_by_label("Address").fill(server.url)
    tab.get_by_label("Model's name").fill("small")
    tab.get_by_label("API key").fill("sk-a-wrong-one")
    tab.get_by_role("button", name="Test and save").click()
    expect(tab.locator("#model .notice.bad")).to_contain_text("key")
    assert "--" not in tab.locator("#model .notice").inner_text()
    assert not (tmp_path / "home" / "gatework.toml").exists()
    tab.errors.clear()

    tab.get_by_label("API key").fill(KEY)
    tab.get_by_role("button", name="Test and save").click()
    expect(tab.locator("#model .notice.ok")).to_contain_text("only until the console stops")
    tab.get_by_label("Vault").fill(f'"{tmp_path / "我的笔记"}"')
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.get_by_role("link", name="Make a first note")).to_be_visible()
    assert_accessible(tab)

    body = {"workflow": "notes", "inputs": {"sources": [str(save())]}}
    headers = {"Authorization": f"Bearer {console.token}"}
    run = tab.request.post("/api/runs?wait=true", data=body, headers=headers).json()
    assert "我的笔记" in run["outputs"]["notes"][0]["path"]
    assert run["usage"]["model_calls"] == 3
    assert KEY not in saved(tmp_path) + tab.request.get("/settings").text()
    tab.goto(console.link)
    assert "/settings" not in tab.url


def test_routines_tokens_and_checks_on_a_phone(tab, console, tmp_path, assert_accessible):
    (inbox := tmp_path / "inbox").mkdir()
    console.gatework.add_token("browser-0123abcd", "capture")
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto("/settings?lang=zh")

    tab.locator("#place").fill(str(inbox))
    tab.get_by_role("button", name="添加", exact=True).click()
    expect(tab.locator("#routine-list")).to_contain_text(str(inbox))
    tab.locator("#place").fill(str(inbox))
    tab.locator("#at").fill("08:30")
    tab.get_by_role("button", name="添加", exact=True).click()
    expect(tab.locator("#routine-list li")).to_have_count(2)
    assert [(one.watch, one.cron) for one in console.gatework.routines()] == [
        (str(inbox), ""),
        ("", "30 8 * * *"),
    ]
    expect(tab.locator("#checks")).to_contain_text("主目录", timeout=60_000)
    assert "gatework setup" not in tab.locator("#checks").inner_text()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert_accessible(tab)

    tab.get_by_role("button", name="删除 notes-2").click()
    expect(tab.locator("#routine-list li")).to_have_count(1)
    tab.get_by_role("button", name="删除 browser-0123abcd").click()
    expect(tab.locator("#token-list li")).to_have_count(0)
    assert console.gatework.tokens() == []


def test_a_skills_folder_is_chosen_beside_its_other_settings(tab, console, tmp_path):
    console.gatework.settings.file.write_text("[skills.content]\nitems = 3 # few\n")
    tab.goto("/settings")

    for folder in (str(tmp_path / "posts"), ""):
        tab.get_by_label("The outbox for posts").fill(folder)
        tab.locator("#places button").click()
        expect(tab.locator("#places [role=status]")).to_have_text("Saved.")
        tab.reload()
        expect(tab.get_by_label("The outbox for posts")).to_have_value(folder)

    assert "items = 3 # few" in saved(tmp_path) and "site" not in saved(tmp_path)


def test_a_key_goes_to_the_store_and_beats_a_wrong_one_in_the_environment(
    client, server, save, tmp_path, monkeypatch
):
    os.environ |= {"TEST_KEYRING": str(tmp_path / "store.json"), "GATEWORK_API_KEY": "stale"}
    monkeypatch.setattr("gatework.system.credentials._store", Store)
    model = {"provider": "server", "name": "small", "address": server.url, "key": KEY}

    assert client.put("/api/settings/model", json=model).json()["key_kept"]

    body = {"workflow": "notes", "inputs": {"sources": [str(save())]}}
    assert client.post("/api/runs?wait=true", json=body).json()["status"] == "waiting"
    assert list(json.loads((tmp_path / "store.json").read_text()).values()) == [KEY]


def test_a_saved_folder_may_be_read_and_a_chosen_vault_beats_the_flag(client, save, tmp_path):
    (more := tmp_path / "more").mkdir()
    file = save().rename(more / "buses.md")
    body = {"workflow": "notes", "inputs": {"sources": [str(file)]}}
    assert client.post("/api/runs", json=body).status_code == 403
    for wrong, why in (("more", "not a full path"), (str(file), "not a folder")):
        refused = client.put("/api/settings/places", json={"vault": "", "folders": [wrong]})
        assert why in refused.json()["error"]["message"]

    places = {"vault": str(tmp_path / "other"), "folders": [str(more), ""]}
    assert client.put("/api/settings/places", json=places).status_code == 204

    [note] = client.post("/api/runs?wait=true", json=body).json()["outputs"]["notes"]
    assert Path(note["path"]).is_relative_to(tmp_path / "other")


def test_only_the_owner_has_settings(client):
    with Gatework() as gatework:
        headers = {"Authorization": f"Bearer {gatework.add_token('mei', 'approve')}"}

    assert client.get("/settings", headers=headers).status_code == 403
    assert client.delete("/api/settings/tokens/mei", headers=headers).status_code == 403
    assert 'href="/settings"' not in client.get("/runs", headers=headers).text
    assert 'href="/settings"' in client.get("/runs").text


def test_an_open_page_says_when_the_console_is_gone_or_restarted(chromium, settings, database_url):
    context = chromium.new_context(locale="en-US")
    tab = context.new_page()
    with running(create_app(AsyncGatework(**settings), "first"), "first") as first:
        tab.goto(f"{first.url}/runs?token=first")
        expect(tab.locator("#lost")).to_be_hidden()
    expect(tab.locator("#lost")).to_contain_text("does not answer")

    port = int(first.url.rpartition(":")[2])
    with running(create_app(AsyncGatework(**settings), "second"), "second", port) as second:
        expect(tab.locator("#lost")).to_contain_text("was restarted")
        with Gatework(**settings) as gatework:
            gatework.run("topics")
        context.new_page().goto(f"{second.url}/?token=second")
        expect(tab.locator("#lost")).to_be_hidden()
        expect(tab.locator("#live")).to_contain_text("topics")
        context.close()
