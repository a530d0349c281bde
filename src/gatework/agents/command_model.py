"""A program as the model: one fresh process per call, with the brief on its standard input."""

import asyncio
import os
import re
import shlex
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from gatework.agents import pictures
from gatework.agents.briefs import read_reply, render
from gatework.agents.call_time import in_time
from gatework.agents.messages import OnText, Request, Response
from gatework.system import processes
from gatework.system.programs import command_line, which
from gatework.text.charset import decode, decode_or_note
from gatework.types import GateworkError, Halt, Phrase, Refused

_AT_ONCE = 4
_MOST_BYTES = 4_000_000
_FAILED = Phrase(
    "{name} ended with status {status} ({said}). "
    "Run it by hand to check its flags and that it is signed in.",
    "{name} 以状态码 {status} 退出（{said}）。请手动运行它，检查参数是否正确、是否已登录。",
)
_NO_MESSAGE = Phrase("no message", "没有任何消息")
_TOO_MUCH = Phrase(
    "{name} printed more than {megabytes} MB. "
    "Give it the flags that make it print only its answer.",
    "{name} 的输出超过 {megabytes} MB。请加上让它只输出回答的参数。",
)
_NOT_TEXT = Phrase(
    "{name} printed binary data, or text in an unknown encoding. "
    "Give it the flags that make it print only its answer, in UTF-8.",
    "{name} 输出的是二进制数据，或编码无法识别。请加上让它只以 UTF-8 输出回答的参数。",
)
_TIMEOUT = Phrase(
    "{name} gave no answer in {seconds:g} seconds, and was ended. "
    "Check that it runs without asking anything, or raise command_timeout_seconds.",
    "{name} 在 {seconds:g} 秒内没有回答，已被终止。"
    "请确认它运行时不会等待输入，或调大 command_timeout_seconds。",
)
_UNUSABLE = Phrase(
    "{cause}. After `command:`, name an installed program; put a path with spaces in quotes.",
    "{cause}。请在 `command:` 后写上已安装的程序；路径含空格时请加引号。",
)
_UNREADABLE = Phrase(
    "The command {program!r} cannot be read ({cause})", "无法解析命令 {program!r}（{cause}）"
)
_NO_PROGRAM = Phrase("There is no program {name!r} on PATH", "PATH 中没有程序 {name!r}")
_NOT_STARTED = Phrase("{program} cannot be started ({cause})", "无法启动 {program}（{cause}）")


class CommandModel:
    """A `Backend` for one event loop, which runs at most four processes at a time."""

    def __init__(self, program: str, timeout_seconds: float) -> None:
        self._program = program
        self._timeout_seconds = timeout_seconds
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        async with self._slots:
            response = await in_time(self._answer(request))
        if on_text and response.text:
            on_text(response.text)
        return response

    async def _answer(self, request: Request) -> Response:
        began = time.monotonic()
        response = read_reply(await self._run(request), request)
        return replace(response, duration_ms=round((time.monotonic() - began) * 1000))

    async def aclose(self) -> None:
        """No process outlives its call."""

    async def _run(self, request: Request) -> str:
        arguments = locate(self._program)
        with TemporaryDirectory(prefix="gatework-", ignore_cleanup_errors=True) as made:
            scratch = Path(made)
            attached = pictures.of(request)
            pictures.write(attached, scratch)
            brief = render(request, "agent") + pictures.listing(attached, scratch)
            program = processes.Program(
                arguments,
                self._timeout_seconds,
                head_bytes=_MOST_BYTES,
                most_bytes=_MOST_BYTES,
                folder=scratch,
                env=os.environ | {"PWD": made, "PYTHONIOENCODING": "utf-8"},
                input=brief.encode(errors="replace"),
            )
            try:
                finished = await processes.run_async(program)
            except processes.NotStarted as error:
                cause = _NOT_STARTED.fill(program=arguments[0], cause=error.reason)
                raise _unusable(cause) from None
        return self._printed(Path(arguments[0]).name, finished)

    def _printed(self, name: str, finished: processes.Finished) -> str:
        if finished.stopped == "timeout":
            words = _TIMEOUT.fill(name=name, seconds=self._timeout_seconds)
            raise GateworkError(words, code="command-timeout")
        if finished.stopped:
            words = _TOO_MUCH.fill(name=name, megabytes=_MOST_BYTES // 10**6)
        elif finished.status:
            said = decode_or_note(finished.stderr.head.strip() or finished.stdout.head).strip()
            last = said.splitlines()[-1][:300] if said else _NO_MESSAGE
            words = _FAILED.fill(name=name, status=finished.status, said=last)
        else:
            try:
                return re.sub(r"\r\n?", "\n", decode(finished.stdout.head, name))
            except Refused:
                words = _NOT_TEXT.fill(name=name)
        raise GateworkError(words, code="command-failed")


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
        raise _unusable(_UNREADABLE.fill(program=program, cause=error)) from None
    # Path's own would drop a leading "./".
    found = which(os.path.expanduser(name), folder=Path())  # noqa: PTH111
    if not found:
        raise _unusable(_NO_PROGRAM.fill(name=name))
    words = [found, *map(_anchored, rest)]
    try:
        command_line(words)
    except Refused as error:
        raise Halt(error.words, code="command-missing") from None
    return words


def _anchored(word: str) -> str:
    # A bare word such as `exec` is a subcommand, even if a file has that name.
    with suppress(OSError):
        if Path(word).suffix and Path(word).is_file():
            return str(Path(word).absolute())
    return word


def _unusable(cause: Phrase) -> Halt:
    return Halt(_UNUSABLE.fill(cause=cause), code="command-missing")
