"""The Python API as a face: it speaks the setting `lang`, unless a face above it has chosen."""

import functools
import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from gatework.types import chosen_language, speaking

_Class = TypeVar("_Class", bound=type)


def speaks_its_setting(client: _Class) -> _Class:
    """Run each public coroutine of a class in the language of its `settings`."""
    for name, method in inspect.getmembers(client, inspect.iscoroutinefunction):
        if not name.startswith("_"):
            setattr(client, name, _speaking(method))
    return client


def _speaking(method: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    @functools.wraps(method)
    async def call(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        with speaking(chosen_language() or self.settings.lang):
            return await method(self, *arguments, **keywords)

    return call
