"""One look: a browser with a throw-away profile, which loads the page once for each view."""

import asyncio
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gatework.sources.browser import failures
from gatework.sources.browser.executables import find_browser
from gatework.sources.browser.page_check import file_server, messages
from gatework.types import FaultKind, Json, Look, PageFault, PageText, Phrase, Picture, say

if TYPE_CHECKING:
    from playwright.async_api import Browser, ConsoleMessage, Page, Route

# For each view. The first that runs out of time ends the look.
LIMIT_SECONDS = 30.0
_SIZES = {"desktop": (1440, 900), "tablet": (768, 1024), "phone": (360, 740)}
# Models refuse a picture with a side of over 8,000 pixels.
_TALLEST = 7800
_MOST_OF_A_KIND = 20
_AXE = "axe-4.14.1.min.js"
_ARGUMENTS = (
    "--disable-gpu",
    # Interception does not see sockets, preconnects or calls. These leave them nowhere to go.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_SCHEMES = re.compile(rb"color-scheme|light-dark\(")


async def look_at(files: Mapping[str, bytes], page: str, program: str = "") -> Look:
    """Look at `page`. A page that hangs or leaves is a fault; no browser is `unavailable`.

    A fault has one message, for the reviewer and the builder alike, in the language being spoken.
    """
    from playwright.async_api import Error, async_playwright

    if page not in files:
        return Look([PageFault("link", True, "desktop", page, say(messages.NO_PAGE, page=page))])
    if (found := find_browser(program)) is None:
        absent = failures.NO_PROGRAM if program else failures.NO_BROWSER
        return Look(unavailable=absent(program=program).reason)
    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(
                executable_path=found,
                args=_ARGUMENTS,
                # Chromium cannot use its sandbox as root.
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                handle_sigint=False,
                timeout=60_000,
            )
        except (Error, OSError) as error:
            return Look(unavailable=messages.NO_START.fill(detail=_first_line(error)))
        try:
            return await _look(browser, file_server.Site(files), page)
        finally:
            # A driver that has died raises plain exceptions.
            with suppress(Exception):
                await browser.close()


async def _look(browser: "Browser", site: file_server.Site, page: str) -> Look:
    usual = [_View(site, page, viewport) for viewport in _SIZES]
    still = _View(site, page, "desktop", still=True)
    views = [*usual, still]
    if any(_SCHEMES.search(content) for content in site.files.values()):
        views.append(_View(site, page, "desktop", dark=True))
    # One tab for all: opening another costs more than a whole view.
    context = await browser.new_context(service_workers="block", accept_downloads=False)
    context.set_default_timeout(0)
    await context.add_init_script(_script("watching.js"))
    tab = await context.new_page()
    for view in views:
        if not await view.see(tab):
            break
    for where, text in still.unseen.items():
        if where in usual[0].seen:
            still.fault("motion", where, messages.NEVER_APPEARS.fill(text=text))
    faults: dict[tuple[object, ...], PageFault] = {}
    for found in (found for view in views for found in view.faults):
        sized = found.viewport if found.kind == "overflow" else ""
        named = "" if found.kind == "request" else found.where
        faults.setdefault((found.kind, named, found.words, sized), found.said())
    kinds: dict[str, list[PageFault]] = {}
    for fault in sorted(faults.values(), key=lambda fault: not fault.serious):
        kinds.setdefault(fault.kind, []).append(fault)
    return Look(
        [fault for alike in kinds.values() for fault in alike[:_MOST_OF_A_KIND]],
        list(dict.fromkeys(text for view in views for text in view.texts)),
        list(dict.fromkeys(link for view in views for link in view.links)),
        [picture for view in usual for picture in view.pictures],
    )


@dataclass(frozen=True)
class _Fault:
    """A fault that is not yet said. `dark` if it was found in the colours of the dark scheme."""

    kind: FaultKind
    serious: bool
    viewport: str
    where: str
    words: Phrase
    dark: bool

    def said(self) -> PageFault:
        words = messages.IN_THE_DARK.fill(fault=self.words) if self.dark else self.words
        message = file_server.shown(say(words))
        return PageFault(self.kind, self.serious, self.viewport, self.where, message)


@dataclass
class _View:
    """The page at one size, in one colour scheme, with or without motion."""

    site: file_server.Site
    page: str
    viewport: str
    dark: bool = False
    still: bool = False
    faults: list[_Fault] = field(default_factory=list)
    texts: list[PageText] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    unseen: dict[str, str] = field(default_factory=dict)

    def fault(self, kind: FaultKind, where: str, words: Phrase) -> None:
        self.faults.append(_Fault(kind, True, self.viewport, where, words, dark=False))

    async def see(self, tab: "Page") -> bool:
        """Load the page afresh and check it. Returns whether the tab is still of use."""
        from playwright.async_api import Error

        listeners: dict[Any, Any] = {
            "pageerror": lambda error: self._script_failed(_first_line(error)),
            "console": self._logged,
            "websocket": lambda one: self.fault("request", self.page, file_server.blocked(one.url)),
        }
        for event, listener in listeners.items():
            tab.on(event, listener)
        try:
            async with asyncio.timeout(LIMIT_SECONDS):
                await self._open(tab)
                await self._check(tab)
        except TimeoutError:
            words = messages.BUSY.fill(seconds=LIMIT_SECONDS)
        except Error as error:
            words = messages.CRASHED.fill(detail=_first_line(error))
        else:
            return True
        finally:
            for event, listener in listeners.items():
                tab.remove_listener(event, listener)
        self.fault("script", self.page, words)
        return False

    async def _open(self, tab: "Page") -> None:
        width, height = _SIZES[self.viewport]
        await tab.set_viewport_size({"width": width, "height": height})
        await tab.emulate_media(
            color_scheme="dark" if self.dark else "light",
            reduced_motion="reduce" if self.still else "no-preference",
        )
        # The newest handler is the one that answers.
        await tab.context.route("**/*", self._serve)
        # With an address of its own, it starts at the top instead of where the last view ended.
        await tab.goto(f"{self.site.address(self.page)}?{self.viewport}{self.dark:d}{self.still:d}")

    async def _serve(self, route: "Route") -> None:
        url = route.request.url
        if (path := self.site.path(url)) is not None:
            await route.fulfill(
                body=self.site.files[path], content_type=file_server.content_type(path)
            )
        elif file_server.is_foreign(url):
            self.fault("request", self.page, file_server.blocked(url))
            await route.abort("aborted")
        else:
            self.fault("link", self.page, file_server.missing(url))
            await route.fulfill(status=404, body="")

    def _logged(self, message: "ConsoleMessage") -> None:
        # What failed to load has been reported already, with its name.
        if message.type == "error" and not re.match(
            "Failed to load resource|WebSocket connection", message.text
        ):
            self._script_failed(message.text[:300])

    def _script_failed(self, said: str) -> None:
        self.fault("script", self.page, messages.SCRIPT_ERROR.fill(said=said))

    async def _check(self, tab: "Page") -> None:
        tour = await tab.evaluate(_call("touring.js"), self.still)
        self.seen, self.unseen = tour["seen"], tour["unseen"]
        self._report(tour["faults"])
        if not self.still:
            if not self.dark:
                await self._photograph(tab)
                self._report(await tab.evaluate(_call("measuring.js")))
            if self.viewport != "tablet":
                # Sent past Playwright's own evaluation, which is slow on so long a script.
                session = await tab.context.new_cdp_session(tab)
                await session.send("Runtime.evaluate", {"expression": _script(_AXE)})
                await session.detach()
                self._report(await tab.evaluate(_call("auditing.js"), self.dark), dark=self.dark)
        drawings = {
            path: content.decode(errors="replace")
            for path, content in self.site.files.items()
            if path.lower().endswith(".svg")
        }
        source = self.site.files[self.page].decode(errors="replace")
        read = await tab.evaluate(_call("reading.js"), {"source": source, "drawings": drawings})
        self.texts = [PageText(**text) for text in read["texts"]]
        self.links = [link["written"] for link in read["links"]]
        for where, words in self.site.broken(read["links"], self.page):
            self.fault("link", where, words)
        for url in filter(file_server.is_foreign, read["loads"]):
            self.fault("request", self.page, file_server.blocked(url))
        for image in read["undrawn"]:
            if path := self.site.path(image["url"]):
                self.fault("link", image["where"], messages.NOT_AN_IMAGE.fill(path=path))

    async def _photograph(self, tab: "Page") -> None:
        width, least = _SIZES[self.viewport]
        height = await tab.evaluate("document.documentElement.scrollHeight")
        first = await tab.screenshot(type="jpeg", quality=75, animations="disabled")
        whole = await tab.screenshot(
            type="jpeg",
            quality=60,
            # A full-page shot resizes the page, which can start an entrance animation again.
            animations="disabled",
            full_page=True,
            clip={"x": 0, "y": 0, "width": width, "height": min(max(height, least), _TALLEST)},
        )
        names = f"{self.viewport}.jpg", f"{self.viewport}-full.jpg"
        self.pictures = list(map(Picture, names, (first, whole)))

    def _report(self, faults: list[Json], *, dark: bool = False) -> None:
        for one in faults:
            name, fields = one["words"]
            words = messages.SCRIPTED[name].fill(**fields)
            self.faults.append(
                _Fault(one["kind"], one["serious"], self.viewport, one["where"], words, dark)
            )


@cache
def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _call(name: str) -> str:
    """Return a script as a function of `given`, with the shared helpers in reach."""
    return f"async (given) => {{\n{_script('shared.js')}\n{_script(name)}\n}}"


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:300]
