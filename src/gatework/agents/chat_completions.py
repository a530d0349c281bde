"""Pydantic AI's model for whatever speaks chat completions, however loosely."""

import json
from typing import Any

from openai import AsyncOpenAI
from openai.types.chat import ChatCompletion
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers import infer_provider_class

from gatework.agents.providers import Endpoint
from gatework.agents.server_errors import BROKEN_OFF, broke_off

_PROVIDER_NAMES = {"qwen": "alibaba", "moonshot": "moonshotai", "server": "openai"}
_FINISH_REASONS = {"length": "length", "max_tokens": "length", "content_filter": "content_filter"}
# The library cuts <think> out of any text, even out of a quote in the answer. `answers` does not.
_NO_TAGS = ("\0<think>", "\0</think>")


class _LenientModel(OpenAIChatModel):
    def validate_completion(self, response: ChatCompletion) -> Any:
        """Fill in the envelope that simple servers leave out; only the message matters."""
        response.id = str(response.id or "")
        response.object = "chat.completion"
        response.model = response.model or self.model_name
        response.created = 0
        for index, choice in enumerate(response.choices or ()):
            if choice.finish_reason in BROKEN_OFF:
                raise broke_off()
            choice.index = index
            reason: Any = _FINISH_REASONS.get(choice.finish_reason, "stop")
            choice.finish_reason = reason
            if choice.message:
                choice.message.role = "assistant"
                for call in choice.message.tool_calls or ():
                    _complete(call)
        if usage := response.usage:
            usage.prompt_tokens = int(usage.prompt_tokens or 0)
            usage.completion_tokens = int(usage.completion_tokens or 0)
            usage.total_tokens = usage.prompt_tokens + usage.completion_tokens
        return super().validate_completion(response)


def _complete(call: Any) -> None:
    """The library makes up an id for an empty one."""
    call.id, call.type = str(call.id or ""), "function"
    if not isinstance(call.function.arguments, str):
        call.function.arguments = json.dumps(call.function.arguments or {}, ensure_ascii=False)


def chat_model(
    place: Endpoint, access: dict[str, Any], *, completion_tokens: bool
) -> OpenAIChatModel:
    name = place.provider.name
    provider_class: Any = infer_provider_class(_PROVIDER_NAMES.get(name, name))
    provider = provider_class(openai_client=AsyncOpenAI(**access, max_retries=0))
    profile = OpenAIModelProfile(
        thinking_tags=_NO_TAGS,
        openai_chat_streaming_requires_finish_reason=True,
        # Some servers put the running total in every chunk, which must not be added up.
        openai_chat_streaming_repeats_usage_totals=True,
        # DeepSeek takes `strict` only at its beta address. Arguments are checked here in any case.
        openai_supports_strict_tool_definition=name == "openai",
    )
    if name == "qwen":
        # qwen-plus passes over `max_completion_tokens`, which only Qwen3.5 and later heed.
        profile["openai_chat_supports_max_completion_tokens"] = completion_tokens
    if name == "openai":
        # What the Responses API thought in an earlier turn has no place in this one.
        profile["openai_chat_send_back_thinking_parts"] = False
    if name == "server":
        # The model's name says nothing about this server, so the schema goes as it was written.
        profile |= OpenAIModelProfile(
            json_schema_transformer=None,
            supports_json_schema_output=True,
            openai_chat_supports_max_completion_tokens=completion_tokens,
        )
        return _LenientModel(place.name, provider=provider, profile=lambda _: profile)
    return _LenientModel(place.name, provider=provider, profile=profile)
