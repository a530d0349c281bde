"""Gets one turn's response: from the cache, from a twin in flight, or from a backend."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, replace

from gatework.agents.conversations import TurnRef
from gatework.agents.messages import Backend, Request, Response
from gatework.agents.records import Records
from gatework.types import derive_id


@dataclass(frozen=True)
class CachedModel:
    """A model as the loop sees it.

    `origin` tells its answers from other models' in the cache; without one, nothing is cached.
    `in_flight` is shared by every conversation in the event loop.
    """

    label: str
    context_tokens: int
    origin: tuple[str, ...]
    backend: Callable[[TurnRef], Backend]
    in_flight: dict[str, asyncio.Future[bool]]

    def key(self, request: Request) -> str:
        """Hash the request without what a server makes up anew each time: ids and reasoning."""
        messages = tuple(
            replace(m, calls=tuple(replace(c, id="") for c in m.calls), call_id="", reasoning=None)
            for m in request.messages
        )
        return derive_id(self.origin, asdict(replace(request, messages=messages)), length=64)

    @asynccontextmanager
    async def recall(
        self, records: Records, key: str, *, fresh: bool
    ) -> AsyncIterator[tuple[Response, int] | None]:
        """Yield the cache's entry. If there is none, equal requests wait until the block ends."""
        if not self.origin:
            yield None
            return
        while key in self.in_flight:
            # An answer that arrives while we wait is as fresh as one of our own.
            renewed = await asyncio.shield(self.in_flight[key])
            fresh = fresh and not renewed
        if not fresh and (entry := records.cached(key)):
            yield entry
            return
        done = self.in_flight[key] = asyncio.get_running_loop().create_future()
        renewed = False
        try:
            yield None
            renewed = True
        finally:
            del self.in_flight[key]
            done.set_result(renewed)
