"""The one way to run a program: with a time limit, bounded output, and an end to all it started.

Threads drain its output, so it never waits on a full pipe. Its input is a file, so it may leave
that unread.
"""

import asyncio
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal, ParamSpec, TypeAlias, TypeVar

from gatework.system.interruption import killed_at_the_end
from gatework.system.process_tree import ProcessTree
from gatework.system.programs import command_line
from gatework.types import Refused

P = ParamSpec("P")
T = TypeVar("T")
Stopped: TypeAlias = Literal["timeout", "output", "cancelled"]

# Programs on Windows fail in obscure ways without these. None holds a secret.
WINDOWS_VARIABLES = (
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE"),
    *("PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"),
)
_POLL_SECONDS = 0.02
# How long a pipe may stay open after the program's end: a process that it left may hold it.
_PIPE_SECONDS = 1.0

_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


@dataclass(frozen=True)
class Program:
    """What to run, with no shell. With no `env`, it inherits this process's.

    Each stream keeps its first `head_bytes` and its last `tail_bytes`. One that passes
    `most_bytes` stops the program. With `merged`, standard error goes to standard output.
    What the program started is ended with it, unless it ends by itself and `may_leave_children`.
    """

    arguments: Sequence[str]
    timeout_seconds: float
    head_bytes: int
    tail_bytes: int = 0
    most_bytes: int | None = None
    folder: Path | str | None = None
    env: Mapping[str, str] | None = field(default=None, repr=False)
    input: bytes = b""
    merged: bool = False
    may_leave_children: bool = False


@dataclass(frozen=True)
class Output:
    """`left_out` bytes lay between `head` and `tail`. If it is `open`, more could have come."""

    head: bytes = b""
    tail: bytes = b""
    left_out: int = 0
    open: bool = False


@dataclass(frozen=True)
class Finished:
    """`stopped` says why the program was stopped, if it was. `status` then means nothing."""

    status: int
    stopped: Stopped | None
    stdout: Output
    stderr: Output


class NotStarted(Exception):
    """The program never ran. `reason` is the system's own, without the path."""

    def __init__(self, error: OSError | ValueError | Refused) -> None:
        super().__init__(str(error))
        self.reason: str = getattr(error, "strerror", None) or str(error)


def run(program: Program, *, interruptible: bool = False) -> Finished:
    """Run it, or raise `NotStarted`. If `interruptible`, a cancelled `in_thread` stops it."""
    cancelled = _cancelled.get() if interruptible else None
    with _Running(program, cancelled).ending_with_the_block() as running:
        while not running.is_over():
            running.wait()
    return running.result()


async def run_async(program: Program) -> Finished:
    """As `run`. Cancelling the task ends the program."""
    with _Running(program, None).ending_with_the_block() as running:
        while not running.is_over():
            await asyncio.sleep(_POLL_SECONDS)
    return running.result()


async def in_thread(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """As `asyncio.to_thread`, but cancelling the task stops an interruptible `run` in `work`."""
    cancelled = threading.Event()
    token = _cancelled.set(cancelled)
    try:
        return await asyncio.to_thread(work, *args, **kwargs)
    finally:
        cancelled.set()
        _cancelled.reset(token)


def start_in_background(arguments: Sequence[str], env: Mapping[str, str]) -> None:
    """Start a program that outlives this one and holds none of its streams, or raise `OSError`."""
    nowhere, flags = subprocess.DEVNULL, 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        arguments,
        env=env,
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        start_new_session=True,
        creationflags=flags,
    )
    # A server must collect its status, or it would stay in the table of processes.
    threading.Thread(target=process.wait, daemon=True).start()


class _Running:
    def __init__(self, program: Program, cancelled: threading.Event | None) -> None:
        self._program, self._cancelled = program, cancelled
        self._tree = _start(program)
        self._process = self._tree.process
        self._deadline = time.monotonic() + program.timeout_seconds
        self._stdout = _Drain(self._process.stdout, program)
        self._stderr = _Drain(self._process.stderr, program)
        self._stopped: Stopped | None = None
        self._ended_at: float | None = None

    @contextmanager
    def ending_with_the_block(self) -> Iterator["_Running"]:
        with killed_at_the_end(self._kill_if_running):
            try:
                yield self
            finally:
                self._kill_if_running()

    def _kill_if_running(self) -> None:
        if self._ended_at is None:
            self._tree.kill()

    def is_over(self) -> bool:
        """Stop the program if it is past a limit. It is over once its output has been read."""
        if self._ended_at is None:
            if self._process.poll() is None:
                self._stopped = self._reason_to_stop()
                if not self._stopped:
                    return False
            if self._stopped or not self._program.may_leave_children:
                self._tree.kill()
            else:
                self._tree.release()
            self._ended_at = time.monotonic()
        draining = self._stdout.is_alive() or self._stderr.is_alive()
        return not draining or time.monotonic() > self._ended_at + _PIPE_SECONDS

    def wait(self) -> None:
        """Block for a moment at most. A pipe's end is noticed sooner than a process's."""
        if draining := [one for one in (self._stdout, self._stderr) if one.is_alive()]:
            draining[0].join(_POLL_SECONDS)
        else:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_POLL_SECONDS)

    def result(self) -> Finished:
        stdout, stderr = self._stdout.output(), self._stderr.output()
        stopped = self._stopped or ("output" if self._printed_too_much() else None)
        return Finished(self._process.returncode, stopped, stdout, stderr)

    def _reason_to_stop(self) -> Stopped | None:
        if self._cancelled and self._cancelled.is_set():
            return "cancelled"
        if self._printed_too_much():
            return "output"
        return "timeout" if time.monotonic() > self._deadline else None

    def _printed_too_much(self) -> bool:
        most = self._program.most_bytes
        return most is not None and max(self._stdout.size, self._stderr.size) > most


def _start(program: Program) -> ProcessTree:
    try:
        with ExitStack() as stack:
            given: IO[bytes] | int = subprocess.DEVNULL
            if program.input:
                given = file = stack.enter_context(TemporaryFile())
                file.write(program.input)
                file.seek(0)
            return ProcessTree(
                command_line(program.arguments),
                bufsize=0,
                cwd=program.folder,
                env=program.env,
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if program.merged else subprocess.PIPE,
            )
    except (OSError, ValueError, Refused) as error:
        raise NotStarted(error) from None


class _Drain(threading.Thread):
    """Reads a pipe to its end, and keeps the beginning and the end of what came."""

    def __init__(self, pipe: IO[bytes] | None, program: Program) -> None:
        super().__init__(name="gatework-output", daemon=True)
        self.size = 0
        self._pipe, self._program = pipe, program
        self._head, self._tail = bytearray(), bytearray()
        self._guard = threading.Lock()
        self.start()

    def run(self) -> None:
        if not self._pipe:
            return
        with self._pipe:
            while chunk := self._pipe.read(65536):
                with self._guard:
                    room = self._program.head_bytes - len(self._head)
                    self._head += chunk[:room]
                    self._tail += chunk[room:]
                    del self._tail[: max(0, len(self._tail) - self._program.tail_bytes)]
                    self.size += len(chunk)

    def output(self) -> Output:
        is_open = self.is_alive()
        with self._guard:
            left_out = self.size - len(self._head) - len(self._tail)
            return Output(bytes(self._head), bytes(self._tail), left_out, is_open)
