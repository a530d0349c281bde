"""The pages in a real browser."""

import re

import pytest

from support.chat_server import calls, in_turn
from support.notes import ARTICLE, CHINESE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=alert(1)>"
SECTIONS = ("Knowledge", "Before starting", "Steps", "Discovery", "Troubleshooting")


def test_search_marks_the_words_and_markup_stays_text(tab, console, save):
    sources = save("夜班.md", CHINESE), save(text=ARTICLE.replace("one pound", f"`{MARKUP}`"))
    console.gatework.approve_all(console.gatework.notes(*sources).id)
    tab.goto("/search")
    tab.fill("[name=q]", "客流")
    expect(tab.locator("mark").first).to_have_text("客流")
    tab.fill("[name=q]", "onerror")
    expect(tab.locator(".snippet").first).to_contain_text(MARKUP)
    tab.goto(f'/search?q=">{MARKUP}')
    expect(tab.locator("[name=q]")).to_have_value(f'">{MARKUP}')
    assert tab.locator("main img").count() == 0


def test_runs_and_the_board_follow_another_process(tab, console, save):
    with tab.expect_response("**/api/events*"):
        tab.goto("/runs")
    run = console.gatework.notes(save())
    expect(tab.locator("tbody .badge.waiting")).to_be_visible()
    with tab.expect_response("**/api/events*"):
        tab.goto("/board")
    expect(tab.get_by_role("region", name="Needs approval")).to_contain_text("Owner: you")
    console.gatework.approve_all(run.id)
    expect(tab.get_by_role("region", name="Done").locator("article")).to_have_count(1)


@pytest.mark.parametrize(
    ("scheme", "language", "width"), [("light", "en", 360), ("dark", "zh", 1280)]
)
def test_every_page_is_accessible_and_fits(
    tab, console, save, assert_accessible, scheme, language, width
):
    console.gatework.approve_all(console.gatework.notes(save()).id)
    console.gatework.notes(save("夜班.md", CHINESE))
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size({"width": width, "height": 740})
    for path in (
        "/start?",
        "/runs?",
        "/board?",
        "/chat?",
        "/search?q=buses&",
        "/start?workflow=absent&",
    ):
        tab.goto(f"{path}lang={language}")
        assert_accessible(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, path
    expect(tab.locator("main .badge")).to_have_text("404")
    tab.errors[:] = [error for error in tab.errors if "404" not in error]


class TestChat:
    @pytest.fixture
    def model(self, serve):
        remember = calls(("remember", {"text": "Likes tea"}))
        return serve(in_turn(remember, f"**Noted.** {MARKUP}", "Tea."))

    @pytest.fixture
    def settings(self, model):
        return {"model": "scripted", "base_url": model.url}

    def test_it_goes_on_and_links_to_its_proposals(self, tab, model, install, assert_accessible):
        body = "".join(f"\n## {section}\n\nAs the clerk.\n" for section in SECTIONS)
        install("agents/clerk.md", f"---\ndescription: The clerk.\nmemory: true\n---\n{body}")
        tab.goto("/chat")
        tab.get_by_label("Agent").select_option("clerk")
        tab.fill("textarea", f"I like tea {MARKUP}")
        tab.press("textarea", "Enter")
        expect(tab.locator(".answer .prose")).to_have_text(f"Noted. {MARKUP}")
        expect(tab.locator(".proposed")).to_have_attribute("href", re.compile(r"^/\?run=\w+"))
        assert tab.locator("main img").count() == 0
        assert_accessible(tab)

        tab.reload()
        expect(tab.locator(".said")).to_have_text(f"I like tea {MARKUP}")
        tab.fill("textarea", "What do I like?")
        tab.press("textarea", "Enter")
        expect(tab.locator(".answer .prose").last).to_have_text("Tea.")
        assert "I like tea" in str(model.requests[-1].body["messages"])
