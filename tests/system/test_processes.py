import asyncio
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from gatework import GateworkError, Refused
from gatework.plugins.effect_kinds.command import CommandEffect
from gatework.plugins.effect_kinds.recorded_call import NotDone
from gatework.plugins.workspaces.run_program import run_in
from gatework.system import processes
from gatework.system.processes import Output, Program
from gatework.system.programs import find_program
from gatework.types import speaking

pytestmark = pytest.mark.anyio


def python(code):
    return [sys.executable, "-c", f"import subprocess, sys, time\n{code}"]


def command(db, words, seconds=60):
    change = {"run": words, "folder": "", "env": {}, "timeout_seconds": seconds}
    return CommandEffect(db, os.environ).call(change, "")


class Child:
    """A process that the program under test starts, and that inherits its pipes."""

    def __init__(self, file):
        self._file = file

    def started_by(self, then="time.sleep(99)", options=""):
        return python(
            f"child = subprocess.Popen({python('time.sleep(99)')!r}, {options})\n"
            f"with open({str(self._file)!r}, 'w') as file: file.write(str(child.pid))\n{then}"
        )

    def pid(self):
        return self._file.exists() and int(self._file.read_text(encoding="utf-8") or 0)

    def runs(self):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self.pid()).status() != psutil.STATUS_ZOMBIE
        return False

    def ends(self):
        deadline = time.monotonic() + 10
        while self.runs() and time.monotonic() < deadline:
            time.sleep(0.02)
        return not self.runs()


@pytest.fixture
def child(tmp_path):
    child = Child(tmp_path / "pid")
    yield child
    if child.pid() and child.runs():
        psutil.Process(child.pid()).kill()


def test_a_missing_program_is_named_in_chinese():
    with speaking("zh"), pytest.raises(Refused, match="PATH 中没有程序 'no-such'"):
        find_program("no-such", [], None)


@pytest.mark.parametrize("options", ["", "start_new_session=True"])
def test_a_command_that_runs_out_of_time_leaves_no_child_acting(db, child, options):
    with speaking("zh"), pytest.raises(GateworkError, match="请调大 timeout_seconds") as failure:
        command(db, child.started_by(options=options), seconds=3)

    assert not isinstance(failure.value, NotDone)
    assert child.ends()


@pytest.mark.parametrize("blocking", [False, True])
async def test_cancelling_the_task_ends_the_program_and_its_children(db, child, blocking):
    words = child.started_by()
    task = asyncio.create_task(
        processes.in_thread(command, db, words)
        if blocking
        else processes.run_async(Program(words, 60, head_bytes=0))
    )
    async with asyncio.timeout(30):
        while not child.pid():
            await asyncio.sleep(0.02)
    task.cancel()

    await asyncio.wait([task])
    assert task.cancelled() and child.ends()


def test_a_command_may_leave_a_server_running_and_is_not_held_up_by_it(db, child):
    began = time.monotonic()

    reply = command(db, child.started_by(then="print('up')"))

    assert (reply["status"], reply["stdout"].strip(), reply["cut"]) == (0, "up", True)
    assert child.runs() and time.monotonic() - began < 30


def test_other_programs_leave_nothing_running(child):
    finished = processes.run(Program(child.started_by(then=""), 60, head_bytes=0))

    assert (finished.status, finished.stopped) == (0, None)
    assert child.ends()


def test_long_output_keeps_its_ends_and_input_may_go_unread():
    words = python("sys.stdout.write('ab' + 'x' * 10**6 + 'yz')")

    finished = processes.run(Program(words, 60, 2, tail_bytes=2, input=bytes(10**6)))

    assert finished.stdout == Output(b"ab", b"yz", left_out=10**6)


def test_endless_output_stops_the_program():
    words = python("while True: print('x' * 999, file=sys.stderr)")

    assert processes.run(Program(words, 60, 10, most_bytes=10**6)).stopped == "output"


def test_a_command_that_prints_binary_data_has_a_known_outcome(db):
    reply = command(db, python("sys.stdout.buffer.write(bytes(range(256)) + bytes(44))"))

    assert reply["status"] == 0
    assert reply["stdout"].startswith("[300 bytes are left out: they are binary data")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("padding", ["", "x"])
async def test_a_long_log_is_read_on_both_sides_of_its_cut(tmp_path, encoding, padding):
    line = "系统找不到指定的文件，测试没有通过。\n"
    code = f"sys.stdout.buffer.write(({padding!r} + {line!a} * 2000).encode({encoding!r}))"
    (tmp_path / "work").mkdir()

    ran = await run_in(tmp_path / "work", python(code), {}, {}, 60)

    head, tail = ran.output.split("bytes are left out.]")
    assert line in head and tail.lstrip().startswith(line)


def test_a_program_in_the_background_outlives_its_starter_and_holds_no_pipe(tmp_path):
    go, done = tmp_path / "go", tmp_path / "done"
    waiter = python(
        "import os\n"
        "for _ in range(1200):\n"
        "    if os.path.exists(sys.argv[1]): os.mkdir(sys.argv[2]); break\n"
        "    time.sleep(0.05)"
    )
    starter = python(
        "import os\nfrom gatework.system.processes import start_in_background\n"
        "start_in_background(sys.argv[1:], os.environ)"
    )

    subprocess.run([*starter, *waiter, go, done], capture_output=True, check=True, timeout=50)
    go.mkdir()

    deadline = time.monotonic() + 30
    while not done.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert done.exists()
