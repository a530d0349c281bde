"""A step's questions to the user, and branches that may each wait."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from itertools import starmap
from pathlib import Path
from typing import TypeVar

from gatework.plugins.running_step import RunningStep
from gatework.types import Wait, Waiting, derive_id

Item = TypeVar("Item")
Result = TypeVar("Result")


def ask(
    step: RunningStep,
    title: str,
    *,
    name: str,
    choices: Sequence[str],
    group: str,
    body: str = "",
    page: Path | str = "",
) -> str:
    """Return the answer, or raise `Waiting` until there is one."""
    if (answer := answer_to(step, name)) is not None:
        return answer
    detail = {"choices": list(choices), "group": group}
    detail |= {key: text for key, text in (("body", body), ("page", str(page))) if text}
    raise Waiting([Wait(_id_of(step, name), step.call.run, "question", title, detail)])


def answer_to(step: RunningStep, name: str) -> str | None:
    answer: str | None = step.services.waits.answer(_id_of(step, name))
    return answer


async def gather_waits(
    function: Callable[[Item], Awaitable[Result]], items: Iterable[Item]
) -> list[Result]:
    """Run every branch until it finishes or waits, and then wait for all of them at once."""
    results: dict[int, Result] = {}

    async def branch(number: int, item: Item) -> None:
        results[number] = await function(item)

    outcomes = await asyncio.gather(*starmap(branch, enumerate(items)), return_exceptions=True)
    raised = [outcome for outcome in outcomes if outcome is not None]
    for error in raised:
        if not isinstance(error, Waiting):
            raise error
    if raised:
        raise Waiting(w for error in raised if isinstance(error, Waiting) for w in error.waits)
    return [results[number] for number in sorted(results)]


def _id_of(step: RunningStep, name: str) -> str:
    return derive_id("question", step.call.run, step.call.key, name, length=10)
