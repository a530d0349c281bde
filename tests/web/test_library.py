"""The library's pages: searching, asking, and reading a note beside its source."""

import asyncio
import re
import threading
from html import unescape
from urllib.parse import urlencode

import pytest

from gatework.api.admin.tokens import add_token
from gatework.api.client import home_of
from gatework.library import update
from gatework.web.pages import library_searches
from gatework.web.pages.library_quotes import locate

from support.ask import ANSWER, QUESTION, agents, sentence
from support.chat_server import Reply
from support.notes import ARTICLE, CHINESE, RISE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"width": 360, "height": 740}
FILLER = "".join(
    f"Timetable line {n} lists the stops of that route in order.\n\n" for n in range(700)
)
DEPOT = "The depot keeps a tortoise named Axle."


def write(vault, name, text):
    path = vault / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def note_of(gatework, vault, *sources):
    gatework.approve_all(gatework.notes(*sources).id)
    return next(vault.rglob("*.md"))


def read(client, path, **more):
    return client.get("/library/note", params={"path": str(path), **more})


def fits(tab):
    return tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_hit_opens_the_note_and_its_source_at_the_passage(
    tab, console, save, vault, assert_accessible
):
    long = save("timetable.md", f"{ARTICLE}\n{FILLER}{DEPOT} `{MARKUP}`\n\n{FILLER}")
    note_of(console.gatework, vault, long, save("夜班.md", CHINESE))
    tab.goto("/library")
    expect(tab.locator(".hits h3")).to_have_count(2)
    assert_accessible(tab)

    tab.fill("[name=q]", "客流")
    expect(tab.locator("mark").first).to_have_text("客流")
    tab.locator(".hits li", has=tab.locator(".badge.info")).get_by_role("link").click()
    expect(tab.locator("#note h1")).to_have_text("夜班公交试点")
    expect(tab.locator("#note .lit", has_text="客流")).not_to_have_count(0)
    tab.locator("#note p", has_text="停车费").get_by_role("link").click()
    expect(tab.locator("#sources .lit")).to_have_text(
        "市政府用中心城区的夜间停车费补贴了这次降价。"
    )
    assert_accessible(tab)

    tab.set_viewport_size(PHONE)
    tab.emulate_media(color_scheme="dark")
    tab.goto("/search?q=tortoise&lang=zh")
    assert "/library?q=tortoise" in tab.url
    expect(tab.locator(".hits .where")).to_contain_text("saved/timetable.md")
    expect(tab.locator(".snippet")).to_contain_text(MARKUP)
    tab.locator(".hits a").click()
    expect(tab.locator("#sources .lit", has_text=DEPOT)).to_be_in_viewport()
    assert tab.locator("main img").count() == 0 and fits(tab)
    assert_accessible(tab)
    expect(tab.locator("#sources")).not_to_contain_text("line 200 ")
    tab.locator(".fold").first.click()
    expect(tab.locator("#sources")).to_contain_text("line 200 ")
    tab.get_by_role("button", name="笔记").click()
    expect(tab.locator("#note h1")).to_be_in_viewport()

    tab.goto(f'/library?q=">{MARKUP}')
    expect(tab.locator("[name=q]")).to_have_value(f'">{MARKUP}')


def test_a_first_index_says_how_far_it_is(tab, console, vault, monkeypatch):
    for number in range(2):
        write(vault, f"{number}.md", f"# Day {number}\n\n{DEPOT}")
    seen, put = threading.Event(), update.Update._write

    def slowly(self, read):
        assert read[0][0].endswith("0.md") or seen.wait(60)
        put(self, read)

    monkeypatch.setattr(update, "_FILES_AT_ONCE", 1)
    monkeypatch.setattr(update.Update, "_write", slowly)
    monkeypatch.setattr(library_searches, "PATIENCE_SECONDS", 0.2)
    try:
        tab.goto("/library?q=tortoise")
        expect(tab.locator(".working")).to_contain_text("1 of 2")
        # Reading a note does not wait for the index.
        assert (
            DEPOT in tab.request.get(f"/library/note?{urlencode({'path': vault / '1.md'})}").text()
        )
        asking = tab.request.post(
            "/library/ask", data={"question": DEPOT}, headers={"Origin": console.url}
        )
        assert "1 of 2" in tab.request.get(f"/library/answers/{asking.json()['run']}").text()
    finally:
        seen.set()
    expect(tab.locator(".hits li")).to_have_count(2)


