"""Searches that outlast their request, since the first one indexes the whole library."""

import asyncio
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from gatework.api.search import search
from gatework.library import Coverage, Hit
from gatework.types.delays import hearing_delays
from gatework.web.request_context import Shared, Visit

PATIENCE_SECONDS = 1.5
MOST_HITS = 50

Found = tuple[list[Hit], Coverage]


@dataclass
class Searches:
    """One at a time, as they share an index. `delay` says why the one under way is slow."""

    words: str = ""
    task: asyncio.Task[Found] | None = None
    delay: str = ""

    async def found(self, console: Visit, words: str) -> Found | None:
        """Return what is found, or None if that takes a while. Then ask again."""
        if self.task and not self.task.done() and self.words != words:
            await asyncio.wait([self.task], timeout=PATIENCE_SECONDS)
        if self.task is None or self.task.done():
            self.words = words
            self.task = console.background(self._search(console, words))
        if self.words != words:
            return None
        done, _ = await asyncio.wait([self.task], timeout=PATIENCE_SECONDS)
        return done.pop().result() if done else None

    async def _search(self, console: Visit, words: str) -> Found:
        def hear(delay: str) -> None:
            # Between two batches of files there is no reason, and the last one still holds.
            self.delay = delay or self.delay

        try:
            with hearing_delays(hear):
                return await search(console.home, words, limit=MOST_HITS)
        finally:
            self.delay = ""


_searches = WeakKeyDictionary[Shared, Searches]()


def searches_of(console: Visit) -> Searches:
    return _searches.setdefault(console.shared, Searches())
