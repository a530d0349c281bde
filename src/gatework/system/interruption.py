"""Ends a command soon after Ctrl-C, whatever its threads are computing.

Python cannot stop a thread, and waits for each before it exits. So the orderly way out gets a
moment, and then the process ends as in a crash, which the record is made to survive.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_GRACE_SECONDS = 1.0
# Each system call on the way out must wait its turn behind the threads that compute.
_TURN_SECONDS = 0.0002

_is_ours = threading.Event()
_guard = threading.Lock()
_killers: list[Callable[[], object]] = []


def own_this_process() -> None:
    """Allow `end_soon`. A program that only uses Gatework is never ended by it."""
    _is_ours.set()


def end_soon(status: int) -> None:
    """Exit with `status` in a moment, unless the process has ended by itself."""
    if _is_ours.is_set():
        sys.setswitchinterval(_TURN_SECONDS)
        timer = threading.Timer(_GRACE_SECONDS, _end, [status])
        timer.daemon = True
        timer.start()
        with suppress(OSError, ValueError, RuntimeError):
            sys.stdout.flush()


@contextmanager
def killed_at_the_end(kill: Callable[[], object]) -> Iterator[None]:
    """While inside, a child is at work that `kill` ends. It must not outlive this process."""
    with _guard:
        _killers.append(kill)
    try:
        yield
    finally:
        with _guard:
            _killers.remove(kill)


def _end(status: int) -> None:
    # Held to the last, so that no thread goes on to record its child's death as a failure.
    with _guard:
        for kill in _killers:
            with suppress(Exception):
                kill()
        os._exit(status)
