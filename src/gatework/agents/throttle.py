"""Finds how many calls a server takes at once, and how often, from its refusals.

A refusal among other calls narrows the way to one fewer than were under way. A refusal of a call
that was alone doubles the gap between calls. Answers undo both, the gap first. Nothing depends on
how a server words its limit, or on a `Retry-After` being long enough.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field

from gatework.agents.call_watch import awaiting
from gatework.agents.rate_limits import RateLimiter
from gatework.types import Phrase

# Limits are mostly counted by the minute, so one that outlasts two will not pass by waiting.
PATIENCE_SECONDS = 120.0
FIRST_GAP_SECONDS, LONGEST_GAP_SECONDS = 1.0, 60.0
# Faster easing meets the limit so often that a server which counts refused calls stays shut.
_EASING = 0.85
_FEWEST_TO_WIDEN, _MOST_TO_WIDEN = 4, 64

_ONE_AT_A_TIME = Phrase(
    "{model} takes one call at a time, so the others wait their turn.",
    "{model} 一次只处理一个调用，其余调用正在排队。",
)
_FEW_AT_A_TIME = Phrase(
    "{model} takes {width} calls at a time, so the others wait their turn.",
    "{model} 一次只处理 {width} 个调用，其余调用正在排队。",
)
_SPACED = Phrase(
    "{model} has a rate limit, so calls go one at a time, about {seconds} s apart.",
    "{model} 有速率限制，因此逐个调用，间隔约 {seconds} 秒。",
)
_HELD = Phrase("Waiting for the rate limit of {model}.", "正在等待 {model} 的速率限制解除。")


@dataclass(eq=False)
class Flight:
    """A call under way, which joined `ahead` others. It is `alone` until it meets one."""

    ahead: int
    alone: bool
    deadline: asyncio.Timeout
    seconds: float
    renewals: int
    landed: asyncio.Event = field(default_factory=asyncio.Event)


class Throttle:
    """One server's calls in one event loop, at most `most` at once.

    Calls to a server that `queues` them get their time anew whenever it answers one.
    """

    def __init__(self, most: int, pace: RateLimiter | None = None, *, queues: bool = False) -> None:
        self.width = self._most = most
        self.gap_seconds = 0.0
        self._pace = pace
        self._queues = queues
        self.flying: list[Flight] = []
        self._line = asyncio.Lock()
        self._landed = asyncio.Event()
        self._held_seconds = 0.0
        self._answers, self._to_widen, self._on_trial = 0, _FEWEST_TO_WIDEN, False

    @asynccontextmanager
    async def flight(self, model: str, seconds: float) -> AsyncIterator[Flight]:
        """Wait for a turn, and only then allow `seconds`. After those, raise `TimeoutError`."""
        async with self._line:
            await self._turn(model)
        async with asyncio.timeout(seconds) as deadline:
            with self._aloft(deadline, seconds) as flight:
                yield flight

    def answered(self) -> None:
        self._held_seconds = 0
        self._renew_deadlines()
        if self.gap_seconds:
            eased = self.gap_seconds * _EASING
            self.gap_seconds = eased if eased >= FIRST_GAP_SECONDS / 2 else 0
        elif self.width < self._most:
            self._answers += 1
            if self._answers >= self._to_widen:
                if self._on_trial:
                    self._to_widen = _FEWEST_TO_WIDEN
                self.width = min(2 * self.width, self._most)
                self._answers, self._on_trial = 0, True

    def refused(self, flight: Flight, retry_after_seconds: float) -> bool:
        """Slow down. Returns False if waiting longer is of no use."""
        if self._on_trial:
            self._to_widen = min(2 * self._to_widen, _MOST_TO_WIDEN)
        self._answers, self._on_trial = 0, False
        self.width = max(min(self.width, flight.ahead), 1)
        if max(self._held_seconds, retry_after_seconds) > PATIENCE_SECONDS or not self._pace:
            self._held_seconds = 0
            return False
        if flight.alone:
            self.gap_seconds = min(2 * self.gap_seconds or FIRST_GAP_SECONDS, LONGEST_GAP_SECONDS)
            self._held_seconds += max(retry_after_seconds, self.gap_seconds)
        self._pace.pause(max(retry_after_seconds, self.gap_seconds))
        return True

    async def _turn(self, model: str) -> None:
        while True:
            while len(self.flying) >= self.width:
                self._landed.clear()
                with awaiting(self._why(model)):
                    await self._landed.wait()
            if self._pace:
                with awaiting(self._why(model) if self.gap_seconds else _HELD.fill(model=model)):
                    await self._pace.turn(self.gap_seconds)
            # A refusal may have narrowed the way meanwhile.
            if len(self.flying) < self.width:
                return

    def _why(self, model: str) -> Phrase:
        if self.gap_seconds:
            return _SPACED.fill(model=model, seconds=max(round(self.gap_seconds), 1))
        words = _ONE_AT_A_TIME if self.width == 1 else _FEW_AT_A_TIME
        return words.fill(model=model, width=self.width)

    @contextmanager
    def _aloft(self, deadline: asyncio.Timeout, seconds: float) -> Iterator[Flight]:
        renewals = self._most - 1 if self._queues else 0
        flight = Flight(len(self.flying), not self.flying, deadline, seconds, renewals)
        for other in self.flying:
            other.alone = False
        self.flying.append(flight)
        try:
            yield flight
        finally:
            self.flying.remove(flight)
            self._landed.set()
            flight.landed.set()

    def _renew_deadlines(self) -> None:
        for flight in self.flying:
            if flight.renewals and not flight.deadline.expired():
                flight.renewals -= 1
                flight.deadline.reschedule(asyncio.get_running_loop().time() + flight.seconds)
