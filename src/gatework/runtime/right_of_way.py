"""Lets requests go before the steps of a long run, when one process serves both.

They share an event loop, an interpreter and a connection. A request needs each of these many
times, and would otherwise wait for a step every time.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from gatework.flow import RunStep, StepCall
from gatework.types import Json

# A request that takes longer is waiting for something, perhaps for the run itself.
LONGEST_SECONDS = 0.4
# Somebody is likely to be waiting for a run that has no more steps than this.
SHORT_RUN_STEPS = 100


class RightOfWay:
    def __init__(self) -> None:
        self._claims: set[asyncio.Event] = set()
        self._turn = asyncio.Lock()

    @contextmanager
    def claimed(self) -> Iterator[Callable[[], None]]:
        """Hold back steps for a moment at most. Yields a function that lets them go sooner."""
        over = asyncio.Event()
        self._claims.add(over)
        alarm = asyncio.get_running_loop().call_later(LONGEST_SECONDS, over.set)
        try:
            yield over.set
        finally:
            alarm.cancel()
            over.set()
            self._claims.discard(over)

    def giving_way(self, run_step: RunStep) -> RunStep:
        """Return what runs the steps of one run."""
        steps = count(1)

        async def after_requests(call: StepCall) -> Json:
            if next(steps) > SHORT_RUN_STEPS:
                await self._give_way()
            return await run_step(call)

        return after_requests

    async def _give_way(self) -> None:
        """Wait for the requests that are here. Later ones come after, so a run never starves."""
        # One step to a turn of the loop, so that a new request is noticed between any two.
        async with self._turn:
            await asyncio.sleep(0)
        for over in [*self._claims]:
            await over.wait()
