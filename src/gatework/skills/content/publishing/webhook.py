"""The target that hands a post to the user's own service.

A note that it may have been sent is on disk before the request. While that note stands, only the
lookup address or a person can say that it was not.
"""

from typing import Any

from gatework import Draft, EffectTools, GateworkError, Phrase, Proposal, Refused
from gatework.skills.content.publishing.http_request import NotDone, Reply, request
from gatework.skills.content.publishing.targets import WebhookTarget, origin

_SENT_KEYS = ("platform", "topic", "title", "parts", "language", "at")
_REFUSED = Phrase(
    "{server} refused the post with HTTP {status}. Check the webhook's `url` and secret. {error}",
    "{server} 拒绝了这条帖子（HTTP {status}）。请检查 webhook 的 `url` 和密钥。{error}",
)
_UNCLEAR = Phrase(
    "{server} answered HTTP {status}, which does not say whether it has the post.",
    "{server} 返回 HTTP {status}，无法判断帖子是否已送达。",
)
_CANNOT_ASK = Phrase(
    "{server} did not confirm the post, and the webhook has no `lookup` address to ask. "
    "It will not be sent again unless you say that it did not arrive. Its key is {key}.",
    "{server} 没有确认收到帖子，该 webhook 也没有可供查询的 `lookup` 地址。"
    "除非你确认它没有送达，否则不会重发。它的幂等键是 {key}。",
)
_NO_UNDO = Phrase(
    "A webhook cannot take a post back. Delete it where it was published.",
    "webhook 无法撤回帖子，请到发布它的地方删除。",
)


class Webhook:
    def __init__(self, tools: EffectTools, target: WebhookTarget) -> None:
        self._tools = tools
        self._target = target

    def observe(self, draft: Draft) -> None:
        self._secret()

    def apply(self, proposal: Proposal) -> None:
        if self.read_back(proposal):
            return
        tools, key, secret = self._tools, self._tools.key(proposal), self._secret()
        body = {"key": key} | {name: proposal.draft.change[name] for name in _SENT_KEYS}
        tools.remember(proposal, {key: "sending"})
        try:
            url = self._target.url
            reply = request("POST", url, secret=secret, key=key, body=body)
            # 409 may mean "this key is in hand", and some services redirect once they have acted.
            if reply.status in (307, 308) or (reply.status // 100 == 4 and reply.status != 409):
                raise NotDone(self._filled(_REFUSED, reply))
        except NotDone:
            tools.remember(proposal, {})
            raise
        if reply.status // 100 != 2:
            raise GateworkError(self._filled(_UNCLEAR, reply))
        tools.remember(proposal, {key: "accepted"})

    def read_back(self, proposal: Proposal) -> dict[str, Any] | None:
        key, server = self._tools.key(proposal), origin(self._target.url)
        state = (self._tools.recall(proposal) or {}).get(key)
        if state is None:
            return None
        if state == "sending":
            if not self._target.lookup:
                raise GateworkError(_CANNOT_ASK.fill(server=server, key=key))
            reply = request("GET", self._target.lookup, secret=self._secret(), query={"key": key})
            if reply.status == 404:
                return None
            if reply.status != 200:
                raise GateworkError(self._filled(_UNCLEAR, reply))
        return {"target": "webhook", "server": server, "key": key}

    def undo(self, proposal: Proposal) -> None:
        raise Refused(_NO_UNDO, code="no-undo")

    def _secret(self) -> str:
        return self._tools.secret(self._target.secret_env) if self._target.secret_env else ""

    def _filled(self, words: Phrase, reply: Reply) -> Phrase:
        filled = words.fill(server=origin(self._target.url), status=reply.status, error=reply.error)
        return Phrase(filled.en.strip(), filled.zh.strip())
