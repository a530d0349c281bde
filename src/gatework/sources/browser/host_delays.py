"""Goes gently on one host: a page at a time, a rest between pages, and a pause after two walls."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from gatework.sources.browser import failures
from gatework.system.addresses import host_of, site_of

T = TypeVar("T")

REST_SECONDS = 1.0


@dataclass
class _Streak:
    """Walls in a row. The second one pauses the host."""

    paused_at_attempt: int | None = None


class Host:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._rested = 0.0
        self._streak: _Streak | None = None

    async def visit(self, url: str, attempt: int, read: Callable[[], Awaitable[T]]) -> T:
        """Return what `read` returns, in this link's turn. `Walled` becomes blocked or paused."""
        paused = failures.PAUSED(host=host_of(url), site=site_of(url))
        async with self._turn:
            streak = self._streak
            if streak and streak.paused_at_attempt is not None:
                if attempt <= streak.paused_at_attempt:
                    raise paused
                streak = None
            await asyncio.sleep(self._rested - time.monotonic())
            self._streak = None
            try:
                return await read()
            except failures.Walled as wall:
                if streak:
                    streak.paused_at_attempt = attempt
                    self._streak = streak
                    raise paused from wall
                streak = self._streak = _Streak()
                alone = failures.WALL(detail=wall.detail, site=site_of(url))
            finally:
                self._rested = time.monotonic() + REST_SECONDS
        # Going to the back of the queue shows whether the next link met a wall too.
        async with self._turn:
            raise alone if streak.paused_at_attempt is None else paused
