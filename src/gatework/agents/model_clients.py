"""Builds Pydantic AI's model for an endpoint. Slow to import, so imported on first use.

Key and address are always passed in, so no client falls back on the process's environment. The
clients' own retries are off: `remote_model` decides what is worth another call.
"""

from collections.abc import Set
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.models import Model

from gatework.agents.providers import Endpoint
from gatework.system.http import proxy_for

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PLAIN_HEADERS = ("host", "accept", "content-", "user-agent", "connection")


def http_client(place: Endpoint, timeout_seconds: float) -> httpx2.AsyncClient:
    foreign = place.provider.name not in ("openai", "anthropic", "google")
    # A system proxy cannot reach this machine's own servers.
    remote = urlsplit(place.address).hostname not in _LOOPBACK
    proxy = proxy_for(place.address) if remote else None
    return httpx2.AsyncClient(
        # The caller keeps the deadline. Google's client puts its own in place of none.
        timeout=httpx2.Timeout(timeout_seconds + 10 if place.provider.hosted else None, connect=10),
        transport=httpx2.AsyncHTTPTransport(
            # No idle socket outlives its event loop. A handshake is small beside a model call.
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
            proxy=proxy.address if proxy else None,
            trust_env=remote,
        ),
        event_hooks={"request": [partial(_only_own_key, place.key)] if foreign else []},
    )


async def _only_own_key(key: str, request: httpx2.Request) -> None:
    """Keep from other servers the headers that OpenAI's client takes from OPENAI_* variables."""
    for name in [name for name in request.headers if not name.startswith(_PLAIN_HEADERS)]:
        del request.headers[name]
    if key:
        request.headers["authorization"] = f"Bearer {key}"


def build_model(place: Endpoint, http: httpx2.AsyncClient, quirks: Set[str]) -> Model:
    access: dict[str, Any] = {
        "api_key": place.key or "none",
        "base_url": place.address,
        "http_client": http,
    }
    if place.provider.name == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        client = AsyncAnthropic(**access, max_retries=0)
        return AnthropicModel(place.name, provider=AnthropicProvider(anthropic_client=client))
    if place.provider.name == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(place.name, provider=GoogleProvider(**access))
    if "responses" in quirks:
        from openai import AsyncOpenAI
        from pydantic_ai.models.openai import OpenAIResponsesModel
        from pydantic_ai.providers.openai import OpenAIProvider

        provider = OpenAIProvider(openai_client=AsyncOpenAI(**access, max_retries=0))
        return OpenAIResponsesModel(place.name, provider=provider)
    from gatework.agents.chat_completions import chat_model

    return chat_model(place, access, completion_tokens="max-completion-tokens" in quirks)
