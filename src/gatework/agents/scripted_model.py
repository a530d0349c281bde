"""Plays a model's recorded choices from a file. The tools that it chooses really run.

An agent's script is a list of replies, which every conversation plays from the start, or a list of
conversations, each with its own replies. Which one is played depends on what the agent is asked,
and on what the same step or agent has asked it before. So steps that run at once cannot race.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gatework.agents.conversations import TurnRef
from gatework.agents.messages import OnText, Request, Response, ToolCall
from gatework.agents.schemas import faults
from gatework.types import GateworkError, Halt, Json, Phrase, joined, phrase_of

_CALL = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
_REPLY = {
    "type": "object",
    "properties": {"calls": {"type": "array", "items": _CALL}, "answer": {}},
    "minProperties": 1,
    "additionalProperties": False,
}
_REPLIES = {"type": "array", "items": _REPLY}
_CONVERSATION = {
    "type": "object",
    "properties": {"when": {"type": "string"}, "step": {"type": "string"}, "replies": _REPLIES},
    "required": ["replies"],
    "additionalProperties": False,
}
_SCRIPT = {
    "type": "object",
    "additionalProperties": {
        "if": {"type": "array", "contains": {"type": "object", "required": ["replies"]}},
        "then": {"items": _CONVERSATION},
        "else": _REPLIES,
    },
}

_NO_REPLY = Phrase(
    "{file} has no reply for turn {turn} of {agent}. Add one.",
    "{file} 中没有 {agent} 第 {turn} 轮的回复。请补上。",
)
_NO_CONVERSATION = Phrase(
    "No conversation of {agent} is left that fits what the step {step} asks: {asked!r}. "
    "Add one, or mend its `when` or `step`.",
    "{agent} 没有剩下能对应步骤 {step} 所问内容的对话：{asked!r}。"
    "请补上，或修改其 `when`、`step`。",
)
_UNKNOWN_TOOL = Phrase(
    "Unknown tool: reply {turn} of {agent} calls {name!r}, but its card gives it {tools}. "
    "Mend the name, or add the tool to the card.",
    "未知的工具：{agent} 的第 {turn} 条回复调用了 {name!r}，但其卡片提供的工具是：{tools}。"
    "请修改名称，或把该工具加入卡片。",
)
_NO_TOOLS = Phrase("no tools", "无")
_UNUSABLE = Phrase(
    "The script {file} cannot be used: {cause}. Mend it, or choose another --model.",
    "脚本 {file} 无法使用：{cause}。请修正，或用 --model 另选模型。",
)
_SHOWN_CHARS = 120

# For each asker, the place in the script of each conversation that it began in this process.
_PLACES: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)


@dataclass(frozen=True)
class ScriptedModel:
    """A `Backend` for one turn."""

    file: str
    turn_ref: TurnRef

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        agent, turn = self.turn_ref.agent, self.turn_ref.turn
        written = conversations_of(read_script(self.file).get(agent, []))
        place = place_in(written, self.turn_ref, request)
        if place is None:
            raise GateworkError(no_conversation(self.turn_ref, request), code="script")
        replies = written[place]["replies"]
        if turn > len(replies):
            lacking = _NO_REPLY.fill(file=self.file, turn=turn, agent=agent)
            fault = next(
                unknown_tools(agent, replies, [one.name for one in request.tools]), lacking
            )
            raise GateworkError(fault, code="script")
        reply = replies[turn - 1]
        text = _text(reply.get("answer", ""))
        if on_text and text:
            on_text(text)
        calls = (
            ToolCall(f"call_{turn}_{index}", call["name"], _text(call.get("arguments", {})))
            for index, call in enumerate(reply.get("calls", ()))
        )
        return Response(text, calls=tuple(calls))

    async def aclose(self) -> None:
        """It holds nothing open."""


def read_script(file: str) -> dict[str, list[dict[str, Json]]]:
    """Return each agent's replies, or its conversations."""
    try:
        script: dict[str, list[dict[str, Json]]] = json.loads(Path(file).read_bytes())
        wrong = joined(faults(script, _SCRIPT))
    except (OSError, ValueError, RecursionError) as error:
        wrong = phrase_of(error)
    if wrong.en:
        raise Halt(_UNUSABLE.fill(file=file, cause=wrong), code="script")
    return script


def conversations_of(script: Sequence[Mapping[str, Json]]) -> list[Mapping[str, Json]]:
    """Return an agent's script as conversations. Plain replies are one, which fits all."""
    return list(script) if any("replies" in one for one in script) else [{"replies": script}]


def place_in(written: Sequence[Mapping[str, Json]], turn: TurnRef, request: Request) -> int | None:
    """Return which of the `written` conversations a turn belongs to: the first that fits.

    Several with the same conditions are a series, of which each asker plays each once, in order.
    """
    caller, conditions = turn.caller, [(one.get("when"), one.get("step")) for one in written]
    in_series = len(set(conditions)) < len(conditions)
    taken = _PLACES[caller.run, caller.step, caller.parent, turn.agent] if in_series else {}
    if turn.conversation in taken:
        return taken[turn.conversation]
    steps = (None, caller.step, caller.step.rpartition(".")[2])
    for place, (when, step) in enumerate(conditions):
        played = place in taken.values() and conditions.count((when, step)) > 1
        if (when or "") in request.messages[0].text and step in steps and not played:
            taken[turn.conversation] = place
            return place
    return None


def no_conversation(turn: TurnRef, request: Request) -> Phrase:
    asked = " ".join(request.messages[0].text.split())[:_SHOWN_CHARS]
    return _NO_CONVERSATION.fill(agent=turn.agent, step=turn.caller.step or "-", asked=asked)


def unknown_tools(
    agent: str, replies: Sequence[Mapping[str, Json]], offered: Sequence[str]
) -> Iterator[Phrase]:
    """Name each call in `replies` of a tool that was not `offered`."""
    tools = ", ".join(offered) or _NO_TOOLS
    for turn, reply in enumerate(replies, 1):
        for call in reply.get("calls", ()):
            if call["name"] not in offered:
                yield _UNKNOWN_TOOL.fill(turn=turn, agent=agent, name=call["name"], tools=tools)


def _text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
