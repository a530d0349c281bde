"""Takes one scene from its start to its end, through a series of processes that are killed.

A scene is a module. `prepare` makes what is there at the start, and `live` is what a user does
from wherever the last process left off. `look` notes what is on disk after each process, and
`audit` holds the log against the promises. A scene may also `conclude`, where no kill can come.
Each victim is a fork, which spares it the imports.
"""

import asyncio
import os
import shutil
import signal
import time
import traceback
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from faults import log
from faults.points import Life

from gatework import AsyncGatework
from gatework.api.client import home_of

_PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Moment:
    """A random kill: from outside, so many seconds after the victim has come to a tick."""

    tick: int
    seconds: float


class Stage:
    """A scene in `folder`. It is played once in this process, to load its code and find its points.

    Every trial has the same path, since a home names its vault by that.
    """

    def __init__(self, scene, folder):
        self._scene, self._start, self._folder = scene, folder / "start", folder / "trial"
        (self._folder / "home").mkdir(parents=True)
        (self._folder / "vault").mkdir()
        with chdir(self._folder):
            asyncio.run(scene.prepare(_open))
            shutil.copytree(self._folder, self._start)
            asyncio.run(self._live(life := Life()))
            scene.look()
            asyncio.run(self._conclude())
            self.points, self.ticks, self.faults = sorted(life.points), life.ticks, self._audit()

    def trial(self, plan):
        """Return the kills of `plan` that met a process at work, and the faults."""
        shutil.rmtree(self._folder)
        shutil.copytree(self._start, self._folder)
        with chdir(self._folder):
            kills = []
            for kill in [*plan, None]:
                status = self._fork(kill)
                self._scene.look()
                if status not in (0, -signal.SIGKILL):
                    log.note("error", f"A victim ended with the status {status}.")
                if status != -signal.SIGKILL or log.seen("over", ""):
                    break
                log.note("killed", "")
                kills.append(kill)
            asyncio.run(self._conclude())
            return kills, self._audit()

    def _fork(self, kill):
        hearing, telling = os.pipe()
        is_random = isinstance(kill, Moment)
        if not (pid := os.fork()):
            try:
                signal.alarm(_PATIENCE_SECONDS)
                life = Life(kill.tick if is_random else kill, lambda: os.write(telling, b"."))
                asyncio.run(self._live(life))
            except BaseException:
                log.note("error", traceback.format_exc(limit=-3))
            finally:
                os._exit(0)
        os.close(telling)
        if is_random and os.read(hearing, 1):
            time.sleep(kill.seconds)
            os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        os.close(hearing)
        return status

    async def _live(self, life):
        async with _open() as gatework:
            # Opening a home that is there is start-up. Making one is work.
            if Path("home/gatework.db").exists():
                home_of(gatework).db.tables()
            Life.now = life
            try:
                await self._scene.live(gatework)
            finally:
                Life.now = None
            log.note("over", "")

    async def _conclude(self):
        if conclude := getattr(self._scene, "conclude", None):
            async with _open() as gatework:
                await conclude(gatework)

    def _audit(self):
        entries = log.entries()
        if errors := [f"error: {one['name']}" for one in entries if one["what"] == "error"]:
            return errors
        return list(dict.fromkeys(self._scene.audit(entries)))


def _open():
    vault = str(Path("vault").absolute())
    return AsyncGatework("home", vault=vault, entailment_model="off", embedding_model="stand-in")
