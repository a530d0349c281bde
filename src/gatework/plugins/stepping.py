"""The part of `Context` that knows its step: questions, reservations and branches."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from itertools import starmap
from pathlib import Path
from typing import TypeVar

from gatework.flow import StepCall
from gatework.plugins.policy.placement import is_local
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.reservations import Reservations
from gatework.plugins.services import RunSettings, Services
from gatework.types import (
    Halt,
    Phrase,
    Wait,
    Waiting,
    derive_id,
)

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_NOT_LOCAL = Phrase(
    "{plugin} may run on any machine, so it cannot use {what}, which needs the run's own. "
    "Remove `anywhere=True` from it, or move that into another step.",
    "{plugin} 可在任意机器上运行，因此不能使用依赖本机的 {what}。"
    "请去掉它的 `anywhere=True`，或把这部分移到另一个步骤。",
)


class Stepping:
    def __init__(
        self, services: Services, registry: Registry, settings: RunSettings, call: StepCall
    ) -> None:
        self._services = services
        self._registry = registry
        self._settings = settings
        self._call = call

    def question(
        self,
        title: str,
        *,
        name: str = "",
        choices: Sequence[str] = (),
        group: str = "",
        body: str = "",
        page: Path | str = "",
    ) -> str:
        """Ask the user, and return the answer. One answer settles all of a run's `group`.

        `body` is Markdown to show under the title, and `page` is the path of a page to look at.
        """
        if (answer := self._answered(name)) is not None:
            return answer
        detail = {"choices": list(choices), "group": group}
        detail |= {key: text for key, text in (("body", body), ("page", str(page))) if text}
        raise Waiting([Wait(self._question_id(name), self._call.run, "question", title, detail)])

    def reserve(self, name: str, holder: str) -> str:
        """Take `name` for `holder` within this run, unless it is taken. Returns who holds it."""
        return str(Reservations(self._services.db, self._call.run).settle(name, holder))

    async def map(
        self, function: Callable[[_Item], Awaitable[_Result]], items: Iterable[_Item]
    ) -> list[_Result]:
        """Run every branch until it finishes or waits, so that one step can hold many waits."""
        results: dict[int, _Result] = {}

        async def branch(number: int, item: _Item) -> None:
            results[number] = await function(item)

        outcomes = await asyncio.gather(*starmap(branch, enumerate(items)), return_exceptions=True)
        raised = [outcome for outcome in outcomes if outcome is not None]
        for error in raised:
            if not isinstance(error, Waiting):
                raise error
        if raised:
            raise Waiting(w for error in raised if isinstance(error, Waiting) for w in error.waits)
        return [results[number] for number in sorted(results)]

    @property
    def _local(self) -> bool:
        return is_local(self._registry, self._call.uses, self._call.arguments)

    def _need_machine(self, what: str) -> None:
        """Refuse on every engine, so that a wrong mark shows before it meets a cluster."""
        if not self._local:
            language = self._settings.language or "en"
            raise Halt(
                _NOT_LOCAL.say(language, plugin=self._call.uses, what=what), code="not-local"
            )

    def _question_id(self, name: str) -> str:
        return derive_id("question", self._call.run, self._call.key, name, length=10)

    def _answered(self, name: str) -> str | None:
        answer: str | None = self._services.waits.answer(self._question_id(name))
        return answer
