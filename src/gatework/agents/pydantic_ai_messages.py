"""Gatework's messages as Pydantic AI's, and back. Slow to import, so imported on first use.

Servers want thinking and its signatures back unchanged and in place. So a response that holds any
keeps all its parts in `reasoning`, and they are sent again, to that provider only.
"""

import base64
import json
from collections.abc import Sequence

from pydantic import TypeAdapter
from pydantic_ai import messages

from gatework.agents.messages import Finish, Message, Request, Response, ToolCall
from gatework.agents.prompts import sendable
from gatework.agents.think_tags import without_thinking
from gatework.types import Json

_PARTS = TypeAdapter(list[messages.ModelResponsePart])
_FINISHES: dict[str | None, Finish] = {
    "length": "length",
    "max_tokens": "length",
    "content_filter": "filtered",
}


def to_messages(request: Request, provider: str) -> list[messages.ModelMessage]:
    history: list[messages.ModelMessage] = []
    # The results of parallel calls must arrive in one message.
    waiting: list[messages.ModelRequestPart] = [messages.SystemPromptPart(request.system)]
    names: dict[str, str] = {}
    for message in request.messages:
        if message.role == "assistant":
            history += [messages.ModelRequest(waiting), _said(message, provider)]
            waiting, names = [], {call.id: call.name for call in message.calls}
        elif message.role == "tool":
            name = names[message.call_id]
            waiting.append(messages.ToolReturnPart(name, sendable(message.text), message.call_id))
        else:
            waiting.append(messages.UserPromptPart(_content(message)))
    return [*history, messages.ModelRequest(waiting)]


def to_response(response: messages.ModelResponse, provider: str) -> Response:
    return Response(
        text=_text(response.parts),
        finish=_FINISHES.get(finish_reason(response), "stop"),
        input_tokens=response.usage.input_tokens,
        output_tokens=response.usage.output_tokens,
        calls=tuple(map(_call, response.tool_calls)),
        reasoning=_reasoning(response, provider),
    )


def finish_reason(response: messages.ModelResponse) -> str | None:
    """The library's name for why the answer ended, else the server's own."""
    return response.finish_reason or (response.provider_details or {}).get("finish_reason")


def _content(message: Message) -> str | list[messages.UserContent]:
    content: list[messages.UserContent] = [sendable(message.text)]
    for one in message.pictures:
        image = messages.BinaryContent(base64.b64decode(one.data), media_type=f"image/{one.format}")
        content += [sendable(f"Picture: {one.name}"), image]
    return content if message.pictures else sendable(message.text)


def _said(message: Message, provider: str) -> messages.ModelResponse:
    kept = message.reasoning
    if kept and kept["provider"] == provider:
        # An interrupted turn is sent without the calls that never ran.
        made = {call.id for call in message.calls}
        parts = [
            part
            for part in _PARTS.validate_python(kept["parts"])
            if not isinstance(part, messages.ToolCallPart) or part.tool_call_id in made
        ]
        if made or without_thinking(_text(parts)).strip() == without_thinking(message.text).strip():
            return messages.ModelResponse(parts, provider_name=kept["system"])
    calls = [messages.ToolCallPart(call.name, call.arguments, call.id) for call in message.calls]
    text = [messages.TextPart(sendable(message.text))] if message.text or not calls else []
    return messages.ModelResponse([*text, *calls])


def _reasoning(response: messages.ModelResponse, provider: str) -> Json:
    if not any(part.part_kind == "thinking" or part.provider_details for part in response.parts):
        return None
    parts = _PARTS.dump_python(list(response.parts), mode="json", exclude_none=True)
    return {"provider": provider, "system": response.provider_name, "parts": parts}


def _text(parts: Sequence[messages.ModelResponsePart]) -> str:
    return "".join(part.content for part in parts if isinstance(part, messages.TextPart))


def _call(part: messages.ToolCallPart) -> ToolCall:
    given = part.args or {}
    arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return ToolCall(part.tool_call_id, part.tool_name, arguments)
