"""The effect `http`: one request.

A change is `{"method", "url", "headers", "body", "timeout_seconds", "follow"}`. Only a read with
no secret follows redirects: any other request goes to the address that was approved, or nowhere.
"""

import asyncio
import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from gatework.effects import Proposal
from gatework.plugins.effect_kinds.recorded_call import LIMIT_BYTES, CallEffect, NotDone
from gatework.plugins.policy.secrets import Secrets, shown
from gatework.store import Database
from gatework.system import addresses
from gatework.types import GateworkError, Json

if TYPE_CHECKING:
    import httpx2

_REDIRECTS = 10
_SET_BY_CLIENT = ("host", "content-length", "transfer-encoding")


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
        self._admit(change["url"])
        _sendable(shown(change["headers"]))

    def call(self, change: Json, key: str) -> Json:
        import httpx2

        secrets, host = Secrets(change["headers"], self._environ), self.target(change)
        headers = httpx2.Headers(_sendable(secrets.revealed))
        if key:
            headers.setdefault("Idempotency-Key", key)
        # Errors are not chained, because a library's own may quote a header.
        try:
            return asyncio.run(self._exchange(change, headers, secrets))
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            cause = secrets.mask(str(error)).rstrip(".") or "it took too long"
            raise NotDone(f"{host} cannot be reached: {cause}. Check the address.") from None
        except (TimeoutError, httpx2.TimeoutException):
            raise GateworkError(
                f"{host} did not answer in {change['timeout_seconds']:g} s. Raise timeout_seconds.",
                code="timeout",
            ) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = secrets.mask(str(error)).rstrip(".")
            raise GateworkError(f"{host} gave no usable answer: {cause}. Try later.") from None

    async def _exchange(self, change: Json, headers: "httpx2.Headers", secrets: Secrets) -> Json:
        import httpx2

        url, seconds = change["url"], change["timeout_seconds"]
        # Connecting gives up first, because then it is certain that nothing was sent.
        timeout = httpx2.Timeout(seconds, connect=seconds / 2)
        async with asyncio.timeout(seconds):
            for _ in range(_REDIRECTS + 1):
                # A proxy named in the environment cannot reach this computer's own network.
                public = not self._admit(url)
                async with (
                    httpx2.AsyncClient(timeout=timeout, trust_env=public) as client,
                    client.stream(
                        change["method"], url, headers=headers, content=change["body"] or None
                    ) as response,
                ):
                    if not (change["follow"] and response.next_request):
                        return await _reply(response, secrets)
                    url, headers = str(response.next_request.url), response.next_request.headers
        raise NotDone(f"{change['url']} redirects more than {_REDIRECTS} times. Check the address.")

    def _admit(self, url: str) -> bool:
        """Refuse an address that may not be visited. Returns whether it is private."""
        if not (host := addresses.host_of(url)):
            raise NotDone(f"{url!r:.80} is no http or https address. Give one that is.")
        if (private := addresses.is_private(url)) and not self._allow_private:
            raise NotDone(
                f"The request leads to {host}, on this computer or a private network. "
                "If you trust it, turn on the setting allow_private.",
                code="private",
            )
        return private


def _sendable(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if name.lower() in _SET_BY_CLIENT or not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise NotDone(f"A step cannot set the header {name!r}. Remove it.")
        if not (value.isascii() and value.isprintable() and value == value.strip()):
            raise NotDone(f"The header {name} cannot be sent. Use one line of ASCII text.")
    return headers


async def _reply(response: "httpx2.Response", secrets: Secrets) -> Json:
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > LIMIT_BYTES:
            break
    cut = len(content) > LIMIT_BYTES
    text = content[:LIMIT_BYTES].decode(response.encoding or "utf-8", errors="replace")
    text = secrets.mask(text, cut=cut)
    try:
        parsed = json.loads(text, parse_constant=lambda _: None)
        if (masked := secrets.mask_json(parsed)) != parsed:
            # The server escaped a secret in a way of its own.
            parsed, text = masked, json.dumps(masked, ensure_ascii=False)
    except (ValueError, RecursionError):
        parsed = None
    # A cookie is a secret that the workflow has no name for.
    headers = secrets.mask_json({k: v for k, v in response.headers.items() if k != "set-cookie"})
    status = response.status_code
    return {"status": status, "headers": headers, "text": text, "json": parsed, "cut": cut}
