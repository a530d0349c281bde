"""The workflow editor in a real browser."""

import re

import pytest

from gatework.plugins.registry.skills import BUILT_IN

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

GREET = """name: greet
# Kept.
steps:
  first:
    uses: core.value
    with:
      value: hello  # Kept too.
  second:
    uses: core.value
    with: {value: "{{ first }}"}
"""
SOURCE = "The bus fare is one pound. The depot opens at six. Night buses run on Fridays."


@pytest.fixture
def greet(install):
    install("workflows/greet.yaml", GREET)


def node(tab, path):
    return tab.locator(f'.node[data-path="{path}"]')


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def box(tab, label):
    return tab.locator("#form").get_by_label(label, exact=True)


def holds(tab, text):
    expect(tab.locator("#text")).to_have_value(re.compile(re.escape(text)))


def add(tab, title, step):
    tab.click("#add")
    tab.locator("#offers button", has_text=title).click()
    expect(node(tab, step)).to_have_attribute("aria-pressed", "true")


class TestBuilding:
    @pytest.fixture
    def model(self, serve):
        def respond(request):
            if "claims" not in request.fields:
                return "- The bus fare is one pound.\n- The depot opens at six."
            claims = request.field("claims")
            return {"verdicts": [{"id": one["id"], "verdict": "supported"} for one in claims]}

        return serve(respond)

    @pytest.fixture
    def settings(self, model, vault):
        return {"model": "scripted", "base_url": model.url, "vault": str(vault)}

    def test_read_ask_verify_write_works_on_the_first_run(
        self, tab, console, model, save, tmp_path, monkeypatch, assert_accessible
    ):
        (tmp_path / "work").mkdir()
        monkeypatch.chdir(tmp_path / "work")
        tab.goto("/workflows")
        assert_accessible(tab)
        tab.get_by_label("Name of a new workflow").fill("brief")
        button(tab, "New workflow").click()
        button(tab, "Add the first step").click()
        expect(tab.locator("#offers strong").first).to_have_text("Read a document")
        expect(tab.locator('#offers [data-name="digest"]')).to_contain_text("Gives")
        expect(tab.locator('#offers [data-kind="agent"] strong')).to_have_text(["assistant"])
        expect(tab.locator('#offers [data-name^="notes."]')).to_have_count(0)
        assert_accessible(tab)
        tab.keyboard.press("Enter")
        expect(tab.locator("#gives")).to_contain_text("read.document.text")
        add(tab, "Ask a model", "ask")
        box(tab, "task").fill("List the facts: fares first.")
        add(tab, "Verify against", "verify")
        add(tab, "Write a file", "write")
        expect(tab.locator("#problems")).to_have_text("No errors")
        assert_accessible(tab)

        button(tab, "Run").click()
        tab.wait_for_url(re.compile("/start"))
        tab.locator("#input-source").fill(str(save("fares.txt", SOURCE)))
        tab.get_by_role("button", name="Start brief").click()
        tab.wait_for_url(re.compile("/runs/"))
        expect(tab.locator("#waiting-count")).to_have_text("1")
        console.gatework.approve_all(re.search(r"/runs/([^/?#]+)", tab.url)[1])

        assert "depot opens at six" in (tmp_path / "work/output/brief.md").read_text("utf-8")
        assert model.requests[0].fields == {"task": "List the facts: fares first.", "text": SOURCE}
        judged = [one["claim"] for one in model.requests[1].field("claims")]
        assert judged == ["The bus fare is one pound.", "The depot opens at six."]


def test_the_form_edits_the_text_in_place(tab, greet, assert_accessible):
    tab.goto("/workflows/greet")
    box(tab, "New input").fill("who")
    button(tab, "Add the input").click()
    holds(tab, "inputs:\n  who:\n    type: text\n")
    assert_accessible(tab)
    node(tab, "first").click()
    box(tab, "value").fill("Hi, ")
    box(tab, "Use a value in value").select_option("{{ inputs.who }}")
    holds(tab, '      value: "Hi, {{ inputs.who }}"  # Kept too.\n')
    holds(tab, "# Kept.\nsteps:")

    button(tab, "Remove first").click()
    expect(tab.locator("#problems")).to_contain_text("Nothing here is called 'first'")
    button(tab, "Undo").click()
    expect(tab.locator("#problems")).to_have_text("No errors")

    node(tab, "second").click()
    box(tab, "value").and_(tab.locator('[id*="second"]')).wait_for()
    box(tab, "Use a value in value").select_option("+")
    holds(tab, '    with: {value: "{{ inputs.value }}"}\n')


