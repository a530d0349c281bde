"""A run whose process has died is shown as interrupted, with the way to go on."""

import pytest

from gatework.cli import build_app

JOB = "name: job\nsteps: {work: {uses: desk.work}}"
DIES_ONCE = """
import os
from pathlib import Path
from gatework import plugin

@plugin("desk.work")
def work() -> int:
    if not (mark := Path(__file__).with_name("died")).exists():
        mark.touch()
        os._exit(9)
    return 1
"""


@pytest.fixture
def run(home, install, opened, cli):
    """The last run of a routine, whose process died a while ago. The console was open already."""
    install("workflows/job.yaml", JOB)
    install("plugins.py", DIES_ONCE)
    opened().add_routine("daily", "job", at="8:00")
    cli("routines", "run", "daily", status=9)
    assert not opened().show("last").interrupted, "It may be about to take its lock."
    home.db.execute("UPDATE runs SET updated = '2020-01-01T00:00:00+00:00'")
    return home.find_run("last").id


def test_every_face_says_so_and_programs_keep_their_status(run, home, client, capsys):
    def said(*command):
        build_app()([*command, "--lang", "en"], standalone_mode=False)
        return capsys.readouterr().out

    commands = (["runs"], ["show", run], ["board"], ["routines", "list"])
    pages = ("/runs", "/board", f"/runs/{run}")
    button = f'data-post="/api/runs/{run}/resume"'

    with home.db.lock(f"run-{run}"):
        assert not any("interrupted" in said(*command) for command in commands)
        assert not any(button in client.get(page).text for page in pages)
        assert client.get(f"/runs/{run}/states").json()["work"]["state"] == "running"

    for words in (said(*command) for command in commands):
        assert "interrupted" in words
        assert f"gatework resume {run}" in words
    for page in (client.get(page).text for page in pages):
        assert ">Interrupted<" in page
        assert button in page
    assert client.get(f"/runs/{run}/states").json()["work"]["state"] == "stopped"
    [listed] = client.get("/api/runs").json()
    assert (listed["status"], listed["interrupted"]) == ("running", True)

    resumed = client.post(f"/api/runs/{run}/resume?wait=true").json()
    assert (resumed["status"], resumed["interrupted"]) == ("done", False)


def test_a_run_that_the_cluster_executes_needs_no_process_here(run, home, opened, monkeypatch):
    assert opened().show(run).interrupted
    monkeypatch.setattr(type(home.machines), "left_to_others", lambda *_: True)

    assert not opened().show(run).interrupted
