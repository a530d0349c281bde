"""One plain GET with no browser, for feeds and other addresses that are made for programs."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from gatework.sources import limits
from gatework.system import addresses
from gatework.types import GateworkError, Json, Language, Phrase

if TYPE_CHECKING:
    import httpx2

_REDIRECTS = 10
_FAULTS = {
    "not-http": Phrase(
        "{url} is no http or https address. Give one that is.",
        "{url} 不是 http 或 https 地址，请换一个。",
    ),
    "private": Phrase(
        "The address leads to {host}, on this computer or a private network. "
        "If you trust it, name it in the skill's settings or turn on allow_private.",
        "该地址指向本机或内网的 {host}。如果信任它，请写进该技能的设置，或打开 allow_private。",
    ),
    "timeout": Phrase(
        "{host} did not finish answering in {detail} s. Try later.",
        "{host} 在 {detail} 秒内没有答完，请稍后再试。",
    ),
    "unreachable": Phrase(
        "{host} gave no usable answer: {detail}. Check the address, or try later.",
        "{host} 没有给出可用的回应：{detail}。请检查地址，或稍后再试。",
    ),
    "bad-status": Phrase(
        "{host} answered with status {detail}. Check the address, or try later.",
        "{host} 返回了状态码 {detail}。请检查地址，或稍后再试。",
    ),
    "too-large": Phrase(
        "{host} sent more than {detail} MB. Download the file and give its path.",
        "{host} 发来的内容超过 {detail} MB。请先下载，再给出文件路径。",
    ),
    "redirects": Phrase(
        "{host} redirects more than {detail} times. Check the address.",
        "{host} 的跳转超过 {detail} 次，请检查地址。",
    ),
}


@dataclass(frozen=True)
class Fetched:
    """Status 304 means that nothing changed, and has no content. `url` is where redirects led."""

    status: int
    content: bytes
    media_type: str
    etag: str
    modified: str
    url: str


def servers_in(value: Json) -> set[str]:
    """Return the host and port of each address among the values, at any depth."""
    if isinstance(value, str):
        return {_server(value)} if addresses.host_of(value) else set()
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return {server for part in parts for server in servers_in(part)}


def _server(url: str) -> str:
    parts = urlsplit(url.replace("\\", "/"))
    return f"{addresses.host_of(url)}:{parts.port or (443 if parts.scheme == 'https' else 80)}"


@dataclass(frozen=True)
class Fetcher:
    """Private servers are refused at every hop, unless they are `trusted` or all are allowed."""

    trusted: Collection[str] = ()
    allow_private: bool = False
    language: Language = "en"
    timeout_seconds: float = limits.FETCH_SECONDS
    most_bytes: int = limits.MAX_FETCHED_BYTES

    async def get(self, url: str, *, etag: str = "", modified: str = "") -> Fetched:
        import httpx2

        known = {"If-None-Match": etag, "If-Modified-Since": modified}
        headers = {name: text for name, text in known.items() if text and text.isascii()}
        try:
            async with asyncio.timeout(self.timeout_seconds):
                return await self._follow(url, headers | {"User-Agent": "Gatework"})
        except TimeoutError as error:
            raise self._fault("timeout", url, f"{self.timeout_seconds:g}") from error
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise self._fault("unreachable", url, cause) from error

    async def _follow(self, url: str, headers: dict[str, str]) -> Fetched:
        import httpx2

        for _ in range(_REDIRECTS + 1):
            if not addresses.host_of(url):
                raise self._fault("not-http", url)
            # From here on, the address that is checked is the one that the client will read.
            url = str(httpx2.URL(url))
            private = await asyncio.to_thread(addresses.is_private, url)
            if private and not (self.allow_private or _server(url) in self.trusted):
                raise self._fault("private", url)
            # A proxy named in the environment cannot reach this computer's own network.
            async with (
                httpx2.AsyncClient(timeout=None, trust_env=not private) as client,
                client.stream("GET", url, headers=headers) as response,
            ):
                if not response.next_request:
                    return await self._read(response, url)
                url = str(response.next_request.url)
        raise self._fault("redirects", url, _REDIRECTS)

    async def _read(self, response: "httpx2.Response", url: str) -> Fetched:
        if not (response.is_success or response.status_code == 304):
            raise self._fault("bad-status", url, response.status_code)
        content = bytearray()
        async for chunk in response.aiter_bytes():
            content += chunk
            if len(content) > self.most_bytes:
                raise self._fault("too-large", url, f"{self.most_bytes / limits.MEGABYTE:g}")
        said, asked = response.headers, response.request.headers
        # A 304 need not repeat what it confirms.
        unchanged = response.status_code == 304
        return Fetched(
            response.status_code,
            bytes(content),
            said.get("content-type", "").partition(";")[0].strip().lower(),
            said.get("etag", asked.get("if-none-match", "") if unchanged else ""),
            said.get("last-modified", asked.get("if-modified-since", "") if unchanged else ""),
            url,
        )

    def _fault(self, code: str, url: str, detail: object = "") -> GateworkError:
        facts = {"url": repr(url[:80]), "host": addresses.host_of(url), "detail": detail}
        return GateworkError(_FAULTS[code].say(self.language, **facts), code=code)
