"""The same API for programs that do not use asyncio."""

import asyncio
import functools
import threading
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from gatework.api.client import AsyncGatework, home_of
from gatework.api.former_methods import former_method
from gatework.runtime.home import Home
from gatework.runtime.settings import Settings
from gatework.system.event_loop import new_event_loop
from gatework.types import Json

_P = ParamSpec("_P")
_T = TypeVar("_T")


def _blocking(
    method: Callable[Concatenate[AsyncGatework, _P], Coroutine[Any, Any, _T]],
) -> Callable[Concatenate["Gatework", _P], _T]:
    @functools.wraps(method)
    def call(self: "Gatework", /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        return self._wait_for(method(self._async, *arguments, **keywords))

    return call


class Gatework:
    """Each method of `AsyncGatework`, blocking until it is done.

    The work runs on a thread of its own, so this also serves in a notebook, whose loop is busy.
    """

    def __init__(self, home: str | Path | None = None, **settings: Json) -> None:
        self._async = AsyncGatework(home, **settings)
        self._loop = new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    @property
    def settings(self) -> Settings:
        return self._async.settings

    run = _blocking(AsyncGatework.run)
    route = _blocking(AsyncGatework.route)
    do = _blocking(AsyncGatework.do)
    notes = _blocking(AsyncGatework.notes)
    ask = _blocking(AsyncGatework.ask)
    ask_batch = _blocking(AsyncGatework.ask_batch)
    compare = _blocking(AsyncGatework.compare)
    site = _blocking(AsyncGatework.site)
    report = _blocking(AsyncGatework.report)
    verify = _blocking(AsyncGatework.verify)
    verify_batch = _blocking(AsyncGatework.verify_batch)
    chat = _blocking(AsyncGatework.chat)
    trace = _blocking(AsyncGatework.trace)
    runs = _blocking(AsyncGatework.runs)
    board = _blocking(AsyncGatework.board)
    show = _blocking(AsyncGatework.show)
    resume = _blocking(AsyncGatework.resume)
    cancel = _blocking(AsyncGatework.cancel)
    waits = _blocking(AsyncGatework.waits)
    approve = _blocking(AsyncGatework.approve)
    approve_all = _blocking(AsyncGatework.approve_all)
    reject = _blocking(AsyncGatework.reject)
    edit = _blocking(AsyncGatework.edit)
    go_on = _blocking(AsyncGatework.go_on)
    search = _blocking(AsyncGatework.search)
    index = _blocking(AsyncGatework.index)
    undo = _blocking(AsyncGatework.undo)
    restore = _blocking(AsyncGatework.restore)
    resolve = _blocking(AsyncGatework.resolve)
    prune = _blocking(AsyncGatework.prune)
    work = _blocking(AsyncGatework.work)
    move_to = _blocking(AsyncGatework.move_to)
    schema = _blocking(AsyncGatework.schema)
    graph = _blocking(AsyncGatework.graph)
    answer = _blocking(AsyncGatework.answer)
    briefs = _blocking(AsyncGatework.briefs)
    answer_many = _blocking(AsyncGatework.answer_many)
    answer_all = _blocking(AsyncGatework.answer_all)
    paste = _blocking(AsyncGatework.paste)
    skills = _blocking(AsyncGatework.skills)
    install_skills = _blocking(AsyncGatework.install_skills)
    new_skill = _blocking(AsyncGatework.new_skill)
    proposals = _blocking(AsyncGatework.proposals)
    sources = _blocking(AsyncGatework.sources)
    estimate = _blocking(AsyncGatework.estimate)
    log_in = _blocking(AsyncGatework.log_in)
    extract = _blocking(AsyncGatework.extract)
    check = _blocking(AsyncGatework.check)
    set_up = _blocking(AsyncGatework.set_up)
    add_token = _blocking(AsyncGatework.add_token)
    tokens = _blocking(AsyncGatework.tokens)
    remove_token = _blocking(AsyncGatework.remove_token)
    add_routine = _blocking(AsyncGatework.add_routine)
    routines = _blocking(AsyncGatework.routines)
    remove_routine = _blocking(AsyncGatework.remove_routine)
    run_routines = _blocking(AsyncGatework.run_routines)
    doctor = _blocking(AsyncGatework.doctor)
    backup = _blocking(AsyncGatework.backup)
    recover = _blocking(AsyncGatework.recover)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            method = former_method(vars(self).get("_async"), name)
            return lambda *arguments, **keywords: self._wait_for(method(*arguments, **keywords))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._loop.is_closed():
            return
        self._wait_for(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _shut_down(self) -> None:
        # After Ctrl-C, the cancelled run must let go of the database before it is closed.
        others = asyncio.all_tasks() - {asyncio.current_task()}
        await asyncio.gather(*(t for t in others if t.cancelling()), return_exceptions=True)
        await self._async.close()

    def _wait_for(self, work: Coroutine[Any, Any, _T]) -> _T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        finished = threading.Event()
        future.add_done_callback(lambda _: finished.set())
        try:
            # On Windows, a wait without a time-out cannot be interrupted.
            while not finished.wait(0.2):
                pass
        except KeyboardInterrupt:
            future.cancel()
            raise
        return future.result()


def home_behind(gatework: Gatework) -> Home:
    """For the command line, as `home_of` is for the other faces."""
    return home_of(gatework._async)


def wait_for(gatework: Gatework, work: Coroutine[Any, Any, _T]) -> _T:
    """Do `work` on the loop that the home's parts belong to."""
    return gatework._wait_for(work)
