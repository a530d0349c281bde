"""The one HTTP client. It checks the address at every hop, and bounds the time and the body.

httpx2 is slow to import, so it is imported on first use.
"""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias
from urllib.parse import urlsplit

from gatework.system import addresses
from gatework.system.event_loop import run_in_new_loop
from gatework.types import GateworkError, Phrase, phrase_of

if TYPE_CHECKING:
    import httpx2

# After the first four, the server has surely not got the request.
Kind: TypeAlias = Literal[
    "not-http", "private", "proxy", "no-connection", "timeout", "bad-answer", "redirects"
]

REDIRECTS = 10
_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")
_WORDS: dict[Kind, Phrase] = {
    "not-http": Phrase(
        "{url} is no http or https address. Give one that is.",
        "{url} 不是 http 或 https 地址，请换一个。",
    ),
    "private": Phrase(
        "The request leads to {host}, on this computer or a private network. "
        "If you trust it, turn on the setting allow_private.",
        "请求指向本机或内网的 {host}。如果信任它，请打开 allow_private 设置。",
    ),
    "proxy": Phrase(
        "The proxy in {detail} cannot be used. Give its address as http://host:port or "
        "socks5://host:port, or remove that setting.",
        "{detail} 中的代理无法使用。请把地址写成 http://主机:端口 或 socks5://主机:端口，"
        "或去掉这项设置。",
    ),
    "no-connection": Phrase(
        "{host} cannot be reached: {detail}. Check the address.",
        "无法连接 {host}：{detail}。请检查地址。",
    ),
    "timeout": Phrase(
        "{host} did not answer in {detail} s. Raise timeout_seconds.",
        "{host} 在 {detail} 秒内没有回应。请调大 timeout_seconds。",
    ),
    "bad-answer": Phrase(
        "{host} gave no usable answer: {detail}. Try later.",
        "{host} 没有给出可用的回应：{detail}。请稍后再试。",
    ),
    "redirects": Phrase(
        "{host} redirects more than {detail} times. Check the address.",
        "{host} 的跳转超过 {detail} 次，请检查地址。",
    ),
}
_TOO_SLOW = Phrase("it took too long", "连接超时")
_THROUGH = Phrase("{cause} (through the proxy in {setting})", "{cause}（经由 {setting} 中的代理）")


class HttpFailure(GateworkError):
    """No reply came from `url`. `detail` may quote a header, so mask any secret in it."""

    def __init__(self, kind: Kind, url: str, detail: object = "") -> None:
        self.kind, self.url, self.detail = kind, url, phrase_of(detail)
        super().__init__(self.worded(_WORDS[kind]), code=kind)

    def worded(self, words: Phrase) -> Phrase:
        """Fill in a caller's own words, which may name the `url`, `host` and `detail`."""
        host = addresses.host_of(self.url)
        return words.fill(url=repr(self.url[:80]), host=host, detail=self.detail)


@dataclass(frozen=True)
class Request:
    """`may_be_private` is asked about each address on this computer or its network."""

    url: str
    timeout_seconds: float
    most_bytes: int
    may_be_private: Callable[[str], bool]
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: str | bytes | None = None
    follow: bool = False


@dataclass(frozen=True)
class Reply:
    """`url` is where redirects led. Headers have lower-case names. `cut` content had more."""

    url: str
    status: int
    headers: Mapping[str, str]
    content: bytes
    charset: str
    cut: bool


@dataclass(frozen=True)
class Proxy:
    """`setting` names where it came from, since its `address` may hold a password."""

    setting: str
    address: str = field(repr=False)


async def send(request: Request) -> Reply:
    """Return the reply, whatever its status, or raise `HttpFailure`."""
    url, headers = request.url, request.headers
    try:
        async with asyncio.timeout(request.timeout_seconds):
            for _ in range(REDIRECTS + 1):
                answer = await _hop(request, url, headers)
                if isinstance(answer, Reply):
                    return answer
                url, headers = str(answer.url), answer.headers
    except TimeoutError:
        raise HttpFailure("timeout", request.url, f"{request.timeout_seconds:g}") from None
    raise HttpFailure("redirects", request.url, REDIRECTS)


