"""Answers to questions and briefs. An answer never settles an approval."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gatework.agents import fault_in
from gatework.api.review import messages
from gatework.api.runs.control import go_on
from gatework.api.runs.run import Run
from gatework.runtime.home import Home
from gatework.runtime.senders import keep_if_relayed
from gatework.runtime.start.input_types import converted
from gatework.runtime.waits import same_question
from gatework.types import SPACE, Json, Phrase, Refused, Wait, joined, say

_NEEDS_DECISION = Phrase(
    "{id} needs a decision. Use `gatework approve` or `reject`.",
    "{id} 需要的是决定。请用 `gatework approve` 或 `reject`。",
)
_BAD_REPLY = Phrase(
    "The reply to {id} ({agent}) cannot be used: {fault}. Mend that and answer again; the brief "
    "still waits.",
    "对 {id}（{agent}）的回复无法使用：{fault}。请改正后重新回答；任务单仍在等待。",
)
_NOT_A_CHOICE = Phrase("Answer {id} with one of: {choices}.", "请用以下之一回答 {id}：{choices}。")
_REQUIRED = Phrase(
    "The input {name} is required. Give it a value.", "输入 {name} 是必填的。请给出一个值。"
)


@dataclass(frozen=True)
class Answered:
    """`refused` says, by id, what to mend. Those waits are still open."""

    run: Run
    accepted: list[str]
    refused: dict[str, str]


async def answer(home: Home, id: str, text: str, *, wait: bool = True) -> Run:
    waits = home.waits.open()
    asked = _answerable(id, waits)
    _settle(home, asked, text, waits)
    return await go_on(home, [asked.run], wait)


async def answer_many(home: Home, answers: Mapping[str, str]) -> Answered:
    runs, accepted, refused = [], [], {}
    waits = home.waits.open()
    with home.db.transaction():
        for id, text in answers.items():
            try:
                wait = _answerable(id, waits)
                runs.append(wait.run)
                _settle(home, wait, text, waits)
                accepted.append(id)
            except Refused as error:
                refused[id] = say(error)
    if refused and not runs:
        raise Refused(next(iter(refused.values())), code="unknown-wait")
    return Answered(await go_on(home, runs), accepted, refused)


def _answerable(id: str, waits: Sequence[Wait]) -> Wait:
    found = [wait for wait in waits if id and wait.id.startswith(id)]
    if len(found) != 1:
        words = (messages.SEVERAL if found else messages.NO_WAIT).fill(id=id)
        raise Refused(joined([words, messages.LISTS], SPACE), code="unknown-wait")
    return found[0]


def _settle(home: Home, wait: Wait, text: str, waits: Sequence[Wait]) -> None:
    """Give `text`, if it is a valid answer, to all of `waits` that ask the same as `wait`."""
    if wait.kind == "approval":
        raise Refused(_NEEDS_DECISION.fill(id=wait.id))
    if wait.kind == "brief" and (fault := fault_in(text, wait)):
        raise Refused(
            _BAD_REPLY.fill(id=wait.id, agent=wait.detail["agent"], fault=fault), code="bad-answer"
        )
    if choices := wait.detail.get("choices"):
        text = text.strip().lower()
        if text not in choices:
            raise Refused(_NOT_A_CHOICE.fill(id=wait.id, choices=", ".join(choices)))
    answer: Json = text
    if name := wait.detail.get("input"):
        answer = converted(name, wait.detail["type"], text.strip()) if text.strip() else None
        if answer is None:
            raise Refused(_REQUIRED.fill(name=name), code="bad-answer")
    with home.db.transaction():
        if wait.kind == "question" and not choices:
            keep_if_relayed(home, wait.run, [text])
        for twin in waits:
            if same_question(twin) == same_question(wait):
                home.waits.settle(twin.id, answer)
