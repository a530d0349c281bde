"""Windows has no process groups to signal, and forgets who started an orphan."""

import asyncio
import subprocess
import sys
import time

import psutil
import pytest
from filelock import FileLock

from gatework.system import processes
from gatework.system.processes import Program

pytestmark = pytest.mark.anyio
# Each generation starts the next. The last holds a lock, which shows whether it lives.
FAMILY = """
import os, pathlib, subprocess, sys, time
from filelock import FileLock

here, fates = pathlib.Path(__file__).parent, sys.argv[1:]
if fates:
    subprocess.Popen([sys.executable, __file__, *fates[1:]])
    time.sleep(99 if fates[0] == "stays" else 0)
else:
    with FileLock(here / "alive"):
        (here / "pid").write_text(str(os.getpid()))
        time.sleep(99)
"""


class Family:
    def __init__(self, script):
        self.script, self._pid = str(script), script.with_name("pid")
        self._lock = FileLock(script.with_name("alive"))

    def born(self):
        deadline = time.monotonic() + 60
        while not (self._pid.exists() and (pid := self._pid.read_text(encoding="ascii"))):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return int(pid)

    def ends(self, seconds=30):
        try:
            with self._lock.acquire(timeout=seconds):
                return True
        except TimeoutError:
            return False


@pytest.fixture
def family(shim):
    family = Family(shim("family", FAMILY))
    yield family
    if not family.ends(0):
        psutil.Process(family.born()).kill()


def host(words, **how):
    """Start another Gatework, which runs a program."""
    code = "from gatework.system.processes import *\n"
    code += f"run(Program({words!a}, 99, 0, **{how}))"
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.DEVNULL)


@pytest.mark.parametrize("middle", ["stays", "leaves"])
async def test_a_time_out_ends_a_scripts_grandchild(family, monkeypatch, middle):
    task = asyncio.create_task(
        processes.run_async(Program([family.script, "stays", middle], 99, 0))
    )
    await asyncio.to_thread(family.born)

    # The time runs out only now, however slowly the family started.
    monkeypatch.setattr(processes, "time", Later)

    assert (await task).stopped == "timeout"
    assert family.ends()


class Later:
    @staticmethod
    def monotonic():
        return time.monotonic() + 1000


def test_a_killed_gatework_takes_its_programs_with_it(family):
    with host([family.script, "stays", "leaves"]) as gatework:
        family.born()
        gatework.kill()

    assert family.ends()


def test_a_server_that_a_command_left_outlives_gatework(family):
    with host([family.script, "leaves"], may_leave_children=True) as gatework:
        family.born()

    assert gatework.returncode == 0 and not family.ends(1)


def test_a_lock_holds_against_another_process_and_dies_with_it(db):
    code = (
        "import pathlib, sys; from gatework.store import Database\n"
        "with Database(pathlib.Path(sys.argv[1])).lock('run: 一'): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, db.path], **pipes) as holder:
        holder.stdout.readline()
        with db.lock("run: 一") as before:
            holder.kill()
        with db.lock("run: 一", wait=True) as after:
            assert (before, after) == (False, True)
