"""Requests to a Mastodon server, with its refusals explained."""

from collections.abc import Iterator, Mapping
from typing import Any

from gatework import GateworkError, Phrase
from gatework.skills.content.publishing.http_request import NotDone, Reply, request
from gatework.skills.content.publishing.targets import MastodonTarget

Entity = dict[str, Any]

_REFUSALS = {
    401: Phrase(
        "{server} does not accept the token in {variable}. Make one under Preferences > "
        "Development there, and set the variable again.",
        "{server} 不接受 {variable} 中的令牌。请在该站的“偏好设置 > 开发”中生成令牌并重新设置。",
    ),
    403: Phrase(
        "{server} forbids this ({error}). The token in {variable} needs the scopes "
        "read:accounts, read:statuses and write:statuses.",
        "{server} 不允许此操作（{error}）。{variable} 中的令牌需要 "
        "read:accounts、read:statuses 和 write:statuses 权限。",
    ),
    422: Phrase(
        "{server} refused the post ({error}). Send it back with feedback, or change its time.",
        "{server} 拒绝了这条帖子（{error}）。请附上意见退回重写，或修改发布时间。",
    ),
    429: Phrase(
        "{server} has had too many requests. Try again after {reset}.",
        "对 {server} 的请求过于频繁，请在 {reset} 之后重试。",
    ),
}
_SOON = Phrase("a few minutes", "几分钟")
_MOVED = Phrase(
    "{server} redirects elsewhere, and the token is not sent on. Set `url` to the server itself.",
    "{server} 重定向到了别处，令牌不会随之发送。请把 `url` 设为服务器本身的地址。",
)
_OTHER = Phrase(
    "{server} did not answer as Mastodon does (HTTP {status}). Check `url`, or try again later.",
    "{server} 的回复不符合 Mastodon 的接口（HTTP {status}）。请检查 `url`，或稍后重试。",
)


class Api:
    def __init__(self, target: MastodonTarget, token: str) -> None:
        self._target = target
        self._token = token

    def get(self, path: str) -> Entity:
        return self._entity(self._send("GET", path))

    def find(self, path: str) -> Entity | None:
        reply = self._send("GET", path)
        return None if reply.status == 404 else self._entity(reply)

    def post(self, body: Mapping[str, Any], key: str) -> Entity:
        return self._entity(self._send("POST", "statuses", body=body, key=key))

    def delete(self, path: str) -> None:
        if (reply := self._send("DELETE", path)).status not in (200, 404):
            raise self._error(reply)

    def listed(self, path: str, **query: str) -> Iterator[Entity]:
        """Yield every entry, newest first. A short page need not be the last."""
        while page := self.page(path, **query):
            yield from page
            query = query | {"max_id": page[-1]["id"]}

    def page(self, path: str, **query: str) -> list[Entity]:
        reply = self._send("GET", path, query={"limit": "40"} | query)
        if reply.status != 200 or not isinstance(reply.data, list):
            raise self._error(reply)
        # A server that ignores paging would repeat its first page for ever.
        if any(not _has_id(one) or one["id"] == query.get("max_id") for one in reply.data):
            raise self._error(reply)
        return reply.data

    def history(self, id: str) -> list[Entity]:
        """Return the revisions of an edited status, oldest first."""
        reply = self._send("GET", f"statuses/{id}/history")
        if reply.status != 200 or not (isinstance(reply.data, list) and reply.data):
            raise self._error(reply)
        return reply.data

    def _send(self, method: str, path: str, **rest: Any) -> Reply:
        url = f"{self._target.url.rstrip('/')}/api/v1/{path}"
        return request(method, url, secret=self._token, **rest)

    def _entity(self, reply: Reply) -> Entity:
        if reply.status != 200 or not _has_id(reply.data):
            raise self._error(reply)
        return dict(reply.data)

    def _error(self, reply: Reply) -> GateworkError:
        words = _MOVED if reply.status // 100 == 3 else _REFUSALS.get(reply.status, _OTHER)
        message = words.fill(
            server=self._target.url,
            variable=self._target.token_env,
            status=reply.status,
            error=reply.error,
            reset=reply.headers.get("x-ratelimit-reset") or _SOON,
        )
        return NotDone(message) if reply.status // 100 == 4 else GateworkError(message)


def _has_id(data: object) -> bool:
    return isinstance(data, dict) and isinstance(data.get("id"), str)
