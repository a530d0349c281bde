"""Other ways to ask, for a server that refuses the usual one. No I/O."""

import re
from collections.abc import Set
from typing import Literal, TypeAlias

from gatework.agents import pictures
from gatework.agents.messages import Request
from gatework.agents.server_errors import ServerFailure
from gatework.types import Json

# `plain`: the schema goes in the prompt only. `own-thinking`: the model thinks as it likes.
# `responses`: OpenAI's Responses API takes the place of chat completions.
Quirk: TypeAlias = Literal[
    "plain",
    "no-thinking",
    "own-thinking",
    "max-completion-tokens",
    "stream",
    "no-stream",
    "blind",
    "responses",
]

# The documented switch of each provider whose models think by default. Pydantic AI knows the rest.
THINKING_OFF: dict[str, dict[str, Json]] = {
    "deepseek": {"thinking": {"type": "disabled"}},
    "ollama": {"reasoning_effort": "none"},
    "qwen": {"enable_thinking": False},
}

_ABOUT_SCHEMA = re.compile("response_format|json_schema|grammar")
_ABOUT_STREAM = re.compile(r"\bstream")
_ABOUT_PICTURES = re.compile("image|vision|multi-?modal|图片|图像")
# OpenAI's words, and Pydantic AI's where it knows beforehand.
_ABOUT_RESPONSES = re.compile("v1/responses|responsesmodel")
_ABOUT_EFFORT = re.compile("think|effort")


def wants_format(request: Request) -> bool:
    """A server that holds the model to a schema leaves it no way to call a tool."""
    return bool(request.schema) and not request.tools


def next_quirk(
    failure: ServerFailure, request: Request, tried: Set[Quirk], *, provider: str, streamed: bool
) -> Quirk | None:
    """Return the likeliest remedy that has not been tried, if there is one."""
    words, rejected = failure.clues, failure.kind == "rejected"
    about_stream = rejected and _ABOUT_STREAM.search(words)
    pictured = bool(pictures.of(request))
    if failure.kind == "filtered":
        return None
    # llama.cpp says so with status 500, and OpenRouter with 404.
    if pictured and "blind" not in tried and _ABOUT_PICTURES.search(words):
        return "blind"
    remedies: dict[Quirk, object] = {
        "responses": _ABOUT_RESPONSES.search(words),
        "no-thinking": rejected and provider not in THINKING_OFF and "enable_thinking" in words,
        "max-completion-tokens": rejected and "max_completion_tokens" in words,
        "own-thinking": rejected and provider in THINKING_OFF and _ABOUT_EFFORT.search(words),
        "stream": not streamed and (about_stream or (rejected and "enable_thinking" in words)),
        # A server that passes over `stream` sends one whole body, which is no stream.
        "no-stream": streamed and (about_stream or failure.kind == "garbled"),
        "plain": wants_format(request) and (rejected or _ABOUT_SCHEMA.search(words)),
        "blind": pictured and failure.kind in ("rejected", "context"),
    }
    return next((quirk for quirk, fits in remedies.items() if fits and quirk not in tried), None)
