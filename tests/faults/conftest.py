import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

PLUGINS = """
import asyncio
from pathlib import Path

from gatework import Context, Draft, plugin

HERE = Path(__file__).parent


@plugin("test.work")
async def work(name: str, size: int = 0) -> str:
    with (HERE / "started").open("a", encoding="utf-8") as file:
        file.write(name + "\\n")
    while (HERE / f"hold-{name}").exists():
        await asyncio.sleep(0.02)
    return name + "." * size


@plugin("test.put")
async def put(ctx: Context, name: str, text: str) -> str:
    change = {"folder": str(HERE / "vault"), "path": name, "text": text}
    return (await ctx.propose(Draft("file", name, change))).state
"""


class Job:
    """A workflow whose steps note that they started, and stall while a file tells them to."""

    def __init__(self, folder, steps):
        self.folder, self.file = folder, folder / "job.yaml"
        self.file.write_text(f"name: job\nsteps:{steps}", encoding="utf-8")
        (folder / "plugins.py").write_text(PLUGINS, encoding="utf-8")
        (folder / "started").touch()

    def started(self):
        return (self.folder / "started").read_text(encoding="utf-8").split()

    def hold(self, name):
        (self.folder / f"hold-{name}").touch()

    def release(self, name):
        (self.folder / f"hold-{name}").unlink()

    def reach(self, name, process):
        while name not in self.started():
            assert process.poll() is None, process.communicate()
            time.sleep(0.02)

    def landed(self):
        files = Path(self.folder, "vault").glob("*")
        return {file.name: file.read_text(encoding="utf-8") for file in files}


@pytest.fixture
def job_of(tmp_path):
    return lambda steps: Job(tmp_path, steps)


@pytest.fixture
def launch(tmp_path):
    """Start the real command without waiting for it."""
    with ExitStack() as stack:

        def launch(*arguments):
            # A child inherits an ignored Ctrl-C, as in a background job, but never a handler.
            previous = signal.signal(signal.SIGINT, signal.default_int_handler)
            process = subprocess.Popen(
                [sys.executable, "-m", "gatework", *map(str, arguments)],
                cwd=tmp_path,
                env=os.environ | {"LC_ALL": "C.UTF-8"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
            )
            signal.signal(signal.SIGINT, previous)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield launch
