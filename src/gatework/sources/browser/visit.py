"""Opens one link in a tab, and waits until the page has shown what it has."""

import asyncio
import functools
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files

from playwright.async_api import CDPSession, Error, Page, Request, Response

from gatework.sources import limits
from gatework.sources.browser import captions, failures
from gatework.sources.browser.request_filter import Download, Traffic
from gatework.sources.failures import NotRead
from gatework.system.addresses import host_of
from gatework.types import Json

LOAD_SECONDS = 60.0
SETTLE_SECONDS = 15.0
_STEP_SECONDS = 0.08
_QUIET_SECONDS = 0.5
_VIDEO_QUIET_SECONDS = 2.0
_BARE_QUIET_SECONDS = 3.0
# A request that is open for longer is taken for a live feed, unless the page is still bare.
_REQUEST_SECONDS = 4.0
_BARE_CHARACTERS = 300
# A clock or a counter changes by less.
_GROWTH_CHARACTERS = 20
_MAX_TRACKS = 8


@dataclass(frozen=True)
class Snapshot:
    """`tracks` are responses that may hold captions. `settled` is false if it kept growing."""

    url: str
    html: str
    tracks: tuple[str, ...]
    settled: bool


async def visit(
    page: Page, url: str, *, allow_private: bool, timeout_seconds: float
) -> Snapshot | Download:
    """Return what is at `url`, or raise `NotRead` or `Walled`."""
    session = await page.context.new_cdp_session(page)
    traffic = Traffic(session, allow_private=allow_private)
    await _prepare(session)
    await traffic.watch(page)
    showing = asyncio.ensure_future(_show(page, url, traffic))
    seconds = min(LOAD_SECONDS, timeout_seconds)
    try:
        either: list[asyncio.Future[Json]] = [showing, traffic.outcome]
        await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if traffic.downloading:
            seconds = timeout_seconds
            await asyncio.wait([traffic.outcome], timeout=seconds)
        if traffic.outcome.done():
            outcome = traffic.outcome.result()
            if isinstance(outcome, NotRead):
                raise outcome
            return outcome
        if traffic.status in failures.WALL_STATUSES:
            raise failures.Walled(f"HTTP {traffic.status}")
        if traffic.status >= 400:
            raise failures.from_status(traffic.status)
        if traffic.downloading or not showing.done():
            raise failures.TIMEOUT(seconds=seconds)
        return showing.result()
    finally:
        showing.cancel()
        await asyncio.gather(showing, return_exceptions=True)


def explain(error: Error) -> NotRead:
    if found := re.search(r"net::(ERR_\w+)|invalid URL", error.message):
        return failures.UNREACHABLE(detail=found[1] or found[0])
    return failures.DIED()


async def _prepare(session: CDPSession) -> None:
    # A tab behind others would not load what is scrolled into view.
    await session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
    agent = (await session.send("Browser.getVersion"))["userAgent"]
    if "Headless" in agent:
        # Sites tie a login to the name that the browser gave in the login window.
        same = {"userAgent": agent.replace("Headless", "")}
        await session.send("Emulation.setUserAgentOverride", same)


async def _show(page: Page, url: str, traffic: Traffic) -> Snapshot:
    activity = _Activity(page)
    await page.goto(url, wait_until="domcontentloaded", timeout=0)
    # A check may pass by itself and lead on to the article. Other errors stay.
    if traffic.status >= 400 and traffic.status not in failures.WALL_STATUSES:
        raise failures.from_status(traffic.status)
    settled = await _settle(page, activity)
    html = await _run(page, "snapshot.js")
    if not host_of(page.url):
        raise failures.UNREACHABLE(detail=activity.error or page.url)
    return Snapshot(page.url, html, tuple(filter(None, activity.tracks)), settled)


async def _settle(page: Page, activity: "_Activity") -> bool:
    """Scroll and wait until nothing more comes. Return false if text was still coming."""
    started = changed = grew = time.monotonic()
    most, address = 0, page.url
    while time.monotonic() - started < SETTLE_SECONDS:
        state = await _run(page, "advance.js")
        now = time.monotonic()
        if page.url != address:
            most, address, changed = 0, page.url, now
        if state["characters"] > most + _GROWTH_CHARACTERS:
            most, changed, grew = state["characters"], now, now
        bare = state["scripted"] and state["characters"] < _BARE_CHARACTERS
        if state["moved"] or activity.waiting(SETTLE_SECONDS if bare else _REQUEST_SECONDS):
            changed = now
        quiet = _VIDEO_QUIET_SECONDS if state["video"] else _QUIET_SECONDS
        if now - changed >= (_BARE_QUIET_SECONDS if bare else quiet):
            return True
        await asyncio.sleep(_STEP_SECONDS)
    return time.monotonic() - grew > _REQUEST_SECONDS


async def _run(page: Page, script: str) -> Json:
    """Run a script, in the next page if this one sends the browser on meanwhile."""
    while True:
        try:
            return await page.evaluate(_source(script))
        except Error as error:
            if "navigat" not in error.message or page.is_closed():
                raise
            await page.wait_for_load_state("domcontentloaded", timeout=0)


@functools.cache
def _source(script: str) -> str:
    return files("gatework.sources.browser").joinpath(script).read_text(encoding="utf-8")


class _Activity:
    """The requests that may still bring text, and the captions that have come."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._open: dict[Request, float] = {}
        self._asked: set[str] = set()
        self.tracks: list[str] = []
        self.error = ""
        page.on("request", self._on_request)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_end)
        page.on("response", self._on_response)

    def waiting(self, seconds: float) -> bool:
        return any(time.monotonic() - since < seconds for since in self._open.values())

    def _on_request(self, request: Request) -> None:
        brings_text = request.resource_type in ("document", "script", "xhr", "fetch", "texttrack")
        # A page that polls one address is not waiting for its text.
        if brings_text and request.url not in self._asked and self._is_own(request):
            self._asked.add(request.url)
            self._open[request] = time.monotonic()

    def _on_end(self, request: Request) -> None:
        self._open.pop(request, None)
        if request.failure and request.is_navigation_request() and self._is_own(request):
            self.error = request.failure.removeprefix("net::")

    async def _on_response(self, response: Response) -> None:
        kind = response.headers.get("content-type", "")
        if (
            response.ok
            and response.request.resource_type in ("xhr", "fetch", "texttrack", "other")
            and len(self.tracks) < _MAX_TRACKS
            and self._is_own(response.request)
            and captions.may_be_captions(response.url, kind, self._page.url)
        ):
            with suppress(Error):
                body = await response.body()
                if 0 < len(body) <= 20 * limits.MEGABYTE:
                    self.tracks.append(body.decode("utf-8", "replace"))

    def _is_own(self, request: Request) -> bool:
        return request.service_worker is None and request.frame == self._page.main_frame
