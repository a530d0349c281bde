"""Decides from the record alone whether a limit is reached, so a restart resets nothing.

Time is what the turns and tool calls took. Waiting for a person is neither, and does not count.
"""

from collections.abc import Sequence

from gatework.agents.cards import Card, Limits
from gatework.agents.conversations import TurnRecord
from gatework.agents.tools import ToolResult

NOT_RUN = ToolResult("This call did not finish: a limit was reached.", failed=True)
_SHOWN_CALLS = 5
_SHOWN_CHARS = 80


def reached(limits: Limits, turns: Sequence[TurnRecord]) -> str:
    """Name the limit that these turns have reached, such as "20 turns", or return nothing."""
    rounds = [turn for turn in turns if turn.outcome == "called"]
    checks = (
        # Using the last call is no fault; wanting one more is.
        (
            sum(len(turn.calls) for turn in rounds) > limits.tool_calls,
            limits.tool_calls,
            "tool call",
        ),
        (len(rounds) >= limits.turns, limits.turns, "turn"),
        (sum(turn.counted_tokens for turn in rounds) >= limits.tokens, limits.tokens, "token"),
        (bool(rounds) and seconds_left(limits, turns) <= 0, limits.seconds, "second"),
    )
    return next((f"{most} {unit}{'s' * (most > 1)}" for hit, most, unit in checks if hit), "")


def may_call(limits: Limits, turns: Sequence[TurnRecord]) -> bool:
    made = sum(len(turn.calls) for turn in turns)
    return made < limits.tool_calls and seconds_left(limits, turns) > 0


def seconds_left(limits: Limits, turns: Sequence[TurnRecord]) -> float:
    working = (turn for turn in turns if turn.outcome in ("called", "mend"))
    spent_ms = sum(t.duration_ms + sum(call.duration_ms for call in t.calls) for t in working)
    return limits.seconds - spent_ms / 1000


def missing(card: Card, turns: Sequence[TurnRecord], *, answered: bool) -> str:
    """Say which limit stopped the agent, and what that left undone."""
    result = "its answer may be incomplete" if answered else "it gave no usable answer"
    words = f"{card.name} reached its limit of {reached(card.limits, turns)}, and {result}."
    undone = [
        " ".join(f"{call.name} {call.arguments}".split())[:_SHOWN_CHARS]
        for turn in turns
        for call in turn.calls
        if call.result == NOT_RUN
    ]
    if len(undone) > _SHOWN_CALLS:
        undone[_SHOWN_CALLS:] = [f"{len(undone) - _SHOWN_CALLS} more"]
    return f"{words} Not done: {'; '.join(undone)}." if undone else words
