"""The workflow editor in a real browser."""

import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)


def node(tab, path):
    return tab.locator(f'.node[data-path="{path}"]')


def test_a_new_workflow_gets_a_step_is_saved_and_runs(tab, assert_accessible):
    tab.goto("/workflows")
    assert_accessible(tab)
    tab.get_by_label("Name of a new workflow").fill("greet")
    tab.get_by_role("button", name="New").click()
    tab.get_by_role("button", name="Add a step").click()
    tab.fill("#filter", "core.value")
    expect(tab.locator("#offers button:visible")).to_have_count(1)
    assert_accessible(tab)
    tab.keyboard.press("Enter")
    expect(node(tab, "value")).to_be_visible()

    tab.get_by_role("button", name="Save").click()
    tab.get_by_role("link", name="Run", exact=True).click()
    tab.get_by_role("button", name="Start greet").click()
    tab.wait_for_url(re.compile("/runs/"))
    expect(node(tab, "value")).to_have_attribute("data-state", "done")
    expect(tab.locator("#overview")).to_contain_text("hello")


def test_an_error_keeps_the_graph_and_leads_to_its_line(tab, assert_accessible):
    tab.goto("/workflows/greet?new=1")
    expect(node(tab, "first")).to_be_visible()
    tab.fill("#text", tab.input_value("#text").replace("core.value", "core.valu"))
    expect(tab.locator("#problems button")).to_contain_text("Line 7")
    expect(node(tab, "first")).to_be_visible()
    assert_accessible(tab)
    tab.click("#problems button")
    tab.keyboard.type("e")
    expect(tab.locator("#problems")).to_have_text("No errors")

    tab.type("#text", "# unsaved")
    with tab.expect_event("dialog") as warned:
        tab.close(run_before_unload=True)
    assert warned.value.type == "beforeunload"
    warned.value.dismiss()
