"""A run's graph, its step panel and what it waits for, in a real browser."""

import json
import re
import threading

import pytest

from support.chat_server import Reply, calls, in_turn

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

MARKUP = "<img src=x onerror=alert(1)>"
KEY = "sk-not-for-any-page"
SECTIONS = ("Knowledge", "Before starting", "Steps", "Discovery", "Troubleshooting")
PLUGINS = """
from pathlib import Path
from gatework import GateworkError, plugin

@plugin("desk.read")
def read(path: str) -> str:
    if not Path(path).exists():
        raise GateworkError("The ledger is missing.")
    return "found"
"""
IDLE = """
import asyncio
from gatework import plugin

@plugin("desk.idle")
async def idle() -> None:
    await asyncio.Event().wait()
"""
AUDIT = """name: audit
inputs: {files: {type: json}}
steps:
  all:
    each: "{{ inputs.files }}"
    steps:
      echo: {uses: core.value, with: {value: "{{ item }}"}}
      read: {uses: desk.read, with: {path: "{{ echo }}"}}
"""
ASK = """name: ask
inputs: {texts: {type: json}}
steps:
  all:
    each: "{{ inputs.texts }}"
    limit: 1
    steps:
      echo: {uses: core.value, with: {value: "{{ item }}"}}
      ask:
        uses: agents.ask
        owner: clerk
        proposes: [memory]
        retry: {max: 1, delay_seconds: 3600}
        with: {agent: clerk, input: "{{ echo }}"}
"""


def node(tab, path):
    return tab.locator(f'.node[data-path="{path}"]')


def show(tab, run, query=""):
    tab.goto(f"/runs/{run}?tab=graph{query}")


def start(tab, console, *texts):
    """Start `ask` in the console's own process, which does not wait for it."""
    body = {"workflow": "ask", "inputs": {"texts": texts}}
    headers = {"Authorization": f"Bearer {console.token}"}
    reply = tab.request.post("/api/runs", data=body, headers=headers)
    assert reply.ok, reply.text()
    return reply.json()["run"]


def expect_state(tab, path, state, words):
    expect(node(tab, path)).to_have_attribute("data-state", state)
    expect(node(tab, path).locator(".states")).to_have_text(words)
    expect(node(tab, path).locator(".states")).to_be_visible()


def test_states_follow_a_run_and_the_view_stays(tab, console, save, assert_accessible):
    run = console.gatework.notes(save())
    show(tab, run.id)
    expect_state(tab, "study.propose", "waiting", "Waiting")
    expect(node(tab, "study").locator(".tally")).to_have_text("0/1")
    assert_accessible(tab)

    view = tab.locator("#view")
    seen = [view.get_attribute("transform")]
    for key in ("+", "ArrowLeft"):
        tab.press("#graph", key)
        seen.append(view.get_attribute("transform"))
    tab.mouse.move(30, 400)
    tab.mouse.down()
    tab.mouse.move(90, 440)
    tab.mouse.up()
    seen.append(view.get_attribute("transform"))
    assert len(set(seen)) == 4

    console.gatework.approve_all(run.id)
    expect(node(tab, "study").locator(".tally")).to_have_text("1/1")
    assert view.get_attribute("transform") == seen[-1]
    tab.get_by_role("button", name="Fit").click()
    frame, drawn = tab.locator("#graph").bounding_box(), view.bounding_box()
    assert frame["y"] < drawn["y"] < drawn["y"] + drawn["height"] < frame["y"] + frame["height"]


def test_nodes_tell_of_unread_files_dropped_writes_and_a_cancelled_run(tab, console, save):
    damaged = save("scan.pdf", "%PDF-1.7 and no more")
    run = console.gatework.notes(save(), damaged)
    show(tab, run.id)
    expect_state(tab, "study", "waiting", "Waiting 1 · Not read 1")
    console.gatework.reject(run.waits[0].id)
    expect_state(tab, "study", "unread", "Not read 1 · Dropped 1")
    expect_state(tab, "study.propose", "dropped", "Dropped 1 · Skipped 1")
    expect(node(tab, "study.read").locator(".tally")).to_have_text("1/2")
    node(tab, "study.propose").press("Enter")
    expect(tab.locator("#proposals .badge")).to_have_text("Dropped")
    node(tab, "study.read").press("Enter")
    expect(tab.locator("#item option:checked")).to_contain_text("scan · Not read")
    expect(tab.locator("#step-unread")).to_contain_text("PDF")

    empty = damaged.with_name("empty")
    empty.mkdir()
    show(tab, console.gatework.notes(empty).id, "&key=collect")
    expect_state(tab, "collect", "unread", "Not read")
    expect_state(tab, "study", "skipped", "Skipped: no items")
    expect_state(tab, "study.read", "skipped", "Skipped")
    expect(tab.locator("#step-unread")).to_contain_text("no files to read")

    run = console.gatework.notes(save("more.md", "# Trams\n\nThe city runs 40 trams every day."))
    console.gatework.cancel(run.id)
    show(tab, run.id, "&lang=zh")
    expect_state(tab, "study.propose", "cancelled", "已取消")
    expect_state(tab, "study", "cancelled", "已取消 1")


