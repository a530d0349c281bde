"""What Review says is what happened: undo and redo, failed redos, a lost network, roles."""

import json
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from gatework import Context, Look, Phrase

from support.chat_server import Reply
from support.notes import ARTICLE, CHINESE, INVENTION, RISE, agents, honest_points, landed

BUSES, NIGHT = "Night buses in Harwick", "夜班公交试点"
TRAMS = "# Trams\n\nThe trams of Eastby run every six minutes on weekdays until midnight.\n"
RESUME = """# Mara Lind

Ferry engineer, mara@example.org

## Experience

Fjord Works, Engineer, 2019 - 2024

- Cut charging time by 40% on 6 ferries

## Education

Bergen College, BSc Physics, 2015 - 2018
"""
PHONE = {"width": 360, "height": 740}
SKILL = """
from gatework import (
    Context, Document, Draft, GateworkError, Highlight, Point, Review, effect, plugin,
)
from pathlib import Path

@effect("desk.change")
class Change:
    def __init__(self, tools): ...
    def observe(self, draft): ...
    def preview(self, proposal): return proposal.draft.change["text"] + "+" * len(proposal.kept)
    def apply(self, proposal): ...
    def read_back(self, proposal): return {}
    def undo(self, proposal): ...

@plugin("desk.write")
def write(feedback: list[str], fault: str) -> str:
    if feedback and Path(fault).exists():
        raise GateworkError("The model refused the key.")
    return " ".join(["Draft", *feedback])

@plugin("desk.offer")
async def offer(ctx: Context, text: str) -> str:
    marks = [Highlight("two", "Ask Mei", 4, 7)]
    marks += [Highlight("x", "", n, n + 1) for n in (9, 11, 13)]
    source = Document("a.txt", "one two\\n\\nx x x", highlights=(*marks, Highlight("lost")))
    points = [Point("1", "Two", "supported", start=0, end=7), Point("2", "I quit", speaker="user")]
    options, review = {"1": {"title": "More"}}, Review(points=points, sources=[source])
    draft = Draft("desk.change", "A change", {"text": text}, options=options, review=review)
    return (await ctx.propose(draft)).state

@plugin("desk.ask")
def ask(ctx: Context, fault: str) -> str:
    return write([ctx.question("Which colour?")], fault)
"""

expect.set_options(timeout=15_000)


class Model:
    """It holds its answers while `free` is clear, and refuses them while `refuses`."""

    def __init__(self):
        self.free, self.refuses = threading.Event(), False
        self.free.set()
        self.respond = agents(self.points)

    def points(self, request):
        source = request.field("source")
        if "Eastby" in source:
            return [{"claim": "The trams run every 90 seconds.", "quote": "The trams of Eastby"}]
        return [*honest_points(request), *[INVENTION] * (RISE in source)]

    def __call__(self, request):
        self.free.wait(60)
        return Reply(401, "Bad key") if self.refuses else self.respond(request)


@pytest.fixture
def model():
    model = Model()
    yield model
    model.free.set()


@pytest.fixture
def settings(vault, serve, model):
    return {"vault": str(vault), "model": "scripted", "base_url": serve(model).url}


@pytest.fixture
def notes(console, save, tab):
    def notes(*texts):
        run = console.gatework.notes(*(save(f"{n}.md", text) for n, text in enumerate(texts)))
        first = next(wait for wait in run.waits if BUSES in wait.title)
        tab.goto(f"/?item={first.id}")
        return first

    return notes


@pytest.fixture
def fault(tmp_path):
    """While this file exists, the small skill fails on feedback and on answers."""
    (path := tmp_path / "fault").touch()
    return path


