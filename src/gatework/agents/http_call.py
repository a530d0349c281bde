"""One HTTP call through Pydantic AI. Slow to import, so imported on first use."""

import json
from collections.abc import Set
from contextlib import suppress
from typing import Any, cast

import httpx2
from pydantic_ai import exceptions, messages
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from socksio import SOCKSError

from gatework.agents.messages import OnText, Request, Response
from gatework.agents.model_clients import build_model, http_client
from gatework.agents.providers import Endpoint
from gatework.agents.pydantic_ai_messages import finish_reason, to_messages, to_response
from gatework.agents.schemas import open_parts
from gatework.agents.server_errors import BROKEN_OFF, Kind, ServerFailure, broke_off
from gatework.agents.server_quirks import THINKING_OFF, wants_format
from gatework.system.http import HttpFailure
from gatework.types import Halt, Json, Phrase

# Thinking counts against the output limit, and some models cannot switch it off.
_THINKING_TOKENS = 4096
_UNREACHABLE = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, SOCKSError)
# The narrower classes come first.
_KINDS: tuple[tuple[type[Exception], Kind], ...] = (
    (exceptions.ModelQuotaExceededError, "balance"),
    (exceptions.ModelRateLimitError, "limited"),
    (exceptions.ModelOverloadedError, "limited"),
    (exceptions.ModelAuthenticationError, "key"),
    (exceptions.ModelNotFoundError, "model"),
    (exceptions.ModelContextWindowExceededError, "context"),
    (exceptions.ModelRequestRejectedError, "rejected"),
    (exceptions.ModelUnavailableError, "busy"),
    (exceptions.ModelServerError, "busy"),
    (exceptions.ModelTimeoutError, "busy"),
)
_BY_STATUS: dict[int, Kind] = {405: "model", 409: "busy", 413: "context", 501: "rejected"}

_BAD_PROXY = Phrase(
    "The proxy in HTTPS_PROXY or ALL_PROXY cannot be used. "
    "Give its address as http://host:port or socks5://host:port.",
    "无法使用 HTTPS_PROXY 或 ALL_PROXY 中的代理。"
    "请把地址写成 http://主机:端口 或 socks5://主机:端口。",
)
_NO_COMPLETION = Phrase("its reply is not a completion", "返回的内容不是模型的回答")


class HttpCall:
    def __init__(self, place: Endpoint, timeout_seconds: float) -> None:
        self._place = place
        self._models: dict[frozenset[str], Model] = {}
        try:
            self._http = http_client(place, timeout_seconds)
        except (HttpFailure, ValueError, httpx2.InvalidURL):
            raise Halt(_BAD_PROXY, code="unreachable") from None

    async def send(self, request: Request, quirks: Set[str], on_text: OnText | None) -> Response:
        """Make one call, streamed to `on_text` if given. No response raises `ServerFailure`."""
        model, provider = self._model(quirks), self._place.provider.name
        history = to_messages(request, provider)
        plain = "plain" in quirks or (provider == "anthropic" and bool(open_parts(request.schema)))
        how: dict[str, Any] = {
            "model_settings": self._settings(model, request, quirks),
            "model_request_parameters": _parameters(model, request, plain),
            "instrument": False,
        }
        try:
            if on_text:
                response = await _stream(model, history, how, on_text)
            else:
                response = await model_request(model, history, **how)
        except exceptions.ContentFilterError:
            return Response("", "filtered")
        except (exceptions.AgentRunError, httpx2.TransportError, SOCKSError) as error:
            raise _failure(error) from None
        except (ValueError, TypeError, AttributeError):
            # The clients do not check the shape of a body before they use it.
            raise ServerFailure(_NO_COMPLETION, kind="garbled") from None
        if (response.provider_details or {}).get("finish_reason") in BROKEN_OFF:
            raise broke_off()
        return to_response(response, provider)

    async def ollama_context(self) -> int:
        """Return the context with which Ollama has loaded the model, or 0 if it does not tell."""
        names = (self._place.name.lower(), f"{self._place.name.lower()}:latest")
        address = f"{self._place.address.removesuffix('/v1')}/api/ps"
        with suppress(httpx2.HTTPError, SOCKSError, ValueError, LookupError, TypeError):
            for loaded in (await self._http.get(address, timeout=5)).json()["models"]:
                if str(loaded["name"]).lower() in names:
                    return max(int(loaded["context_length"]), 0)
        return 0

    async def aclose(self) -> None:
        await self._http.aclose()

    def _model(self, quirks: Set[str]) -> Model:
        if (key := frozenset(quirks)) not in self._models:
            self._models[key] = build_model(self._place, self._http, quirks)
        return self._models[key]

    def _settings(self, model: Model, request: Request, quirks: Set[str]) -> ModelSettings:
        settings, provider = ModelSettings(max_tokens=request.output_tokens), self._place.provider
        if provider.name in THINKING_OFF:
            may_think = "own-thinking" in quirks
            if not may_think:
                settings["extra_body"] = THINKING_OFF[provider.name]
        elif may_think := bool(model.profile.get("supports_thinking")):
            settings["thinking"] = False
        if may_think and provider.hosted:
            settings["max_tokens"] += _THINKING_TOKENS
        if "responses" in quirks:
            # Unlike chat completions, that API keeps what it is sent unless told not to.
            settings |= cast(ModelSettings, {"openai_store": False})
        if "no-thinking" in quirks and "stream" not in quirks:
            settings["extra_body"] = {"enable_thinking": False}
        return settings


