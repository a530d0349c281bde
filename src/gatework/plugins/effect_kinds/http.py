"""The effect `http`: one request.

A change is `{"method", "url", "headers", "body", "timeout_seconds", "follow"}`. Only a read with
no secret follows redirects: any other request goes to the address that was approved, or nowhere.
"""

import json
import re
from collections.abc import Mapping

from gatework.effects import Proposal
from gatework.plugins.effect_kinds.recorded_call import LIMIT_BYTES, CallEffect, NotDone
from gatework.plugins.policy.secrets import Secrets, shown
from gatework.store import Database
from gatework.system import addresses, http
from gatework.text.charset import decode_or_note
from gatework.types import GateworkError, Json, Phrase

_SET_BY_CLIENT = ("host", "content-length", "transfer-encoding")
_REDIRECTS = Phrase(
    "{url} redirects more than {most} times. Check the address.",
    "{url} 的跳转超过 {most} 次，请检查地址。",
)
_RESERVED_HEADER = Phrase(
    "A step cannot set the header {name!r}. Remove it.", "步骤不能设置请求头 {name!r}，请去掉它。"
)
_BAD_HEADER = Phrase(
    "The header {name} cannot be sent. Use one line of ASCII text.",
    "无法发送请求头 {name}。它的值必须是一行 ASCII 文本。",
)


class HttpEffect(CallEffect):
    def __init__(self, db: Database, environ: Mapping[str, str], *, allow_private: bool) -> None:
        super().__init__(db)
        self._environ = environ
        self._allow_private = allow_private

    def target(self, change: Json) -> str:
        return addresses.host_of(change["url"])

    def preview(self, proposal: Proposal) -> str:
        change = proposal.draft.change
        lines = [f"{change['method']} {change['url']}"]
        lines += [f"{name}: {value}" for name, value in shown(change["headers"]).items()]
        return "\n".join([*lines, "", change["body"]] if change["body"] else lines)

    def prepare(self, change: Json) -> None:
        try:
            http.check_address(change["url"], self._may_be_private)
        except http.HttpFailure as failure:
            raise _explained(failure) from None
        _sendable(shown(change["headers"]))

    def call(self, change: Json, key: str) -> Json:
        secrets = Secrets(change["headers"], self._environ)
        headers = _sendable(secrets.revealed)
        if key and "idempotency-key" not in map(str.lower, headers):
            headers = headers | {"Idempotency-Key": key}
        request = http.Request(
            change["url"],
            change["timeout_seconds"],
            LIMIT_BYTES,
            self._may_be_private,
            method=change["method"],
            headers=headers,
            body=change["body"] or None,
            follow=change["follow"],
        )
        try:
            return _reply(http.send_blocking(request), secrets)
        except http.HttpFailure as failure:
            detail = Phrase(secrets.mask(failure.detail.en), secrets.mask(failure.detail.zh))
            raise _explained(http.HttpFailure(failure.kind, failure.url, detail)) from None

    def _may_be_private(self, url: str) -> bool:
        return self._allow_private


def _explained(failure: http.HttpFailure) -> GateworkError:
    """Only when the request may have arrived is its outcome unknown."""
    match failure.kind:
        case "timeout":
            return GateworkError(failure.words, code="timeout")
        case "bad-answer":
            return GateworkError(failure.words)
        case "redirects":
            return NotDone(_REDIRECTS.fill(url=failure.url, most=http.REDIRECTS))
        case "private" | "proxy":
            return NotDone(failure.words, code=failure.kind)
    return NotDone(failure.words)


def _sendable(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if name.lower() in _SET_BY_CLIENT or not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise NotDone(_RESERVED_HEADER.fill(name=name))
        if not (value.isascii() and value.isprintable() and value == value.strip()):
            raise NotDone(_BAD_HEADER.fill(name=name))
    return headers


def _reply(reply: http.Reply, secrets: Secrets) -> Json:
    status, cut = reply.status, reply.cut
    text = secrets.mask(decode_or_note(reply.content, reply.charset), cut=cut)
    try:
        parsed = json.loads(text, parse_constant=lambda _: None)
        if (masked := secrets.mask_json(parsed)) != parsed:
            # The server escaped a secret in a way of its own.
            parsed, text = masked, json.dumps(masked, ensure_ascii=False)
    except (ValueError, RecursionError):
        parsed = None
    # A cookie is a secret that the workflow has no name for.
    headers = secrets.mask_json({k: v for k, v in reply.headers.items() if k != "set-cookie"})
    return {"status": status, "headers": headers, "text": text, "json": parsed, "cut": cut}