def test_a_link_opens_at_its_line_where_errors_lead_and_tab_indents(tab, greet):
    tab.goto("/workflows/greet?line=9")
    expect(tab.locator("#numbers [data-here]")).to_have_text("9")
    expect(node(tab, "second")).to_have_attribute("aria-pressed", "true")
    tab.keyboard.press("Backspace")
    expect(tab.locator("#problems button")).to_contain_text("Line 9")
    expect(node(tab, "first")).to_be_visible()
    tab.click("#problems button")
    tab.keyboard.type("e")
    expect(tab.locator("#problems")).to_have_text("No errors")

    tab.keyboard.press("Home")
    tab.keyboard.press("Tab")
    holds(tab, "second:\n      uses")
    tab.keyboard.press("Control+a")
    tab.keyboard.press("Tab")
    holds(tab, "  name: greet\n  # Kept.")
    tab.keyboard.press("Shift+Tab")
    holds(tab, "name: greet\n# Kept.")
    tab.keyboard.press("Escape")
    tab.keyboard.press("Shift+Tab")
    expect(tab.locator("#text")).not_to_be_focused()


def test_a_draft_survives_and_ones_own_workflow_is_deleted(tab, greet, install, tmp_path):
    draft = GREET + "# Unsaved.\n"
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto("/workflows/greet")
    expect(tab.locator("#problems")).to_have_text("No errors")
    tab.fill("#text", draft)
    tab.reload()
    holds(tab, draft)
    tab.get_by_role("link", name="All workflows").click()
    expect(tab.locator("#drafts a")).to_have_text("greet")
    tab.go_back()
    holds(tab, draft)
    install("workflows/greet.yaml", GREET + "# From elsewhere.\n")
    tab.get_by_role("link", name="中文").click()
    holds(tab, draft)
    expect(tab.locator("#draft")).to_contain_text("保存会覆盖")
    expect(tab.locator("#draft-stale")).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    button(tab, "丢弃草稿").click()
    holds(tab, "# From elsewhere.")

    tab.once("dialog", lambda dialog: dialog.accept())
    button(tab, "删除").click()
    tab.wait_for_url(re.compile("/workflows$"))
    expect(tab.locator('a[href^="/workflows/greet"]')).to_have_count(0)
    assert not (tmp_path / "home/skills/desk").exists()


def test_a_copy_of_a_built_in_is_labelled_used_compared_and_removed(tab, console, tmp_path):
    def called():
        workflow, _ = console.gatework._async._home.catalogue.workflow("site")
        return next(iter(workflow.calls().values())).text

    tab.goto("/workflows/site-stops")
    button(tab, "Save").click()
    expect(tab.locator("#toasts")).to_contain_text("no copy was made")
    assert not (tmp_path / "home/skills/site").exists()

    tab.fill("#text", tab.input_value("#text") + "# Mine.\n")
    button(tab, "Save").click()
    expect(tab.get_by_text("Your copy, used in place")).to_be_visible()
    assert called().endswith("# Mine.\n")
    button(tab, "Compare").click()
    expect(tab.locator("#difference :is(ins, del)")).to_have_text(["+# Mine."])
    tab.keyboard.press("Escape")

    tab.once("dialog", lambda dialog: dialog.accept())
    with tab.expect_navigation():
        button(tab, "Remove copy").click()
    expect(tab.get_by_text("Built in", exact=True)).to_be_visible()
    assert called() == (BUILT_IN / "site/workflows/site-stops.yaml").read_text("utf-8")


def test_a_viewer_sees_the_graph_and_the_fields_and_can_change_nothing(tab, console, greet):
    tab.context.clear_cookies()
    tab.goto(f"/?token={console.gatework.add_token('Vi', 'view')}")
    tab.goto("/workflows")
    expect(button(tab, "New workflow")).to_have_count(0)
    tab.goto("/workflows/greet")
    expect(tab.locator("#problems")).to_have_text("No errors")
    node(tab, "first").click()
    expect(box(tab, "value")).to_have_value("hello")
    expect(box(tab, "value")).to_be_disabled()
    expect(tab.locator("#text")).not_to_be_editable()
    expect(tab.locator(".editor-head button:visible, [data-remove], [data-values]")).to_have_count(
        0
    )
