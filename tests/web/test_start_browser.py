"""The Start page in a real browser."""

import os
import re
from datetime import datetime
from pathlib import Path

import pytest

from gatework.api.client import home_of

from support.notes import ARTICLE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

SUMMARY = "Night buses now run in the city. " * 12
FORM = """
name: order
description: Order <b>paint</b>.
inputs:
  colour: {type: text, ask: Which colour}
  tins: {type: integer, default: 1}
  gloss: {type: boolean, default: false}
steps:
  note: {uses: order.note, with: {colour: "{{ inputs.colour }}"}}
"""
PLUGIN = """
from gatework import plugin
@plugin("order.note")
def note(colour: str) -> None: ...
"""


def test_an_upload_becomes_a_run_that_waits(tab, console, save, assert_accessible):
    tab.goto("/start")
    tab.set_input_files("#ask [data-for=files]", save("夜班 buses.md"))
    expect(tab.locator("[data-pick]").first).to_contain_text("notes")
    assert_accessible(tab)

    tab.fill("#request", "turn this into notes")
    tab.keyboard.press("Enter")
    expect(tab.locator(".why")).to_contain_text("notes")
    expect(tab.locator("#decision .attachments")).to_contain_text("夜班 buses.md")
    assert_accessible(tab)
    assert console.gatework.runs() == []

    tab.get_by_role("button", name="Start notes").dblclick()
    tab.wait_for_url(re.compile("/runs/"))
    reached = tab.url
    tab.goto("/runs")
    expect(tab.locator("#waiting-count")).to_have_text("1")
    [run] = console.gatework.runs()
    assert reached.endswith(run.id) and [wait.kind for wait in run.waits] == ["approval"]
    tab.goto("/start")
    expect(tab.locator("#request")).to_have_value("")
    expect(tab.locator(".attachments li")).to_have_count(0)


def test_a_form_is_made_from_a_workflows_inputs(tab, console, install, assert_accessible):
    install("workflows/order.yaml", FORM)
    install("plugins.py", PLUGIN)
    tab.goto("/start")
    tab.get_by_role("link", name="Order <b>paint</b>.").click()
    tab.get_by_label("Which colour").fill("green")
    tab.get_by_text("More options").click()
    tab.get_by_label("gloss").check()
    assert_accessible(tab)
    tab.get_by_label("tins").fill("3")
    tab.keyboard.press("Enter")
    tab.wait_for_url(re.compile("/runs/"))
    started = console.gatework.started(tab.url.rpartition("/")[2])
    assert started.inputs == {"colour": "green", "tins": 3, "gloss": True}


def paste(tab, selector, text):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.focus(selector)
    tab.evaluate("text => navigator.clipboard.writeText(text)", text)
    tab.keyboard.press("ControlOrMeta+V")


def drop(tab, selector, *paths):
    """As the system does it, so that a folder is a real one."""
    tab.locator(selector).scroll_into_view_if_needed()
    box, browser = tab.locator(selector).bounding_box(), tab.context.new_cdp_session(tab)
    data = {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 5, "y": box["y"] + 5, "data": data}
        browser.send("Input.dispatchDragEvent", event)


def say(tab, words):
    tab.fill("#request", words)
    tab.keyboard.press("Enter")


def held(tab, field):
    return tab.locator(f"[data-name={field}] .attachments li > :first-child")


def start(tab, console):
    tab.locator(".launch .primary").click()
    tab.wait_for_url(re.compile(r"/runs/\w+$"))
    return console.gatework.started(tab.url.rpartition("/")[2])


def text_of(path):
    return Path(path).read_text(encoding="utf-8")


def test_a_long_paste_is_attached_and_can_be_edited(tab, console, save, assert_accessible):
    tab.goto("/start")
    drop(tab, "#request", save("the article.md"))
    paste(tab, "#request", "verify this against the article.md")
    paste(tab, "#request", SUMMARY)
    expect(tab.locator("#request")).to_have_value("verify this against the article.md")
    expect(tab.locator("[data-name=file]")).to_contain_text("Pasted text, 396 characters")
    expect(held(tab, "against")).to_have_text(["the article.md"])

    tab.click("#ask [data-open]")
    expect(tab.locator("#text")).to_have_value(SUMMARY)
    assert_accessible(tab)
    tab.fill("#text", "The fare is one pound.")
    tab.get_by_role("button", name="Use this text").click()
    expect(held(tab, "file")).to_have_text(["The fare is one pound"])

    started = start(tab, console)
    assert text_of(started.inputs["file"]) == "The fare is one pound."
    assert [*map(text_of, started.inputs["against"])] == [ARTICLE]
    stages = home_of(console.app.state.shared.gatework).starts.get(started.run).stages
    assert stages["load"].facts["routed"]["request"] == "verify this against the article.md"


