"""Does work on a large run's record in a process of its own.

Such work takes seconds of pure Python. In a thread, it would slow down every request meanwhile.
"""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pkgutil import resolve_name
from typing import TypeAlias

from gatework.runtime.home import OF_THE_RECORD, Home
from gatework.runtime.settings import Settings
from gatework.system import processes
from gatework.types import speaking, spoken_language

# A function at the top of its module. It takes a run's id, and may be done twice.
Work: TypeAlias = Callable[[Home, str], bytes | None]

_TIMEOUT_SECONDS = 600


def in_side_process(work: Work, home: Home, run: str) -> bytes:
    """This blocks. If that process fails, the work is done here, which raises the right error."""
    settings, name = home.settings, f"{work.__module__}:{work.__name__}"
    # Not as arguments, which anyone can read: a database's address may hold a password.
    given = {f"GATEWORK_{one.upper()}": getattr(settings, one) for one in OF_THE_RECORD}
    program = processes.Program(
        [sys.executable, "-P", "-m", __name__, name, run, spoken_language()],
        timeout_seconds=_TIMEOUT_SECONDS,
        head_bytes=sys.maxsize,
        env={**os.environ, **given, "GATEWORK_HOME": str(settings.home)},
    )
    with suppress(processes.NotStarted):
        done = processes.run(program)
        if not (done.status or done.stopped or done.stdout.open):
            return done.stdout.head
    return work(home, run) or b""


def _main(name: str, run: str, language: str) -> None:
    home = Home(Settings.load({}, os.environ), os.environ)
    try:
        # A skill's code may print.
        with speaking("zh" if language == "zh" else "en"), redirect_stdout(sys.stderr):
            made = resolve_name(name)(home, run)
    finally:
        asyncio.run(home.close())
    sys.stdout.buffer.write(made or b"")


if __name__ == "__main__":
    _main(*sys.argv[1:])
