"""The real command, in a copy of Codex's sandbox."""

import json
import sys

import pytest

from support.notes import ARTICLE, RISE, landed
from support.sandbox import sandboxed

pytestmark = [
    pytest.mark.sqlite,
    pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux"),
]
REPLIES = {
    "classifier": {"category": "borrow", "reason": "A policy to learn from."},
    "note-taker": {"points": [{"claim": RISE, "quote": RISE}]},
    "verifier": {"verdicts": [{"id": "1", "verdict": "supported", "quote": RISE}]},
}


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "workspace" / ".agents").mkdir(parents=True)
    (tmp_path / "workspace" / "buses.md").write_text(ARTICLE, encoding="utf-8")
    return tmp_path / "workspace"


def test_notes_are_made_and_land_with_a_home_in_the_workspace(workspace):
    def gatework(*arguments):
        done = sandboxed(workspace, *arguments, "--home", ".gatework", "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    run = gatework("notes", "buses.md", "--model", "host")
    while run["batches"]:
        for batch in run["batches"]:
            reply = f"===== Reply {batch['briefs'][0]} =====\n{json.dumps(REPLIES[batch['agent']])}"
            (workspace / batch["answer_file"]).write_text(reply, encoding="utf-8")
        run = gatework("answer", "--all", "last")

    assert gatework("approve", "--all", "last", "--relayed", "yes")["status"] == "done"
    [note] = landed(workspace / "notes").values()
    assert RISE in note


def test_a_home_outside_names_the_remedy_which_works(workspace, tmp_path, cli):
    new = sandboxed(workspace, "runs")
    cli("runs")
    used = sandboxed(workspace, "runs")

    for done in (new, used):
        assert (done.returncode, "--add-dir" in done.stderr) == (2, True)
    assert sandboxed(workspace, "runs", writable=[tmp_path / "home"]).returncode == 0


def test_a_note_that_cannot_land_waits_for_the_same_command_outside(workspace, vault, cli):
    home = ("--home", workspace / ".gatework")
    cli("notes", workspace / "buses.md", "--to", vault, *home)

    inside = sandboxed(workspace, "approve", "--all", "last", *home)
    assert (inside.returncode, "Read-only" in inside.stderr, landed(vault)) == (1, True, {})
    assert "--add-dir" in inside.stderr
    cli("approve", "--all", "last", *home)
    assert len(landed(vault)) == 1


def test_installing_skills_is_left_to_the_users_terminal(workspace):
    done = sandboxed(workspace, "skills", "install", "--scope", "project", "--host", "codex")

    assert (done.returncode, "a terminal of your own" in done.stderr) == (1, True)


def test_a_link_is_skipped_with_a_reason_instead_of_hanging(workspace, serve):
    link = f"{serve().origin}/page"
    done = sandboxed(workspace, "notes", link, "--home", ".gatework", "--json")

    [skipped] = json.loads(done.stdout)["outputs"]["skipped"]
    assert skipped["source"] == link and skipped["reason"]
