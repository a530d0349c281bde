"""What a skill defines in Python: plugins for workflows, tools for agents, kinds of effect."""

import asyncio
import dataclasses
import inspect
import typing
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar

from gatework.effects import Effect
from gatework.flow import Signature
from gatework.types import GateworkError, Json, Phrase

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Class = TypeVar("_Class", bound=Callable[..., Effect])
_ATTRIBUTE = "__gatework_plugin__"
_EFFECT_ATTRIBUTE = "__gatework_effect__"
TOOL_ATTRIBUTE = "__gatework_tool__"
_CONTEXT = "ctx"
_WRONG_ARGUMENT = Phrase(
    "{plugin} got a wrong {where!r}: {cause}. Mend the step's `with`.",
    "{plugin} 收到的 {where!r} 有误：{cause}。请修改该步骤的 `with`。",
)


def plugin(name: str, *, anywhere: bool = False) -> Callable[[_Function], _Function]:
    """Offer a function to workflows as `name`, which is `<skill>.<verb>`.

    A parameter called `ctx` receives the `Context`. The others come from the step's `with`, and
    are checked and converted by their annotations. The result is stored as JSON.

    `anywhere` promises that it touches no file, browser, MCP server or effect's target, so any
    worker of a cluster may run it. Its `Context` then refuses those things, on every engine.
    """

    def mark(function: _Function) -> _Function:
        setattr(function, _ATTRIBUTE, Plugin(name, function, local=not anywhere))
        return function

    return mark


def tool(name: str) -> Callable[[_Function], _Function]:
    """Offer a function to the agents whose cards name `name`, which is `<skill>.<verb>`.

    The model sees its docstring and its typed parameters. It gets no `Context`. To change
    anything, it returns a `Draft`, or a list of them, for a person to approve.
    """

    def mark(function: _Function) -> _Function:
        setattr(function, TOOL_ATTRIBUTE, name)
        return function

    return mark


def effect(kind: str, *, owner: str = "") -> Callable[[_Class], _Class]:
    """Make a class the effect for drafts of `kind`, which is `<skill>.<noun>`.

    The class is made with an `EffectTools`, and has the methods of `Effect`. With `owner`, only
    the steps of that agent may be granted it.
    """

    def mark(made: _Class) -> _Class:
        setattr(made, _EFFECT_ATTRIBUTE, EffectKind(kind, owner, made))
        return made

    return mark


@dataclasses.dataclass(frozen=True)
class EffectKind:
    name: str
    owner: str
    make: Callable[..., Effect]

    @staticmethod
    def of(value: object) -> "EffectKind | None":
        return vars(value).get(_EFFECT_ATTRIBUTE) if inspect.isclass(value) else None


class Plugin:
    def __init__(self, name: str, function: Callable[..., Any], *, local: bool = True) -> None:
        self.name = name
        self.local = local
        self.function = function
        self._parameters = dict(inspect.signature(function).parameters)
        self.needs_context = self._parameters.pop(_CONTEXT, None) is not None

    @staticmethod
    def of(value: object) -> "Plugin | None":
        return getattr(value, _ATTRIBUTE, None) if inspect.isfunction(value) else None

    @cached_property
    def signature(self) -> Signature:
        result = self._hints.get("return")
        named = [p for p in self._parameters.values() if p.kind is not p.VAR_KEYWORD]
        return Signature(
            parameters=frozenset(p.name for p in named),
            required=frozenset(p.name for p in named if p.default is p.empty),
            results=frozenset(field.name for field in dataclasses.fields(result))
            if dataclasses.is_dataclass(result)
            else None,
            open=len(named) < len(self._parameters),
        )

    async def run(self, context: object, arguments: Mapping[str, Json]) -> Json:
        """Run as a step. A plain function runs in a thread, so that it holds up no other step."""
        converted = self._convert(arguments)
        if self.needs_context:
            converted[_CONTEXT] = context
        if inspect.iscoroutinefunction(self.function):
            return to_json(await self.function(**converted))
        return to_json(await asyncio.to_thread(self.function, **converted))

    @property
    def pure(self) -> bool:
        """Whether it may compute an output or a view."""
        return not self.needs_context and not inspect.iscoroutinefunction(self.function)

    def compute(self, arguments: Mapping[str, Json]) -> Json:
        return to_json(self.function(**self._convert(arguments)))

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return typing.get_type_hints(self.function, include_extras=True)

    @cached_property
    def _converters(self) -> dict[str, Callable[[Json], Any]]:
        hints = {name: self._hints.get(name, Any) for name in self._parameters}
        return {name: _converter(hint) for name, hint in hints.items() if hint is not Any}

    def _convert(self, arguments: Mapping[str, Json]) -> dict[str, Any]:
        converted = dict(arguments)
        for name in converted.keys() & self._converters.keys():
            from pydantic_core import ValidationError

            try:
                converted[name] = self._converters[name](converted[name])
            except ValidationError as error:
                fault = error.errors()[0]
                where = ".".join(map(str, (name, *fault["loc"])))
                raise GateworkError(
                    _WRONG_ARGUMENT.fill(plugin=self.name, where=where, cause=fault["msg"]),
                    code="wrong-argument",
                ) from error
        return converted


def _converter(hint: Any) -> Callable[[Json], Any]:
    from pydantic import TypeAdapter

    return TypeAdapter(hint).validate_python


def to_json(value: object) -> Json:
    if value is None or type(value) in (str, int, bool):
        return value
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, inf_nan_mode="null")
