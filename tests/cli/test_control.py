import json
from contextlib import closing

import pytest
from typer.testing import CliRunner

from gatework.cli import build_app
from gatework.store import open_database

from support.notes import landed


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")

    def command(*words, status=0):
        done = CliRunner().invoke(build_app(), list(map(str, words)))
        assert done.exit_code == status, done.output
        return done

    return command


@pytest.fixture
def unknown(opened, save, monkeypatch):
    """A note whose target could not be asked whether it landed, and where it did not."""

    def fail(*_):
        raise OSError("The drive went away.")

    [wait] = opened().notes(save()).waits
    with monkeypatch.context() as patch:
        patch.setattr("gatework.plugins.effect_kinds.file.FileEffect.apply", fail)
        patch.setattr("gatework.plugins.effect_kinds.file.FileEffect.read_back", fail)
        with pytest.raises(Exception, match=f"gatework resolve {wait.id} --happened"):
            opened().approve(wait)
    return wait


def test_a_budget_stops_the_run_with_one_line(command, serve, save, vault):
    model = ("--model", "m", "--base-url", serve().url)

    done = command("notes", save(), "--to", vault, "--budget", "calls=1", *model, status=1)

    [line] = done.stderr.splitlines()
    assert "budget of calls=1" in line
    assert "gatework review" in command("resume", "last", "--budget", "calls=3").stdout


def test_what_did_not_happen_is_offered_again(command, unknown, vault):
    assert f"gatework resolve {unknown.id} --not-happened" in command("show", "last").stdout
    command("resolve", unknown.id, status=2)

    assert "waiting" in command("resolve", unknown.id, "--not-happened").stdout
    assert "is pending" in command("resolve", unknown.id, "--happened", status=2).stderr
    command("approve", unknown.id)
    assert len(landed(vault)) == 1


def test_what_happened_is_not_done_again(opened, unknown, vault):
    run = opened().resolve(unknown.id, happened=True)

    assert (run.status, run.unknown, landed(vault)) == ("done", [], {})


def test_prune_says_what_it_would_free(command, opened, save):
    run = opened().cancel(opened().notes(save()).id)

    assert run.id in command("prune", "--older-than", 0, "--dry-run").stdout
    assert "Freed runs: 1;" in command("prune", "--older-than", 0).stdout


def test_schema_and_graph_describe_workflows(command):
    assert "steps" in json.loads(command("schema").stdout)["properties"]
    assert command("graph", "notes").stdout.startswith("flowchart")
    command("graph", "nothing", status=2)


def test_review_says_what_feedback_redoes_and_how_a_host_approves(command, opened, serve, save):
    gatework = opened(serve())
    [wait] = gatework.notes(save()).waits
    said = command("review").stdout
    assert f"Feedback redoes: {', '.join(wait.detail['redone'])}" in said
    assert "--relayed" not in said

    with closing(open_database(gatework.settings.home, gatework.settings.database_url)) as db:
        db.execute("UPDATE runs SET settings = replace(settings, '\"scripted\"', '\"host\"')")
    assert "approve ID --relayed" in command("review").stdout
