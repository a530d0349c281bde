"""Real Chromium, against pages on loopback."""

import asyncio
import os
import signal
import threading
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from playwright.async_api import async_playwright

from gatework.sources import Reader, limits
from gatework.sources.browser import (
    BrowserSettings,
    find_browser,
    host_delays,
    launch,
    log_in,
    tabs,
    visit,
)
from gatework.system import addresses
from gatework.types import Refused, Source

from support import need
from support.site import Site, page, reply

pytestmark = pytest.mark.anyio

LOGIN = "<title>Log in</title><p>Please log in to continue.</p><input type=password>"
PDF = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources"
    b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
    b"4 0 obj<</Length 74>>stream\n"
    b"BT /F 12 Tf 50 700 Td (Tea grows on hills, and is picked in spring.) Tj ET\n"
    b"endstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
)


@pytest.fixture
def settings(tmp_path, monkeypatch):
    need(find_browser(), "no Chrome, Edge or Chromium")
    monkeypatch.setattr(host_delays, "REST_SECONDS", 0)
    return BrowserSettings(tmp_path / "profile")


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
async def reader(db, settings):
    reader = Reader(db, browser=settings)
    yield reader
    await reader.aclose()


@pytest.fixture
def read(reader, site):
    return lambda path, **how: reader.read(Source(site.url + path), allow_private=True, **how)


async def test_late_lazy_and_shadowed_text_is_read_behind_a_short_link(read, site):
    site.pages["/s"] = reply(status=302, location="/hop")
    site.pages["/hop"] = "<script>setTimeout(() => location = '/tea', 200)</script>"
    site.pages["/more"] = "<p>The lazy paragraph tells how the leaves are rolled and dried.</p>"
    site.pages["/tea"] = page("""<div id=late></div><x-note>slotted words</x-note>
        <div style="height: 6000px"></div><div id=end>&nbsp;</div><script>
        alert("Hello");
        document.querySelector("x-note").attachShadow({mode: "open"}).innerHTML =
            "<p>The shadowed paragraph about the harvest holds <slot></slot>.</p>";
        setTimeout(() => late.innerHTML = "<p>迟到的段落讲的是茶叶如何萎凋。</p>", 300);
        new IntersectionObserver(async ([seen]) => {
            if (seen.isIntersecting) end.innerHTML = await (await fetch("/more")).text();
        }).observe(end)</script>""")

    document = (await read("/s")).document

    assert (document.location, document.link) == (f"{site.url}/s", f"{site.url}/tea")
    assert "迟到的段落" in document.text
    assert "The lazy paragraph" in document.text
    assert "holds slotted words" in document.text
    assert not document.gaps


async def test_files_are_parsed_and_errors_are_explained(read, site, monkeypatch):
    site.pages["/paper"] = reply(PDF, content_type="application/pdf")
    site.pages["/get"] = reply(
        "*茶*长在山上。".encode("gbk"),
        content_type="application/octet-stream",
        content_disposition="attachment; filename*=UTF-8''%E8%8C%B6.md",
    )
    site.pages["/cut"] = reply("Tea grows", content_type="text/plain", content_length=500)
    site.pages["/down"] = reply(page(), 500)
    site.pages["/loop"] = reply(status=302, location="/loop")
    site.pages["/members"] = reply(status=403)

    assert "Tea grows on hills" in (await read("/paper")).document.text
    assert site.visits == ["/paper"]
    assert (await read("/get")).document.title == "茶"
    assert (await read("/cut")).code == "unreachable"
    assert (await read("/gone")).code == "missing"
    assert "HTTP 500" in (await read("/down")).reason.en
    assert "TOO_MANY_REDIRECTS" in (await read("/loop")).reason.en
    assert (await read("/members")).code == "blocked"
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 50)
    assert (await read("/paper")).code == "too_large"


async def test_a_hung_page_times_out_and_an_endless_one_says_so(read, site, monkeypatch):
    site.pages["/hung"] = page("<script>while (true);</script>")
    site.pages["/feed"] = page("""<script>let n = 0; setInterval(() => document.body
        .insertAdjacentHTML("beforeend", `<p>Post ${n++} of many.</p>`), 50)</script>""")
    monkeypatch.setattr(visit, "SETTLE_SECONDS", 1)

    assert "still loading" in (await read("/feed")).document.gaps[-1].en
    monkeypatch.setattr(visit, "LOAD_SECONDS", 1)
    assert (await read("/hung")).code == "timeout"


@pytest.mark.parametrize(
    "player",
    [
        "<video><track kind=captions src=/a.vtt></video>",
        """<video></video><button class=ytp-subtitles-button aria-pressed=false
        onclick="fetch('/api/timedtext').then(r => r.text())">CC</button>""",
    ],
)
async def test_captions_are_switched_on_and_read(read, site, player):
    site.pages["/watch"] = page(f"<meta property=og:type content=video.other>{player}")
    site.pages["/a.vtt"] = reply(
        "WEBVTT\n\n01:05.000 --> 01:09.000\nWarm the pot first.\n", content_type="text/vtt"
    )
    site.pages["/api/timedtext"] = reply(
        '{"events": [{"tStartMs": 65000, "segs": [{"utf8": "Warm the pot first."}]}]}',
        content_type="application/json",
    )

    document = (await read("/watch")).document

    assert "1:05" in document.place(document.text.index("Warm the pot"))


