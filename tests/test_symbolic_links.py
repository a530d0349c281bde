"""A link in a circle, or to nowhere, costs only itself, and is listed with its reason."""

import os

import pytest

from gatework.sources import collect

from support.notes import RISE

pytestmark = pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
REASONS = {"loop.md": "leads back to itself", "broken.md": "nowhere, which is not there"}


@pytest.fixture
def folder(save):
    folder = save().parent
    for name, target in {"loop.md": "loop.md", "broken.md": "nowhere", "a": ".", "b": "."}.items():
        (folder / name).symlink_to(target)
    return folder


def lists_both(reasons):
    named = {os.path.basename(path): str(reason) for path, reason in reasons}  # noqa: PTH119
    return named.keys() == REASONS.keys() and all(REASONS[n] in named[n] for n in named)


@pytest.mark.parametrize("pattern", ["", "*.md", "**", "**/*.md", "**/**/*.md"])
def test_a_folder_or_a_pattern_gives_each_file_once(folder, pattern):
    found = collect([str(folder / pattern)])
    assert [one.location for one in found.sources] == [str(folder / "buses.md")]
    assert lists_both((one.source.location, one.reason.en) for one in found.skipped)


def test_a_pattern_lists_a_folder_that_it_cannot_look_into(folder, monkeypatch):
    (shut := folder / "shut").mkdir()
    for name in ("scandir", "listdir"):

        def refusing(path, real=getattr(os, name)):  # noqa: B008
            if str(path) == str(shut):
                raise PermissionError(13, "Permission denied")
            return real(path)

        monkeypatch.setattr(os, name, refusing)

    skipped = collect([str(folder / "**" / "b*s.md")]).skipped
    assert [(one.source.location, one.code) for one in skipped] == [(str(shut), "unreadable")]


def test_verify_goes_on(folder, tmp_path, cli):
    (text := tmp_path / "claims.md").write_text(RISE, encoding="utf-8")
    said = cli("verify", text, "--against", folder).stdout
    assert all(reason in said for reason in REASONS.values())


def test_the_vaults_index_goes_on(folder, cli):
    said = cli("index", env={"GATEWORK_VAULT": str(folder)})
    assert all(reason in said.stdout + said.stderr for reason in REASONS.values())
