import json
import re

import pytest
from playwright.sync_api import expect

from support.notes import ARTICLE, CHINESE, INVENTION, RISE, agents, honest_points, landed

# A character outside the basic plane counts as two in a browser, and as one in Python.
BUSES = ARTICLE.replace("Harwick", "Harwick 🚌🚌")
LEVY = "The council paid for the cut with a levy on late parking in the town centre."
DIFF = "diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- old\n+new\n same"
SKILL = """
from gatework import Context, Draft, GateworkError, effect, plugin

@effect("desk.change")
class Change:
    def __init__(self, tools): ...
    def observe(self, draft): ...
    def preview(self, proposal): return proposal.draft.change["text"]
    def apply(self, proposal): ...
    def read_back(self, proposal): raise GateworkError("No reply.")
    def undo(self, proposal): ...

@plugin("desk.offer")
async def offer(ctx: Context, text: str, page: str = "") -> str:
    return (await ctx.propose(Draft("desk.change", "A change", {"text": text}, page=page))).state

@plugin("desk.ask")
def ask(ctx: Context, body: str, choices: list[str]) -> str:
    return ctx.question("Which one?", body=body, choices=choices)
"""

expect.set_options(timeout=15_000)


@pytest.fixture
def requests():
    return []


@pytest.fixture
def settings(vault, serve, requests):
    def points(request):
        requests.append(request)
        return [*honest_points(request), *[INVENTION] * (RISE in request.field("source"))]

    return {"vault": str(vault), "model": "scripted", "base_url": serve(agents(points)).url}


@pytest.fixture
def notes(console, save, tab):
    """Take notes on the texts, and open the one about buses."""

    def notes(*texts):
        run = console.gatework.notes(*(save(f"{n}.md", text) for n, text in enumerate(texts)))
        first = next(wait for wait in run.waits if "Night buses" in wait.title)
        tab.goto(f"/?item={first.id}")
        return run

    return notes


@pytest.fixture
def step(console, tmp_path, tab):
    """Run one step of a small skill, and open what it waits for."""

    def step(uses, **given):
        folder = tmp_path / "desk"
        folder.mkdir(exist_ok=True)
        (folder / "plugins.py").write_text(SKILL, encoding="utf-8")
        steps = {"it": {"uses": uses, "proposes": ["desk.change"], "with": given}}
        job = {"name": "job", "steps": steps, "outputs": {"it": "{{ it }}"}}
        (folder / "job.yaml").write_text(json.dumps(job), encoding="utf-8")
        run = console.gatework.run(folder / "job.yaml")
        tab.goto("/")
        return run

    return step


def press(tab, *keys):
    tab.wait_for_selector("#item[data-ready]")
    for key in keys:
        tab.keyboard.press(key)


def told(tab, words):
    expect(tab.locator("#toasts")).to_contain_text(words)


def test_choosing_a_point_lights_exactly_its_quote(tab, notes, assert_accessible):
    notes(BUSES)
    expect(tab.locator("mark.lit")).to_have_text(RISE)
    press(tab, "n")
    assert tab.locator("mark.lit").text_content() == LEVY
    press(tab, "ArrowDown", "ArrowDown")
    expect(tab.locator(".chosen[data-refused] .reason")).to_be_visible()
    assert tab.locator("mark.lit").text_content() == RISE
    assert_accessible(tab)

    tab.set_viewport_size({"width": 390, "height": 800})
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator(".chosen .context mark")).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert_accessible(tab)


def test_a_key_lands_the_note_with_what_was_kept_and_another_undoes_it(tab, notes, vault):
    notes(BUSES)
    press(tab, "n", "n", "n", "s", "a")
    told(tab, "Approved")
    [text] = landed(vault).values()
    assert LEVY in text and INVENTION["claim"] in text
    expect(tab.get_by_text("Nothing waits for you")).to_be_visible()

    tab.keyboard.press("u")
    told(tab, "Undone")
    expect(tab.locator("#standing")).to_contain_text("Undone.")
    expect(tab.locator("#item .verbs")).to_contain_text("Restore and save")
    assert landed(vault) == {}


def test_a_held_or_composing_key_decides_nothing_more(tab, notes, console):
    notes(BUSES, CHINESE)
    press(tab)
    tab.dispatch_event("body", "keydown", {"key": "a", "isComposing": True})
    expect(tab.locator("#item-title")).to_contain_text("Night buses")
    tab.keyboard.down("a")
    told(tab, "Approved")
    press(tab)
    tab.keyboard.down("a")
    tab.keyboard.up("a")
    expect(tab.locator("#item-title")).to_have_text("夜班公交试点")
    assert len(console.gatework.waits()) == 1


def test_a_drop_can_be_taken_back_until_the_next_decision(tab, notes, console, vault):
    notes(BUSES, CHINESE)
    press(tab, "x", "u")
    expect(tab.locator("#item-title")).to_contain_text("Night buses")
    assert len(console.gatework.waits()) == 2
    press(tab, "x")
    press(tab, "a")
    told(tab, "Approved")
    assert console.gatework.waits() == []
    assert list(landed(vault)) == ["Borrow/夜班公交试点.md"]