@pytest.fixture
def job(console, tmp_path, fault):
    def job(name):
        folder = tmp_path / "desk"
        folder.mkdir(exist_ok=True)
        (folder / "plugins.py").write_text(SKILL, encoding="utf-8")
        write = {"uses": "desk.write", "with": {"feedback": "{{ feedback }}", "fault": str(fault)}}
        offer = {"uses": "desk.offer", "proposes": ["desk.change"], "with": {"text": "{{ write }}"}}
        steps = {
            "change": {"write": write, "it": offer | {"on_reject": {"back_to": "write", "max": 3}}},
            "question": {"it": {"uses": "desk.ask", "with": {"fault": str(fault)}}},
        }
        text = json.dumps({"name": name, "steps": steps[name], "outputs": {"it": "{{ it }}"}})
        (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
        return console.gatework.run(folder / f"{name}.yaml")

    return job


def press(tab, *keys):
    tab.wait_for_selector("#item[data-ready]")
    for key in keys:
        tab.keyboard.press(key)


def click(tab, name):
    press(tab)
    tab.locator("#item").get_by_role("button", name=name).click()


def told(tab, words):
    expect(tab.locator("#toasts")).to_contain_text(words)


def send_back(tab, words):
    press(tab, "r")
    tab.keyboard.type(words)
    tab.keyboard.press("Control+Enter")


def drop_and_wait(tab):
    """A held drop is sent when the user turns away, as it is after five seconds."""
    press(tab, "x")
    with tab.expect_response("**/reject"):
        tab.dispatch_event("html", "visibilitychange")


def test_undo_takes_back_the_last_decision_names_it_and_can_be_redone(
    tab, notes, vault, assert_accessible
):
    notes(ARTICLE, CHINESE)
    press(tab, "a")
    link = tab.locator("#toasts").get_by_role("link", name="Open the note").get_attribute("href")
    assert parse_qs(urlsplit(link).query) == {"path": [str(vault / "Borrow" / f"{BUSES}.md")]}
    saved = landed(vault)
    drop_and_wait(tab)

    tab.keyboard.press("u")
    told(tab, f"Brought back: {NIGHT}")
    expect(tab.locator("#item-title")).to_have_text(NIGHT)
    assert landed(vault) == saved
    assert_accessible(tab)
    tab.keyboard.press("U")
    told(tab, f"Dropped: {NIGHT}")
    tab.reload()
    tab.keyboard.press("u")
    told(tab, "Brought back")
    tab.keyboard.press("u")
    told(tab, f"Undone: {BUSES}")
    assert landed(vault) == {}
    tab.keyboard.press("U")
    told(tab, f"Restored: {BUSES}")
    assert landed(vault) == saved

    tab.get_by_text("Dropped or undone").click()
    tab.locator("#gone li", has_text=NIGHT).get_by_role("button", name="Restore").click()
    told(tab, f"Restored: {NIGHT}")
    assert len(landed(vault)) == 2


def test_typing_at_a_question_answers_it_and_a_failure_after_it_stays(
    tab, notes, job, fault, console, vault
):
    run = job("question")
    notes(ARTICLE)
    press(tab, "a")
    told(tab, "Approved")
    press(tab, "Escape")
    expect(tab.get_by_label("Your answer")).not_to_be_focused()
    tab.keyboard.type("ucolour 2; ok")
    tab.reload()
    expect(tab.get_by_label("Your answer")).to_have_value("ucolour 2; ok")
    assert len(landed(vault)) == 1

    click(tab, "Answer")
    expect(tab.locator("#standing")).to_contain_text("The model refused the key.")
    fault.unlink()
    click(tab, "Resume")
    told(tab, "Answered: Which colour?")
    assert console.gatework.show(run.id).outputs == {"it": "Draft ucolour 2; ok"}


def test_an_approval_that_wrote_nothing_says_so(tab, notes, console, vault):
    first = notes(ARTICLE, TRAMS)
    # Another copy of the vault has synced the same note into its place.
    (vault / "Borrow").mkdir(parents=True)
    (vault / "Borrow" / f"{BUSES}.md").write_text(first.detail["preview"], encoding="utf-8")
    before = landed(vault)

    press(tab, "a")
    told(tab, f"Nothing was saved: {BUSES}")
    expect(tab.locator("[data-lands]")).to_contain_text("Nothing is saved unless")
    press(tab, "a")
    told(tab, "No point was supported")
    expect(tab.locator("#toasts")).not_to_contain_text("Approved")
    assert landed(vault) == before


def test_the_preview_is_the_file_and_ticks_outlast_an_edit_and_a_refiling(tab, notes, vault):
    notes(ARTICLE)
    tab.get_by_label("Keep").check()
    tab.get_by_text("Saves as").click()
    expect(tab.locator("[data-lands]")).to_contain_text(INVENTION["claim"])

    press(tab, "e")
    tab.get_by_label("Point 2").fill("")
    tab.once("dialog", lambda dialog: dialog.dismiss())
    tab.keyboard.press("Escape")
    expect(tab.get_by_label("Point 2")).to_have_value("")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(".point")).to_have_count(3)
    press(tab, "e")
    tab.get_by_label("Point 1").fill("Never mind.")
    tab.once("dialog", lambda dialog: dialog.accept())
    tab.keyboard.press("Escape")
    press(tab, "c", "1")
    expect(tab.locator(".item-head .chip")).to_contain_text("Learn")

    expect(tab.get_by_label("Keep")).to_be_checked()
    expect(tab.locator("[data-lands]")).to_contain_text(INVENTION["claim"])
    preview = tab.locator("[data-lands]").text_content()
    press(tab, "a")
    told(tab, "Approved")
    assert landed(vault) == {f"Learn/{BUSES}.md": preview}