def test_a_view_token_only_searches(tab, console, vault):
    write(vault, "buses.md", ARTICLE)
    run = console.gatework.ask(QUESTION)
    token = add_token(home_of(console.app.state.shared.gatework), "mei", "view")
    tab.goto(f"/library?token={token}")
    expect(tab.locator("#find button")).to_have_text("Search")
    tab.fill("[name=q]", QUESTION)
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="Night buses in Harwick").wait_for()
    tab.goto(f"/library/answers/{run.id}")
    expect(tab.locator("#points")).to_contain_text(RISE)
    expect(tab.locator("#answer")).to_contain_text("No model was used")
    assert tab.locator("main button, main input, main [href='/settings']").count() == 0
    assert len(console.gatework.runs()) == 1


class TestWithAModel:
    @pytest.fixture
    def model(self, serve):
        return serve(agents([sentence(), sentence("Ridership on the night buses rose by 80%.")]))

    @pytest.fixture
    def settings(self, model, vault):
        return {"vault": str(vault), "model": "scripted", "base_url": model.url}

    def test_an_answer_is_cited_followed_up_and_saved(
        self, tab, console, model, opened, save, vault, assert_accessible
    ):
        note_of(opened(), vault, save())
        write(vault, "broken.md", b"\x00\x01\x02" * 50)
        tab.set_viewport_size(PHONE)
        tab.goto("/library")
        tab.fill("[name=q]", "levy")
        with tab.expect_response("**/library/ask") as guessed:
            tab.keyboard.press("Enter")
        assert guessed.value.json() == {"run": None}
        tab.fill("[name=q]", QUESTION)
        tab.keyboard.press("Enter")
        expect(tab.locator("#points .claim")).to_contain_text(ANSWER)
        expect(tab.locator("#refused")).to_contain_text("80%")
        expect(tab.locator(".unread")).to_contain_text("broken.md")
        remarks = tab.locator(".remarks").inner_text()
        assert "Files searched: 2" in remarks and not re.search("broken|gatework ", remarks)
        assert fits(tab)
        assert_accessible(tab)

        tab.locator("#points .citation a").click()
        expect(tab.locator("#sources .lit")).to_have_text(RISE)
        expect(tab.locator("#sources .lit")).to_be_in_viewport()
        tab.go_back()
        tab.get_by_label("Ask a follow-up question").fill("And on the night buses?")
        tab.keyboard.press("Enter")
        expect(tab.locator(".earlier")).to_contain_text(ANSWER)
        expect(tab.locator("#points")).to_be_visible()
        assert any(QUESTION in one.fields.get("earlier", "") for one in model.requests)

        calls = len(model.requests)
        tab.get_by_role("button", name="Save as a note").click()
        expect(tab.locator("#answer")).to_contain_text("waits for approval")
        assert len(model.requests) == calls and not (vault / "Answers").exists()
        console.gatework.approve_all(tab.url.rpartition("/")[2])
        tab.get_by_role("link", name="Open it").click()
        expect(tab.locator("#note")).to_contain_text(ANSWER)
        tab.goto("/library")
        expect(tab.locator(".questions a")).to_have_text(["And on the night buses?", QUESTION])

    def test_a_failed_answer_says_why_and_is_tried_again(self, tab, model, vault):
        write(vault, "buses.md", ARTICLE)
        working, model.respond = model.respond, lambda _: Reply(401, "Bad key")
        tab.goto("/library?q=ridership")
        tab.get_by_role("button", name="Ask").click()
        expect(tab.locator("#answer [role=alert]")).to_contain_text("key")
        expect(tab.locator("#follow")).to_be_hidden()
        model.respond = working
        tab.get_by_role("button", name="Try again").click()
        tab.get_by_role("link", name="Your own note").first.click()
        expect(tab.locator("#note .lit")).to_have_text(RISE)


