"""A program as the model: one fresh process per call, with the brief on its standard input."""

import asyncio
import locale
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from gatework.agents import pictures
from gatework.agents.briefs import read_reply, render
from gatework.agents.messages import OnText, Request, Response
from gatework.types import GateworkError, Halt

_AT_ONCE = 4
_MOST_BYTES = 4_000_000
_POLL_SECONDS = 0.05


class CommandModel:
    """A `Thinker` for one event loop, which runs at most four processes at a time."""

    def __init__(self, program: str, timeout_seconds: float) -> None:
        self._program = program
        self._timeout_seconds = timeout_seconds
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        async with self._slots:
            began = time.monotonic()
            printed = await self._run(request)
        response = read_reply(printed, request)
        if on_text and response.text:
            on_text(response.text)
        return replace(response, duration_ms=round((time.monotonic() - began) * 1000))

    async def aclose(self) -> None:
        """No process outlives its call."""

    async def _run(self, request: Request) -> str:
        arguments = locate(self._program)
        name = Path(arguments[0]).name
        with TemporaryDirectory(prefix="gatework-", ignore_cleanup_errors=True) as made:
            # Files, not pipes: a child that keeps a pipe open would hold up a finished call.
            given, out, err, scratch = (Path(made, n) for n in ("in", "out", "err", "scratch"))
            scratch.mkdir()
            attached = pictures.of(request)
            pictures.write(attached, scratch)
            brief = render(request, "agent") + pictures.listing(attached, scratch)
            given.write_bytes(brief.encode(errors="replace"))
            with given.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
                process = _start(arguments, scratch, stdin, stdout, stderr)
            try:
                await self._watch(process, name, out, err)
            finally:
                _end(process)
            if process.returncode:
                said = (_read(err).strip() or _read(out).strip() or "no message").splitlines()[-1]
                raise GateworkError(
                    f"{name} ended with status {process.returncode} ({said[:300]}). "
                    "Run it by hand to check its flags and that it is signed in.",
                    code="command-failed",
                )
            return _read(out)

    async def _watch(self, process: subprocess.Popen[bytes], name: str, *outputs: Path) -> None:
        deadline = time.monotonic() + self._timeout_seconds
        while True:
            ended = process.poll() is not None
            if any(file.stat().st_size > _MOST_BYTES for file in outputs):
                raise GateworkError(
                    f"{name} printed more than {_MOST_BYTES // 10**6} MB. "
                    "Give it the flags that make it print only its answer.",
                    code="command-failed",
                )
            if ended:
                return
            if time.monotonic() > deadline:
                raise GateworkError(
                    f"{name} gave no answer in {self._timeout_seconds:g} seconds, and was ended. "
                    "Check that it runs without asking anything, or raise command_timeout_seconds.",
                    code="command-timeout",
                )
            await asyncio.sleep(_POLL_SECONDS)


def split(program: str, *, windows: bool) -> list[str]:
    """Split a command line at spaces outside quotes. On Windows, a backslash is only a letter."""
    words = shlex.shlex(program, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape, words.quotes = "", '"'
    return list(words)


def locate(program: str) -> list[str]:
    """Return the argument list, in a form that means the same from another folder."""
    try:
        name, *rest = split(program, windows=os.name == "nt") or [""]
    except ValueError as error:
        raise _unusable(f"The command {program!r} cannot be read ({error})") from None
    # Unlike the system's own search, `which` finds the .cmd shims that npm installs on Windows.
    found = shutil.which(os.path.expanduser(name))  # noqa: PTH111 - Path would drop a leading "./"
    if not found:
        raise _unusable(f"There is no program {name!r} on PATH")
    return [str(Path(found).absolute()), *map(_anchored, rest)]


def _anchored(word: str) -> str:
    # A bare word such as `exec` is a subcommand, even if a file has that name.
    with suppress(OSError):
        if Path(word).suffix and Path(word).is_file():
            return str(Path(word).absolute())
    return word


def _unusable(cause: str) -> Halt:
    return Halt(
        f"{cause}. After `command:`, name an installed program; put a path with spaces in quotes.",
        code="command-missing",
    )


def _start(
    arguments: list[str], folder: Path, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            arguments,
            cwd=folder,
            env=os.environ | {"PWD": str(folder), "PYTHONIOENCODING": "utf-8"},
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
    except OSError as error:
        raise _unusable(f"{arguments[0]} cannot be started ({error.strerror})") from None


def _end(process: subprocess.Popen[bytes]) -> None:
    """End the process and those that it started."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(tree, capture_output=True, check=False)
    process.kill()
    process.wait()


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        # On Windows, programs print in the system's code page unless they choose otherwise.
        return file.read_text(encoding=locale.getencoding(), errors="replace")
