"""Reads links on a thread of its own, since Playwright belongs to one event loop."""

import asyncio
import sys
import threading
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeAlias

from playwright.async_api import Error

from gatework.sources import access_walls
from gatework.sources.browser import failures
from gatework.sources.browser.executables import BrowserSettings
from gatework.sources.browser.host_delays import Host
from gatework.sources.browser.request_filter import Download
from gatework.sources.browser.tabs import Tabs
from gatework.sources.browser.visit import Snapshot, explain, visit
from gatework.sources.failures import NotRead
from gatework.system import addresses
from gatework.system.event_loop import new_event_loop
from gatework.types import Document

Parse: TypeAlias = Callable[[Snapshot | Download], Awaitable[Document]]


class Links:
    def __init__(self, settings: BrowserSettings, parse: Parse, timeout_seconds: float) -> None:
        self._parse = parse
        self._timeout_seconds = timeout_seconds
        self._tabs = Tabs(settings)
        self._hosts: defaultdict[str, Host] = defaultdict(Host)
        self._reading: set[asyncio.Task[Document]] = set()
        self._loop = _new_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="gatework-browser", daemon=True)
        self._thread.start()

    async def read(self, url: str, *, allow_private: bool, attempt: int) -> Document:
        """Return the document at `url`, with the final address as its link, or raise `NotRead`."""
        reading = self._read(url, allow_private, attempt)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(reading, self._loop))

    async def aclose(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        await asyncio.to_thread(self._thread.join)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        await self._closing.wait()
        for task in self._reading:
            task.cancel()
        await asyncio.gather(*self._reading, return_exceptions=True)
        await self._tabs.aclose()

    async def _read(self, url: str, allow_private: bool, attempt: int) -> Document:
        task = asyncio.current_task()
        assert task
        self._reading.add(task)
        task.add_done_callback(self._reading.discard)
        host = self._hosts[addresses.host_of(url).removeprefix("www.")]
        return await host.visit(url, attempt, lambda: self._open(url, allow_private))

    async def _open(self, url: str, allow_private: bool) -> Document:
        try:
            async with self._tabs.open() as page:
                found = await visit(
                    page, url, allow_private=allow_private, timeout_seconds=self._timeout_seconds
                )
        except Error as error:
            raise explain(error) from error
        try:
            document = await self._parse(found)
        except NotRead as failure:
            if access_walls.clearable(failure):
                raise failures.Walled(failures.SHOWN_IN_PLACE) from failure
            raise
        if isinstance(found, Snapshot) and not found.settled:
            document = replace(document, gaps=(*document.gaps, failures.STILL_GROWING))
        return replace(document, link=found.url)


def _new_loop() -> asyncio.AbstractEventLoop:
    # Playwright starts a subprocess. The loop that psycopg and Jupyter choose on Windows cannot.
    if sys.platform == "win32":
        return asyncio.ProactorEventLoop()
    return new_event_loop()
