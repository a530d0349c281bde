import json
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from gatework import Gatework

TEN = """
  all:
    each: [a, b, c, d, e, f, g, h, i, j]
    limit: 1
    steps:
      work: {uses: test.work, with: {name: "{{ item }}"}}
"""
LARGE = """
  a: {uses: test.work, with: {name: a}}
  b: {uses: test.work, needs: a, with: {name: b, size: 3000000}}
  c: {uses: test.work, needs: b, with: {name: c}}
"""


@pytest.fixture
def stalled(job_of, launch):
    """The real command, in the middle of item 7 of 10."""
    job = job_of(TEN)
    job.hold("g")
    process = launch("run", job.file)
    job.reach("g", process)
    return job, process


def test_a_run_killed_at_item_seven_of_ten_keeps_the_finished_items(stalled, opened):
    job, process = stalled
    process.kill()
    # On Windows that ends a launcher. The pipes close when Python itself has ended.
    process.communicate()
    job.release("g")

    assert opened().resume("last").status == "done"
    assert job.started() == list("abcdefgghij")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_says_how_to_go_on_and_keeps_the_finished_items(stalled, opened):
    job, process = stalled
    process.send_signal(signal.SIGINT)
    [line] = process.communicate()[1].splitlines()
    job.release("g")

    assert process.returncode == 130
    assert "gatework resume" in line
    assert opened().resume("last").status == "done"
    assert job.started() == list("abcdefgghij")


def test_a_second_process_is_told_that_the_run_has_an_executor(stalled, cli):
    job, process = stalled

    [line] = cli("resume", "last", status=2).stderr.splitlines()
    job.release("g")
    process.communicate()

    assert "Another process is already running" in line
    assert (process.returncode, job.started()) == (0, list("abcdefghij"))


@pytest.mark.skipif(sys.platform != "linux", reason="limits the files of a running process")
def test_a_full_disk_is_said_in_one_line_and_no_finished_step_is_lost(job_of, launch, opened):
    import resource

    job = job_of(LARGE)
    job.hold("b")
    process = launch("run", job.file)
    job.reach("b", process)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))
    job.release("b")
    [line] = process.communicate()[1].splitlines()

    assert process.returncode == 1
    assert "free space" in line
    assert opened().resume("last").status == "done"
    assert job.started() == ["a", "b", "b", "c"]


def test_two_commands_at_once_share_a_new_home(job_of, launch, opened):
    job = job_of(TEN)

    processes = [launch("run", job.file, "--json") for _ in range(2)]
    runs = [json.loads(process.communicate()[0]) for process in processes]

    assert [run["status"] for run in runs] == ["done", "done"]
    assert len({run.folder for run in opened().runs()}) == 2
    assert sorted(job.started()) == sorted("abcdefghij" * 2)


def test_a_command_refuses_a_newer_database_and_leaves_it_untouched(job_of, cli):
    job = job_of(TEN)
    with Gatework() as gatework:
        gatework.runs()
        file = gatework.settings.database
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("INSERT INTO migrations VALUES (9999)")
    before = file.read_bytes()

    [line] = cli("run", job.file, status=2).stderr.splitlines()

    assert "newer Gatework" in line
    assert (file.read_bytes(), job.started()) == (before, [])
