import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from gatework import Gatework, GateworkError, Refused
from gatework.runtime import run_outputs
from gatework.store import open_database

WORKFLOW = """
name: memo
steps:
  text: {uses: core.value, with: {value: "第一行\\r\\nsecond, no line end"}}
outputs:
  report: "{{ run.folder }}/report.md"
views:
  report.md: "{{ text }}"
"""
BYTES = "第一行\r\nsecond, no line end".encode()


@pytest.fixture
def memo(save):
    return save("memo.yaml", WORKFLOW)


def test_a_later_process_writes_the_saved_bytes_whatever_its_encoding(opened, memo, monkeypatch):
    run = opened().run(memo)
    monkeypatch.setenv("PYTHONIOENCODING", "gbk")
    command = [sys.executable, "-m", "gatework", "show", run.id, "--report"]
    assert subprocess.run(command, capture_output=True, check=True).stdout == BYTES


@pytest.mark.parametrize("left", [b"edited", None])
def test_a_report_that_was_changed_or_removed_is_named_and_not_restored(opened, memo, left):
    gatework = opened()
    run = gatework.run(memo)
    path = run.folder / "report.md"
    path.write_bytes(left) if left else path.unlink()

    with pytest.raises(GateworkError, match="was changed" if left else "was removed"):
        gatework.report(run.id)
    assert (path.read_bytes() if path.exists() else None) == left
    gatework.resume(run.id)
    assert gatework.report(run.id) == BYTES


def test_the_reports_path_follows_a_home_that_moves(memo, tmp_path):
    with Gatework(tmp_path / "here") as gatework:
        run = gatework.run(memo)
    shutil.move(tmp_path / "here", tmp_path / "there")
    with Gatework(tmp_path / "there") as gatework:
        folder = tmp_path / "there" / "runs" / run.folder.name
        assert gatework.show(run.id).outputs["report"] == f"{folder}/report.md"
        assert gatework.report(run.id) == BYTES


def test_a_save_whose_receipt_was_lost_is_looked_up_and_not_repeated(opened, memo, monkeypatch):
    gatework = opened()
    run = gatework.run(memo)
    with closing(open_database(gatework.settings.home, gatework.settings.database_url)) as db:
        db.execute("DELETE FROM saved_views")
        db.execute("DELETE FROM outputs")
    written = []
    monkeypatch.setattr(run_outputs, "write_atomically", lambda *given: written.append(given))

    assert gatework.report(run.id) == BYTES
    assert gatework.resume(run.id).status == "done"
    assert written == []


def test_a_run_whose_report_reads_back_wrong_is_not_done(opened, memo, monkeypatch):
    gatework = opened()
    with monkeypatch.context() as patch:
        patch.setattr(
            run_outputs, "write_atomically", lambda path, data: path.write_bytes(data[:5])
        )
        with pytest.raises(GateworkError, match="read back differently"):
            gatework.run(memo)
    assert gatework.show("last").status == "failed"
    assert gatework.resume("last").status == "done"
    assert gatework.report("last") == BYTES


def test_a_run_whose_view_cannot_be_made_is_not_done(opened, save):
    gatework = opened()
    with pytest.raises(GateworkError, match="plain file name"):
        gatework.run(save("bad.yaml", WORKFLOW.replace('"{{ text }}"', '{"a/b.md": text}')))
    assert gatework.show("last").status == "failed"


def test_a_run_without_a_report_says_so(opened, save):
    gatework = opened()
    with pytest.raises(Refused, match="has no report"):
        gatework.report(gatework.notes(save()).id)
