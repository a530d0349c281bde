"""A test kit for skill authors: run a workflow with a model whose replies are written down."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from gatework.agents.conversations import ConversationRecord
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
    An unexpected call or an unused reply raises `ScriptMismatch`. The home is temporary, unless you
    give one to keep the run's files or to approve its proposals afterwards.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, script = home or Path(scratch, "home"), Path(scratch, "script.json")
        catalogue = Catalogue(home)
        skills = catalogue.registry(catalogue.workflow(workflow)[1]).skills
        agents = {VERIFIER.stem, *(card.stem for skill in skills for card in skill.cards())}
        spared = {agent: [*replies.get(agent, ()), _SPARE] for agent in agents}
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


def _mismatches(replies: Replies, conversations: Sequence[ConversationRecord]) -> Iterator[str]:
    for agent in sorted({*replies, *(one.agent for one in conversations)}):
        own = (len(one.turns) for one in conversations if one.agent == agent)
        taken, written = max(own, default=0), len(replies.get(agent, ()))
        if taken > written:
            yield (say(_UNEXPECTED, agent=agent, turn=written + 1))
        elif taken < written:
            yield say(_UNUSED, agent=agent, taken=taken, written=written)