def test_a_red_node_opens_the_failed_item_and_leads_to_its_line(
    tab, console, install, save, tmp_path, assert_accessible
):
    install("plugins.py", PLUGINS)
    install("workflows/audit.yaml", AUDIT)
    ledger = tmp_path / "ledger"
    run = console.gatework.run("audit", {"files": [str(save()), str(ledger)]})
    install("workflows/audit.yaml", f"# Edited since.\n{AUDIT}")
    tab.set_viewport_size({"width": 360, "height": 700})
    show(tab, run.id, "&key=all[0].echo")
    expect(tab.locator("#outputs")).to_contain_text("buses.md")
    node(tab, "all.read").click()
    expect(tab.locator("#step .notice")).to_contain_text("The ledger is missing.")
    expect(tab.locator("#step-name")).to_be_in_viewport()
    expect(tab.locator("#step-line a")).to_have_attribute("href", "/workflows/audit?line=9")
    expect(tab.locator("#step-line")).to_contain_text("Resume keeps the old text")
    assert_accessible(tab)

    # A healthy step opens in the same item, and a list leads to what failed in it.
    node(tab, "all.echo").press("Enter")
    expect(tab.locator("#outputs")).to_contain_text("ledger")
    node(tab, "all").press("Enter")
    tab.click("#faults a")
    expect(tab.locator("#step-name")).to_have_text("read")

    tab.context.clear_cookies()
    tab.goto(f"/?token={console.gatework.add_token('Vi', 'view')}")
    show(tab, run.id, "&key=all[1].read")
    expect(tab.locator("#step-line")).to_have_text("Open line 9 of audit")
    expect(tab.locator("#side button")).to_have_text(["Close Esc"])
    ledger.touch()
    console.gatework.resume(run.id)
    expect(tab.locator("#outputs")).to_have_text("found")


def test_labels_of_a_large_graph_are_readable_on_a_phone(tab, console, save):
    tab.set_viewport_size({"width": 360, "height": 700})
    show(tab, console.gatework.notes(save()).id)
    expect(node(tab, "study.propose")).to_have_attribute("data-state", "waiting")
    sizes = tab.locator("#view text:visible").evaluate_all(
        "all => all.map(one => parseFloat(getComputedStyle(one).fontSize) * one.getCTM().a)"
    )
    assert min(sizes) >= 11
    drawn = tab.locator("#view").bounding_box()
    assert 0 <= drawn["x"] <= 360 - drawn["width"]
    tab.locator("#graph").scroll_into_view_if_needed()
    expect(node(tab, "study.propose").locator(".label")).to_be_in_viewport(ratio=0.99)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


class TestRounds:
    @pytest.fixture
    def settings(self, serve, vault):
        return {"vault": str(vault), "model": "scripted", "base_url": serve().url}

    def test_a_redone_item_opens_in_its_current_round(self, tab, console, save):
        run = console.gatework.notes(save())
        show(tab, run.id, "&key=study[0].distil")
        expect(tab.locator("#step-name")).to_have_text("distil")
        console.gatework.reject(run.waits[0].id, why="Shorter, please")
        expect(tab.locator("#round option:checked")).to_have_text("2 · Done")
        tab.select_option("#round", index=0)
        expect(tab.locator("#step .badge").first).to_have_text("Replaced")
        node(tab, "study.propose").press("Enter")
        expect(tab.locator("#round option:checked")).to_have_text("2 · Waiting")