def test_text_after_an_order_or_in_a_files_field_is_a_text(tab, console):
    tab.goto("/start?lang=zh")
    say(tab, "核实这段话：夜班公交开通后，客流增长了三成。")
    expect(tab.locator("#request")).to_have_value("核实这段话")
    expect(tab.locator("[data-name=file]")).to_contain_text("粘贴的文字，16 字")

    paste(tab, "#input-against", "客流增长了三成。\n票价不变。")
    expect(held(tab, "against")).to_have_count(1)
    tab.fill("#input-against", "Typed, and/or not pasted.")
    started = start(tab, console)
    assert text_of(started.inputs["file"]) == "夜班公交开通后，客流增长了三成。"
    sources = [*map(text_of, started.inputs["against"])]
    assert sources == ["客流增长了三成。\n票价不变。", "Typed, and/or not pasted."]


def test_folders_keep_their_structure_within_the_limits(tab, console, tmp_path):
    kept = ["a.md", "2026/a.md", "2026/三月/b c.md"]
    for folder in ("dropped", "chosen"):
        for name in (*kept, ".env", ".git/config", ".git/HEAD", "2026/Thumbs.db"):
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_text(ARTICLE, encoding="utf-8")
    (tmp_path / "many").mkdir()
    for number in range(201):
        (tmp_path / "many" / f"{number}.md").touch()
    with (tmp_path / "large.pdf").open("wb") as large:
        large.truncate(501 * 2**20)

    tab.goto("/start")
    expect(tab.locator("#limits")).to_contain_text("200 files and 500 MB")
    for name, refusal in (("many", "more than 200 files"), ("large.pdf", "That is 501 MB")):
        drop(tab, "#request", tmp_path / name)
        expect(tab.locator("#ask [role=alert]")).to_contain_text(refusal)
    assert not (tmp_path / "home" / "uploads").exists()

    drop(tab, "#request", tmp_path / "dropped")
    expect(tab.locator("#toasts")).to_contain_text("left out: 3")
    tab.set_input_files("#ask [data-for=folder]", tmp_path / "chosen")
    expect(tab.locator("#ask .detail")).to_have_text(["Folder, 3 files"] * 2)
    say(tab, "make notes")
    expect(held(tab, "sources")).to_have_text(["dropped", "chosen"])
    for folder in map(Path, start(tab, console).inputs["sources"]):
        files = (one.relative_to(folder).as_posix() for one in folder.rglob("*") if one.is_file())
        assert sorted(files) == sorted(kept)


def test_two_uploads_are_ordered_and_can_be_swapped(tab, console, save, assert_accessible):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto("/start")
    say(tab, "compare new.md with my old.md")
    expect(tab.locator(".absent")).to_contain_text("new.md")
    drop(tab, "#request", save("new.md"), save("my old.md", "Old."))
    expect(held(tab, "old")).to_have_text(["my old.md"])
    assert_accessible(tab)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360

    tab.get_by_role("button", name="Swap the two").click()
    say(tab, "compare new.md with my old.md in Chinese")
    expect(tab.locator(".launch")).to_have_attribute("data-language", "zh")
    inputs = start(tab, console).inputs
    assert (text_of(inputs["old"]), text_of(inputs["new"])) == (ARTICLE, "Old.")

    files = save("theirs.md"), save("ours.md")
    os.utime(files[1], (0, 86400))
    tab.goto("/start?workflow=compare")
    drop(tab, "h1", *files)
    expect(held(tab, "old")).to_have_text(["ours.md"])
    expect(held(tab, "new")).to_have_text(["theirs.md"])


