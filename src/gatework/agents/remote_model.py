"""A model behind an API: waits its turn, retries what may pass, and learns the server's quirks."""

import asyncio
import os
import random
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from gatework.agents import pictures
from gatework.agents import server_errors_messages as messages
from gatework.agents.call_time import in_time
from gatework.agents.call_watch import awaiting
from gatework.agents.context_limits import ContextLimit
from gatework.agents.messages import OnText, Request, Response
from gatework.agents.providers import MODEL_TIMEOUT_SECONDS, Endpoint
from gatework.agents.server_errors import ServerFailure, cause_of, explain
from gatework.agents.server_quirks import Quirk, next_quirk
from gatework.agents.think_tags import ThinkTagFilter, unopened_chars, without_thinking
from gatework.agents.throttle import PATIENCE_SECONDS, Throttle
from gatework.types import GateworkError, Halt

Check: TypeAlias = Callable[[], object]

_RETRIES = 4
_SLOW_SECONDS = 15


class RemoteModel:
    """A `Backend` for one event loop. What it learns of the server goes to `quirks` and `limit`."""

    def __init__(
        self,
        place: Endpoint,
        throttle: Throttle,
        quirks: set[Quirk],
        *,
        limit: ContextLimit | None = None,
        retries: int = _RETRIES,
        timeout_seconds: float = MODEL_TIMEOUT_SECONDS,
    ) -> None:
        os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
        os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
        from gatework.agents.http_call import HttpCall

        self._wire = HttpCall(place, timeout_seconds)
        self._place = place
        self._throttle = throttle
        self._quirks = quirks
        self._limit = limit
        self._retries = retries
        self._timeout_seconds = timeout_seconds
        self._silent = False

    async def answer(
        self, request: Request, on_text: OnText | None = None, before_sending: Check = bool
    ) -> Response:
        """`before_sending` may raise, to withdraw a call that has waited for its turn."""
        try:
            response = await self._persist(request, on_text, before_sending)
        except ServerFailure as failure:
            # The client's own error may quote the key.
            raise explain(failure, self._place) from None
        except TimeoutError:
            raise self._timed_out() from None
        if response.finish == "late":
            return response
        self._silent = False
        if self._limit:
            told = await self._wire.ollama_context() if self._place.is_ollama else 0
            if self._limit.was_passed(request, response.input_tokens, told):
                return replace(response, finish="cut")
        return response

    async def aclose(self) -> None:
        await self._wire.aclose()

    def _timed_out(self) -> GateworkError:
        """One input may be too much for a server. With a second, the server is at fault."""
        words = messages.TIMED_OUT.fill(model=self._place.label, seconds=self._timeout_seconds)
        again, self._silent = self._silent, True
        return (Halt if again else GateworkError)(words, code="model-timeout")

    async def _persist(self, request: Request, on_text: OnText | None, check: Check) -> Response:
        quirks, waits = set(self._quirks), 0
        while True:
            streamed = "stream" in quirks or (on_text is not None and "no-stream" not in quirks)
            listener = _Listener(on_text)
            blind = "blind" in quirks and bool(pictures.of(request))
            sent = pictures.without(request) if blind else request
            try:
                response = await self._send(sent, quirks, listener if streamed else None, check)
            except ServerFailure as failure:
                if listener.has_shown:
                    # Text cannot be taken back, and another answer would not continue it.
                    raise
                provider = self._place.provider.name
                if quirk := next_quirk(
                    failure, request, quirks, provider=provider, streamed=streamed
                ):
                    if quirk == "blind":
                        # The pictures may be why the other remedies were tried.
                        quirks = set(self._quirks)
                    quirks.add(quirk)
                    continue
                await self._wait_or_raise(failure, waits)
                waits += 1
            else:
                if response.finish == "late":
                    return response
                # Only what worked is remembered: the refusal may have had another cause.
                self._quirks |= quirks
                if unopened_chars(response.text):
                    # Such thinking is known for what it is only when it ends.
                    self._quirks.add("no-stream")
                return listener.finish(request, replace(response, blind=blind), streamed=streamed)

    async def _send(
        self, request: Request, quirks: set[Quirk], listener: "_Listener | None", check: Check
    ) -> Response:
        """Get past the server's rate limit. Waiting for that counts towards no time limit."""
        model, seconds = self._place.label, self._timeout_seconds
        awaited = messages.AWAITED.fill(model=model, seconds=seconds)

        def has_shown() -> bool:
            return bool(listener and listener.has_shown)

        while True:
            async with self._throttle.flight(model, seconds) as flight:
                check()
                started = time.monotonic()
                try:
                    with awaiting(awaited, min(_SLOW_SECONDS, seconds / 4), unless=has_shown):
                        response = await in_time(self._wire.send(request, quirks, listener))
                except ServerFailure as failure:
                    if failure.kind != "limited" or has_shown():
                        raise
                    if not self._throttle.refused(flight, failure.retry_after_seconds or 0):
                        raise
                    continue
            if response.finish == "late":
                return response
            self._throttle.answered()
            return replace(response, duration_ms=round((time.monotonic() - started) * 1000))

    async def _wait_or_raise(self, failure: ServerFailure, waits: int) -> None:
        seconds = failure.retry_after_seconds
        if seconds is None:
            seconds = 0.5 * 2.0**waits * random.uniform(0.75, 1.25)
        if failure.kind != "busy" or seconds > PATIENCE_SECONDS or waits == self._retries:
            raise failure
        cause = cause_of(failure, self._place)
        with awaiting(messages.RETRYING.fill(model=self._place.label, cause=cause), 2):
            await asyncio.sleep(seconds)


class _Listener:
    """Passes one call's text on, without its thinking."""

    def __init__(self, on_text: OnText | None) -> None:
        self.has_shown = False
        self._on_text = on_text
        self._speech = ThinkTagFilter()

    def __call__(self, piece: str) -> None:
        self._show(self._speech.feed(piece))

    def finish(self, request: Request, response: Response, *, streamed: bool) -> Response:
        finished = response.finish == "stop"
        text = without_thinking(response.text, finished=finished)
        self._show(self._speech.end(finished=finished) if streamed else text)
        # A JSON answer stays whole: the tags may stand in one of its quotes.
        return response if request.schema and not response.calls else replace(response, text=text)

    def _show(self, text: str) -> None:
        if text and self._on_text:
            self.has_shown = True
            self._on_text(text)
