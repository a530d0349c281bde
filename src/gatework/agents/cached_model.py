"""Gets one turn's response: from the cache, from a twin in flight, or from a backend."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from dataclasses import asdict, dataclass, replace

from gatework.agents.conversations import TurnRef
from gatework.agents.messages import Backend, Request, Response
from gatework.agents.records import Records
from gatework.store import Database
from gatework.types import Phrase, derive_id
from gatework.types.delays import delayed

_POLL_SECONDS = 0.1
_ELSEWHERE = Phrase(
    "Another command is making the same call, so this one waits for its answer.",
    "另一个命令正在进行相同的调用，这里等待它的结果。",
)


class Calls:
    """The calls of one event loop. At most `concurrency` are made at once."""

    def __init__(self, db: Database, concurrency: int, patience_seconds: float) -> None:
        self.in_flight: dict[str, asyncio.Future[bool]] = {}
        self._db = db
        self._slots = asyncio.Semaphore(concurrency)
        self._patience_seconds = patience_seconds

    @asynccontextmanager
    async def claim(self, key: str) -> AsyncIterator[None]:
        """Wait for a slot, and until no other process is making this call.

        The slot comes first, since each lock takes a file or a place in the server's table.
        """
        async with self._slots:
            # A process that was suspended would keep its lock for ever.
            until = time.monotonic() + self._patience_seconds
            with ExitStack() as lock:
                with delayed(_ELSEWHERE, 2):
                    while not lock.enter_context(self._db.passing_lock(f"call-{key}")):
                        lock.close()
                        if time.monotonic() > until:
                            break
                        await asyncio.sleep(_POLL_SECONDS)
                yield


@dataclass(frozen=True)
class CachedModel:
    """A model as the loop sees it.

    `origin` tells its answers from other models' in the cache; without one, nothing is cached.
    Unless its calls are `paid`, they need no slot.
    """

    label: str
    context_tokens: int
    origin: tuple[str, ...]
    backend: Callable[[TurnRef], Backend]
    calls: Calls
    paid: bool = True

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
        in_flight = self.calls.in_flight
        while key in in_flight:
            # An answer that arrives while we wait is as fresh as one of our own.
            renewed = await asyncio.shield(in_flight[key])
            fresh = fresh and not renewed
        if not fresh and (entry := records.cached(key)):
            yield entry
            return
        done = in_flight[key] = asyncio.get_running_loop().create_future()
        renewed = False
        try:
            if self.paid:
                async with self.calls.claim(key):
                    yield None if fresh else records.cached(key)
            else:
                yield None
            renewed = True
        finally:
            del in_flight[key]
            done.set_result(renewed)
