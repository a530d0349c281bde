"""The routine that a request in words asks for."""

from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gatework.agents import Budget
from gatework.api.routines import manage
from gatework.api.routines.routine import Routine, occasion, routines
from gatework.api.routines.watched_files import watched_input
from gatework.api.runs.unused_words import do_with_yes
from gatework.flow import Workflow
from gatework.runtime.home import Home
from gatework.runtime.start import input_values
from gatework.runtime.start.input_types import convert_given
from gatework.runtime.start.starter import Starter
from gatework.types import Json, Language, Phrase, Refused

if TYPE_CHECKING:
    from gatework.api.runs.route import Route

_WHAT_IT_DOES = ("workflow", "inputs", "cron", "watch")
_THERE = Phrase(
    "The routine {name!r} does just that already. `gatework routines list` shows it.",
    "例行任务 {name!r} 已经在做这件事了。可用 `gatework routines list` 查看。",
)
_NEEDS_YES = Phrase(
    "This asks for a routine ({workflow}, {when}), which needs your yes. Nothing was started or "
    "added. To add it, run: {command}",
    "这是一个例行任务（{workflow}，{when}），需要你确认。没有启动或添加任何内容。"
    "如需添加，请运行：{command}",
)
_NEEDS_INPUTS = Phrase(
    "This asks for a routine ({workflow}, {when}), which cannot ask for inputs as it runs. "
    "Nothing was started or added. Add {pairs} to the request, and --yes to add the routine.",
    "这是一个例行任务（{workflow}，{when}），它运行时无法再询问输入。没有启动或添加任何内容。"
    "请在请求中补上 {pairs}，并加上 --yes 来添加。",
)


@dataclass(frozen=True)
class RoutedRoutine:
    """`inputs` holds only what was given. An inferred one, such as today's date, would stick."""

    home: Home
    workflow: str
    inputs: dict[str, Json]
    cron: str
    watch: str
    only_new: bool
    language: Language | None

    @classmethod
    def of(cls, home: Home, route: "Route") -> "RoutedRoutine":
        assert route.workflow
        terms = (route.cron, route.watch, route.only_new, route.language)
        return cls(home, route.workflow, route.inputs, *terms)

    def missing(self) -> list[str]:
        given = dict(self.inputs)
        if self.watch:
            given[watched_input(self._definition())] = [self.watch]
        return Starter(self.home).preview(self.workflow, given)[1]

    def question(self, name: str) -> str:
        return input_values.question("", self._definition(), name).title

    def given(self, name: str, answer: str) -> "RoutedRoutine":
        return replace(self, inputs=self.inputs | convert_given(self._definition(), {name: answer}))

    def planned(self, budget: Budget | None = None) -> Routine:
        return manage.planned(
            self._in_its_language(), self._name(), self.workflow, self.inputs, **self._terms(budget)
        )

    def add(self, budget: Budget | None = None) -> Routine:
        new = self.planned(budget)
        for old in routines(self.home):
            if all(getattr(old, part) == getattr(new, part) for part in _WHAT_IT_DOES):
                raise Refused(_THERE.fill(name=old.name), code="exists")
        # Made here, so that the copy shares them and they are closed with the home.
        _ = self.home.services
        return manage.add(
            self._in_its_language(), self._name(), self.workflow, self.inputs, **self._terms(budget)
        )

    def needs_yes(self, request: str, chosen: str | None) -> Phrase:
        command = do_with_yes(request, chosen)
        return _NEEDS_YES.fill(workflow=self.workflow, when=self._when(), command=command)

    def needs_inputs(self, names: list[str]) -> Phrase:
        pairs = " ".join(f"{name}=…" for name in names)
        return _NEEDS_INPUTS.fill(workflow=self.workflow, when=self._when(), pairs=pairs)

    def _in_its_language(self) -> Home:
        """A routine keeps the language of the home that adds it, as it does that of --lang."""
        home = copy(self.home)
        home.settings = replace(home.settings, lang=self.language or home.settings.lang)
        return home

    def _when(self) -> Phrase:
        return occasion(self.cron, self.watch)

    def _definition(self) -> Workflow:
        return self.home.catalogue.workflow(self.workflow)[0]

    def _name(self) -> str:
        return manage.free_name(self.home, self.workflow)

    def _terms(self, budget: Budget | None) -> manage.Terms:
        return {"cron": self.cron, "watch": self.watch, "budget": budget, "only_new": self.only_new}
