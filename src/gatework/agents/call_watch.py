"""Puts a run's model call on record while it is slow, and for good if it brings no answer.

A call that is answered within a moment writes nothing. A slower one costs one commit, and one more
each time that it comes to wait for something else.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from time import time

from gatework.agents.conversations import TurnRef, UnansweredCall
from gatework.agents.messages import Request
from gatework.agents.records import Records
from gatework.types import GateworkError, Phrase, phrase_of, say
from gatework.types.delays import delayed

LOOK_SECONDS = 1.5
_log = logging.getLogger(__name__)
_AWAITED = Phrase("Waiting for {model} to answer.", "正在等待 {model} 回答。")
_STOPPED = Phrase("The call was stopped before an answer came.", "调用在收到回答之前被终止。")


class _Watch:
    """`reason` is what the call waits for now. The record follows it at each look."""

    def __init__(self, records: Records, turn: TurnRef, model: str, request: Request) -> None:
        self.reason = _AWAITED.fill(model=model)
        self._records, self._request = records, request
        self._call = UnansweredCall(
            *(turn.conversation, turn.turn, turn.caller.run, turn.caller.step, turn.agent, model),
            reason=self.reason,
            started=time(),
        )
        self.recorded: Phrase | None = None
        self._look_later()

    def stop(self) -> None:
        self._timer.cancel()

    def keep(self, reason: Phrase, ended: float = 0) -> None:
        self.recorded = reason
        call = replace(self._call, reason=reason, ended=ended)
        try:
            self._records.keep_unanswered(call, self._request)
        except GateworkError as error:
            # It is only for show, so it must neither end the call nor hide the call's own error.
            _log.info(say(error))

    def _look_later(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(LOOK_SECONDS, self._look)

    def _look(self) -> None:
        if self.reason != self.recorded:
            self.keep(self.reason)
        self._look_later()


_WATCH: ContextVar[_Watch | None] = ContextVar("call", default=None)


@contextmanager
def watched(records: Records, turn: TurnRef, model: str, request: Request) -> Iterator[None]:
    """Watch the call that is made inside. Recording its turn takes it off the record again."""
    if not turn.caller.run:
        yield
        return
    watch = _Watch(records, turn, model, request)
    token = _WATCH.set(watch)
    try:
        yield
    except asyncio.CancelledError:
        if watch.recorded:
            watch.keep(_STOPPED, time())
        raise
    except GateworkError as error:
        watch.keep(phrase_of(error), time())
        raise
    finally:
        watch.stop()
        _WATCH.reset(token)


@contextmanager
def awaiting(
    reason: Phrase, after_seconds: float = 0.5, *, unless: Callable[[], bool] = bool
) -> Iterator[None]:
    """As `delayed`, and the reason stands for the watched call until it is given another."""
    if watch := _WATCH.get():
        watch.reason = reason
    with delayed(reason, after_seconds, unless=unless):
        yield
