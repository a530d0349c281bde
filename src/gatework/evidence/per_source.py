"""What is worked out from a source's whole text is worked out once, however many there are."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

_T = TypeVar("_T")
_RECENT = 16


class SourceText(str):
    """A text that keeps what `per_source` functions have found in it, for as long as it lives."""

    def __init__(self, _: str) -> None:
        self.found: dict[object, Any] = {}


def per_source(work: Callable[[str], _T]) -> Callable[[str], _T]:
    """Cache a function of a text. Of plain strings, only the most recent are remembered."""
    recent = lru_cache(maxsize=_RECENT)(work)

    @wraps(work)
    def cached(text: str) -> _T:
        if not isinstance(text, SourceText):
            return recent(text)
        if work not in text.found:
            text.found[work] = work(text)
        found: _T = text.found[work]
        return found

    return cached
