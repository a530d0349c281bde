"""Stands between one tab and the network: stops private requests, and takes files as they come.

Playwright's routes reach into every frame but miss redirects, which the protocol's own `Fetch`
sees; so both are used. A file is taken from its response, and never lands in a downloads folder.
"""

import asyncio
import base64
import mimetypes
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from playwright.async_api import CDPSession, Error, Page, Route

from gatework.sources import limits
from gatework.sources.browser import failures
from gatework.sources.failures import TOO_LARGE, NotRead
from gatework.system import addresses
from gatework.types import Json

_PAGE_TYPES = ("text/html", "application/xhtml+xml")


@dataclass(frozen=True)
class Download:
    """`extensions` are what its name and its declared type suggest, the likeliest first."""

    url: str
    data: bytes
    name: str
    extensions: tuple[str, ...]


class Traffic:
    """`outcome` is set when the tab's own address turns out to be a file, or is refused."""

    def __init__(self, session: CDPSession, *, allow_private: bool) -> None:
        self._session = session
        self._allow_private = allow_private
        self._verdicts: dict[str, asyncio.Future[bool]] = {}
        self._frame = ""
        self.status = 0
        self.downloading = False
        self.outcome: asyncio.Future[Download | NotRead] = asyncio.Future()

    async def watch(self, page: Page) -> None:
        send = self._session.send
        self._frame = (await send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        # A service worker would answer, or fetch, out of sight.
        await send("Network.enable")
        await send("Network.setBypassServiceWorker", {"bypass": True})
        patterns = [{"resourceType": "Document", "requestStage": "Response"}]
        if not self._allow_private:
            patterns.append({"requestStage": "Request"})
            await page.route("**/*", self._on_route)
        self._session.on("Fetch.requestPaused", self._on_paused)
        await send("Fetch.enable", {"patterns": patterns})

    async def _refuses(self, url: str) -> bool:
        if self._allow_private or not url.startswith("http"):
            return False
        site = addresses.site_of(url)
        if site not in self._verdicts:
            asking = asyncio.to_thread(addresses.is_private, url)
            self._verdicts[site] = asyncio.ensure_future(asking)
        return await self._verdicts[site]

    async def _on_route(self, route: Route) -> None:
        request = route.request
        with suppress(Error):
            if not await self._refuses(request.url):
                await route.continue_()
                return
            if request.is_navigation_request() and request.frame.parent_frame is None:
                self._end(failures.PRIVATE(host=addresses.host_of(request.url)))
            await route.abort()

    async def _on_paused(self, event: Json) -> None:
        url, request = event["request"]["url"], {"requestId": event["requestId"]}
        own = event["resourceType"] == "Document" and event["frameId"] == self._frame
        with suppress(Error):
            if "responseStatusCode" in event:
                stop = await self._on_response(event, own=own)
            elif (stop := await self._refuses(url)) and own:
                self._end(failures.PRIVATE(host=addresses.host_of(url)))
            if stop:
                await self._session.send("Fetch.failRequest", request | {"errorReason": "Aborted"})
            else:
                await self._session.send("Fetch.continueRequest", request)

    async def _on_response(self, event: Json, *, own: bool) -> bool:
        """Return whether the browser must be kept from showing or saving this response."""
        headers = Message()
        for header in event.get("responseHeaders", ()):
            headers[header["name"]] = " ".join(header["value"].split())
        status = event["responseStatusCode"]
        attached = headers.get_content_disposition() == "attachment"
        if not own:
            return attached
        self.status = status
        is_page = "content-type" not in headers or headers.get_content_type() in _PAGE_TYPES
        if status >= 300 or (is_page and not attached):
            return False
        self.downloading = True
        url = event["request"]["url"]
        name = PurePosixPath(unquote(headers.get_filename() or urlsplit(url).path))
        declared = mimetypes.guess_extension(headers.get_content_type())
        extensions = tuple(filter(None, (name.suffix, declared)))
        length = "" if "content-encoding" in headers else headers.get("content-length", "")
        try:
            data = await self._body(event["requestId"], length)
            self._end(Download(url, data, name.stem, extensions))
        except NotRead as failure:
            self._end(failure)
        except Error:
            self._end(failures.CUT_SHORT())
        return True

    async def _body(self, request: str, length: str) -> bytes:
        too_large = TOO_LARGE(megabytes=limits.MAX_FILE_BYTES // limits.MEGABYTE)
        expected = int(length) if length.isdecimal() else 0
        if expected > limits.MAX_FILE_BYTES:
            raise too_large
        taken = await self._session.send("Fetch.takeResponseBodyAsStream", {"requestId": request})
        data = bytearray()
        while len(data) <= limits.MAX_FILE_BYTES:
            part = await self._session.send(
                "IO.read", {"handle": taken["stream"], "size": limits.MEGABYTE}
            )
            text = part["data"]
            data += base64.b64decode(text) if part.get("base64Encoded") else text.encode("utf-8")
            if part["eof"]:
                # A stream that breaks off ends like any other.
                if len(data) < expected:
                    raise failures.CUT_SHORT()
                return bytes(data)
        raise too_large

    def _end(self, outcome: Download | NotRead) -> None:
        if not self.outcome.done():
            self.outcome.set_result(outcome)
