"""A run's limits, and the account of what it has spent."""

import json
import math
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from typing import TypeAlias

from gatework.agents.prices import listed_price, price
from gatework.agents.providers import ModelChoice
from gatework.store import Database
from gatework.types import Json, Phrase, Refused

# As a user gives it: `calls=20,dollars=0.5`, or a mapping. None lifts a limit.
Budget: TypeAlias = str | Mapping[str, float | None]

_UNITS = ("calls", "tokens", "dollars", "seconds")

_NO_UNIT = Phrase(
    "A budget has no {unit!r}. Write it as calls=20,tokens=50000,dollars=0.5,seconds=600.",
    "预算中没有 {unit!r} 这一项。请写成 calls=20,tokens=50000,dollars=0.5,seconds=600 的形式。",
)
_NOT_WHOLE = Phrase(
    "The budget's {unit} cannot be {given!r}. Give a whole number, 0 or more, or none for no "
    "limit.",
    "预算的 {unit} 不能是 {given!r}。请填写不小于 0 的整数，或用 none 表示不限。",
)
_NOT_A_NUMBER = Phrase(
    "The budget's {unit} cannot be {given!r}. Give a number, 0 or more, or none for no limit.",
    "预算的 {unit} 不能是 {given!r}。请填写不小于 0 的数，或用 none 表示不限。",
)
_NO_PRICE = Phrase(
    "The price of {model} is not known, so a budget in dollars cannot be kept. "
    "Limit tokens instead: --budget dollars=none,tokens=N.",
    "{model} 的价格未知，无法按美元控制预算。请改为限制 token 数：--budget dollars=none,tokens=N。",
)


def changed(limits: Mapping[str, float], budget: Budget | None) -> dict[str, float]:
    """Return `limits`, with those that `budget` names replaced or lifted."""
    merged = {**limits, **{unit: _amount(unit, amount) for unit, amount in given(budget).items()}}
    return {unit: amount for unit, amount in merged.items() if amount is not None}


def given(budget: Budget | None) -> dict[str, Json]:
    """Return the units that `budget` names, each with its amount as written."""
    if not isinstance(budget, str):
        return dict(budget or {})
    pairs = (pair.partition("=") for pair in budget.replace("，", ",").split(","))
    return {unit.strip(): amount.strip() for unit, _, amount in pairs}


def written(limits: Mapping[str, float]) -> str:
    """Return `limits` as a user gives them."""
    return ",".join(f"{unit}={amount:.10g}" for unit, amount in limits.items())


def _amount(unit: str, given: Json) -> float | None:
    if unit not in _UNITS:
        raise Refused(_NO_UNIT.fill(unit=unit), code="bad-budget")
    if given is None or given == "none":
        return None
    whole = unit in ("calls", "tokens")
    with suppress(TypeError, ValueError, OverflowError):
        amount = float(given)
        if 0 <= amount < math.inf and (amount.is_integer() or not whole):
            return amount
    message = _NOT_WHOLE if whole else _NOT_A_NUMBER
    raise Refused(message.fill(unit=unit, given=given), code="bad-budget")


def check_priced(limits: Mapping[str, float], models: Iterable[ModelChoice]) -> None:
    """Refuse a limit in dollars that could not be kept."""
    for model in models if "dollars" in limits else ():
        if not model.offline and price(model, 1, 1, calls=1) is None:
            raise Refused(_NO_PRICE.fill(model=model.label), code="no-price")


class Account:
    """One run's limits and spending, over every process that has worked on it."""

    def __init__(self, db: Database, run: str) -> None:
        self._db = db
        self.run = run

    def turn(self) -> AbstractContextManager[None]:
        """Keep other processes from spending meanwhile."""
        return self._db.transaction()

    def limits(self) -> dict[str, float]:
        row = self._db.one("SELECT limits FROM budgets WHERE run = ?", (self.run,))
        return dict(json.loads(row["limits"])) if row else {}

    def set_limits(self, limits: Mapping[str, float]) -> None:
        self._db.execute(
            "INSERT INTO budgets (run, limits) VALUES (?, ?)"
            " ON CONFLICT (run) DO UPDATE SET limits = excluded.limits",
            (self.run, json.dumps(limits)),
        )

    def spent(self, unit: str) -> float:
        if unit == "seconds":
            row = self._db.one("SELECT seconds FROM budgets WHERE run = ?", (self.run,))
            return float(row["seconds"]) if row else 0
        rows = self._db.query(
            "SELECT listing, calls, input_tokens, output_tokens FROM spending WHERE run = ?",
            (self.run,),
        )
        return sum(cost(unit, **row) for row in rows)

    def add_seconds(self, seconds: float) -> None:
        self._db.execute(
            "INSERT INTO budgets (run, seconds) VALUES (?, ?)"
            " ON CONFLICT (run) DO UPDATE SET seconds = budgets.seconds + excluded.seconds",
            (self.run, seconds),
        )

    def add(self, listing: str, calls: int, input_tokens: int = 0, output_tokens: int = 0) -> None:
        self._db.execute(
            "INSERT INTO spending (run, listing, calls, input_tokens, output_tokens)"
            " VALUES (?, ?, ?, ?, ?) ON CONFLICT (run, listing) DO UPDATE SET"
            " calls = spending.calls + excluded.calls,"
            " input_tokens = spending.input_tokens + excluded.input_tokens,"
            " output_tokens = spending.output_tokens + excluded.output_tokens",
            (self.run, listing, calls, input_tokens, output_tokens),
        )


def cost(unit: str, listing: str, calls: int, input_tokens: int, output_tokens: int) -> float:
    """Return what model calls come to, in calls, tokens or dollars."""
    if unit == "dollars":
        return listed_price(listing, input_tokens, output_tokens, calls=calls) or 0
    return calls if unit == "calls" else input_tokens + output_tokens
