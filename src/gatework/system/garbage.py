"""Less time in Python's collector of cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a process that is Gatework's own.

    Imports make many objects that all live on, and at exit there is no need to look at them.
    """
    gc.set_threshold(50_000, 20)
    atexit.register(gc.freeze)


@contextmanager
def not_collecting() -> Iterator[None]:
    """For an import into someone else's program, whose own choice holds again afterwards."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            # This makes old objects of all that is new. Else each is soon looked at, twice.
            if not gc.get_freeze_count():
                gc.freeze()
                gc.unfreeze()
            gc.enable()
