"""Searches that outlast their request, since the first one indexes the whole library."""

import asyncio
from dataclasses import dataclass
from time import monotonic
from weakref import WeakKeyDictionary

from gatework.api.search import search, search_indexed
from gatework.library import Coverage, Hit
from gatework.types.delays import hearing_delays
from gatework.web.request_context import Shared, Visit

PATIENCE_SECONDS = 1.5
MOST_HITS = 50
# To look at more files than this takes longer than a person waits between two keys.
MANY_FILES = 1000
FRESH_SECONDS = 2

Found = tuple[list[Hit], Coverage]


@dataclass
class Searches:
    """One at a time, as they share an index. `delay` says why the one under way is slow.

    `coverage` is that of the last one, which `ended` at that time.
    """

    words: str = ""
    task: asyncio.Task[Found] | None = None
    delay: str = ""
    coverage: Coverage | None = None
    ended: float = 0

    async def at_once(self, console: Visit, words: str) -> tuple[Found, bool] | None:
        """Search a large library as it was indexed, and look for changed files meanwhile.

        Also returns whether that is still to be done. Then ask again.
        """
        coverage, is_stale = self.coverage, monotonic() - self.ended > FRESH_SECONDS
        if not coverage or coverage.files <= MANY_FILES or self.delay:
            return None
        if not (hits := await search_indexed(console.home, words, limit=MOST_HITS)):
            return None
        if is_stale and (self.task is None or self.task.done()):
            self.words = words
            self.task = console.background(self._search(console, words))
        return (hits, coverage), is_stale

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
                found = await search(console.home, words, limit=MOST_HITS)
        except Exception:
            # The next search then waits for its own result, and shows the error.
            self.coverage = None
            raise
        else:
            self.coverage, self.ended = found[1], monotonic()
            return found
        finally:
            self.delay = ""


_searches = WeakKeyDictionary[Shared, Searches]()


def searches_of(console: Visit) -> Searches:
    return _searches.setdefault(console.shared, Searches())
