"""The time that a card leaves for a model's call. Waiting for a turn at the model uses none."""

import asyncio
import math
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from gatework.agents.messages import Response

_SECONDS: ContextVar[float | None] = ContextVar("call_seconds", default=None)


@contextmanager
def allowing(seconds: float | None) -> Iterator[None]:
    token = _SECONDS.set(seconds)
    try:
        yield
    finally:
        _SECONDS.reset(token)


async def in_time(call: Awaitable[Response]) -> Response:
    """A call that is ended gives a `late` response and no error: it may have been paid for."""
    seconds = _SECONDS.get()
    deadline = asyncio.timeout(seconds)
    try:
        async with deadline:
            return await call
    except TimeoutError:
        if seconds is None or not deadline.expired():
            raise
        # Not the time measured: a timer may ring a tick early, leaving the limit unreached.
        return Response("", finish="late", duration_ms=math.floor(max(seconds, 0) * 1000) + 1)
