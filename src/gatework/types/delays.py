"""Says why work is slow, to the face that listens, or else to the log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from gatework.types.phrases import Phrase, say

_log = logging.getLogger(__name__)


@dataclass
class _Listener:
    tell: Callable[[str], None]
    reasons: list[Phrase] = field(default_factory=list)

    def add(self, reason: Phrase) -> None:
        self.reasons.append(reason)
        self.tell(say(reason))

    def remove(self, reason: Phrase) -> None:
        self.reasons.remove(reason)
        self.tell(say(self.reasons[-1]) if self.reasons else "")


_LISTENER: ContextVar[_Listener | None] = ContextVar("delays", default=None)


@contextmanager
def hearing_delays(tell: Callable[[str], None]) -> Iterator[None]:
    """`tell` is given the latest reason that still holds, and "" once none does."""
    token = _LISTENER.set(_Listener(tell))
    try:
        yield
    finally:
        _LISTENER.reset(token)


@contextmanager
def delayed(
    reason: Phrase, after_seconds: float = 0.5, *, unless: Callable[[], bool] = bool
) -> Iterator[None]:
    """Give `reason` if the work inside takes that long, `unless` it can be seen to go on."""
    import asyncio  # Slow to import, and every command listens.

    listener, told = _LISTENER.get(), False

    def tell() -> None:
        nonlocal told
        if unless():
            return
        told = True
        if listener:
            listener.add(reason)
        else:
            _log.info(say(reason))

    timer = asyncio.get_running_loop().call_later(after_seconds, tell)
    try:
        yield
    finally:
        timer.cancel()
        if listener and told:
            listener.remove(reason)
