"""One request and its response: all that passes between an agent and whoever thinks for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from gatework.types import GateworkError, Json, Phrase

# `length`: the answer hit its limit. `cut`: the server dropped part of the prompt.
# `late`: the card's time ran out.
Finish: TypeAlias = Literal["stop", "length", "cut", "filtered", "late"]
OnText: TypeAlias = Callable[[str], None]

_TOO_SMALL = Phrase(
    "The input does not fit the context of {model} ({cause}). "
    "Set context_tokens to what the server allows, or give the server a larger context.",
    "输入超出了 {model} 的上下文长度（{cause}）。"
    "请把 context_tokens 设为服务器允许的值，或调大服务器的上下文长度。",
)
_FILTERED = Phrase(
    "The content filter of {model} refused this text ({cause}). Choose another --model for it.",
    "{model} 的内容审核拒绝了这段文字（{cause}）。请用 --model 为它另选模型。",
)


@dataclass(frozen=True)
class ToolSpec:
    """A tool as the model sees it. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: dict[str, Json]


@dataclass(frozen=True)
class ToolCall:
    """`arguments` is JSON text exactly as the model wrote it, so it may be invalid."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Attached:
    """A picture in a message. `data` is base64, which the store keeps once, by its hash."""

    name: str
    format: str
    data: str


@dataclass(frozen=True)
class Message:
    """An assistant's message may hold `calls`; a tool's message answers the call `call_id`.

    `reasoning` is whatever the server wants sent back with that message. It is never shown.
    """

    role: Literal["user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    reasoning: Json = None
    pictures: tuple[Attached, ...] = ()


@dataclass(frozen=True)
class Request:
    """Holds no id, time or path of Gatework's own, so equal questions are equal requests.

    An empty `schema` asks for plain text.
    """

    system: str
    messages: tuple[Message, ...]
    schema: dict[str, Json]
    output_tokens: int
    tools: tuple[ToolSpec, ...] = ()


@dataclass(frozen=True)
class Response:
    """Token counts are the server's, and 0 where it gave none. `blind`: it took no pictures."""

    text: str
    finish: Finish = "stop"
    input_tokens: int = 0
    output_tokens: int = 0
    duration_ms: int = 0
    calls: tuple[ToolCall, ...] = ()
    reasoning: Json = None
    blind: bool = False


class Backend(Protocol):
    """Answers single requests. Checking, repair, replay and the cache are the caller's."""

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        """`on_text` receives the answer's text piece by piece, without any thinking."""

    async def aclose(self) -> None: ...


class ContextTooSmall(GateworkError):
    """The model did not see the whole input. Split it and ask again."""

    code = "context-too-small"

    def __init__(self, model: str, cause: Phrase | str) -> None:
        super().__init__(_TOO_SMALL.fill(model=model, cause=cause))


class BadAnswer(GateworkError):
    """The model gave no complete, valid answer."""

    code = "bad-answer"


class Filtered(BadAnswer):
    """The provider's moderation refused the input or the answer. Asking again will not help."""

    code = "filtered"

    def __init__(self, model: str, cause: Phrase) -> None:
        super().__init__(_FILTERED.fill(model=model, cause=cause))