async def test_a_public_page_cannot_lead_to_a_private_one(reader, site, monkeypatch):
    assert "allow_private" in (await reader.read(Source(site.url))).reason.en
    with Site() as private:
        monkeypatch.setattr(addresses, "is_private", lambda url: url.startswith(private.url))
        site.pages["/away"] = reply(status=302, location=private.url)
        site.pages["/script"] = f"<script>location = '{private.url}'</script>"
        site.pages["/tea"] = page(f"""<img src={private.url}/a><iframe src={private.url}></iframe>
            <img src=/away><iframe src=/away></iframe><script>fetch("{private.url}/b")</script>""")
        results = [await reader.read(Source(site.url + path)) for path in site.pages]

    assert [result.code for result in results] == ["private", "private", ""]
    assert private.visits == []


async def test_a_login_clears_a_paused_host(read, site, settings, monkeypatch):
    site.pages["/a"] = lambda sent: page() if "member=1" in sent.get("cookie", "") else LOGIN
    site.pages["/login"] = reply("Welcome", set_cookie="member=1; HttpOnly")
    monkeypatch.setattr(tabs, "IDLE_SECONDS", 2)
    own_profile, windows = launch.own_profile, []

    async def user_closes_window(context):
        tab = context.pages[0]
        saved = settings.profile / "session-cookies.json"
        while "member" not in saved.read_text(encoding="utf-8"):
            await asyncio.sleep(0.1)
        await tab.close()

    @asynccontextmanager
    async def without_a_screen(playwright, settings, visible):
        async with own_profile(playwright, settings) as context:
            windows.append(asyncio.create_task(user_closes_window(context)))
            yield context

    monkeypatch.setattr(launch, "PROFILE_WAIT_SECONDS", 60)
    monkeypatch.setattr(launch, "own_profile", without_a_screen)
    monkeypatch.setenv("DISPLAY", "unused")

    results = await asyncio.gather(*(read(f"/a?{n}") for n in range(3)))
    assert [result.code for result in results] == ["paused"] * 3
    await log_in(settings, f"{site.url}/login")
    assert (await read("/a")).code == "paused"
    assert "terrace" in (await read("/a", attempt=1)).document.text
    assert site.visits == ["/a", "/a", "/login", "/a"]


async def test_logging_in_needs_a_screen_and_a_free_profile(read, site, settings, monkeypatch):
    monkeypatch.setattr(launch, "PROFILE_WAIT_SECONDS", 0)
    monkeypatch.setattr(tabs, "IDLE_SECONDS", 600)
    monkeypatch.setattr(launch, "_has_display", lambda: False)
    with pytest.raises(Refused, match="no screen"):
        await log_in(settings)
    await read("/gone")
    monkeypatch.setattr(launch, "_has_display", lambda: True)
    with pytest.raises(Refused, match="in use"):
        await log_in(settings)


async def test_a_browser_that_dies_costs_only_its_open_page(read, reader, site):
    asked, finished = threading.Event(), threading.Event()
    site.pages["/slow"] = lambda _: asked.set() or (finished.wait(60) and "")
    site.pages["/tea"] = page()

    async def kill():
        session = await reader._links._tabs._context.browser.new_browser_cdp_session()
        found = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        pid = next(process["id"] for process in found if process["type"] == "browser")
        os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    both = asyncio.gather(read("/slow"), read("/tea"))
    await asyncio.to_thread(asked.wait, 60)
    await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(kill(), reader._links._loop))
    lost, kept = await both
    finished.set()

    assert (lost.code, kept.code) == ("unreachable", "")


async def test_the_everyday_browser_lends_its_login_and_keeps_its_tabs(
    db, settings, site, tmp_path, monkeypatch
):
    site.pages["/mine"] = reply("<input id=draft>", set_cookie="member=1")
    site.pages["/a"] = lambda sent: page() if "member=1" in sent.get("cookie", "") else LOGIN
    folder = tmp_path / "everyday"
    monkeypatch.setattr("gatework.sources.browser.executables._everyday_profiles", lambda: [folder])

    async def code(**how):
        reader = Reader(db, browser=replace(settings, **how))
        try:
            return (await reader.read(Source(f"{site.url}/a"), allow_private=True)).code
        finally:
            await reader.aclose()

    async with async_playwright() as playwright:
        everyday = await playwright.chromium.launch_persistent_context(
            folder, executable_path=find_browser(), args=["--remote-debugging-port=0"]
        )
        mine = everyday.pages[0]
        await mine.goto(f"{site.url}/mine")
        await mine.fill("#draft", "half a letter")
        port = (folder / "DevToolsActivePort").read_text(encoding="utf-8").split()[0]

        assert await code(everyday=True) == ""
        with monkeypatch.context() as behind_a_proxy:
            behind_a_proxy.setenv("http_proxy", site.url)
            behind_a_proxy.setenv("no_proxy", "example.com")
            assert await code(cdp=f"http://127.0.0.1:{port}") == ""
        assert await mine.input_value("#draft") == "half a letter"
        assert everyday.pages == [mine]
        assert not settings.profile.exists()
        await everyday.close()

    assert await code(everyday=True) == "blocked"
    assert await code(cdp=site.url) == "no_browser"
    assert await code(program=str(tmp_path / "nothing")) == "no_browser"
