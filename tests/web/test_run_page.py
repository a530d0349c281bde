"""A run's page opens on what the run made, and says how it turned out."""

import re
from pathlib import Path

import pytest

from gatework.api.admin.tokens import add_token
from gatework.api.blocking import home_behind
from gatework.web.pages import run_viewer

from support.chat_server import Reply
from support.notes import ARTICLE, CHINESE, agents

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "<img src=x onerror=alert(1)>"
PLUGINS = """
from gatework import Context, GateworkError, Workspace, plugin

@plugin("desk.build")
async def build(ctx: Context) -> str:
    page = '<link rel="stylesheet" href="look.css"><h1>Shop</h1>'
    files = {"index.html": page, "look.css": "h1 { color: rgb(1, 2, 3) }"}
    return str(await ctx.workspaces.show(await ctx.workspaces.write(Workspace(), files), "shop"))

@plugin("desk.count")
def count(word: str) -> int:
    if word == "bee":
        raise GateworkError("The bee flew off. Then `gatework resume` it.")
    return len(word)
"""
SHOP = """
name: shop
steps:
  build: {uses: desk.build}
views:
  报告.html: <p></p><script>document.body.append(self.origin)</script>
results:
  - {title: The shop, file: shop/index.html}
  - {title: Report, file: 报告.html}
"""


def pieces(tab):
    return tab.locator("#pieces a")


