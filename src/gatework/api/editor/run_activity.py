"""What a run under way is waiting for, and since when."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil

from gatework.agents.conversations import UnansweredCall
from gatework.api.runs.replay import Replay
from gatework.flow.state import Cell
from gatework.types import Phrase

# A step that is quicker would only flicker on the page.
_SLOW_SECONDS = 3
_WORKING = Phrase("This step is still at work.", "这个步骤仍在执行。")
_PAUSED = Phrase(
    "Attempt {attempt} starts in {seconds} s. The last one failed: {error}",
    "第 {attempt} 次尝试将在 {seconds} 秒后开始。上一次失败了：{error}",
)


@dataclass(frozen=True)
class Awaited:
    """`label` names the step's item. `since` is in seconds since the epoch, or 0 if unknown."""

    key: str
    name: str
    label: str
    reason: Phrase
    since: float


def awaited(
    replay: Replay, calls: Sequence[UnansweredCall], ended: Mapping[int, float], now: float
) -> list[Awaited]:
    """List the slow steps: first those that wait for a model or a retry, the oldest first.

    `ended` has the times of the events that started them.
    """
    # Of a step's calls, the latest: an agent that it has asked in turn is what holds it up.
    open_calls = {call.step: call for call in calls if not call.ended}
    resumed = datetime.fromisoformat(replay.record.updated).timestamp()

    def started(key: str) -> float:
        number = replay.started_by.get(key)
        if number is not None and number in ended:
            return max(ended[number], resumed)
        was_woken = any(kind == "woken" for kind, _ in replay.events.get(key, ())[-1:])
        return 0 if was_woken else resumed

    def why(cell: Cell) -> tuple[Phrase, float]:
        if call := open_calls.get(cell.key):
            return call.reason, call.started
        if (left := replay.due(cell.key) - now) > 0:
            error = replay.said(cell.key, "retrying")[-1]["message"]
            reason = _PAUSED.fill(attempt=cell.attempt, seconds=ceil(left), error=error)
            return reason, started(cell.key)
        return _WORKING, max(started(cell.key), replay.due(cell.key))

    found = [
        Awaited(cell.key, cell.node.step.name, replay.label(cell), *why(cell))
        for cell in replay.scheduler.top.walk()
        if cell.state == "running"
    ]
    slow = [one for one in found if one.reason != _WORKING or now - one.since > _SLOW_SECONDS]
    return sorted(slow, key=lambda one: (one.reason == _WORKING, one.since))
