"""What a request may use: the API, who is asking, and the folders that may be read."""

import asyncio
import logging
from collections.abc import Coroutine, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from gatework.api import AsyncGatework
from gatework.api.client import home_of, read_settings_again
from gatework.effects import Decider
from gatework.types import GateworkError, Phrase, say
from gatework.web.allowed_places import Places
from gatework.web.previews import Previews

_log = logging.getLogger(__name__)
_STUCK = Phrase("A run could not go on: {error}", "有一次运行无法继续：{error}")
_KEPT = Phrase(
    "The console keeps its earlier settings. {error}", "控制台继续使用原来的设置。{error}"
)
_FOLLOW_SECONDS = 1
_T = TypeVar("_T")


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


class Shared:
    """What outlives a request."""

    def __init__(self, gatework: AsyncGatework, folders: Sequence[Path]) -> None:
        self.gatework = gatework
        self._folders = folders
        self.places = self._places()
        self.previews = Previews()
        self.stopping = False
        self._tasks: set[asyncio.Task[Any]] = set()

    async def follow_settings(self) -> None:
        """Take up the settings as they are saved: a model that is turned off must stay off."""
        file = self.gatework.settings.file
        last = _content(file)
        while True:
            await asyncio.sleep(_FOLLOW_SECONDS)
            if last != (last := _content(file)):
                try:
                    self.take_up_settings()
                except GateworkError as error:
                    _log.warning(say(_KEPT, error=error))

    def take_up_settings(self, chosen: Iterable[str] = ()) -> None:
        """What the owner has just `chosen` here beats the flags that the console began with."""
        read_settings_again(self.gatework, chosen)
        self.places = self._places()

    def _places(self) -> Places:
        settings = self.gatework.settings
        # One that is on a disk which is not connected must not keep the console shut.
        saved = filter(Path.is_dir, map(Path, settings.console_folders.splitlines()))
        return Places([*self._folders, *saved], settings)

    def background(self, work: Coroutine[Any, Any, _T]) -> asyncio.Task[_T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _log.warning(say(_STUCK, error=error))

    async def stop(self) -> None:
        """Cut off the runs under way. They go on at the next start."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


class Visit:
    """One request. `background` keeps work going after the response."""

    def __init__(self, shared: Shared, person: str, face: str, earlier: bool) -> None:
        self.shared = shared
        self.allows_earlier_model = earlier
        self.gatework = shared.gatework
        self.home = home_of(shared.gatework)
        self.places = shared.places
        self.previews = shared.previews
        self.background = shared.background
        self.decider = Decider(person, face)

    def readable(self, path: str | Path) -> Path:
        """Return where `path` really is. Refuses what is no upload and in no configured folder."""
        return Path(self.places.admit("folder", str(path)))


async def _visit(request: Request) -> Visit:
    state, earlier = request.state, "gatework-earlier-model" in request.headers
    return Visit(request.app.state.shared, state.holder.name, state.face, earlier)


Console = Annotated[Visit, Depends(_visit)]