def test_a_notes_run_opens_on_its_notes_and_links_to_what_landed(
    tab, console, save, assert_accessible
):
    run = console.gatework.notes(save("夜班.md", CHINESE))
    with tab.expect_response("**/overview"):
        tab.goto(f"/runs/{run.id}")
    stages = ["Notes", "Intake", "Classification", "Verification", "Proposals"]
    expect(pieces(tab)).to_have_text(stages)
    expect(tab.locator("#viewer blockquote").first).to_be_visible()
    assert not re.search("--model|gatework setup", tab.inner_text("main"))
    assert tab.locator("#graph").count() == 0
    with tab.expect_download() as saving:
        tab.locator("#download").click()
    assert saving.value.suggested_filename == "02-笔记.md"
    assert saving.value.path().read_bytes() == (run.folder / "02-笔记.md").read_bytes()

    console.gatework.approve_all(run.id)
    expect(tab.locator("#status")).to_have_text("Done")
    expect(tab.locator("#summary")).to_contain_text("1 saved")
    for scheme, language, width in (("dark", "zh", 360), ("light", "en", 1280)):
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size({"width": width, "height": 740})
        tab.goto(f"/runs/{run.id}?file=00-采编清单.md&lang={language}")
        current = tab.locator("#pieces [aria-current]")
        expect(current).to_have_text("采编清单" if language == "zh" else "Intake")
        assert_accessible(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
    tab.get_by_role("link", name="Graph").click()
    expect(tab.locator("#graph")).to_be_visible()
    tab.get_by_role("link", name="Results").click()
    with tab.expect_response("**/library/note?path=*") as opened:
        tab.locator("#landed a").click()
    assert opened.value.ok


def test_reports_digests_posts_and_answers_are_shown(tab, console, save, vault):
    gatework, old = console.gatework, save("old.md")
    new = save("new.md", f"{ARTICLE}\n\nThe fare is now 3 euros. {MARKUP}\n")
    tab.goto(f"/runs/{gatework.run('compare', {'old': str(old), 'new': str(new)}).id}")
    expect(tab.locator("#head h1")).to_have_text("old.md, new.md")
    expect(tab.frame_locator("#viewer iframe").locator("body")).to_contain_text("3 euros")
    tab.get_by_role("link", name="Start again").click()
    expect(tab.locator("[data-name=old] .attachments")).to_contain_text("old.md")
    expect(tab.get_by_label("Do it again")).to_be_checked()
    tab.get_by_role("button", name="Start compare").click()
    expect(tab.locator("#head h1")).to_have_text("old.md, new.md")
    assert len(gatework.runs()) == 2

    tab.goto(f"/runs/{gatework.run('verify', {'file': str(new), 'against': [str(old)]}).id}")
    expect(pieces(tab).first).to_have_text("Verdicts beside the text")
    expect(tab.frame_locator("#viewer iframe").locator("body")).to_contain_text("unconfirmed")

    tab.goto(f"/runs/{gatework.run('digest', {'sources': str(EXAMPLES / 'feeds')}).id}")
    expect(tab.locator("#viewer h1")).to_contain_text("Digest")

    tab.goto(f"/runs/{gatework.run('post', {'sources': str(old)}).id}")
    expect(pieces(tab)).to_have_text(["Post · linkedin", "Post · x", "Master draft"])

    vault.mkdir(exist_ok=True)
    (vault / "fares.md").write_text("# Fares\n\nThe night bus fare is 3 euros.\n", encoding="utf-8")
    tab.goto(f"/runs/{gatework.run('ask', {'question': 'What is the night bus fare?'}).id}")
    expect(tab.locator("#head h1")).to_have_text("What is the night bus fare?")
    expect(tab.locator(".claim").first).to_have_text("The night bus fare is 3 euros.")
    tab.locator(".verdicts a").first.click()
    tab.wait_for_url("**/library/note?*")
    expect(tab.locator("main")).to_contain_text("The night bus fare is 3 euros.")


def test_a_site_keeps_its_styles_and_no_page_has_the_consoles_origin(tab, console, install):
    install("plugins.py", PLUGINS)
    install("workflows/shop.yaml", SHOP)
    install("locales/zh.toml", '"The shop" = "商店"')
    tab.goto(f"/runs/{console.gatework.run('shop').id}?lang=zh")
    expect(pieces(tab)).to_have_text(["商店", "Report"])
    frame = tab.frame_locator("#viewer iframe")
    expect(frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    pieces(tab).last.click()
    expect(frame.locator("body")).to_have_text("null")
    with tab.context.expect_page() as opened:
        tab.locator("#open-file").click()
    expect(opened.value.locator("body")).to_have_text("null")


def test_without_results_the_outputs_are_shown_and_the_whole_is_a_click_away(
    tab, console, install, monkeypatch
):
    monkeypatch.setattr(run_viewer, "MOST_CHARACTERS", 200)
    install(
        "workflows/plain.yaml",
        "name: plain\nsteps:\n  one: {uses: core.value, with: {value: 1}}\noutputs:\n"
        f"  summary: ['{MARKUP}']\n  nothing: []\n  numbers: '{{{{ range(500) | list }}}}'\n",
    )
    tab.goto(f"/runs/{console.gatework.run('plain').id}")
    expect(tab.locator("#summary")).to_contain_text(MARKUP)
    expect(pieces(tab)).to_have_text(["numbers"])
    expect(tab.locator("#viewer")).not_to_contain_text("499")
    tab.get_by_role("link", name="Show the whole").click()
    expect(tab.locator("#viewer")).to_contain_text("499")


def test_a_run_that_fell_short_is_nowhere_just_done(tab, console, save, install):
    gatework, damaged = console.gatework, save("damaged.pdf", "%PDF-1.4 junk")
    install("plugins.py", PLUGINS)
    install(
        "workflows/hive.yaml",
        "name: hive\nsteps:\n  all:\n    each: [ant, bee]\n    steps:\n"
        "      count: {uses: desk.count, with: {word: '{{ item }}'}}\n",
    )
    partly = gatework.approve_all(gatework.notes(save(), damaged).id)
    dropped = gatework.reject(gatework.notes(save("夜班.md", CHINESE)).waits[0].id)
    other = save("other.md", ARTICLE.replace("bus", "tram"))
    cases = [
        (partly, "Partly done", "#unread", "damaged.pdf"),
        (gatework.notes(damaged), "Skipped", "#unread", "The file is damaged"),
        (dropped, "Dropped", "#dropped", "rejected"),
        (gatework.cancel(gatework.notes(other).id), "Cancelled", "#overview", "was cancelled"),
        (gatework.run("hive"), "Partly failed", "#failures", "The bee flew off."),
    ]
    for run, word, part, cause in cases:
        tab.goto(f"/runs/{run.id}")
        expect(tab.locator("#status .badge")).to_have_text(word)
        expect(tab.locator(part)).to_contain_text(cause)
        assert "`gatework" not in tab.inner_text("#overview")
    expect(tab.locator("#failures a")).to_have_text("bee")
    expect(tab.locator("#edit")).to_have_attribute("href", "/workflows/hive")
    for path, holder in (("/runs", "tr"), ("/board", "article")):
        tab.goto(path)
        for run, word, _, _ in cases:
            own = tab.locator(holder, has=tab.locator(f"[href='/runs/{run.id}']"))
            expect(own.locator(".outcome")).to_have_text(word)


class TestWithAModel:
    @pytest.fixture
    def model(self, serve):
        return serve(lambda _: Reply(401, "bad key"))

    @pytest.fixture
    def settings(self, model, vault):
        return {"vault": str(vault), "model": "scripted", "base_url": model.url}

    def test_a_refused_key_fails_the_run_which_can_be_dismissed_and_resumed(
        self, tab, console, save, model, assert_accessible
    ):
        run = console.gatework.notes(save())
        tab.goto("/board")
        failed = tab.get_by_role("region", name="Failed")
        expect(failed).to_contain_text("401")
        failed.get_by_role("button", name="Dismiss").click()
        expect(tab.locator("article")).to_have_count(0)
        tab.goto("/runs")
        expect(tab.locator("tbody tr")).to_have_count(0)
        tab.get_by_role("link", name="Dismissed").click()
        tab.get_by_role("link", name="buses.md").click()
        expect(tab.locator("#status")).to_have_text("Failed")
        expect(tab.locator("#run-error")).to_contain_text("401")
        assert_accessible(tab)

        viewer = add_token(home_behind(console.gatework), "guest", "view")
        seen = tab.request.get(f"/runs/{run.id}", headers={"Authorization": f"Bearer {viewer}"})
        assert "401" in seen.text() and "data-post" not in seen.text()

        model.respond = agents()
        tab.get_by_role("button", name="Resume").click()
        expect(tab.locator("#status")).to_have_text("Waiting")
        expect(tab.locator("#head")).not_to_contain_text("Dismissed")
        tab.once("dialog", lambda dialog: dialog.accept())
        tab.get_by_role("button", name="Cancel run").click()
        expect(tab.locator("#status")).to_have_text("Cancelled")

    def test_a_failed_run_can_go_on_with_the_model_that_is_chosen_now(
        self, tab, console, save, serve
    ):
        run, other = console.gatework.notes(save()), serve()
        console.gatework.settings.save(model="other", base_url=other.url)
        console.app.state.shared.take_up_settings(["model", "base_url"])

        tab.goto(f"/runs/{run.id}")
        tab.get_by_role("button", name="Resume with other").click()

        expect(tab.locator("#status")).to_have_text("Waiting")
        assert len(other.requests) == 3

    def test_a_model_that_was_turned_off_gets_no_more_text_without_consent(
        self, tab, console, save, model
    ):
        run = console.gatework.notes(save())
        console.gatework.settings.save(model="offline", base_url="")
        console.app.state.shared.take_up_settings(["model", "base_url"])
        model.respond, sent = agents(), len(model.requests)

        tab.goto(f"/runs/{run.id}")
        tab.once("dialog", lambda dialog: dialog.dismiss())
        tab.get_by_role("button", name="Resume").click()
        expect(tab.locator("body")).to_contain_text("Nothing was sent.")
        assert len(model.requests) == sent

        tab.once("dialog", lambda dialog: dialog.accept())
        tab.get_by_role("button", name="Resume").click()
        expect(tab.locator("#status")).to_have_text("Waiting")
        note = console.gatework.waits()[0].id
        sent_back = tab.request.post(
            f"/api/proposals/{note}/reject",
            data={"why": "shorter"},
            headers={"Origin": console.url},
        )
        assert sent_back.json()["error"]["code"] == "earlier-model"
        tab.errors = [one for one in tab.errors if "409" not in one]

    def test_a_run_that_reached_its_budget_goes_on_with_a_higher_one(
        self, tab, console, save, model
    ):
        model.respond = agents()
        run = console.gatework.run("notes", {"sources": [str(save())]}, budget="calls=1")
        tab.goto(f"/runs/{run.id}")
        tab.get_by_label("New total: calls").fill("20")
        tab.get_by_role("button", name="Resume").click()
        expect(tab.locator("#status")).to_have_text("Waiting")
