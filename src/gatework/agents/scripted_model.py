"""Plays a model's recorded choices from a file. The tools that it chooses really run."""

import json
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
_SCRIPT = {"type": "object", "additionalProperties": {"type": "array", "items": _REPLY}}

_NO_REPLY = Phrase(
    "{file} has no reply for turn {turn} of {agent}. Add one.",
    "{file} 中没有 {agent} 第 {turn} 轮的回复。请补上。",
)
_UNUSABLE = Phrase(
    "The script {file} cannot be used: {cause}. Mend it, or choose another --model.",
    "脚本 {file} 无法使用：{cause}。请修正，或用 --model 另选模型。",
)


@dataclass(frozen=True)
class ScriptedModel:
    """A `Backend` for one turn."""

    file: str
    turn_ref: TurnRef

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        agent, turn = self.turn_ref.agent, self.turn_ref.turn
        replies = read_script(self.file).get(agent, [])
        if turn > len(replies):
            raise GateworkError(
                _NO_REPLY.fill(file=self.file, turn=turn, agent=agent), code="script"
            )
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
    """Return each agent's replies, in the order of its turns."""
    try:
        script: dict[str, list[dict[str, Json]]] = json.loads(Path(file).read_bytes())
        wrong = joined(faults(script, _SCRIPT))
    except (OSError, ValueError, RecursionError) as error:
        wrong = phrase_of(error)
    if wrong.en:
        raise Halt(_UNUSABLE.fill(file=file, cause=wrong), code="script")
    return script


def _text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