def test_feedback_is_typed_freely_and_has_the_note_redone(tab, notes, requests, vault):
    [first] = notes(BUSES).waits
    press(tab, "r")
    tab.keyboard.type("a bit more exact")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(f"#item:not([data-id='{first.id}'])")).to_be_visible()
    assert "a bit more exact" in str(requests[-1].field("feedback"))
    assert landed(vault) == {}


def test_an_edit_that_turns_false_is_refused_and_a_note_is_refiled(tab, notes, vault):
    notes(BUSES)
    press(tab, "e")
    tab.get_by_label("Point 1").fill(RISE.replace("30%", "80%"))
    tab.get_by_role("link", name="Library").click()
    tab.wait_for_url("**/library")
    tab.goto("/")
    expect(tab.get_by_label("Point 1")).to_have_value(RISE.replace("30%", "80%"))
    press(tab, "Control+Enter")
    expect(tab.locator(".point[data-refused]", has_text="80%")).to_be_visible()
    press(tab, "c", "1")
    expect(tab.locator(".item-head .chip")).to_contain_text("Learn")
    press(tab, "a")
    told(tab, "Approved")
    [(path, text)] = landed(vault).items()
    assert path.startswith("Learn/") and LEVY in text and "80%" not in text


def test_filters_live_in_the_address_and_left_out_sources_are_shown(tab, notes):
    run = notes(BUSES, CHINESE, CHINESE, "")
    expect(tab.locator("#duplicates")).to_contain_text("2.md")
    expect(tab.locator("#skipped")).to_contain_text("3.md")
    tab.get_by_label("Verdict").select_option(index=2)
    expect(tab.locator("#rows a")).to_have_count(1)
    tab.get_by_label("Run", exact=True).select_option(run.id)
    expect(tab).to_have_url(re.compile(f"verdict=.*run={run.id}"))
    tab.reload()
    expect(tab.locator("#rows a")).to_contain_text(["Night buses"])
    tab.goto("/?category=archive")
    expect(tab.get_by_text("Nothing waits under these filters")).to_be_visible()


def test_changes_from_elsewhere_leave_what_is_being_read(tab, notes, console, save):
    [first] = notes(BUSES).waits
    press(tab, "n")
    console.gatework.notes(save("zh.md", CHINESE))
    expect(tab.locator("#rows a")).to_have_count(2)
    console.gatework.reject(first)
    expect(tab.get_by_text("decided elsewhere")).to_be_visible()
    expect(tab.locator("mark.lit")).to_have_text(LEVY)


def test_markup_in_a_source_stays_text(tab, console, save):
    markup = '<img src="x" onerror="document.title=1"> & {{ 7 * 7 }} </mark><script>1</script>'
    sentence = f"The manual of the night buses prints {markup} on its first page."
    console.gatework.notes(save("manual.txt", f"{sentence}\n\n{LEVY}"))
    tab.goto("/")
    expect(tab.locator(".source-text")).to_contain_text(markup)
    expect(tab.locator(".claim").first).to_contain_text("<img")
    assert tab.locator("main img, main script").count() == 0


@pytest.mark.parametrize("choices", [[], ["tea", "coffee"]])
def test_a_question_is_answered(tab, step, console, choices, assert_accessible):
    run = step("desk.ask", body="Be **exact**, <b>please</b>.", choices=choices)
    expect(tab.locator(".prose strong")).to_have_text("exact")
    expect(tab.locator(".prose")).to_contain_text("<b>please</b>")
    assert_accessible(tab)
    press(tab)
    if not choices:
        tab.get_by_label("Your answer").fill("tea")
    tab.get_by_role("button", name="tea" if choices else "Answer").click()
    expect(tab.get_by_text("Nothing waits for you")).to_be_visible()
    assert console.gatework.show(run.id).outputs == {"it": "tea"}


def test_a_diff_is_coloured_and_an_unknown_outcome_is_resolved(
    tab, step, console, assert_accessible
):
    run = step("desk.offer", text=DIFF)
    expect(tab.locator(".diff .removed")).to_have_text("--- old")
    expect(tab.locator(".diff .added")).to_have_text("+new")
    assert_accessible(tab)
    press(tab, "a")
    expect(tab.get_by_role("button", name="It happened")).to_be_visible()
    assert "Failed to load" in tab.errors.pop()
    press(tab)
    tab.get_by_role("button", name="It happened").click()
    expect(tab.get_by_text("Nothing waits for you")).to_be_visible()
    assert console.gatework.show(run.id).outputs == {"it": "applied"}


def test_a_page_is_previewed_without_an_origin_at_both_widths(tab, step, save):
    step("desk.offer", text="A site", page=str(save("index.html", "<h1>Hello</h1>")))
    heading = tab.frame_locator("iframe").locator("h1")
    assert heading.evaluate("() => origin") == "null"
    expect(tab.locator("iframe")).to_have_js_property("clientWidth", 1280)
    tab.get_by_role("button", name="Phone").click()
    expect(tab.locator("iframe")).to_have_js_property("clientWidth", 390)
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.reload()
    expect(tab.locator(".frame")).to_have_attribute("data-width", "phone")