def test_a_note_that_is_sent_back_keeps_its_place_through_an_outage_and_a_401(
    tab, notes, model, vault, assert_accessible
):
    notes(ARTICLE, CHINESE)
    row = tab.locator("#rows a", has_text=BUSES)
    order = tab.locator(".row-title").all_text_contents()
    tab.context.set_offline(True)
    send_back(tab, "shorter")
    expect(tab.locator("[data-fault]")).to_contain_text("does not answer")
    expect(tab.get_by_label("What should change?")).to_have_value("shorter")
    expect(row).to_be_visible()
    tab.context.set_offline(False)

    model.free.clear()
    model.refuses = True
    tab.keyboard.press("Control+Enter")
    expect(row).to_contain_text("Being redone")
    expect(tab.locator("#standing")).to_contain_text("You wrote: shorter")
    press(tab, "a")
    model.free.set()
    expect(row).to_contain_text("Redo failed")
    expect(tab.locator("#failed-redo")).to_contain_text("Bad key")
    expect(tab.locator("#failed-redo")).not_to_contain_text("gatework ")
    assert_accessible(tab)

    model.refuses = False
    click(tab, "Resume")
    expect(tab.locator("#item[data-ready] [data-do=approve]")).to_be_visible()
    expect(row).not_to_contain_text("edo")
    expect(tab.locator("#item-title")).to_have_text(BUSES)
    assert (tab.locator(".row-title").all_text_contents(), landed(vault)) == (order, {})

    tab.context.set_offline(True)
    press(tab, "a")
    told(tab, f"Not confirmed: {BUSES}")
    expect(row).to_be_visible()
    tab.errors[:] = [one for one in tab.errors if "ERR_INTERNET_DISCONNECTED" not in one]


def test_any_change_whose_redo_fails_stays_and_its_drop_never_undoes_another(tab, job, fault):
    job("change")
    tab.goto("/")
    tab.get_by_label("Also keep").check()
    expect(tab.locator("[data-lands]")).to_have_text("Draft+")
    send_back(tab, "shorter")
    expect(tab.locator("#standing")).to_contain_text("The model refused the key.")
    expect(tab.locator("#rows a")).to_contain_text("Redo failed")
    fault.unlink()
    click(tab, "Resume")
    expect(tab.locator("[data-lands]")).to_have_text("Draft shorter+")

    drop_and_wait(tab)
    tab.keyboard.press("u")
    told(tab, "Cannot be undone: A change")

    fault.touch()
    job("change")
    expect(tab.locator("[data-lands]")).to_have_text("Draft")
    send_back(tab, "longer")
    expect(tab.locator("#standing")).to_contain_text("refused")
    tab.goto("/")
    click(tab, "Drop")
    expect(tab.locator("#standing")).to_contain_text("Dropped.")
    expect(tab.locator("#rows a")).to_have_count(0)


def test_a_viewer_on_a_phone_reads_the_source_and_decides_nothing(
    tab, job, console, assert_accessible
):
    job("change")
    tab.context.clear_cookies()
    tab.set_viewport_size(PHONE)
    tab.goto(f"/?token={console.gatework.add_token('Vi', 'view')}")
    press(tab, *"xaruUecs")
    assert tab.locator("#toasts").text_content() == ""
    assert tab.locator("[data-do=undo], [name=keep], #item form").count() == 0
    expect(tab.locator(".point.own .badge")).to_have_text("Your own words")
    expect(tab.locator(".point.own")).to_have_css("border-left-style", "dashed")

    click(tab, "In the source")
    expect(tab.locator("mark.lit").first).to_be_in_viewport()
    expect(tab.locator("[data-highlight]")).to_have_text(["lost", "two", "x", "x", "x"])
    expect(tab.locator(".comment").last).to_have_text("You wrote Ask Mei")
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert_accessible(tab)
    click(tab, "Back")
    expect(tab.get_by_role("button", name="In the source")).to_be_focused()
    assert len(console.gatework.waits()) == 1


@pytest.mark.parametrize("settings", [{}])
def test_a_sites_designs_show_in_its_question_and_feedback_leads_to_its_next_version(
    tab, console, save, tmp_path, monkeypatch
):
    async def look(*_):
        return Look([], [], [], [], Phrase("Not looked at.", "未查看。"))

    monkeypatch.setattr(Context, "look", look)
    resume = save("cv.md", RESUME)
    [facts] = console.gatework.site(resume, to=tmp_path / "site").waits
    [design] = console.gatework.answer(facts.id, "ok").waits
    console.gatework.answer(design.id, "open colour")
    tab.goto("/")

    page = tab.frame_locator("iframe")
    expect(page.locator("iframe").first.content_frame.locator("h1")).to_contain_text("Mara Lind")
    page.get_by_role("link").first.click()
    expect(page.locator("iframe")).to_have_count(0)
    click(tab, "First page")
    expect(page.locator("iframe").first).to_be_visible()

    tab.get_by_label("Your answer").fill("ok")
    click(tab, "Answer")
    first = tab.locator("#item[data-kind=change]").get_attribute("data-id")
    send_back(tab, "colour 2")
    expect(tab.locator(f"#item:not([data-id='{first}'], [data-stage])")).to_be_visible()
    expect(tab.locator("#rows a")).to_have_count(1)
