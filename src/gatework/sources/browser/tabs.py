"""Lends out tabs of one browser, which starts on first use and again after it dies."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from playwright.async_api import BrowserContext, Dialog, Error, Page, Playwright, async_playwright

from gatework.sources.browser import failures
from gatework.sources.browser.executables import BrowserSettings, everyday_addresses
from gatework.sources.browser.launch import own_profile
from gatework.sources.failures import NotRead
from gatework.sources.limits import MEGABYTE
from gatework.system import http
from gatework.system.addresses import host_of

MAX_TABS = 4
IDLE_SECONDS = 5.0
# Time for the user to answer their browser's question about the connection.
_CONNECT_SECONDS = 30
_CLOSE_SECONDS = 5
_VERSION_SECONDS = 10


class Tabs:
    def __init__(self, settings: BrowserSettings) -> None:
        self._settings = settings
        self._try_everyday = settings.everyday
        self._slots = asyncio.Semaphore(MAX_TABS)
        self._changing = asyncio.Lock()
        self._running = AsyncExitStack()
        self._context: BrowserContext | None = None
        self._joined = False
        self._users = 0
        self._pages: set[Page] = set()
        self._idling: asyncio.Task[None] | None = None
        self._failed: tuple[float, NotRead] | None = None

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Page]:
        asked = time.monotonic()
        self._users += 1
        try:
            async with self._slots:
                page = await self._new_page(asked)
                self._pages.add(page)
                page.on("popup", _close)
                try:
                    yield page
                finally:
                    await _close(page)
                    self._pages.discard(page)
        finally:
            self._users -= 1
            # The everyday browser would ask the user again at each new connection.
            if not self._users and not self._joined:
                self._idling = asyncio.create_task(self._stop_when_idle())

    async def aclose(self) -> None:
        async with self._changing:
            await self._stop()

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        async with self._changing:
            if not self._users and self._idling is asyncio.current_task():
                await self._stop()

    async def _new_page(self, asked: float) -> Page:
        async with self._changing:
            if self._context and self._context.browser and self._context.browser.is_connected():
                with suppress(Error):
                    return await self._context.new_page()
            # Those who queued during a failed start share its failure, not its wait.
            if self._failed and self._failed[0] > asked:
                raise NotRead(self._failed[1].code, self._failed[1].reason)
            await self._stop()
            try:
                self._context = await self._start()
            except NotRead as failure:
                self._failed = (time.monotonic(), failure)
                await self._stop()
                raise
            self._context.on("dialog", self._on_dialog)
            return await self._context.new_page()

    async def _start(self) -> BrowserContext:
        playwright = await self._running.enter_async_context(async_playwright())
        if self._settings.cdp:
            if context := await self._join(playwright, self._settings.cdp):
                return context
            raise failures.NO_CONNECTION()
        for address in everyday_addresses() if self._try_everyday else ():
            if context := await self._join(playwright, address):
                return context
        self._try_everyday = False
        return await self._running.enter_async_context(own_profile(playwright, self._settings))

    async def _join(self, playwright: Playwright, address: str) -> BrowserContext | None:
        """Stopping Playwright drops this connection, and leaves the browser as it was."""
        try:
            browser = await playwright.chromium.connect_over_cdp(
                await socket_of(address), timeout=_CONNECT_SECONDS * 1000, no_defaults=True
            )
        except Error:
            return None
        self._joined = True
        return browser.contexts[0]

    async def _stop(self) -> None:
        self._context, self._joined = None, False
        # The lock must outlast the browser, even when the caller is cancelled.
        stopping = asyncio.ensure_future(self._running.pop_all().aclose())
        try:
            await asyncio.shield(stopping)
        finally:
            await stopping

    async def _on_dialog(self, dialog: Dialog) -> None:
        # Without a listener, Playwright would dismiss dialogs in the user's other tabs too.
        if dialog.page in self._pages:
            with suppress(Error):
                await dialog.dismiss()


async def socket_of(address: str) -> str:
    """Playwright would send even this computer's address to the proxy in `HTTP_PROXY`."""
    if host_of(address) in ("localhost", "127.0.0.1", "::1"):
        url = f"{address.rstrip('/')}/json/version"
        request = http.Request(url, _VERSION_SECONDS, MEGABYTE, may_be_private=lambda _: True)
        with suppress(http.HttpFailure, ValueError, KeyError, TypeError):
            return str(json.loads((await http.send(request)).content)["webSocketDebuggerUrl"])
    return address


async def _close(page: Page) -> None:
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(page.close(), _CLOSE_SECONDS)
