"""Regular expressions that are compiled when they are first used.

Every command imports this package and uses few of its patterns, and one that lists the Chinese
characters takes milliseconds to compile.
"""

import re
from typing import Any, cast


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`. Call the result's own methods: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        # Kept on the instance, so that later calls go straight to the compiled pattern.
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found