def test_only_the_librarys_files_and_landed_ones_open(
    client, opened, install, save, vault, tmp_path
):
    mine = write(
        vault, "日记/第 1 天 #a&b.md", "# 今天\n\n下雨了，没有出门，在家里读书。".encode("gb18030")
    )
    assert "在家里读书" in read(client, mine).text
    assert "This file is empty" in read(client, write(vault, "new.md", "")).text
    out = tmp_path / "out"
    step = f"{{uses: files.write, with: {{folder: '{out}', path: a.html, text: '{MARKUP}'}}}}"
    install("workflows/write.yaml", f"name: write\nsteps:\n  write: {step}\n")
    gatework = opened()
    run = gatework.run("write")
    assert read(client, out / "a.html").status_code == 404
    gatework.approve_all(run.id)
    landed = read(client, out / "a.html").text
    assert MARKUP not in landed and MARKUP in unescape(landed)

    for other in (
        save(),
        vault / ".." / "saved" / "buses.md",
        write(vault, ".trash/old.md", "Old"),
        write(vault, "keys.txt", "Secret"),
        write(out, "beside.md", "Not landed"),
        tmp_path / "home" / "gatework.db",
        vault,
        "new.md",
        "",
    ):
        assert read(client, other).status_code == 404, other
    elsewhere = {"path": str(mine), "source": str(save()), "start": 0, "end": 99}
    assert client.get("/library/note/text", params=elsewhere).status_code == 404
    assert RISE not in read(client, mine, source=str(save())).text


def test_a_note_is_rendered_and_links_only_to_the_web_and_the_library(client, vault):
    other = write(vault, "deep/Other note.md", "Other")
    text = (
        "---\ntags: [a]\n---\n> [!tip] Mind\n> ==the **gap**==\n\n- one\n- two words here\n\n"
        "[[other note|wiki]] [near](deep/Other%20note.md) [[absent]] [run](javascript:go()) "
        f"[disk](file:///a.md) <javascript:go()> ![pic](a.png) [web](https://example.org) {MARKUP}"
        "\n\n|d|\n|-:|\n|e|"
    )
    shown = read(client, write(vault, "a.md", text), quote="two words here").text
    note = shown[shown.index("<article") : shown.index("</article>")]
    inside = f"/library/note?{urlencode({'path': other})}"
    assert re.findall('href="(.*?)"', note) == [inside, inside, "https://example.org"]
    assert "<strong>Mind</strong>" in note and "<u>the <strong>gap</strong></u>" in note
    assert '<p class="lit">two words here</p>' in note and "tags: [a]" in note
    assert not re.search(r"<img|style=|\[\[|\]\(", note)
    steps = read(client, write(vault, "b.md", "1. Mix it\n2. Bake it"), quote="…it 2. Bake…").text
    assert steps.count('<p class="lit">') == 2
    assert "cannot be pointed out" in read(client, other, quote="It was once here.").text


def test_a_file_as_long_as_a_book_is_folded(client, vault):
    shown = read(client, write(vault, "book.md", FILLER * 6 + DEPOT), quote=DEPOT).text
    assert f'<mark class="lit">{DEPOT}</mark>' in shown and len(shown) < 30_000


@pytest.mark.parametrize(
    ("quote", "at", "span"),
    [
        ("It rained all day.", 0, (0, 18)),
        ("It rained all day.", 25, (34, 52)),
        ("…rained  all…", 0, (0, 18)),
        ("A point in other words. We stayed in", 0, (19, 32)),
        ("It snowed.", 0, None),
        ("…", 0, None),
    ],
)
def test_a_quote_is_found_however_it_is_laid_out(quote, at, span):
    text = "It rained all day. We stayed in.\n\nIt rained all day."
    assert locate(text, quote, at) == span


def test_a_large_library_answers_at_once_and_then_follows_its_files(client, vault, monkeypatch):
    def page():
        return client.get("/library?q=tortoise").text

    monkeypatch.setattr(library_searches, "MANY_FILES", 0)
    monkeypatch.setattr(library_searches, "PATIENCE_SECONDS", 60)
    write(vault, "depot.md", DEPOT)
    assert "data-pending" not in page()
    write(vault, "yard.md", "The yard has a tortoise too.")

    monkeypatch.setattr(library_searches, "FRESH_SECONDS", 0)
    early = page()
    assert ("data-pending" in early, "depot.md" in early, "yard.md" in early) == (True, True, False)

    searches = library_searches._searches[client.app.state.shared]
    client.portal.call(asyncio.wait, [searches.task])
    monkeypatch.setattr(library_searches, "FRESH_SECONDS", 60)
    later = page()
    assert ("data-pending" in later, "yard.md" in later) == (False, True)
