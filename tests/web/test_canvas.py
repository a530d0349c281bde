"""The canvas in a real browser."""

import pytest

from support.chat_server import calls, in_turn

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

MARKUP = "<img src=x onerror=alert(1)>"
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


def node(tab, path):
    return tab.locator(f'.node[data-path="{path}"]')


def test_states_follow_a_run_and_the_view_stays(tab, console, save, assert_accessible):
    run = console.gatework.notes(save())
    tab.goto(f"/runs/{run.id}")
    expect(node(tab, "study.propose")).to_have_attribute("data-state", "waiting")
    expect(node(tab, "study").locator(".tally")).to_have_text("0/1")
    expect(tab.locator("#review")).to_have_attribute("href", f"/?run={run.id}")
    expect(tab.locator("#overview")).to_contain_text("Notes: 1 (1 waiting")
    assert_accessible(tab)

    view = tab.locator("#view")
    seen = [view.get_attribute("transform")]
    for key in ("+", "ArrowLeft"):
        tab.press("#graph", key)
        seen.append(view.get_attribute("transform"))
    tab.mouse.move(30, 300)
    tab.mouse.down()
    tab.mouse.move(90, 340)
    tab.mouse.up()
    seen.append(view.get_attribute("transform"))
    assert len(set(seen)) == 4

    console.gatework.approve_all(run.id)
    expect(node(tab, "study").locator(".tally")).to_have_text("1/1")
    expect(tab.locator("#status")).to_have_text("Done")
    assert view.get_attribute("transform") == seen[-1]
    tab.get_by_role("button", name="Fit").click()
    assert view.get_attribute("transform") == seen[0]


def test_a_waiting_run_is_cancelled(tab, console, save):
    tab.goto(f"/runs/{console.gatework.notes(save()).id}")
    tab.once("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Cancel run").click()
    expect(tab.locator("#status")).to_have_text("Cancelled")


def test_a_failed_step_shows_its_error_and_the_run_resumes(tab, console, install, tmp_path):
    ledger = tmp_path / "ledger"
    install("plugins.py", PLUGINS)
    step = f"read: {{uses: desk.read, with: {{path: '{ledger}'}}}}"
    install("workflows/audit.yaml", f"name: audit\nsteps:\n  {step}\n")
    tab.goto(f"/runs/{console.gatework.run('audit').id}")
    node(tab, "read").click()
    expect(tab.locator("#step .notice")).to_contain_text("The ledger is missing.")
    ledger.touch()
    tab.get_by_role("button", name="Resume").click()
    expect(tab.locator("#outputs")).to_have_text("found")


class TestLineage:
    @pytest.fixture
    def settings(self, serve):
        model = serve(in_turn(calls(("remember", {"text": "Likes tea"})), f"Noted {MARKUP}"))
        return {"model": "scripted", "base_url": model.url}

    def test_a_node_opens_down_to_a_tool_call(self, tab, console, install, assert_accessible):
        body = "".join(f"\n## {section}\n\nAs the clerk.\n" for section in SECTIONS)
        install("agents/clerk.md", f"---\ndescription: The clerk.\nmemory: true\n---\n{body}")
        install(
            "workflows/ask.yaml",
            "name: ask\nsteps:\n  ask:\n    uses: agents.ask\n    owner: clerk\n"
            "    proposes: [memory]\n    with: {agent: clerk, input: I like tea}\n",
        )
        tab.goto(f"/runs/{console.gatework.run('ask').id}")
        node(tab, "ask").press("Enter")
        expect(tab.locator("#inputs")).to_contain_text("I like tea")
        for name in ("Turn 1", "Tool remember", "Turn 2"):
            tab.locator("summary", has_text=name).click()
        expect(tab.locator(".tool .value").first).to_contain_text("Likes tea")
        expect(tab.locator(".turn > .value").last).to_have_text(f"Noted {MARKUP}")
        tab.locator("summary", has_text="Request").first.click()
        expect(tab.locator(".turn .value", has_text="As the clerk.").first).to_be_visible()
        assert_accessible(tab)
        tab.keyboard.press("Escape")
        expect(node(tab, "ask")).to_be_focused()


def test_an_item_of_a_list_is_chosen(tab, console, install):
    install(
        "workflows/pair.yaml",
        "name: pair\nsteps:\n  all:\n    each: [ant, bee]\n    steps:\n"
        "      echo: {uses: core.value, with: {value: '{{ item }}'}}\n",
    )
    tab.goto(f"/runs/{console.gatework.run('pair').id}")
    node(tab, "all.echo").click()
    expect(tab.locator("#outputs")).to_have_text("ant")
    tab.get_by_label("Item", exact=True).select_option(index=1)
    expect(tab.locator("#outputs")).to_have_text("bee")
