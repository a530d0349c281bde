"""One HTTP request that carries a secret, and what a failure proves."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from gatework import GateworkError, Phrase
from gatework.skills.content.publishing.targets import origin

if TYPE_CHECKING:
    from ssl import SSLContext

_TIMEOUT_SECONDS = 30
_UNREACHABLE = Phrase(
    "{server} cannot be reached. Check the address and the network, then try again.",
    "无法连接 {server}。请检查地址和网络后重试。",
)
_LOST = Phrase("The reply from {server} was lost.", "没有收到 {server} 的回复。")
_BAD_SECRET = Phrase(
    "The secret for {server} holds characters that a token cannot. Copy it again.",
    "{server} 的密钥含有令牌中不应出现的字符，请重新复制。",
)
_BAD_PROXY = Phrase(
    "The proxy in HTTPS_PROXY or ALL_PROXY cannot be used, so nothing was sent. "
    "Give its address as http://host:port or socks5://host:port.",
    "无法使用 HTTPS_PROXY 或 ALL_PROXY 中的代理，因此没有发送任何内容。"
    "请把地址写成 http://主机:端口 或 socks5://主机:端口。",
)


class NotDone(GateworkError):
    """The server surely did not act. After any other error, it may have."""


@dataclass(frozen=True)
class Reply:
    """`data` is None unless the body is JSON. The secret has been taken out of `error`."""

    status: int
    data: Any
    error: str
    headers: Mapping[str, str]


def request(
    method: str,
    url: str,
    *,
    secret: str,
    key: str = "",
    body: Mapping[str, Any] | None = None,
    query: Mapping[str, str] | None = None,
) -> Reply:
    """Send once, and follow no redirect."""
    import httpx2
    from socksio import SOCKSError

    server = origin(url)
    if not (secret.isascii() and secret.isprintable()):
        raise NotDone(_BAD_SECRET.fill(server=server))
    headers = {"Authorization": f"Bearer {secret}"} if secret else {}
    headers |= {"Idempotency-Key": key} if key else {}
    try:
        client = httpx2.Client(timeout=_TIMEOUT_SECONDS, verify=_certificates())
    except (ValueError, httpx2.InvalidURL):
        raise NotDone(_BAD_PROXY, code="proxy") from None
    # The library's errors may quote the address or a header, so none is passed on.
    try:
        with client:
            address = httpx2.URL(url).copy_merge_params(query) if query else url
            got = client.request(method, address, headers=headers, json=body)
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.InvalidURL):
        raise NotDone(_UNREACHABLE.fill(server=server), code="unreachable") from None
    except (httpx2.ProxyError, SOCKSError):
        raise NotDone(_BAD_PROXY, code="proxy") from None
    except httpx2.HTTPError:
        raise GateworkError(_LOST.fill(server=server), code="reply-lost") from None
    try:
        data = json.loads(got.content)
    except ValueError:
        data = None
    error = str(data.get("error", "")) if isinstance(data, dict) else ""
    error = error.replace(secret, "…") if secret else error
    return Reply(got.status_code, data, " ".join(error.split())[:200], got.headers)


@cache
def _certificates() -> "SSLContext":
    """Loading them takes longer than a request, and a lookup makes many."""
    import httpx2

    return httpx2.create_ssl_context()
