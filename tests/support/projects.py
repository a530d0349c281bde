"""The environment that has dbt and Django, and git repositories to try them on."""

import os
import subprocess
from pathlib import Path

from support import need


def environment():
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    folder = Path(cache, "gatework-tests", "projects")
    need((folder / "bin" / "dbt").exists(), "no dbt and Django: run `make projects`")
    return folder


def git(folder, *arguments):
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode().strip()


def commit(folder, files=()):
    """Write `files`, and commit all that is in `folder`, making it a repository if need be."""
    for name, text in dict(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", ".")
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    git(folder, *author, "commit", "--quiet", "--no-gpg-sign", "--allow-empty", "-m", "Work")
    return folder
