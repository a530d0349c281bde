"""Builds Gatework and installs it as a user would, outside the checkout.

Only `make test-install` collects this folder. With `--unpinned`, the installers take the newest
releases that the ranges allow. The environments get the Python that runs pytest.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = (sys.executable, "-m", "uv")


def pytest_addoption(parser):
    parser.addoption("--unpinned", action="store_true", help="install without constraints.txt")


def call(*command, cwd, status=0, env=None):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=outside() | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def outside():
    """The environment, less whatever could lead back to the checkout."""
    ours = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV", "GIT_DIR", "GIT_INDEX_FILE")
    folders = os.environ["PATH"].split(os.pathsep)
    return {name: value for name, value in os.environ.items() if name not in ours} | {
        "PATH": os.pathsep.join(one for one in folders if not Path(one).is_relative_to(sys.prefix)),
        "PYTHONIOENCODING": "utf-8",
    }


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the work tree as it stands, since a git URL sees only commits."""
    folder = tmp_path_factory.mktemp("repository")
    skipped = (".git", ".venv", ".demo", ".hypothesis", "*cache-files-*", ".*cache", "__pycache__")
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(*skipped), dirs_exist_ok=True)
    who = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    call("git", "init", "--quiet", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call("git", *who, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "-m", "All", cwd=folder)
    return folder


@pytest.fixture(scope="session")
def wheel(repository, tmp_path_factory):
    """Built from the sdist, so a file that either one lacks is missed here."""
    folder = tmp_path_factory.mktemp("dist")
    call(*UV, "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)
    [built] = folder.glob("*.whl")
    return built


def by_git(repository):
    """The manual's form for extras, with none in the brackets, since each takes long to install."""
    if os.name == "nt":
        return f"git+{repository.as_uri()}"
    return f"gatework[] @ git+{repository.as_uri().replace('file:///', 'file://localhost/')}"


def with_pip(source, folder, pins):
    call(sys.executable, "-m", "venv", "venv", cwd=folder)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    # Compiling every dependency would take longer than all the tests.
    call(programs / "pip", "install", "--quiet", "--no-compile", *pins, source, cwd=folder)
    return programs


def with_uv_tool(source, folder, pins):
    apart = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    call(*UV, "tool", "install", "--python", sys.executable, *pins, source, cwd=folder, env=apart)
    return folder / "bin"


@pytest.fixture(
    scope="session",
    params=[
        pytest.param(way, marks=pytest.mark.xdist_group(way)) for way in ("pip-git", "uv-wheel")
    ],
)
def program(request, repository, tmp_path_factory):
    """The installed command. Each way is one group of tests, so that it is installed once."""
    folder, pins = tmp_path_factory.mktemp("安装"), ()
    if not request.config.getoption("unpinned"):
        pins = ("--constraint", repository / "constraints.txt")
    if request.param == "pip-git":
        programs = with_pip(by_git(repository), folder, pins)
    else:
        programs = with_uv_tool(request.getfixturevalue("wheel"), folder, pins)
    return shutil.which("gatework", path=programs)


@dataclass
class Installed:
    program: str
    folder: Path

    def __call__(self, *arguments, **how):
        done = call(self.program, *arguments, cwd=self.folder, **how)
        return json.loads(done.stdout) if "--json" in arguments else done

    @property
    def environ(self):
        return outside()


@pytest.fixture
def gatework(program, tmp_path):
    """Run the installed command, in the test's folder and home."""
    return Installed(program, tmp_path)
