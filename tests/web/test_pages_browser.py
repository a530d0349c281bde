"""The pages in a real browser."""

import pytest

from support.notes import CHINESE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)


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