async def _stream(
    model: Model, history: list[messages.ModelMessage], how: dict[str, Any], on_text: OnText
) -> messages.ModelResponse:
    async with model_request_stream(model, history, **how) as stream:
        async for event in stream:
            match event:
                case messages.PartStartEvent(part=messages.TextPart(content=piece)):
                    on_text(piece)
                case messages.PartDeltaEvent(delta=messages.TextPartDelta(content_delta=piece)):
                    on_text(piece)
        response = stream.get()
    if not finish_reason(response):
        raise broke_off()
    return response


def _parameters(model: Model, request: Request, plain: bool) -> ModelRequestParameters:
    if plain or not wants_format(request):
        # No call is ever forced: thinking models refuse that.
        tools = [
            ToolDefinition(
                name=tool.name, description=tool.description, parameters_json_schema=tool.parameters
            )
            for tool in request.tools
        ]
        return ModelRequestParameters(function_tools=tools)
    return ModelRequestParameters(
        output_mode="native" if model.profile.get("supports_json_schema_output") else "prompted",
        output_object=OutputObjectDefinition(request.schema, name="answer"),
        # The system prompt states the schema already.
        prompted_output_template=False,
    )


def _failure(error: Exception) -> ServerFailure:
    cause: BaseException | None = error
    while cause and not isinstance(cause, httpx2.TransportError | SOCKSError):
        cause = cause.__cause__
    if cause:
        said = str(cause) or type(cause).__name__
        return ServerFailure(
            said, kind="unreachable" if isinstance(cause, _UNREACHABLE) else "busy"
        )
    kind = next((kind for known, kind in _KINDS if isinstance(error, known)), None)
    body = getattr(error, "body", None)
    codes = json.dumps(body, ensure_ascii=False, default=str)
    if isinstance(error, exceptions.ModelHTTPError):
        status = error.status_code
        return ServerFailure(
            _said(body),
            kind=_BY_STATUS.get(status) or kind or ("garbled" if status < 400 else "rejected"),
            status=status,
            codes=codes,
            retry_after_seconds=error.retry_after,
        )
    if isinstance(error, exceptions.ModelConnectionError):
        return broke_off()
    if said := _said(body, whole=False):
        return ServerFailure(said, kind=kind or "rejected", status=200, codes=codes)
    if kind:
        return ServerFailure(str(error), kind=kind)
    return ServerFailure(_NO_COMPLETION, kind="garbled")


def _said(body: Json, *, whole: bool = True) -> str:
    """Return the sentence in an error's body, or failing that, if `whole`, the body."""
    if isinstance(body, dict):
        for name in ("error", "message", "detail"):
            if body.get(name):
                return _said(body[name])
    return str(body or "") if whole else ""
