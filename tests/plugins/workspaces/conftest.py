import shutil
import subprocess

import pytest

from gatework.flow import StepCall
from gatework.plugins.workspaces import Workspaces

import support

FILES = {
    "a.txt": b"one\ntwo\n",
    "dos.txt": b"\xef\xbb\xbfone\r\ntwo\r\n",
    "run.sh": b"echo one\n",
    "数据/表 一.sql": b"select 1\n",
}


class Repository:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        self.git("init", "-b", "main")
        for name, content in FILES.items():
            (path / name).parent.mkdir(exist_ok=True)
            (path / name).write_bytes(content)
        self.git("add", ".")
        self.git("update-index", "--chmod=+x", "run.sh")
        self.git("commit", "-m", "Begin")

    def git(self, *words, input=b""):
        who = ("-c", "user.name=Ann", "-c", "user.email=ann@example.org")
        done = subprocess.run(
            ["git", *who, *words], cwd=self.path, input=input, capture_output=True, check=True
        )
        return done.stdout.decode().removesuffix("\n")

    def link(self, name, target):
        id = self.git("hash-object", "-w", "--stdin", input=target.encode())
        self.git("update-index", "--add", "--cacheinfo", f"120000,{id},{name}")
        self.git("commit", "-m", "Link")

    def snapshot(self, *but):
        """Every file, git's own included, except those in the folders `but` of `.git`."""
        skipped = [self.path / ".git" / name for name in but]
        files = (one for one in self.path.rglob("*") if one.is_file())
        return {f: f.read_bytes() for f in files if not any(map(f.is_relative_to, skipped))}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    support.need(shutil.which("git"), "git")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return Repository(tmp_path / "仓库 one")


@pytest.fixture
def spaces(db, tmp_path):
    return Workspaces(
        db, StepCall("run", "step", "step", "desk.edit", {}), lambda run: tmp_path / run
    )
