"""Runs git's plumbing in a repository, with no hooks, filters, network or secrets."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from gatework.types import GateworkError, Refused

FILE, PROGRAM, LINK, SUBMODULE = "100644", "100755", "120000", "160000"
HEADS = "refs/heads/"
_INHERITED = (
    *("PATH", "HOME", "XDG_CONFIG_HOME", "TZ", "TMPDIR", "TEMP", "TMP"),
    *("SYSTEMROOT", "USERPROFILE", "HOMEDRIVE", "HOMEPATH"),
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"),
    *("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"),
)
_FIXED = {"LC_ALL": "C", "GIT_NO_REPLACE_OBJECTS": "1", "GIT_ALLOW_PROTOCOL": "none"}
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    *("core.fsmonitor=false", "core.splitIndex=false", "core.sparseCheckout=false"),
    "i18n.commitEncoding=UTF-8",
)


class TreeEntry(NamedTuple):
    """`id` names a git object, or content in the store."""

    mode: str
    id: str
    size: int = 0


def git(repository: str, *words: str, input: bytes = b"", env: Mapping[str, str] = {}) -> bytes:
    program = shutil.which("git")
    # A relative result would be whatever lies in the current folder.
    if not program or not Path(program).is_absolute():
        raise Refused("git is not on the PATH. Install Git, then try again.", code="no-git")
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    # Without a ceiling, git would take a plain folder for part of a repository above it.
    ceiling = {"GIT_CEILING_DIRECTORIES": str(Path(repository).parent)}
    done = subprocess.run(
        [program, "-C", repository, *settings, *words],
        input=input,
        env={**inherited, **_FIXED, **ceiling, **env},
        capture_output=True,
        check=False,
    )
    if done.returncode == 0:
        return done.stdout
    cause = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
    if cause.startswith(("not a git repository", "cannot change to")):
        raise Refused(
            f"{repository} is not the top folder of a git repository. "
            "Name that folder, or run `git init` and commit there.",
            code="no-repository",
        )
    raise GateworkError(f"git {words[0]} failed in {repository}: {cause}", code="git")


def said(repository: str, *words: str, input: bytes = b"", env: Mapping[str, str] = {}) -> str:
    return git(repository, *words, input=input, env=env).decode(errors="replace").strip()


def resolve(repository: str, ref: str) -> str:
    asked = f"{ref}^{{commit}}\n".encode(errors="replace")
    found = said(repository, "cat-file", "--batch-check=%(objectname)", input=asked)
    if not re.fullmatch("[0-9a-f]+", found):
        raise Refused(f"{repository} has no commit {ref!r}. Commit there, or name another branch.")
    return found


def branches(repository: str) -> dict[str, str]:
    lines = said(repository, "for-each-ref", "--format=%(objectname) %(refname)", HEADS)
    pairs = (line.split(" ", 1) for line in lines.split("\n") if line)
    return {name.removeprefix(HEADS): commit for commit, name in pairs}


def is_checked_out(repository: str, branch: str) -> bool:
    lines = said(repository, "worktree", "list", "--porcelain").split("\n")
    return f"branch {HEADS}{branch}" in lines


@lru_cache(maxsize=16)
def listing(repository: str, commit: str) -> Mapping[str, TreeEntry]:
    if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", commit):
        raise Refused(f"{commit!r} is not a commit's id. Get a workspace from workspaces.open.")
    entries = {}
    for line in git(repository, "ls-tree", "-rlz", "--full-tree", commit).split(b"\0")[:-1]:
        about, _, path = line.partition(b"\t")
        mode, _, id, size = about.decode().split()
        entries[path.decode(errors="surrogateescape")] = TreeEntry(
            mode, id, int(size.strip("-") or 0)
        )
    return entries


def objects(repository: str, ids: Sequence[str]) -> dict[str, bytes]:
    if not ids:
        return {}
    asked = "".join(f"{id}\n" for id in ids).encode()
    stream, found = io.BytesIO(git(repository, "cat-file", "--batch", input=asked)), {}
    for id in ids:
        size = stream.readline().split()[-1]
        if not size.isdigit():
            raise GateworkError(f"{repository} lacks the object {id}. Fetch it.", code="git")
        found[id] = stream.read(int(size) + 1)[:-1]
    return found
