"""Runs git's plumbing in a repository, with no hooks, filters, network or secrets."""

import io
import os
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from gatework.system import processes
from gatework.system.programs import which
from gatework.text.charset import decode_or_note
from gatework.types import GateworkError, Phrase, Refused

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
# Far above what plumbing needs: these only keep a stuck git from holding a run for ever.
_TIMEOUT_SECONDS, _MOST_BYTES = 600, 4_000_000_000
# English only: these are git's own words, which LC_ALL fixes.
_NO_REPOSITORY_SIGNS = ("not a git repository", "cannot change to")
_NO_GIT = Phrase(
    "git is not on the PATH. Install Git, then try again.", "PATH 中没有 git。请安装 Git 后重试。"
)
_NO_REPOSITORY = Phrase(
    "{repository} is not the top folder of a git repository. "
    "Name that folder, or run `git init` and commit there.",
    "{repository} 不是 git 仓库的根目录。请指定根目录，或在那里运行 `git init` 并提交。",
)
_FAILED = Phrase(
    "git {command} failed in {repository}: {cause}",
    "在 {repository} 中运行 git {command} 失败：{cause}",
)
_TOO_SLOW = Phrase(
    "it was stopped after {seconds} s. Check that the repository's disk answers.",
    "运行 {seconds} 秒后被终止。请检查仓库所在的磁盘是否正常。",
)
_TOO_MUCH = Phrase(
    "it printed more than {gigabytes} GB. Use a smaller repository.",
    "输出超过 {gigabytes} GB。请改用较小的仓库。",
)
_NO_COMMIT = Phrase(
    "{repository} has no commit {ref!r}. Commit there, or name another branch.",
    "{repository} 中没有提交 {ref!r}。请先在那里提交，或指定别的分支。",
)
_NOT_AN_ID = Phrase(
    "{commit!r} is not a commit's id. Get a workspace from workspaces.open.",
    "{commit!r} 不是提交的 ID。请用 workspaces.open 获取工作区。",
)
_NO_OBJECT = Phrase(
    "{repository} lacks the object {id}. Fetch it.", "{repository} 缺少对象 {id}，请先拉取。"
)


class TreeEntry(NamedTuple):
    """`id` names a git object, or content in the store."""

    mode: str
    id: str
    size: int = 0


def git(repository: str, *words: str, input: bytes = b"", env: Mapping[str, str] = {}) -> bytes:
    if not (program := which("git")):
        raise Refused(_NO_GIT, code="no-git")
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    # Without a ceiling, git would take a plain folder for part of a repository above it.
    ceiling = {"GIT_CEILING_DIRECTORIES": str(Path(repository).parent)}
    call = processes.Program(
        [program, "-C", repository, *settings, *words],
        _TIMEOUT_SECONDS,
        head_bytes=_MOST_BYTES,
        most_bytes=_MOST_BYTES,
        env={**inherited, **_FIXED, **ceiling, **env},
        input=input,
        may_leave_children=True,
    )
    failed = partial(_FAILED.fill, command=words[0], repository=repository)
    try:
        done = processes.run(call)
    except processes.NotStarted as error:
        raise GateworkError(failed(cause=error), code="git") from None
    if done.stopped == "timeout":
        raise GateworkError(failed(cause=_TOO_SLOW.fill(seconds=_TIMEOUT_SECONDS)), code="git")
    if done.stopped:
        too_much = _TOO_MUCH.fill(gigabytes=_MOST_BYTES // 10**9)
        raise GateworkError(failed(cause=too_much), code="git")
    if done.status == 0:
        return done.stdout.head
    cause = " ".join(decode_or_note(done.stderr.head).split()).removeprefix("fatal: ")
    if cause.startswith(_NO_REPOSITORY_SIGNS):
        raise Refused(_NO_REPOSITORY.fill(repository=repository), code="no-repository")
    raise GateworkError(failed(cause=cause), code="git")


def said(repository: str, *words: str, input: bytes = b"", env: Mapping[str, str] = {}) -> str:
    return git(repository, *words, input=input, env=env).decode(errors="replace").strip()


def resolve(repository: str, ref: str) -> str:
    asked = f"{ref}^{{commit}}\n".encode(errors="replace")
    found = said(repository, "cat-file", "--batch-check=%(objectname)", input=asked)
    if not re.fullmatch("[0-9a-f]+", found):
        raise Refused(_NO_COMMIT.fill(repository=repository, ref=ref))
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
        raise Refused(_NOT_AN_ID.fill(commit=commit))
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
            raise GateworkError(_NO_OBJECT.fill(repository=repository, id=id), code="git")
        found[id] = stream.read(int(size) + 1)[:-1]
    return found
