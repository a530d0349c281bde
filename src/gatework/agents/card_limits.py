"""Decides from the record alone whether a limit is reached, so a restart resets nothing.

Time is what the turns and tool calls took. Waiting for a person is neither, and does not count.
"""

from collections.abc import Sequence

from gatework.agents.cards import Card, Limits
from gatework.agents.conversations import TurnRecord
from gatework.agents.tools import ToolResult
from gatework.types import SPACE, Phrase, joined

# English only: a tool result, by which recorded calls are also recognised.
NOT_RUN = ToolResult("This call did not finish: a limit was reached.", failed=True)
_SHOWN_CALLS = 5
_SHOWN_CHARS = 80

_CALLS = Phrase("tool call", "次工具调用")
_TURNS = Phrase("turn", "轮")
_TOKENS = Phrase("token", "个 token")
_SECONDS = Phrase("second", "秒")
_INCOMPLETE = Phrase(
    "{agent} reached its limit of {limit}, and its answer may be incomplete.",
    "{agent} 已达到上限（{limit}），回答可能不完整。",
)
_UNANSWERED = Phrase(
    "{agent} reached its limit of {limit}, and it gave no usable answer.",
    "{agent} 已达到上限（{limit}），没有给出可用的回答。",
)
_NOT_DONE = Phrase("Not done: {calls}.", "未完成：{calls}。")
_MORE = Phrase("{count} more", "另有 {count} 项")


def reached(limits: Limits, turns: Sequence[TurnRecord]) -> Phrase | None:
    """Name the limit that these turns have reached, such as "20 turns", or return nothing."""
    rounds = [turn for turn in turns if turn.outcome == "called"]
    checks = (
        # Using the last call is no fault; wanting one more is.
        (sum(len(turn.calls) for turn in rounds) > limits.tool_calls, limits.tool_calls, _CALLS),
        (len(rounds) >= limits.turns, limits.turns, _TURNS),
        (sum(turn.counted_tokens for turn in rounds) >= limits.tokens, limits.tokens, _TOKENS),
        (bool(rounds) and seconds_left(limits, turns) <= 0, limits.seconds, _SECONDS),
    )
    for hit, most, unit in checks:
        if hit:
            return Phrase(f"{most} {unit.en}{'s' * (most > 1)}", f"{most} {unit.zh}")
    return None


def may_call(limits: Limits, turns: Sequence[TurnRecord]) -> bool:
    made = sum(len(turn.calls) for turn in turns)
    return made < limits.tool_calls and seconds_left(limits, turns) > 0


def seconds_left(limits: Limits, turns: Sequence[TurnRecord]) -> float:
    working = (turn for turn in turns if turn.outcome in ("called", "mend", "late"))
    spent_ms = sum(t.duration_ms + sum(call.duration_ms for call in t.calls) for t in working)
    return limits.seconds - spent_ms / 1000


def seconds_for_turn(limits: Limits, turns: Sequence[TurnRecord]) -> float | None:
    """Return how long the model may take over the next turn, with its repair.

    The last turn, and a new try at the first, have the whole limit. A card that keeps the default
    leaves it to the settings, which the user of a slow model may have raised far above that.
    """
    if limits.seconds == Limits.seconds:
        return None
    is_under_way = has_worked(turns) and not reached(limits, turns)
    return seconds_left(limits, turns) if is_under_way else limits.seconds


def has_worked(turns: Sequence[TurnRecord]) -> bool:
    return any(turn.outcome == "called" for turn in turns)


def missing(card: Card, turns: Sequence[TurnRecord], *, answered: bool) -> Phrase:
    """Say which limit stopped the agent, and what that left undone."""
    stopped = _INCOMPLETE if answered else _UNANSWERED
    words = stopped.fill(agent=card.name, limit=reached(card.limits, turns))
    undone = [
        " ".join(f"{call.name} {call.arguments}".split())[:_SHOWN_CHARS]
        for turn in turns
        for call in turn.calls
        if call.result == NOT_RUN
    ]
    if not undone:
        return words
    more = _MORE.fill(count=len(undone) - _SHOWN_CALLS) if undone[_SHOWN_CALLS:] else ""
    return joined([words, _NOT_DONE.fill(calls=joined([*undone[:_SHOWN_CALLS], more]))], SPACE)
