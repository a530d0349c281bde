"""A test kit for skill authors: run a workflow with a model whose replies are written down."""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from gatework.agents import scripted_model
from gatework.agents.conversations import Caller, ConversationRecord, TurnRef
from gatework.api import AsyncGatework, Run
from gatework.plugins.registry.skills import VERIFIER
from gatework.runtime.catalogue import Catalogue
from gatework.system.event_loop import run_in_new_loop
from gatework.types import Json, Phrase, say

__all__ = ["ScriptMismatch", "run_scripted"]

Replies = Mapping[str, Sequence[Mapping[str, Json]]]

# A skill may catch the error of a missing reply. This spare one puts the call on record anyway.
# English only: a scripted model's reply.
_SPARE = {"answer": "This call was not expected."}
_UNEXPECTED = Phrase(
    "Unexpected call: {agent} has no reply for turn {turn}. Add one, or check that the reply "
    "before it fits the card's output.",
    "意外的调用：{agent} 没有第 {turn} 轮的回复。请补上，或检查前一条回复是否符合卡片的 output。",
)
_UNUSED = Phrase(
    "Unused reply: {agent} took {taken} of its {written} replies. Remove the rest.",
    "未用到的回复：{agent} 只用了 {written} 条回复中的 {taken} 条。请删除其余的。",
)
_UNASKED = Phrase(
    "Unused conversation: {agent} was never asked for number {number}. Remove it, or mend its "
    "`when` or `step`. Each step, and each agent that asks, begins a series anew.",
    "未用到的对话：{agent} 的第 {number} 段对话从未用到。请删除，或修改其 `when`、`step`。"
    "每个步骤、每个发问的智能体都会从头开始一组对话。",
)
_NO_CONVERSATION = Phrase("Unexpected call: {cause}", "意外的调用：{cause}")
_NUMBERED = Phrase("{agent} (conversation {number})", "{agent}（第 {number} 段对话）")
_FAILED = Phrase("A step failed: {error}", "有步骤失败：{error}")


class ScriptMismatch(AssertionError):
    """The calls that were made are not those that the replies were written for."""


def run_scripted(
    workflow: str | Path,
    inputs: Mapping[str, Json],
    replies: Replies,
    *,
    home: Path | None = None,
) -> Run:
    """Run a workflow until it waits or ends. Tools and checks really run, and nothing is approved.

    `replies` has each agent's replies, one for each turn of a conversation: `{"answer": ...}`, or
    `{"calls": [{"name": ..., "arguments": ...}]}`. Each of its conversations starts at the first.
    To tell them apart, give a list of `{"when": TEXT, "step": NAME, "replies": [...]}` instead:
    a conversation plays the first whose text is in its input and whose step asks. Both may be left
    out, and several with the same conditions are played in order.

    An unexpected call or an unused reply raises `ScriptMismatch`. It names an unknown tool that
    was called, which is otherwise a warning. The home is temporary, unless you give one to keep
    the run's files or to approve its proposals afterwards.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, script = home or Path(scratch, "home"), Path(scratch, "script.json")
        catalogue = Catalogue(home)
        skills = catalogue.registry(catalogue.workflow(workflow)[1]).skills
        agents = {VERIFIER.stem, *(card.stem for skill in skills for card in skill.cards())}
        spared = {agent: _spared(replies.get(agent, ())) for agent in agents}
        script.write_text(json.dumps(spared), encoding="utf-8")
        run, conversations = run_in_new_loop(_Scripted(home, script).play(workflow, inputs))
    if faults := list(_mismatches(replies, conversations)):
        errors = dict.fromkeys(failure.message for failure in run.failures)
        raise ScriptMismatch("\n".join([*faults, *(say(_FAILED, error=one) for one in errors)]))
    return run


class _Scripted(AsyncGatework):
    def __init__(self, home: Path, script: Path) -> None:
        # Empty values beat the author's environment, so that no real model is reached.
        unset = dict.fromkeys(("base_url", "verifier_model", "verifier_base_url"), "")
        super().__init__(
            home, model=f"script:{script}", entailment_model="off", embedding_model="off", **unset
        )

    async def play(
        self, workflow: str | Path, inputs: Mapping[str, Json]
    ) -> tuple[Run, list[ConversationRecord]]:
        async with self:
            run = await self.run(workflow, inputs)
            return run, self._home.conversations.conversations(run.id)


def _spared(script: Sequence[Mapping[str, Json]]) -> list[Mapping[str, Json]]:
    written = scripted_model.conversations_of(script)
    # Without `replies` it is left as it is, for the script's own check to refuse.
    spared = [
        {**one, "replies": [*one["replies"], _SPARE]} if "replies" in one else one
        for one in written
    ]
    return [*spared, {"when": "", "replies": [_SPARE]}]


def _mismatches(replies: Replies, conversations: Sequence[ConversationRecord]) -> Iterator[str]:
    for agent in sorted({*replies, *(one.agent for one in conversations)}):
        script = replies.get(agent, ())
        written, spared = scripted_model.conversations_of(script), _spared(script)
        played: list[list[ConversationRecord]] = [[] for _ in written]
        for one in (one for one in conversations if one.agent == agent):
            turn = TurnRef(one.id, agent, 1, Caller(one.run, one.step, parent=one.parent))
            place = scripted_model.place_in(spared, turn, one.turns[0].request)
            if place is not None and place < len(written):
                played[place].append(one)
            else:
                cause = scripted_model.no_conversation(turn, one.turns[0].request)
                yield say(_NO_CONVERSATION, cause=cause)
        for number, (own, records) in enumerate(zip(written, played, strict=True), 1):
            if not records and own["replies"] is not script:
                yield say(_UNASKED, agent=agent, number=number)
            else:
                name = say(_NUMBERED, agent=agent, number=number) if written[1:] else agent
                yield from _turn_mismatches(name, own["replies"], records)


def _turn_mismatches(
    agent: str, replies: Sequence[Mapping[str, Json]], records: Sequence[ConversationRecord]
) -> Iterator[str]:
    taken = max((len(one.turns) for one in records), default=0)
    tools = (tool.name for one in records for turn in one.turns for tool in turn.request.tools)
    unknown = list(scripted_model.unknown_tools(agent, replies[:taken], [*dict.fromkeys(tools)]))
    if taken == len(replies):
        # A script may call one on purpose, to see the agent go on after the error.
        for words in unknown:
            warnings.warn(say(words), stacklevel=4)
    elif unknown:
        # The turns after such a call go otherwise than was meant, so only the call is named.
        yield from map(say, unknown)
    elif taken > len(replies):
        yield say(_UNEXPECTED, agent=agent, turn=len(replies) + 1)
    else:
        yield say(_UNUSED, agent=agent, taken=taken, written=len(replies))
