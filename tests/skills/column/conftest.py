import runpy
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "pipeline"


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    runpy.run_path(str(EXAMPLE / "prepare.py"))["prepare"](folder)
    return folder


@pytest.fixture
def team(prepared, tmp_path):
    """A copy of the example, to which the test's home points."""
    folder = shutil.copytree(prepared, tmp_path / "team")
    home = (folder / "home").rename(tmp_path / "home")
    settings = (home / "gatework.toml").read_text("utf-8")
    moved = settings.replace(prepared.as_posix(), folder.as_posix())
    (home / "gatework.toml").write_text(moved, "utf-8")
    return folder


@pytest.fixture
def example(tmp_path):
    """Copy a project of `examples`, to be committed."""
    return lambda name, to="": shutil.copytree(EXAMPLE.parent / name, tmp_path / (to or name))


@pytest.fixture
def set_up(opened):
    """Approve the settings that are proposed for these repositories."""

    def set_up(*repositories, **inputs):
        gatework = opened()
        run = gatework.run("column-setup", {"repositories": list(map(str, repositories)), **inputs})
        assert run.status == "waiting", run.failures
        assert gatework.approve_all(run.id).status == "done"

    return set_up
