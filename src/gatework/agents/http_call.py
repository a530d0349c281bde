"""One HTTP call through Pydantic AI. Slow to import, so imported on first use."""

import json
from collections.abc import Set
from typing import Any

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
from gatework.agents.server_errors import BROKEN_OFF, Kind, ServerFailure, broke_off
from gatework.agents.server_quirks import THINKING_OFF, wants_format
from gatework.system.http import HttpFailure
from gatework.types import Halt, Json, Phrase

# Thinking counts against the output limit, and some models cannot switch it off.
_THINKING_TOKENS = 4096
_UNREACHABLE = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, SOCKSError)

_BAD_PROXY = Phrase(
    "The proxy in HTTPS_PROXY or ALL_PROXY cannot be used. "
    "Give its address as http://host:port or socks5://host:port.",
    "无法使用 HTTPS_PROXY 或 ALL_PROXY 中的代理。"
    "请把地址写成 http://主机:端口 或 socks5://主机:端口。",
)
_NO_COMPLETION = Phrase("its reply is not a completion", "返回的内容不是模型的回答")


class HttpCall:
    def __init__(self, place: Endpoint) -> None:
        self._place = place
        self._models: dict[bool, Model] = {}
        try:
            self._http = http_client(place)
        except (HttpFailure, ValueError, httpx2.InvalidURL):
            raise Halt(_BAD_PROXY, code="unreachable") from None

    async def send(self, request: Request, quirks: Set[str], on_text: OnText | None) -> Response:
        """Make one call, streamed to `on_text` if given. No response raises `ServerFailure`."""
        model, provider = self._model("max-completion-tokens" in quirks), self._place.provider.name
        history = to_messages(request, provider)
        how: dict[str, Any] = {
            "model_settings": self._settings(model, request, quirks),
            "model_request_parameters": _parameters(model, request, "plain" in quirks),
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

    async def aclose(self) -> None:
        await self._http.aclose()

    def _model(self, completion_tokens: bool) -> Model:
        if completion_tokens not in self._models:
            self._models[completion_tokens] = build_model(
                self._place, self._http, completion_tokens=completion_tokens
            )
        return self._models[completion_tokens]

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
    if isinstance(error, exceptions.ModelHTTPError):
        too_long = isinstance(error, exceptions.ModelContextWindowExceededError)
        return ServerFailure(
            _said(error.body),
            status=error.status_code,
            codes=json.dumps(error.body, ensure_ascii=False, default=str),
            kind="context" if too_long else None,
            retry_after_seconds=error.retry_after,
        )
    cause: BaseException | None = error
    while cause and not isinstance(cause, httpx2.TransportError | SOCKSError):
        cause = cause.__cause__
    if cause is None:
        if isinstance(error, exceptions.ModelConnectionError):
            return broke_off()
        if said := _said(getattr(error, "body", None), whole=False):
            return ServerFailure(said, status=200)
        return ServerFailure(_NO_COMPLETION, kind="garbled")
    kind: Kind = "timeout" if isinstance(cause, httpx2.TimeoutException) else "busy"
    said = str(cause) or type(cause).__name__
    return ServerFailure(said, kind="unreachable" if isinstance(cause, _UNREACHABLE) else kind)


def _said(body: Json, *, whole: bool = True) -> str:
    """Return the sentence in an error's body, or failing that, if `whole`, the body."""
    if isinstance(body, dict):
        for name in ("error", "message", "detail"):
            if body.get(name):
                return _said(body[name])
    return str(body or "") if whole else ""
