"""Doubts, changed sources and failed checks in the console."""

import pytest
from playwright.sync_api import expect

from support.doubts import DOUBT, Flaky, doubt
from support.notes import CHINESE, RISE, agents, landed

TRUE = "Night bus ridership rose by 30% after the fare cut."

expect.set_options(timeout=15_000)


@pytest.fixture
def judge():
    return Flaky(agents())


@pytest.fixture
def settings(vault, serve, judge):
    return {"vault": str(vault), "model": "scripted", "base_url": serve(judge).url}


def press(tab, key):
    tab.wait_for_selector("#item[data-ready]")
    tab.keyboard.press(key)


def test_a_doubted_note_goes_to_the_top_and_opens_at_its_doubt(
    console, tab, save, monkeypatch, assert_accessible
):
    doubt(monkeypatch, "停车费")
    console.gatework.notes(save())
    tab.goto("/")
    console.gatework.notes(save("zh.md", CHINESE))

    expect(tab.locator("#rows a").first).to_contain_text("Doubt 1")
    press(tab, "k")
    expect(tab.locator(".chosen .doubt")).to_have_text(f"Doubt {DOUBT}")
    expect(tab.locator("mark.lit")).to_contain_text("停车费")
    assert_accessible(tab)
    save("zh.md", "Rewritten.")
    press(tab, "a")
    expect(tab.locator("#toasts")).to_contain_text("Approved with doubts: 夜班公交试点")
    expect(tab.locator("#toasts")).to_contain_text("zh.md has changed since it was read.")


def test_a_moved_source_is_said_on_the_page_and_by_the_api(client, opened, save):
    [wait] = opened().notes(save()).waits
    save().unlink()

    assert "已被移动、删除或锁定" in client.get("/?lang=zh").text
    [listed] = client.get("/api/waits").json()
    run = client.post(f"/api/proposals/{wait.id}/approve?wait=true", json={}).json()
    assert run["approved_with"][0]["changed_sources"] == listed["changed_sources"] != []


def test_an_edit_whose_check_failed_is_still_in_the_form(console, tab, save, judge, vault):
    console.gatework.notes(save())
    tab.goto("/")
    judge.fails_on = ""
    press(tab, "e")
    tab.get_by_label("Point 1").fill(TRUE)
    tab.get_by_label("Point 2").fill("")
    tab.keyboard.press("Control+Enter")

    expect(tab.locator("#failed-redo")).to_contain_text(f"You wrote: {TRUE}")
    expect(tab.locator(".claim").first).to_have_text(RISE)
    judge.fails_on = None
    tab.reload()
    press(tab, "e")
    expect(tab.get_by_label("Point 1")).to_have_value(TRUE)
    expect(tab.get_by_label("Point 2")).to_have_value("")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(".claim")).to_have_count(2)
    press(tab, "a")
    expect(tab.locator("#toasts")).to_contain_text("Approved")
    assert TRUE in next(iter(landed(vault).values()))


WARNS = """
from gatework import Context, Draft, Review, plugin

@plugin("desk.offer")
async def offer(ctx: Context, folder: str) -> None:
    change = {"folder": folder, "path": "a.md", "text": "A"}
    review = Review(warnings=["It disagrees."])
    remarks = ("It disagrees.", "Tags.")
    await ctx.propose(Draft("file", "a.md", change, remarks=remarks, review=review))
"""


def test_a_remark_that_its_skill_calls_a_warning_stands_out(client, opened, install, vault):
    install("plugins.py", WARNS)
    step = f"offer: {{uses: desk.offer, proposes: [file], with: {{folder: '{vault}'}}}}"
    install("workflows/job.yaml", f"name: job\nsteps:\n  {step}")
    opened().run("job")

    page = client.get("/").text
    assert '<ul class="remarks notice warn"><li>It disagrees.</li></ul>' in page
    assert '<ul class="remarks notice"><li>Tags.</li></ul>' in page
