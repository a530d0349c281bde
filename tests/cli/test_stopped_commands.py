"""What becomes of an approved command, and of its children, when it does not end by itself."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from gatework import NotLanded

SLEEPER = (
    "import pathlib, subprocess, sys, time;"
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']);"
    "pathlib.Path(sys.argv[1]).write_text(str(child.pid)); time.sleep(60)"
)


@pytest.fixture
def proposed(opened, save, tmp_path):
    def proposed(code, **more):
        given = {"run": [sys.executable, "-c", code, str(tmp_path / "child")], **more}
        steps = {"a": {"uses": "command.run", "with": given}}
        return opened().run(save("go.yaml", json.dumps({"name": "go", "steps": steps}))).waits[0]

    return proposed


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_time_out_is_named_beside_the_unknown_outcome(opened, proposed):
    with pytest.raises(NotLanded, match=r"may not have landed.*stopped after 0.5 s"):
        opened().approve(proposed(SLEEPER, timeout_seconds=0.5))


def test_a_failure_quotes_the_program_without_its_colours(opened, proposed):
    run = opened().approve(proposed(r"import sys; sys.exit('\x1b[31mno such file\x1b[0m')"))

    assert "status 1 no such file." in run.error


@pytest.mark.skipif(sys.platform == "win32", reason="these signals are POSIX's")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_ctrl_c_or_a_closed_terminal_ends_its_children(proposed, tmp_path, name):
    number, noted = getattr(signal, name), tmp_path / "child"
    with subprocess.Popen(
        [sys.executable, "-m", "gatework", "approve", proposed(SLEEPER).id],
        stdin=subprocess.DEVNULL,
        # The tests themselves may be run with this signal ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # noqa: PLW1509
    ) as approving:
        soon(lambda: noted.exists() and noted.read_text())
        child = psutil.Process(int(noted.read_text()))

        approving.send_signal(number)

        assert approving.wait(30) == 130
    soon(lambda: has_ended(child))
