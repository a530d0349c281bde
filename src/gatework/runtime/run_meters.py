"""Holds each step to its run's budget, and to that of each called workflow around it."""

from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager

from gatework.agents import Account, Meter
from gatework.flow import Call, StepCall, job_id
from gatework.plugins.write_once_values import Reservations
from gatework.store import Database

_LIFTED = "lifted"


def lift_called_budgets(db: Database, run: str, units: Iterable[str]) -> None:
    """From now on, only the run's own total limits these units."""
    for unit in units:
        Reservations(db, run).settle((_LIFTED, unit), True)


class Meters:
    """Serves one stretch of work on a run. Close it afterwards."""

    def __init__(self, db: Database, run: str, concurrency: int) -> None:
        self._db = db
        self._run = run
        self._concurrency = concurrency
        self._own = Meter(Account(db, run), concurrency)
        self._called: dict[str, Meter] = {}
        self._users: Counter[str] = Counter()

    def close(self) -> None:
        self._own.close()

    def step(self, step: StepCall) -> AbstractAsyncContextManager[None]:
        calls = [call for call in step.within if call.workflow.budget]
        return self._within_all(calls) if calls else self._own.step()

    @asynccontextmanager
    async def _within_all(self, calls: Iterable[Call]) -> AsyncIterator[None]:
        async with self._own.step(), AsyncExitStack() as stack:
            for call in calls:
                await stack.enter_async_context(self._within(call))
            yield

    @asynccontextmanager
    async def _within(self, call: Call) -> AsyncIterator[None]:
        """A call's meter lives while one of its steps runs, so that waiting costs it no seconds."""
        if call.key not in self._called:
            self._called[call.key] = self._meter_for(call)
        self._users[call.key] += 1
        try:
            async with self._called[call.key].step():
                yield
        finally:
            self._users -= Counter([call.key])
            if call.key not in self._users:
                self._called.pop(call.key).close()

    def _meter_for(self, call: Call) -> Meter:
        kept, budget = Reservations(self._db, self._run), call.workflow.budget
        account = Account(self._db, job_id(self._run, call.slot))
        account.set_limits({unit: budget[unit] for unit in budget if not kept.get((_LIFTED, unit))})
        return Meter(account, self._concurrency, part_of=self._run, name=call.workflow.name)
