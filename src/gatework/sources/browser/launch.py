"""Starts a browser on Gatework's own profile, which one process may use at a time."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.sources.browser import failures
from gatework.sources.browser.executables import BrowserSettings, find_browser
from gatework.sources.failures import NotRead
from gatework.system.addresses import host_of
from gatework.types import Refused

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Playwright

# Longer than a reader stays idle before it lets go of the profile.
PROFILE_WAIT_SECONDS = 10.0
_EXIT_SECONDS = 2.0
# Playwright itself turns off background networking, component updates and sync.
_ARGUMENTS = ("--disable-quic", "--disable-gpu")


async def log_in(settings: BrowserSettings, url: str = "") -> None:
    """Open Gatework's profile in a window, and return when the user has closed it.

    Raises `Refused` if no window can be opened.
    """
    from playwright.async_api import Error, async_playwright

    from gatework.sources.browser import cookies

    if url and "://" not in url:
        url = f"https://{url}"
    try:
        if url and not host_of(url):
            raise failures.NOT_HTTP()
        if not _has_display():
            raise failures.NO_DISPLAY()
        async with (
            async_playwright() as playwright,
            own_profile(playwright, settings, visible=True) as context,
        ):
            # A page that fails to load says so in the window, where the user can try another.
            with suppress(Error):
                # Without a listener, Playwright would dismiss the site's dialogs unseen.
                context.on("dialog", lambda _: None)
                page = context.pages[0] if context.pages else await context.new_page()
                await page.goto(url or "about:blank", wait_until="commit")
            while any(not page.is_closed() for page in context.pages):
                await cookies.save(context, settings.profile)
                await asyncio.sleep(0.2)
            # A browser that is ending by itself would be killed before it had saved the login.
            await asyncio.sleep(_EXIT_SECONDS)
    except NotRead as failure:
        raise Refused(failure.reason, code=failure.code) from failure


@asynccontextmanager
async def own_profile(
    playwright: "Playwright", settings: BrowserSettings, *, visible: bool = False
) -> AsyncIterator["BrowserContext"]:
    from playwright.async_api import Error

    from gatework.sources.browser import cookies

    program = find_browser(settings.program)
    if program is None:
        missing = failures.NO_PROGRAM if settings.program else failures.NO_BROWSER
        raise missing(program=settings.program)
    async with AsyncExitStack() as stack:
        try:
            await stack.enter_async_context(_locked(settings.profile))
            context = await playwright.chromium.launch_persistent_context(
                settings.profile,
                executable_path=program,
                args=_ARGUMENTS,
                headless=not visible,
                no_viewport=visible,
                viewport=None if visible else {"width": 1280, "height": 1600},
                accept_downloads=False,
                # Chromium cannot use its sandbox as root.
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                handle_sigint=False,
                timeout=60_000,
            )
        except (Error, OSError) as error:
            detail = str(error).partition("\n")[0].removeprefix("BrowserType.")
            raise failures.NO_START(detail=detail, profile=settings.profile) from error
        try:
            await cookies.restore(context, settings.profile)
            yield context
        finally:
            # A driver that has died raises plain exceptions.
            with suppress(Exception):
                await cookies.save(context, settings.profile)
                await context.close()


@asynccontextmanager
async def _locked(profile: Path) -> AsyncIterator[None]:
    from filelock import FileLock, Timeout

    profile.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(profile / "gatework.lock", thread_local=False)
    deadline = time.monotonic() + PROFILE_WAIT_SECONDS
    while not lock.is_locked:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if time.monotonic() > deadline:
                raise failures.PROFILE_IN_USE() from None
            await asyncio.sleep(0.1)
    try:
        yield
    finally:
        lock.release()


def _has_display() -> bool:
    named = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return bool(named) or sys.platform in ("win32", "darwin")
