"""Windows neither replaces nor deletes a file that is open, or read-only."""

import stat
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import win32con
import win32file

from gatework import GateworkError, NotLanded
from gatework.plugins.effect_kinds.skill import SkillEffect
from gatework.plugins.workspaces.lent_folders import mirror
from gatework.store import write_atomically
from gatework.system import windows_files
from gatework.types import Draft

from support.notes import landed


@pytest.fixture
def for_a_moment(monkeypatch):
    """Hold a file as a virus scanner would, until Gatework has been refused and pauses."""
    with ExitStack() as held:
        clock = SimpleNamespace(sleep=lambda seconds: (held.close(), time.sleep(seconds)))
        monkeypatch.setattr(windows_files, "time", clock)
        yield lambda path: held.callback(alone(path).Close)


def alone(path):
    """Open a file and share it with nobody."""
    return win32file.CreateFileW(
        str(path), win32con.GENERIC_READ, 0, None, win32con.OPEN_EXISTING, 0, None
    )


@pytest.fixture
def old(vault):
    write_atomically(vault / "旧.md", b"old")
    return vault / "旧.md"


@pytest.fixture
def replacing(step, old):
    [wait] = step("files.write", folder=old.parent, path=old.name, text="new").waits
    return wait


def test_a_file_that_is_held_for_a_moment_is_still_replaced(old, for_a_moment):
    for_a_moment(old)

    write_atomically(old, b"new")

    assert landed(old.parent) == {"旧.md": "new"}


def test_an_approval_outlasts_a_scanner(opened, replacing, old, for_a_moment):
    for_a_moment(old)

    assert opened().approve(replacing).status == "done"
    assert landed(old.parent) == {"旧.md": "new"}


def test_a_file_that_stays_open_is_named_and_lands_once_it_is_closed(opened, replacing, old):
    with old.open("rb"), pytest.raises(NotLanded, match=r"旧\.md.*Close any program") as failure:
        opened().approve(replacing)
    assert landed(old.parent) == {"旧.md": "old"}

    opened().approve(*failure.value.run.waits)
    assert landed(old.parent) == {"旧.md": "new"}


def test_a_read_only_file_leaves_nothing_in_the_way_of_the_next_try(opened, replacing, old):
    old.chmod(stat.S_IREAD)
    # Wine would replace it, were it not open as well.
    with old.open("rb"), pytest.raises(NotLanded, match=r"旧\.md.*read-only") as failure:
        opened().approve(replacing)
    assert landed(old.parent) == {"旧.md": "old"}

    old.chmod(stat.S_IWRITE)
    opened().approve(*failure.value.run.waits)
    assert landed(old.parent) == {"旧.md": "new"}


def test_an_undo_says_to_close_the_note_and_then_takes_it_back(opened, article, vault):
    gatework = opened(lang="zh")
    [wait] = gatework.notes(article).waits
    gatework.approve(wait)

    with (vault / wait.title).open("rb"), pytest.raises(GateworkError, match="请关闭正在占用"):
        gatework.undo(wait.id)
    assert len(landed(vault)) == 1

    gatework.undo(wait.id)
    assert landed(vault) == {}


def test_an_undo_outlasts_a_reader(opened, step, vault, monkeypatch):
    [wait] = step("files.write", folder=vault, path="a.md", text="new").waits
    opened().approve(wait)

    with (vault / "a.md").open("rb") as reader:
        monkeypatch.setattr(windows_files, "time", SimpleNamespace(sleep=lambda _: reader.close()))
        opened().undo(wait.id)

    assert landed(vault) == {}


def test_a_source_that_another_program_holds_is_skipped_with_the_remedy(opened, save, article):
    handle = alone(article)
    run = opened().notes(article, save())
    handle.Close()

    [skipped] = run.outputs["skipped"]
    assert "close any program" in skipped["reason"] and len(run.waits) == 1


def test_a_shown_folder_is_brought_up_to_date_past_a_scanner(old, for_a_moment):
    for_a_moment(old)

    mirror({"新.md": b"new"}, old.parent)

    assert landed(old.parent) == {"新.md": "new"}


def test_an_open_file_does_not_leave_half_a_skill_after_an_undo(tmp_path):
    folder, files = tmp_path / "skills" / "desk", {"a.yaml": "a", "b.yaml": "b"}
    draft = Draft("skill", "desk", {"folder": str(folder), "files": files})
    proposal = SimpleNamespace(id="one", draft=draft)
    SkillEffect().apply(proposal)

    with (folder / "b.yaml").open("rb"):
        try:
            SkillEffect().undo(proposal)
        except PermissionError:
            # Windows does not move a folder with an open file in it. Wine does.
            assert landed(folder) == files
        else:
            assert not folder.exists()
