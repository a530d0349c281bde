"""The effect `git`: one commit, and one branch that points to it.

A change is `{"repository", "branch", "message", "workspace"}`. A workspace with a base lands on a
new branch. One that started empty becomes the whole tree of the branch's next commit. Nothing shows
until the branch moves, and git moves it in one step, only from where the reviewer saw it.
"""

import hashlib
import tempfile
from pathlib import Path

from gatework.effects import Proposal
from gatework.plugins.workspaces.git import (
    HEADS,
    branches,
    git,
    is_checked_out,
    listing,
    objects,
    said,
)
from gatework.plugins.workspaces.trees import Trees, Workspace
from gatework.store import Database
from gatework.types import Draft, GateworkError, Json, Phrase, Refused, say, spoken_language

_NOBODY = {"NAME": "Gatework", "EMAIL": "gatework@localhost"}
_BRANCH_EXISTS = Phrase(
    "{repository} already has a branch {branch}. Delete it, or choose another name.",
    "{repository} 中已有分支 {branch}。请删除它，或换一个名称。",
)
_NOT_STORED = Phrase(
    "git would not store every file in {repository}. Check the paths.",
    "git 未能把所有文件存入 {repository}。请检查文件路径。",
)
_MOVED = Phrase(
    "The branch {branch} in {repository} has moved since it landed, so undo left it. "
    "If you no longer want the commit, revert it yourself.",
    "分支 {branch}（位于 {repository}）在提交后又有变动，因此撤销没有改动它。如果不再需要该提交，"
    "请自行 revert。",
)
_BAD_NAME = Phrase(
    "{branch!r} cannot name a branch. Use letters, digits, `-` and `/`.",
    "{branch!r} 不能用作分支名。请使用字母、数字、`-` 和 `/`。",
)
_CHECKED_OUT = Phrase(
    "The branch {branch} is checked out in {repository}. Switch to another first.",
    "分支 {branch} 正在 {repository} 中检出。请先切换到其他分支。",
)
_BRANCH = Phrase("{repository}: branch {branch}", "{repository}：分支 {branch}")
_NEW_BRANCH = Phrase("{repository}: new branch {branch}", "{repository}：新分支 {branch}")
_AFTER = Phrase(", after {commit}", "，基于 {commit}")


