"""A turn written out for someone else to take, and the reading of their reply.

A brief is the agent's instructions followed by its input, which holds the transcript so far.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass

from gatework.agents import pictures
from gatework.agents.answers import EMPTY, ParsedAnswer, read_answer
from gatework.agents.conversations import TurnRef
from gatework.agents.messages import Message, OnText, Request, Response, ToolCall, ToolSpec
from gatework.agents.prompts import fenced, sendable
from gatework.agents.schemas import faults
from gatework.types import Json, Phrase, Wait, Waiting, derive_id, joined, say

# Returns the accepted reply to a brief, by the id of its wait.
Replies = Callable[[str], str | None]

_MEANT_AS_CALLS = re.compile(r'\{\s*"calls"\s*:')
# English only: part of a prompt.
_TOOLS = """## Tools

Gatework runs these tools for you; do not do their work with tools of your own. To call some, reply
with only {"calls": [{"name": "TOOL", "arguments": {...}}]}, and the results come in a new brief.
Once you have what you need, reply with the result instead. Never give both."""

_OR_CALL = Phrase(
    'or call tools with {"calls": [{"name": ..., "arguments": {...}}]}',
    '也可以用 {"calls": [{"name": ..., "arguments": {...}}]} 调用工具',
)
_NO_TOOL = Phrase(
    "there is no tool {name!r} (use {tools})", "没有名为 {name!r} 的工具（可用的有 {tools}）"
)
_WRONG_ARGUMENTS = Phrase(
    "the arguments of {name} are wrong: {faults}", "{name} 的参数有误：{faults}"
)
_UNANSWERED = Phrase("these ids have no verdict: {ids}", "这些 id 没有结论：{ids}")
_UNASKED = Phrase("no claim has these ids: {ids}", "这些 id 不属于任何论断：{ids}")
_ANSWERED_TWICE = Phrase("these ids have several verdicts: {ids}", "这些 id 有不止一个结论：{ids}")


def render(request: Request, agent: str) -> str:
    """Return a prompt that needs nothing beside it."""
    return _instructions(request, agent) + _input(request)


def read_reply(text: str, request: Request) -> Response:
    """Return a reply as tool calls if it is that, else as the answer, which is not yet checked."""
    text = sendable(text.removeprefix("\ufeff"))
    calls = _calls(text, request.schema).output if request.tools else None
    if not calls:
        return Response(text)
    # Ids are sent again with the transcript, where each must be the only one of its name.
    place = len(request.messages)
    return Response(
        "",
        calls=tuple(
            ToolCall(f"call_{place}_{index}", call["name"], _json(call.get("arguments", {})))
            for index, call in enumerate(calls["calls"])
        ),
    )


def fault_in(text: str, wait: Wait) -> str:
    """Say what must be mended in a reply to this brief, or return nothing."""
    return say(joined(_faults_in(text, wait)))


def _faults_in(text: str, wait: Wait) -> Iterable[Phrase]:
    check, text = wait.detail["check"], text.removeprefix("\ufeff")
    output, tools = check["output"], check["tools"]
    if not text.strip():
        return [EMPTY]
    if tools:
        calls = _calls(text, output)
        if calls.output:
            return _call_faults(calls.output["calls"], tools)
        meant = _MEANT_AS_CALLS.search(text) and "calls" not in output.get("properties", ())
        if meant and calls.fault:
            return [calls.fault]
    reading = read_answer(Response(text), output)
    if reading.fault:
        return [reading.fault, _OR_CALL] if tools else [reading.fault]
    if not check["claims"]:
        return []
    return _id_faults([one["id"] for one in reading.output["verdicts"]], check["claims"])


@dataclass(frozen=True)
class BriefedModel:
    """A `Backend` for one turn, which waits until `replies` has the answer.

    `claims` are the ids that a verifier must answer on.
    """

    model: str
    turn_ref: TurnRef
    replies: Replies
    claims: Sequence[str] = ()

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        turn_ref, asked = (
            self.turn_ref,
            derive_id(self.turn_ref.agent, self.model, asdict(request), length=32),
        )
        id = derive_id("brief", turn_ref.conversation, turn_ref.turn, asked, length=10)
        if (reply := self.replies(id)) is not None:
            return read_reply(reply, request)
        detail = {
            "agent": turn_ref.agent,
            "model": self.model,
            "prompt": render(request, turn_ref.agent),
            "input_at": len(_instructions(request, turn_ref.agent)),
            "schema": _schema(request),
            # Steps that ask the very same thing share one brief.
            "group": asked,
            "check": {
                "output": request.schema,
                "tools": {tool.name: tool.parameters for tool in request.tools},
                "claims": list(self.claims),
            },
        }
        if attached := pictures.of(request):
            detail["attached"] = [asdict(picture) for picture in attached]
        title = f"{turn_ref.agent}: {turn_ref.caller.step}"
        raise Waiting([Wait(id, turn_ref.caller.run, "brief", title, detail)])

    async def aclose(self) -> None:
        """It holds nothing open."""


# English only: part of a prompt.
def _instructions(request: Request, agent: str) -> str:
    tools = [_TOOLS, *map(_tool, request.tools)] if request.tools else []
    return "\n\n".join([f"# Instructions for the {agent}", request.system.strip(), *tools, ""])


def _tool(tool: ToolSpec) -> str:
    return f"### {tool.name}\n\n{tool.description}\n\nArguments: {_json(tool.parameters)}"


def _input(request: Request) -> str:
    names = {call.id: call.name for message in request.messages for call in message.calls}
    said = (_said(message, names) for message in request.messages)
    return sendable("\n\n".join(said)) + "\n"


# English only: part of a prompt.
def _said(message: Message, names: dict[str, str]) -> str:
    if message.role == "user":
        return f"# The user's message\n\n{message.text}"
    if message.role == "tool":
        return f"# What {names[message.call_id]} returned\n\n{fenced(message.text, 'text')}"
    calls = (f"{call.name} {call.arguments}" for call in message.calls)
    heading = "# You called" if message.calls else "# You replied"
    return f"{heading}\n\n" + fenced("\n".join(calls) or message.text, "text")


def _schema(request: Request) -> dict[str, Json]:
    result = request.schema or {"type": "string"}
    if not request.tools:
        return result
    # Its own `$id` keeps the result's references pointing into the result.
    result = {"$id": "urn:gatework:result", **result}
    return {"anyOf": [_calls_schema({"enum": [tool.name for tool in request.tools]}), result]}


def _calls_schema(name: dict[str, Json]) -> dict[str, Json]:
    call = {
        "type": "object",
        "required": ["name"],
        "properties": {"name": name, "arguments": {"type": "object"}},
        "additionalProperties": False,
    }
    return {
        "type": "object",
        "required": ["calls"],
        "properties": {"calls": {"type": "array", "minItems": 1, "items": call}},
        "additionalProperties": False,
    }


def _calls(text: str, output: dict[str, Json]) -> ParsedAnswer:
    if "calls" in output.get("properties", ()) and not read_answer(Response(text), output).fault:
        return ParsedAnswer()
    return read_answer(Response(text), _calls_schema({"type": "string"}))


def _call_faults(calls: list[dict[str, Json]], tools: dict[str, Json]) -> Iterator[Phrase]:
    for call in calls:
        if (name := call["name"]) not in tools:
            yield _NO_TOOL.fill(name=name, tools=", ".join(tools))
        elif wrong := faults(call.get("arguments", {}), tools[name]):
            yield _WRONG_ARGUMENTS.fill(name=name, faults=joined(wrong))


def _id_faults(given: list[str], wanted: list[str]) -> Iterator[Phrase]:
    found = {
        _UNANSWERED: [id for id in wanted if id not in given],
        _UNASKED: [id for id in given if id not in wanted],
        _ANSWERED_TWICE: [id for id, n in Counter(given).items() if n > 1],
    }
    return (words.fill(ids=_json(ids)) for words, ids in found.items() if ids)


def _json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)
