"""The work that a console finds unfinished when it starts."""

from collections.abc import Coroutine
from typing import Any

from gatework.api import captures
from gatework.api.runs import control
from gatework.api.runs.run_list import interrupted
from gatework.runtime.home import Home


def left_over(home: Home) -> list[Coroutine[Any, Any, object]]:
    """Return what is to be done, side by side. A page's runs keep their order and their sequel."""
    runs = interrupted(home)
    pages = captures.unfinished(home, runs)
    theirs = {run for page in pages for run in captures.running(home, page)}
    return [
        *(captures.go_on(home, page) for page in pages),
        *(control.go_on(home, [run]) for run in runs if run not in theirs),
    ]
