"""Ctrl-C ends a command whose steps would never end, and leaves a run that can go on."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="Ctrl-C cannot be sent to one process"
)

PLUGINS = """
import asyncio
import sys
import time
from pathlib import Path

from gatework import plugin
from gatework.sources.worker_pool import Pool
from gatework.system.processes import Program, run

HERE = Path(__file__).parent
HOLD = HERE / "hold"
CHILD = "import os, sys, time; open(f'{sys.argv[1]}/child-{os.getpid()}', 'x'); time.sleep(600)"


@plugin("test.first")
def first() -> None:
    with (HERE / "firsts").open("a", encoding="utf-8") as file:
        file.write("1")


@plugin("test.child")
def child(is_parser: bool) -> None:
    command = [sys.executable, "-S", "-c", CHILD, str(HERE)]
    if HOLD.exists():
        Pool(600, command).parse(b"", "") if is_parser else run(Program(command, 600, 0))


def stall():
    while HOLD.exists():
        if len(list(HERE.glob("child-*"))) == 2:
            (HERE / "stalled").touch()
        time.sleep(0.02)


@plugin("test.stall")
async def stall_somewhere() -> None:
    await asyncio.sleep(0.05)
    stall() if (HERE / "on-the-loop").exists() else await asyncio.to_thread(stall)
"""
WORKFLOW = """
name: endless
steps:
  first: {uses: test.first}
  parser: {uses: test.child, needs: [first], with: {is_parser: true}}
  program: {uses: test.child, needs: [first], with: {is_parser: false}}
  stall: {uses: test.stall, needs: [first]}
"""


@contextmanager
def started(*arguments):
    with subprocess.Popen(
        [sys.executable, "-m", "gatework", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # The tests themselves may be run with this signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def interrupt(folder, *arguments):
    """Return the command's status and what it printed, once its children have ended too."""
    with started(*arguments) as process:
        while not (folder / "stalled").exists():
            assert process.poll() is None, process.communicate()
            time.sleep(0.02)
        children = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        printed = "".join(process.communicate(timeout=60))
    assert len(children) == 2
    for child in children:
        with suppress(psutil.NoSuchProcess):
            deadline = time.monotonic() + 60
            while child.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.02)
    for sign in [folder / "stalled", *folder.glob("child-*")]:
        sign.unlink()
    return process.returncode, printed


def test_ctrl_c_waits_for_no_thread_no_busy_loop_and_no_child(tmp_path, opened):
    for name, text in {"plugins.py": PLUGINS, "endless.yaml": WORKFLOW, "hold": ""}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    status, printed = interrupt(tmp_path, "run", tmp_path / "endless.yaml", "--json")
    assert status == 130
    assert '"interrupted"' in printed

    (tmp_path / "on-the-loop").touch()
    # The console takes up a run that was interrupted.
    assert interrupt(tmp_path, "serve", "--port", "0")[0] == 0

    (tmp_path / "hold").unlink()
    assert opened().go_on("last").status == "done"
    assert (tmp_path / "firsts").read_text(encoding="utf-8") == "1"