class GitEffect:
    all_or_nothing = True

    def __init__(self, db: Database) -> None:
        self._trees = Trees(db)

    def observe(self, draft: Draft) -> Json:
        """Return the branch's tip, if it exists."""
        return branches(draft.change["repository"]).get(draft.change["branch"])

    def admit(self, draft: Draft) -> None:
        repository, branch, ws = _parts(draft)
        _check_name(repository, branch)
        for other in branches(repository):
            one, two = f"{other.casefold()}/", f"{branch.casefold()}/"
            if (one.startswith(two) or two.startswith(one)) and (ws.base or other != branch):
                raise Refused(
                    _BRANCH_EXISTS.fill(repository=repository, branch=other), code="branch-exists"
                )
        _check_free(repository, branch)

    def preview(self, proposal: Proposal) -> str:
        repository, branch, ws = _parts(proposal.draft)
        parent = _parent(proposal)
        place = say(
            _BRANCH if proposal.found else _NEW_BRANCH, repository=repository, branch=branch
        )
        since = Workspace(repository, parent) if parent else None
        diff = self._trees.diff(ws, since, spoken_language())
        after = say(_AFTER, commit=parent[:12]) if parent else ""
        message = "".join(f"    {line}\n" for line in _message(proposal).decode().splitlines())
        return f"{place}{after}\n\n{message}\n{diff}"

    def apply(self, proposal: Proposal) -> None:
        repository, branch, ws = _parts(proposal.draft)
        self.admit(proposal.draft)
        parents = ("-p", parent) if (parent := _parent(proposal)) else ()
        words = ("commit-tree", "--no-gpg-sign", *parents, self._write_tree(repository, ws))
        commit = said(repository, *words, input=_message(proposal), env=_identity(repository))
        # Git passes over a path that it will not hold, and says so only in a warning.
        if not self._is_proposed(proposal, commit):
            raise GateworkError(_NOT_STORED.fill(repository=repository))
        git(repository, "update-ref", "--no-deref", HEADS + branch, commit, proposal.found or "")

    def read_back(self, proposal: Proposal) -> Json | None:
        repository, branch, _ = _parts(proposal.draft)
        tip, parent = self.observe(proposal.draft), _parent(proposal)
        if tip in (None, parent):
            return None
        # Someone may have built on the commit since it was made.
        span = f"{parent}..{tip}" if parent else tip
        commit = said(repository, "rev-list", "--first-parent", span, "--").rpartition("\n")[2]
        if not commit or not self._is_proposed(proposal, commit):
            return None
        return {"repository": repository, "branch": branch, "commit": commit}

    def undo(self, proposal: Proposal) -> None:
        repository, branch, _ = _parts(proposal.draft)
        if (tip := self.observe(proposal.draft)) == proposal.found:
            return
        if tip != (proposal.receipt or self.read_back(proposal) or {}).get("commit") or not tip:
            raise GateworkError(_MOVED.fill(branch=branch, repository=repository), code="edited")
        _check_free(repository, branch)
        move = (HEADS + branch, proposal.found) if proposal.found else ("-d", HEADS + branch)
        git(repository, "update-ref", "--no-deref", *move, tip)

    def _write_tree(self, repository: str, ws: Workspace) -> str:
        entries = {path: one for path, one in self._trees.entries(ws).items() if path in ws.changes}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            files = [Path(scratch, str(number)) for number in range(len(entries))]
            contents = self._trees.contents(ws.repository, entries).values()
            for file, content in zip(files, contents, strict=True):
                file.write_bytes(content)
            names = "".join(f"{file.as_posix()}\n" for file in files).encode()
            ids = said(
                repository, "hash-object", "-w", "--no-filters", "--stdin-paths", input=names
            )
            lines = [f"0 {'0' * len(ws.base)}\t{p}\0" for p in ws.changes if p not in entries]
            for (path, entry), id in zip(entries.items(), ids.split(), strict=True):
                lines.append(f"{entry.mode} {id}\t{path}\0")
            index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
            git(repository, "read-tree", ws.base or "--empty", env=index)
            info = "".join(lines).encode(errors="surrogateescape")
            git(repository, "update-index", "-z", "--index-info", input=info, env=index)
            return said(repository, "write-tree", env=index)

    def _is_proposed(self, proposal: Proposal, commit: str) -> bool:
        """Whether `commit` has the proposal's parent, message and files. Nothing is written."""
        repository, _, ws = _parts(proposal.draft)
        head, _, message = objects(repository, [commit])[commit].partition(b"\n\n")
        parents = [line[7:] for line in head.split(b"\n") if line.startswith(b"parent ")]
        if b" ".join(parents).decode() != _parent(proposal) or message != _message(proposal):
            return False
        entries = self._trees.entries(ws)
        wanted = {path: entry[:2] for path, entry in entries.items()}
        changed = {path: entry for path, entry in entries.items() if path in ws.changes}
        for path, content in self._trees.contents(ws.repository, changed).items():
            blob = b"blob %d\0%b" % (len(content), content)
            id = hashlib.new("sha1" if len(commit) == 40 else "sha256", blob).hexdigest()
            wanted[path] = (entries[path].mode, id)
        return wanted == {path: entry[:2] for path, entry in listing(repository, commit).items()}


def _parts(draft: Draft) -> tuple[str, str, Workspace]:
    change = draft.change
    return change["repository"], change["branch"], Workspace(**change["workspace"])


def _parent(proposal: Proposal) -> str:
    return str(proposal.draft.change["workspace"]["base"] or proposal.found or "")


def _message(proposal: Proposal) -> bytes:
    return f"{proposal.draft.change['message'].strip()}\n".encode(errors="replace")


def _identity(repository: str) -> dict[str, str]:
    """The user's own identity stands. This fills in where git knows none."""
    try:
        git(repository, "var", "GIT_AUTHOR_IDENT")
        git(repository, "var", "GIT_COMMITTER_IDENT")
    except GateworkError:
        return {f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in _NOBODY.items()}
    return {}


def _check_name(repository: str, branch: str) -> None:
    bad = Refused(_BAD_NAME.fill(branch=branch))
    if branch.startswith("-") or branch in ("HEAD", "@") or not branch.isprintable():
        raise bad
    try:
        git(repository, "check-ref-format", HEADS + branch)
    except GateworkError as error:
        raise (bad if error.code == "git" else error) from None


def _check_free(repository: str, branch: str) -> None:
    if is_checked_out(repository, branch):
        raise Refused(_CHECKED_OUT.fill(branch=branch, repository=repository), code="checked-out")
