"""Shows on standard error how far work has come, and why it is slow."""

import math
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from gatework.text.markdown import printable
from gatework.types.delays import hearing_delays

if TYPE_CHECKING:
    from gatework.flow import Progress

_QUIET_SECONDS, _AGAIN_SECONDS = 10, 120


@contextmanager
def progress_bar() -> Iterator[Callable[["Progress"], None]]:
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    columns = (
        progress.SpinnerColumn("line"),
        progress.BarColumn(20),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn(
            "{task.description}", markup=False, table_column=Column(overflow="fold")
        ),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        with hearing_delays(lambda why: bar.update(task, description=printable(why))):
            yield lambda made: bar.update(task, completed=made.done, total=made.total)


def delays_as_lines() -> AbstractContextManager[None]:
    """Without a bar, a reason is a line. A log gets few of them, and the same one seldom."""
    last, told_at = "", -math.inf

    def tell(why: str) -> None:
        nonlocal last, told_at
        # A reason is the same one when only its figures change.
        kind = re.sub(r"\d+", "", why)
        if why and time.monotonic() - told_at >= (
            _AGAIN_SECONDS if kind == last else _QUIET_SECONDS
        ):
            last, told_at = kind, time.monotonic()
            print(printable(why), file=sys.stderr)

    return hearing_delays(tell)