class TestModelCalls:
    @pytest.fixture
    def model(self, serve, monkeypatch):
        monkeypatch.setenv("GATEWORK_API_KEY", KEY)
        monkeypatch.setattr("gatework.agents.call_watch.LOOK_SECONDS", 0.05)
        return serve(in_turn())

    @pytest.fixture
    def settings(self, model, install):
        body = "".join(f"\n## {section}\n\nAs the clerk.\n" for section in SECTIONS)
        install("agents/clerk.md", f"---\ndescription: The clerk.\nmemory: true\n---\n{body}")
        install("workflows/ask.yaml", ASK)
        return {"model": "scripted", "base_url": model.url, "context_tokens": 100_000}

    def test_a_request_is_whole_even_if_refused(self, tab, console, model, assert_accessible):
        text = f"{'I like tea. ' * 2000}{MARKUP}"
        remember = calls(("remember", {"text": "Likes tea"}))
        model.respond = in_turn(remember, Reply(401, f"Bad key {KEY}"))
        run = console.gatework.run("ask", {"texts": [text, "Later"]})
        show(tab, run.id)
        expect_state(tab, "all.ask", "failed", re.compile("^Failed 1"))
        expect_state(tab, "all", "failed", "Failed 1 · Not started 1")
        node(tab, "all.ask").press("Enter")
        expect(tab.locator("#step .notice")).to_contain_text("401")

        tab.locator(".unanswered summary", has_text="Request").click()
        sent, shown = model.requests[1], tab.locator(".unanswered .request")
        expect(shown).to_contain_text("Tool on offer: remember")
        expect(shown).to_contain_text("Call of remember")
        values = shown.locator(".value").all_text_contents()
        [call] = sent["messages"][2]["tool_calls"]
        assert {sent.system, sent.user, *sent.results} <= set(values)
        assert json.loads(values[-2]) == json.loads(call["function"]["arguments"])
        assert text in sent.user
        saved = tab.request.get(shown.locator("a").get_attribute("href")).text()
        assert json.loads(saved)["messages"][0]["text"] == sent.user
        assert KEY in sent.headers["authorization"]
        assert KEY not in tab.content() + saved

        tab.locator("#inputs summary", has_text="input").click()
        tab.locator("#inputs .whole").click()
        expect(tab.locator("#inputs")).to_contain_text(MARKUP)
        for name in ("Turn 1", "Tool remember"):
            tab.locator("summary", has_text=name).click()
        expect(tab.locator(".tool .value").first).to_contain_text("Likes tea")
        tab.locator(".turn summary", has_text="Request").click()
        expect(tab.locator(".turn .request")).to_contain_text("As the clerk.")
        assert_accessible(tab)

        # The refused call stays on record beside the one that was answered.
        model.respond = in_turn("Noted", "Noted")
        console.gatework.resume(run.id)
        expect(tab.locator(".turn")).to_have_count(2)
        expect(tab.locator(".unanswered")).to_contain_text("401")
        tab.keyboard.press("Escape")
        expect(node(tab, "all.ask")).to_be_focused()

    def test_a_halt_fails_the_step_that_met_it_and_stops_the_others(
        self, client, opened, model, install
    ):
        install("plugins.py", IDLE)
        ask = "{uses: agents.ask, with: {agent: clerk, input: Hello}}"
        install(
            "workflows/two.yaml", f"name: two\nsteps:\n  idle: {{uses: desk.idle}}\n  ask: {ask}"
        )
        model.respond = in_turn(Reply(401, "Bad key"))
        states = client.get(f"/runs/{opened(model).run('two').id}/states").json()
        assert (states["ask"]["words"], states["idle"]["words"]) == ("Failed", "Stopped")

    def test_a_live_run_says_what_it_waits_for(self, tab, console, model, assert_accessible):
        go_on = threading.Event()

        def respond(request):
            if "second" in request.user:
                return Reply(400, "Not today")
            if "third" in request.user:
                return Reply(429, "Slow down", headers={"Retry-After": "100"})
            go_on.wait(60)
            return "Noted"

        model.respond = respond
        run = start(tab, console, "first", "second")
        try:
            tab.goto(f"/runs/{run}")
            expect(tab.locator("#activity")).to_contain_text("Waiting for scripted")
            clock = tab.locator("#activity .clock")
            expect(clock).to_have_text(re.compile(r"since \d+:\d\d.* · \d+ s"))
            expect(clock).not_to_have_text(clock.text_content())
            tab.locator("#activity a", has_text="ask · 1. first").click()
            expect(tab.locator(".unanswered .clock")).to_contain_text("since")
            assert_accessible(tab)
            tab.click("#item")
            expect(tab.locator("#item:open")).to_have_count(1)
        finally:
            go_on.set()
        expect(tab.locator("#item option")).to_have_text(["1. first · Done", "2. second · Running"])
        expect(tab.locator("#item:open")).to_have_count(1)
        expect(tab.locator(".unanswered")).to_have_count(0)
        expect(tab.locator("#activity")).to_contain_text(re.compile("Attempt 2 starts.*Not today"))
        console.gatework.cancel(run)
        expect(tab.locator("#activity")).to_be_hidden()

        tab.goto(f"/runs/{start(tab, console, 'third')}")
        expect(tab.locator("#activity")).to_contain_text("rate limit")
