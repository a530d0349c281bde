"""The list of runs, and the board."""

import re
from datetime import datetime, timedelta

import pytest

from gatework.web.pages import runs

from support.notes import ARTICLE, CHINESE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

PLAIN = "name: plain\nsteps:\n  one: {uses: core.value, with: {value: 1}}\n"


def test_runs_are_paged_and_filtered(client, opened, save, monkeypatch):
    monkeypatch.setattr(runs, "PAGE", 1)
    gatework = opened()
    first = gatework.cancel(gatework.notes(save()).id)
    second = gatework.notes(save("Other.md"))

    def listed(query):
        return re.findall('href="/runs/(.+?)"', client.get(f"/runs?{query}").text)

    assert listed("") == listed("status=waiting") == listed("q=oTHER+notes") == [second.id]
    assert f"workflow=notes&amp;before={second.id}" in client.get("/runs?workflow=notes").text
    assert listed(f"before={second.id}") == listed("status=cancelled") == [first.id]
    assert listed("q=%25") == listed("q=b_ses") == listed("workflow=ask") == []
    refused = client.post(f"/api/runs/{second.id}/dismiss")
    assert (refused.status_code, refused.json()["error"]["code"]) == (400, "not-failed")


def test_runs_are_titled_by_their_files_dated_locally_and_searched(
    tab, console, install, assert_accessible
):
    install("workflows/plain.yaml", PLAIN)
    folder = console.app.state.shared.places.uploads / "upload-a9fe28ed82d9"
    folder.mkdir(parents=True)
    for name, text in (("buses.md", ARTICLE), ("夜班.md", CHINESE)):
        (folder / name).write_text(text, encoding="utf-8")
    console.gatework.notes(*sorted(folder.iterdir()))
    console.gatework.notes(folder)
    last = console.gatework.run("plain")
    zone = {"timezoneId": "Asia/Shanghai"}
    tab.context.new_cdp_session(tab).send("Emulation.setTimezoneOverride", zone)
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto("/runs?lang=zh")

    titles = tab.locator(".named a")
    expect(titles).to_have_text(["plain", "buses.md, 夜班.md", "buses.md, 夜班.md"])
    there = datetime.fromisoformat(last.created) + timedelta(hours=8)
    expect(tab.locator("time").first).to_contain_text(f"{there.day}日 {there:%H:%M}")
    assert_accessible(tab)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.get_by_role("searchbox").fill("夜班")
    expect(titles).to_have_count(2)
    tab.get_by_role("link", name="等待中").click()
    expect(titles).to_have_count(1)
    expect(tab.get_by_role("searchbox")).to_have_value("夜班")
    tab.get_by_role("combobox").select_option("plain")
    expect(titles).to_have_count(0)
    tab.goto("/board")
    assert "upload-" not in tab.inner_text("main")


def test_runs_and_the_board_follow_another_process(tab, console, save):
    tab.goto("/runs")
    run = console.gatework.notes(save())
    expect(tab.locator("tbody .badge.waiting")).to_be_visible()
    tab.goto("/board")
    expect(tab.get_by_role("region", name="Needs approval")).to_contain_text("Owner: you")
    console.gatework.approve_all(run.id)
    expect(tab.get_by_role("region", name="Ended").locator(".outcome")).to_have_text("Done")
