"""Less time in Python's collector of cycles, for the processes that are Gatework's own."""

import atexit
import gc


def collect_seldom() -> None:
    """Imports make many objects that all live on, and at exit there is no need to look at them."""
    gc.set_threshold(50_000, 20)
    atexit.register(gc.freeze)
