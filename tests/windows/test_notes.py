import json
import subprocess
import sys
from pathlib import Path

import pytest
import win32con
import win32file

from gatework import Gatework

from support.notes import ARTICLE, CHINESE, RISE, landed

EXAMPLES = Path(__file__).parents[2] / "examples" / "articles"
GROWTH = "票价降到一元之后，夜班公交的客流量增长了30%。"


def test_the_command_takes_a_chinese_folder_to_a_landed_note_and_back(cli, opened, article, vault):
    said = cli("notes", article.parent, "--to", vault).stdout
    [wait] = opened().waits()
    assert wait.title.endswith("/夜班公交试点.md") and wait.title in said

    cli("approve", wait.id)
    note = (vault / wait.title).read_bytes()
    assert GROWTH.encode() in note and b"\r" not in note

    cli("undo", wait.id)
    assert landed(vault) == {}


def test_a_models_note_lands_is_found_and_is_not_made_twice(opened, serve, article, vault):
    gatework = opened(serve())
    assert gatework.approve_all(gatework.notes(article).id).status == "done"

    [text] = landed(vault).values()
    assert GROWTH in text and gatework.search("客流量")
    # The same file, since Windows ignores case.
    assert gatework.notes(str(article).upper()).waits == []


def test_every_format_of_the_examples_is_read_by_its_native_library(opened, vault):
    gatework = opened()
    run = gatework.approve_all(gatework.notes(EXAMPLES).id)

    read = {Path(note["source"]).suffix for note in run.outputs["notes"]}
    assert read >= {".docx", ".html", ".md", ".pdf", ".txt"}
    assert len(landed(vault)) == len(run.outputs["notes"])


def test_two_commands_that_approve_at_once_land_each_note_once(opened, save, article, vault):
    run = opened().notes(article, save())
    command = [sys.executable, "-m", "gatework", "approve", "--all", run.id, "--json"]

    both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    said = [json.loads(one.communicate()[0]) for one in both]

    # The later one may find nothing left to approve.
    assert sorted(one.returncode for one in both) in ([0, 0], [0, 2]), said
    assert opened().show(run.id).status == "done"
    assert [one.state for one in opened().proposals(run.id)] == ["applied"] * 2
    assert len(landed(vault)) == 2


def test_titles_that_windows_forbids_become_names_that_it_keeps(opened, save, vault):
    names = {
        "CON": "CON_.md",
        "nul.txt": "nul_.txt.md",
        'Why? A: "yes" <b|c>': "Why A yes b c.md",
        "Wait for it...": "Wait for it.md",
        "长" * 110: "长" * 30 + ".md",
    }
    for number, title in enumerate(names):
        folder = save(f"{number}.md", f"# {title}\n\n{RISE.replace('30', f'4{number}')}\n").parent
    gatework = opened()

    gatework.approve_all(gatework.notes(folder).id)

    assert {path.name for path in vault.rglob("*.md")} == set(names.values())


def test_titles_that_differ_only_by_case_get_a_file_each(opened, save, vault):
    sources = [save("a.md"), save("b.md", ARTICLE.replace("Night", "NIGHT").replace("30", "40"))]
    gatework = opened()

    gatework.approve_all(gatework.notes(*sources).id)

    assert len(landed(vault)) == 2


@pytest.mark.parametrize("spelling", ["{folder}\\*.MD", "{folder}\\", "{forward}", "~\\saved"])
def test_a_folder_may_be_spelled_as_windows_allows(opened, article, monkeypatch, spelling):
    monkeypatch.setenv("USERPROFILE", str(article.parents[1]))
    typed = spelling.format(folder=article.parent, forward=article.parent.as_posix())

    found = opened().sources(typed, str(article).upper()).sources

    assert [one.location for one in found] == [str(article)]


def test_files_that_explorer_hides_are_passed_over(opened, save, article):
    win32file.SetFileAttributesW(str(save("hidden.md")), win32con.FILE_ATTRIBUTE_HIDDEN)

    assert [one.location for one in opened().sources(article.parent).sources] == [str(article)]


def test_a_note_that_notepad_saved_again_is_still_known(opened, save, vault):
    gatework, source = opened(), save("a.md", CHINESE)
    gatework.approve_all(gatework.notes(source).id)
    [note] = vault.rglob("*.md")
    note.write_text(note.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")

    assert gatework.notes(source).waits == []


def test_a_closed_home_holds_no_file_open(tmp_path, article):
    with Gatework() as gatework:
        gatework.notes(article)

    for path in [article, *(tmp_path / "home").rglob("*.*")]:
        path.unlink()
    assert not gatework.settings.database.exists()