def test_files_and_values_stay_when_another_file_is_dropped(tab, save):
    tab.goto("/start")
    say(tab, "compare two documents")
    tab.set_input_files("[data-name=old] [type=file]", save("a.md"))
    tab.get_by_text("More options").click()
    tab.fill("#input-question", "the fares")
    drop(tab, "#request", save("b.md"))
    expect(held(tab, "new")).to_have_text(["b.md"])
    expect(held(tab, "old")).to_have_text(["a.md"])
    expect(tab.locator("#input-question")).to_have_value("the fares")
    expect(tab.locator("#input-question")).to_be_visible()

    for away in ("/runs", "/start?workflow=notes"):
        tab.goto(away)
    tab.goto("/start")
    expect(tab.locator("#request")).to_have_value("compare two documents")
    expect(held(tab, "old")).to_have_text(["a.md"])
    expect(held(tab, "new")).to_have_text(["b.md"])
    expect(tab.locator("#input-question")).to_have_value("the fares")

    say(tab, "make notes")
    expect(held(tab, "sources")).to_have_text(["b.md", "a.md"])
    tab.locator("#decision").get_by_role("button", name="Remove b.md").click()
    drop(tab, "#request", save("c.md"))
    expect(held(tab, "sources")).to_have_text(["a.md", "c.md"])


def test_an_upload_shows_its_progress_and_can_be_cancelled(tab, save, tmp_path, assert_accessible):
    tab.goto("/start")
    browser = tab.context.new_cdp_session(tab)
    browser.send("Network.enable")
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 100_000}
    browser.send("Network.emulateNetworkConditions", slow)
    drop(tab, "#request", save("book.md", "a" * 5_000_000))
    expect(tab.locator(".uploading")).to_contain_text(re.compile(r"Uploading book.md[1-9]\d?%"))
    assert_accessible(tab)
    tab.locator(".uploading").get_by_role("button", name="Cancel").click()
    expect(tab.locator(".uploading")).to_have_count(0)

    drop(tab, "#request", save("short.md"))
    expect(tab.locator("#ask li > :first-child")).to_have_text(["short.md"])
    expect(tab.locator("#ask [role=alert]")).to_be_hidden()
    assert [one.name for one in (tmp_path / "home" / "uploads").glob("*/*")] == ["short.md"]


def test_a_time_is_picked_and_what_few_need_is_folded(tab, assert_accessible):
    tab.goto("/start?workflow=post")
    expect(tab.get_by_label("When to publish")).to_have_attribute("type", "datetime-local")
    expect(tab.locator("#input-voice")).to_be_hidden()
    assert_accessible(tab)
    expect(tab.locator(".model a")).to_have_attribute("href", "/settings")

    tab.goto("/start")
    say(tab, "post item 1 on X tomorrow at 9am")
    expect(tab.locator("#input-at")).to_have_value(re.compile("T09:00$"))
    tab.fill("#input-at", "2099-01-05T18:30")
    tab.route("**/api/runs", lambda route: route.fulfill(json={"run": "../start"}))
    with tab.expect_request("**/api/runs") as sent:
        tab.locator(".launch .primary").click()
    at = sent.value.post_data_json["inputs"]["at"]
    assert datetime.fromisoformat(at) == datetime(2099, 1, 5, 18, 30).astimezone()


def test_a_request_with_a_schedule_adds_a_routine(tab, console, save, assert_accessible):
    tab.goto("/start")
    say(tab, "every morning at 8 make my digest")
    expect(tab.locator(".routine")).to_contain_text(re.compile("digest.*08:00"))
    expect(tab.locator(".routine time")).to_contain_text("8:00")
    expect(tab.get_by_text("the server's time zone")).to_be_hidden()
    zone = {"timezoneId": "Asia/Kathmandu"}
    tab.context.new_cdp_session(tab).send("Emulation.setTimezoneOverride", zone)
    tab.reload()
    expect(tab.get_by_text("the server's time zone")).to_be_visible()
    expect(tab.locator(".routine time")).not_to_contain_text("8:00")
    assert_accessible(tab)
    tab.fill("#input-sources", str(feed := save("feed.xml")))
    tab.get_by_role("button", name="Add this routine").click()
    expect(tab.get_by_role("link", name="See your routines")).to_have_attribute(
        "href", "/settings#routines"
    )
    [routine] = console.gatework.routines()
    assert (routine.cron, routine.inputs["sources"]) == ("0 8 * * *", [str(feed)])
    assert console.gatework.runs() == []
