"""The last stage: what landed by its receipt, what did not, and advice on failures. All pure."""

import re
from collections.abc import Iterator, Sequence

from gatework.agents import Card, ConversationRecord
from gatework.effects import Proposal
from gatework.flow import Failure, slot_of
from gatework.runtime.start.agent_cards import troubleshooting
from gatework.runtime.start.stages import Stage, State, listed
from gatework.types import Phrase

_SHOWN = 5
_GROUPS = {
    "landed": Phrase("landed and read back", "已生效并已读回确认"),
    "vouched": Phrase("landed on a person's word", "经人工确认已生效"),
    "not_landed": Phrase("did not land", "未生效"),
    "unknown": Phrase("not known to have landed", "无法确定是否生效"),
    "waiting": Phrase("not yet landed", "尚未生效"),
    "rejected": Phrase("rejected", "已拒绝"),
    "undone": Phrase("undone", "已撤销"),
}
_GROUP_OF = {
    **dict.fromkeys(("pending", "approved", "applying"), "waiting"),
    **dict.fromkeys(("failed", "stale"), "not_landed"),
    **{state: state for state in ("unknown", "rejected", "undone")},
}
_GROUP = Phrase("{group} ({count}): {titles}", "{group}（{count}）：{titles}")
_FAILED = Phrase("failed steps: {count}", "失败的步骤：{count} 个")
_NOTHING = Phrase("nothing proposed", "没有提案")
_STATES: dict[str, State] = {"done": "done", "waiting": "waiting", "running": "pending"}


def advice_on(
    failures: Sequence[Failure], conversations: Sequence[ConversationRecord], cards: Sequence[Card]
) -> Iterator[dict[str, str]]:
    """An agent was involved if it spoke in the failed step, or if the failure names it."""
    spoke = {(one.step, one.agent) for one in conversations}
    for failure in failures:
        for card in cards:
            named = re.search(rf"(?<![\w-]){re.escape(card.name)}(?![\w-])", failure.message)
            involved = named or (failure.key, card.name) in spoke
            if involved and (entry := troubleshooting(card, f"{failure.code} {failure.message}")):
                yield {"step": failure.key, "agent": card.name, "entry": entry}


def result(
    status: str, proposals: Sequence[Proposal], failures: int, advice: Sequence[dict[str, str]]
) -> Stage:
    groups: dict[str, list[dict[str, str]]] = {name: [] for name in _GROUPS}
    latest = {slot_of(one.step): one.step for one in proposals}
    for one in proposals:
        redone = one.state == "rejected" and latest[slot_of(one.step)] != one.step
        if not redone and (group := _group(one)):
            groups[group].append({"id": one.id, "title": one.draft.title, "reason": one.reason})
    lines = [
        _GROUP.fill(
            group=_GROUPS[name],
            count=len(some),
            titles=", ".join(one["title"] for one in some[:_SHOWN]) + ", …" * bool(some[_SHOWN:]),
        )
        for name, some in groups.items()
        if some
    ]
    lines += [_FAILED.fill(count=failures)] if failures else []
    state = _STATES.get(status, "failed")
    if state == "done" and (failures or groups["not_landed"] or groups["unknown"]):
        state = "failed"
    return Stage("result", state, listed(lines or [_NOTHING]), {**groups, "advice": [*advice]})


def _group(proposal: Proposal) -> str | None:
    if proposal.state == "applied":
        return "vouched" if proposal.receipt is None else "landed"
    # A try that failed is offered again, and keeps its reason.
    if proposal.state == "pending" and proposal.reason:
        return "not_landed"
    return _GROUP_OF.get(proposal.state)
