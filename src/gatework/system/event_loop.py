"""An event loop that other threads can wake, also where a sandbox has switched the network off."""

import asyncio
import os
import socket
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

_T = TypeVar("_T")


class _WokenByWrite(asyncio.SelectorEventLoop):
    """asyncio wakes itself with `send` on a pair of sockets of its own, and ignores a failure.

    Codex's sandbox on Linux fails every `send`, so the loop would sleep for ever.
    """

    _csock: socket.socket | None

    def _write_to_self(self) -> None:
        # As in asyncio: the loop may have been closed, or have been woken often enough already.
        if own := self._csock:
            with suppress(OSError):
                os.write(own.fileno(), b"\0")


def new_event_loop() -> asyncio.AbstractEventLoop:
    return _WokenByWrite() if sys.platform == "linux" else asyncio.new_event_loop()


def run_in_new_loop(work: Coroutine[Any, Any, _T]) -> _T:
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(work)
