"""A model behind an API: waits its turn, retries what may pass, and learns the server's quirks."""

import asyncio
import os
import random
import time
from dataclasses import replace

from gatework.agents import pictures
from gatework.agents.messages import OnText, Request, Response
from gatework.agents.providers import Endpoint
from gatework.agents.rate_limits import RateLimiter
from gatework.agents.server_errors import ServerFailure, explain, was_cut
from gatework.agents.server_quirks import Quirk, next_quirk
from gatework.agents.think_tags import ThinkTagFilter, unopened_chars, without_thinking
from gatework.types import Halt

_RETRIES = 4
_LONGEST_WAIT_SECONDS = 120


class RemoteModel:
    """A `Backend` for one event loop. What it learns of the server, it adds to `quirks`."""

    def __init__(
        self,
        place: Endpoint,
        slots: asyncio.Semaphore,
        quirks: set[Quirk],
        retries: int = _RETRIES,
        pace: RateLimiter | None = None,
    ) -> None:
        os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
        os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
        from gatework.agents.http_call import HttpCall

        self._wire = HttpCall(place)
        self._place = place
        self._slots = slots
        self._quirks = quirks
        self._retries = retries
        self._pace = pace
        self._halt: Halt | None = None

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        earlier = self._halt
        # The slot is kept through a wait, so a server that asks for a pause gets one.
        async with self._slots:
            if self._halt is not None and self._halt is not earlier:
                # It came while this call was queued, and this call would only meet it again.
                raise Halt(self._halt.words, code=self._halt.code)
            started = time.monotonic()
            try:
                response = await self._persist(request, on_text)
            except ServerFailure as failure:
                error = explain(failure, self._place)
                if isinstance(error, Halt):
                    self._halt = error
                # The client's own error may quote the key.
                raise error from None
        if not self._place.provider.hosted and was_cut(request, response.input_tokens):
            response = replace(response, finish="cut")
        return replace(response, duration_ms=round((time.monotonic() - started) * 1000))

    async def aclose(self) -> None:
        await self._wire.aclose()

    async def _persist(self, request: Request, on_text: OnText | None) -> Response:
        quirks, waits = set(self._quirks), 0
        while True:
            streamed = "stream" in quirks or (on_text is not None and "no-stream" not in quirks)
            listener = _Listener(on_text)
            blind = "blind" in quirks and bool(pictures.of(request))
            sent = pictures.without(request) if blind else request
            if self._pace:
                await self._pace.turn()
            try:
                response = await self._wire.send(sent, quirks, listener if streamed else None)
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
                # Only what worked is remembered: the refusal may have had another cause.
                self._quirks |= quirks
                if unopened_chars(response.text):
                    # Such thinking is known for what it is only when it ends.
                    self._quirks.add("no-stream")
                return listener.finish(request, replace(response, blind=blind), streamed=streamed)

    async def _wait_or_raise(self, failure: ServerFailure, waits: int) -> None:
        seconds = _wait_seconds(failure, waits)
        if failure.kind != "busy" or seconds > _LONGEST_WAIT_SECONDS:
            raise failure
        if self._pace and failure.status == 429 and failure.retry_after_seconds:
            # Everyone's next turn waits for it, this call's too.
            self._pace.pause(seconds)
        elif waits < self._retries:
            await asyncio.sleep(seconds)
        if waits == self._retries:
            raise failure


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


def _wait_seconds(failure: ServerFailure, waits: int) -> float:
    if failure.retry_after_seconds is not None:
        return failure.retry_after_seconds
    # Rate limits are mostly counted by the minute; other faults pass sooner, or not at all.
    first = 4.0 if failure.status == 429 else 0.5
    return first * 2.0**waits * random.uniform(0.75, 1.25)
