"""Worker processes, so that a parser that hangs or crashes costs one source.

They are plain subprocesses: multiprocessing would import the user's script again on Windows.
A request is a JSON line and then the file's bytes; the reply is `REPLY_FOLLOWS` and a JSON line.
Each `PROGRESS` line before the reply starts the time limit again.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeAlias

from gatework.sources import failures
from gatework.sources.cache import from_json
from gatework.sources.failures import NotRead
from gatework.system.interruption import killed_at_the_end
from gatework.types import Document, Json, Phrase

_Worker: TypeAlias = "subprocess.Popen[bytes]"

PROGRESS = b"gatework-progress\n"
REPLY_FOLLOWS = b"gatework-reply\n"
# -P keeps a stray html.py in the working folder from replacing the real module.
_COMMAND = (sys.executable, "-P", "-m", "gatework.sources.worker")
_CLOSED = Phrase("the reader was closed", "读取器已关闭")
_EXITED = Phrase("exit status {status}", "退出状态码 {status}")


class Pool:
    """Starts a worker whenever none is idle. Safe to call from several threads."""

    def __init__(self, timeout_seconds: float, command: Sequence[str] = _COMMAND) -> None:
        self._timeout_seconds = timeout_seconds
        self._command = command
        self._guard = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def parse(self, data: bytes, hint: str) -> Document:
        """Return what `formats.parse` returns, or raise `NotRead`."""
        return self._ask(data, {"hint": hint})

    def parse_page(self, data: bytes, url: str, tracks: Sequence[str]) -> Document:
        """Read a page that a browser showed. `tracks` are responses that may hold its captions."""
        return self._ask(data, {"url": url, "tracks": tracks})

    def _ask(self, data: bytes, request: Json) -> Document:
        request = request | {"timeout_seconds": self._timeout_seconds}
        worker = self._take()
        late, ended, stirred = threading.Event(), threading.Event(), threading.Event()

        def watch() -> None:
            while stirred.wait(self._timeout_seconds):
                stirred.clear()
                if ended.is_set():
                    return
            late.set()
            worker.kill()

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            with killed_at_the_end(worker.kill):
                line = _exchange(worker, data, request, stirred.set)
        finally:
            ended.set()
            stirred.set()
            watcher.join()
        answered = line.endswith(b"\n")
        self._give_back(worker, healthy=answered and not late.is_set())
        if not answered:
            if late.is_set():
                raise failures.TIMEOUT(seconds=self._timeout_seconds)
            raise failures.CRASHED(detail=_EXITED.fill(status=worker.returncode))
        reply = json.loads(line)
        if "code" in reply:
            raise NotRead(reply["code"], Phrase(**reply["reason"]))
        return from_json(reply["document"])

    def close(self) -> None:
        with self._guard:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                _end(self._idle.pop())

    def _take(self) -> _Worker:
        with self._guard:
            if self._closed:
                raise failures.NO_WORKER(detail=_CLOSED)
            while self._idle and self._idle[-1].poll() is not None:
                _end(self._idle.pop())
            worker = self._idle.pop() if self._idle else self._start()
            self._busy.add(worker)
            return worker

    def _give_back(self, worker: _Worker, *, healthy: bool) -> None:
        with self._guard:
            self._busy.remove(worker)
            if healthy and not self._closed:
                self._idle.append(worker)
            else:
                _end(worker)

    def _start(self) -> _Worker:
        try:
            return subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        except OSError as error:
            raise failures.NO_WORKER(detail=error.strerror) from error


def _exchange(
    worker: _Worker, data: bytes, request: Json, on_progress: Callable[[], None]
) -> bytes:
    assert worker.stdin and worker.stdout
    try:
        worker.stdin.write(json.dumps(request | {"size": len(data)}).encode() + b"\n")
        worker.stdin.write(data)
        worker.stdin.flush()
        # Python's start-up hooks may print before the worker takes over its output.
        for line in worker.stdout:
            if line.endswith(REPLY_FOLLOWS):
                break
            if line.endswith(PROGRESS):
                on_progress()
        return worker.stdout.readline()
    except OSError:
        return b""


def _end(worker: _Worker) -> None:
    worker.kill()
    # Leaving the block closes the pipes and waits; bytes not yet sent make that raise.
    with suppress(OSError), worker:
        pass
