"""Holds a run to its budget while it works.

Invariants:
- A call is on the account before it is made, so neither concurrency nor a crash can hide one.
- A call in flight holds the most that it could cost. Tokens and dollars are known only afterwards,
  so they can be passed by about one call in each process.
- The run halts for calls, tokens or dollars only with no call in flight: no answer is wasted.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from time import monotonic

from gatework.agents import history
from gatework.agents.budgets import Account, check_priced, cost
from gatework.agents.messages import Backend, OnText, Request, Response
from gatework.agents.prices import listing_of
from gatework.agents.providers import ModelChoice
from gatework.types import Halt, Phrase, Refused

_Send = Callable[[], Awaitable[Response]]
# The working time that a killed process can leave uncounted.
_TICK_SECONDS = 1

_REACHED = Phrase(
    "The run has reached its budget of {unit}={limit}. "
    "Finished work is kept; to go on, raise the total: `gatework resume {run} --budget {unit}=N`.",
    "本次运行已用完预算 {unit}={limit}。"
    "已完成的工作会保留；如需继续，请调高总额：`gatework resume {run} --budget {unit}=N`。",
)
_REACHED_BY_PART = Phrase(
    "The workflow {name}, which this run calls, has reached its own budget of {unit}={limit}. "
    "Finished work is kept; to go on, give the whole run a total in its place: "
    "`gatework resume {run} --budget {unit}=N`.",
    "本次运行调用的工作流 {name} 已用完它自己的预算 {unit}={limit}。已完成的工作会保留；"
    "如需继续，请改为给整个运行设一个总额：`gatework resume {run} --budget {unit}=N`。",
)


class Meter:
    """Serves one stretch of work on a run. Its clock starts with the first step.

    That of a called workflow has its `name`, and the run that it is `part_of`.
    """

    def __init__(
        self, account: Account, concurrency: int, *, part_of: str = "", name: str = ""
    ) -> None:
        self._account = account
        self._run, self._name = part_of or account.run, name
        self._slots = asyncio.Semaphore(concurrency)
        self._limits: dict[str, float] = {}
        self._flying: list[tuple[str, int, int]] = []
        self._landed = asyncio.Event()
        self._clock: asyncio.Task[None] | None = None
        self._stopped: BudgetReached | None = None
        self._counted = 0.0
        self._deadline: float | None = None

    def close(self) -> None:
        if self._clock:
            self._clock.cancel()
            self._count_time()

    @asynccontextmanager
    async def step(self) -> AsyncIterator[None]:
        """Charge every model call inside to the run, whichever agent or judge makes it."""
        if self._clock is None:
            self._begin()
        if self._deadline is not None and asyncio.get_running_loop().time() >= self._deadline:
            raise self._reached("seconds")
        step, timeout = (
            _Step(self, _STEP.get() if self._name else None),
            asyncio.timeout_at(self._deadline),
        )
        token = _STEP.set(step)
        try:
            async with timeout:
                yield
        except TimeoutError:
            if not timeout.expired():
                raise
            step.halt = self._reached("seconds")
        finally:
            _STEP.reset(token)
            # A step that caught the halt would otherwise be recorded with part of its work missing.
            if step.halt:
                raise step.halt

    async def call(self, model: ModelChoice, request: Request, send: _Send) -> Response:
        try:
            check_priced(self._limits, [model])
        except Refused as error:
            raise BudgetReached(error.words, code=error.code) from None
        listing = listing_of(model)
        most = (listing, history.tokens_read(request), request.output_tokens)
        # Calls that only queue for the model must not be charged, as they may never be made.
        async with self._slots:
            while halt := self._stopped or self._charge(listing):
                if not self._flying:
                    raise halt
                await self._next_landing()
            self._flying.append(most)
            try:
                response = await send()
            except asyncio.CancelledError:
                raise
            except BaseException:
                self._account.add(listing, -1)
                raise
            finally:
                self._flying.remove(most)
                self._landed.set()
            self._account.add(listing, 0, *history.tokens_used(request, response))
            return response

    async def stop(self, halt: "BudgetReached") -> None:
        """Let no further call begin, and wait for those in flight."""
        self._stopped = self._stopped or halt
        while self._flying:
            await self._next_landing()

    async def _next_landing(self) -> None:
        self._landed.clear()
        await self._landed.wait()

    def _charge(self, listing: str) -> "BudgetReached | None":
        """Put a call on the account, unless a unit is spent. Workers take turns at it."""
        with self._account.turn():
            if unit := self._exhausted():
                return self._reached(unit)
            self._account.add(listing, 1)
        return None

    def _exhausted(self) -> str:
        for unit in ("calls", "tokens", "dollars"):
            if unit in self._limits:
                held = sum(cost(unit, listing, 0, *tokens) for listing, *tokens in self._flying)
                if self._account.spent(unit) + held >= self._limits[unit]:
                    return unit
        return ""

    def _reached(self, unit: str) -> "BudgetReached":
        limit = f"{self._limits[unit]:f}".rstrip("0").rstrip(".")
        words = _REACHED_BY_PART if self._name else _REACHED
        return BudgetReached(words.fill(unit=unit, limit=limit, run=self._run, name=self._name))

    def _begin(self) -> None:
        self._limits, self._counted = self._account.limits(), monotonic()
        if "seconds" in self._limits:
            left = self._limits["seconds"] - self._account.spent("seconds")
            self._deadline = asyncio.get_running_loop().time() + left
        self._clock = asyncio.create_task(self._tick())

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self._count_time()

    def _count_time(self) -> None:
        since, self._counted = self._counted, monotonic()
        self._account.add_seconds(self._counted - since)


class BudgetReached(Halt):
    code = "budget"


@dataclass
class _Step:
    """`outer` is the same step on the meter of the workflow that called this one."""

    meter: Meter
    outer: "_Step | None"
    halt: BudgetReached | None = None

    async def call(self, model: ModelChoice, request: Request, send: _Send) -> Response:
        if outer := self.outer:
            send = partial(outer.call, model, request, send)
        try:
            return await self.meter.call(model, request, send)
        except BudgetReached as halt:
            self.halt = halt
            # The halt ends the whole run, and with it the calls of other workflows.
            while outer:
                await outer.meter.stop(halt)
                outer = outer.outer
            raise


_STEP: ContextVar[_Step | None] = ContextVar("step", default=None)


@dataclass(frozen=True)
class Metered:
    """A `Backend` whose calls are charged to the run whose step makes them, if there is one."""

    backend: Backend
    model: ModelChoice

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        send = partial(self.backend.answer, request, on_text)
        step = _STEP.get()
        return await (step.call(self.model, request, send) if step else send())

    async def aclose(self) -> None:
        await self.backend.aclose()