def send_blocking(request: Request) -> Reply:
    # On a thread of its own, since the caller's may be running an event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run_in_new_loop, send(request)).result()


def check_address(url: str, may_be_private: Callable[[str], bool]) -> bool:
    """Raise `HttpFailure` for an address that may not be visited. Returns whether it is private."""
    if not addresses.host_of(url):
        raise HttpFailure("not-http", url)
    if (private := addresses.is_private(url)) and not may_be_private(url):
        raise HttpFailure("private", url)
    return private


def proxy_for(url: str) -> Proxy | None:
    """Return the environment's proxy for a public address, or raise `HttpFailure` if unusable."""
    from urllib.request import getproxies

    # Left to itself, httpx2 refuses every request if any variable holds a socks:// address.
    proxies, parts = getproxies(), urlsplit(url)
    name = next((name for name in (parts.scheme, "all") if proxies.get(name)), None)
    if name is None or _is_exempt(url, proxies.get("no", "")):
        return None
    scheme, _, place = proxies[name].strip().rpartition("://")
    # Clash and GNOME write socks:// for SOCKS5.
    scheme = {"": "http", "socks": "socks5"}.get(scheme.lower(), scheme.lower())
    proxy = Proxy(f"{name.upper()}_PROXY", f"{scheme}://{place}")
    if scheme not in _PROXY_SCHEMES or not addresses.host_of(f"http://{place}"):
        raise HttpFailure("proxy", url, proxy.setting)
    return proxy


def _is_exempt(url: str, no_proxy: str) -> bool:
    """Each name in NO_PROXY stands for its subdomains too, and may have a port."""
    host = addresses.host_of(url)
    places = (f".{host}", f".{host}:{urlsplit(url).port}")
    names = [name.strip().lower() for name in no_proxy.split(",") if name.strip()]
    return "*" in names or any(
        place.endswith(f".{name.lstrip('*.')}") for name in names for place in places
    )


async def _hop(request: Request, url: str, headers: Mapping[str, str]) -> "Reply | httpx2.Request":
    """Return the reply, or the request that a redirect asks for."""
    import httpx2
    from socksio import SOCKSError

    proxy = None
    # Errors are not chained, because a library's own may quote a header.
    try:
        # The address that is checked is the one that the client will read.
        url = str(httpx2.URL(url)) if addresses.host_of(url) else url
        private = await asyncio.to_thread(check_address, url, request.may_be_private)
        # A proxy cannot reach this computer's own network.
        proxy = None if private else proxy_for(url)
        async with (
            _client(url, proxy, private, request.timeout_seconds) as client,
            client.stream(request.method, url, headers=headers, content=request.body) as response,
        ):
            if request.follow and response.next_request:
                return response.next_request
            return await _read(response, url, request.most_bytes)
    except SOCKSError:
        raise HttpFailure("proxy", url, proxy and proxy.setting) from None
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        cause = str(error).rstrip(".") or _TOO_SLOW
        detail = _THROUGH.fill(cause=cause, setting=proxy.setting) if proxy else cause
        raise HttpFailure("no-connection", url, detail) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        cause = str(error).rstrip(".") or type(error).__name__
        raise HttpFailure("bad-answer", url, cause) from None


def _client(url: str, proxy: Proxy | None, private: bool, seconds: float) -> "httpx2.AsyncClient":
    import httpx2

    try:
        through = httpx2.Proxy(proxy.address) if proxy else None
    except httpx2.InvalidURL:
        raise HttpFailure("proxy", url, proxy and proxy.setting) from None
    return httpx2.AsyncClient(
        transport=httpx2.AsyncHTTPTransport(proxy=through, trust_env=not private),
        # Connecting gives up first, because then it is certain that nothing was sent.
        timeout=httpx2.Timeout(None, connect=seconds / 2),
    )


async def _read(response: "httpx2.Response", url: str, most_bytes: int) -> Reply:
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > most_bytes:
            break
    return Reply(
        url,
        response.status_code,
        dict(response.headers.items()),
        bytes(content[:most_bytes]),
        response.charset_encoding or "",
        cut=len(content) > most_bytes,
    )
