"""One step's access to workspaces."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path

from gatework.flow import StepCall
from gatework.plugins.workspaces import lent_folders
from gatework.plugins.workspaces.checkout import rebuild, scratch
from gatework.plugins.workspaces.git import resolve
from gatework.plugins.workspaces.paths import check_new, confined
from gatework.plugins.workspaces.run_program import Ran, run_in
from gatework.plugins.workspaces.trees import Trees, Workspace
from gatework.plugins.write_once_values import Reservations
from gatework.store import Database
from gatework.types import Draft, Phrase, Refused

_NO_FILES = Phrase(
    "There are no files for {place}. Skip the save.", "没有要保存到 {place} 的文件。请跳过保存。"
)
_TAKEN = Phrase(
    "{folder} has another use in this run. Choose another name.",
    "{folder} 在本次运行中另有用途。请换一个名称。",
)
_NOT_A_LIST = Phrase(
    'A command is a list of words, such as ["{python}", "check.py"].',
    '命令应写成字符串列表，例如 ["{python}", "check.py"]。',
)
_NO_REPOSITORY = Phrase(
    "This workspace started empty. Give the `repository` to commit it to.",
    "该工作区是从空白创建的。请用 `repository` 指定要提交到的仓库。",
)
_OTHER_REPOSITORY = Phrase(
    "This workspace belongs to {repository}. Leave `repository` out.",
    "该工作区属于 {repository}。请不要指定 `repository`。",
)
_NO_CHANGES = Phrase(
    "Nothing was changed for {place}. Skip the commit.", "{place} 没有任何改动。请跳过提交。"
)
_NO_MESSAGE = Phrase("A commit needs a message. Write one.", "提交需要提交说明。请写一条。")
_RELATIVE = Phrase(
    "{path} is relative, and a run can resume in any folder. Give a full path.",
    "{path} 是相对路径，而运行可能在任何文件夹中继续。请给出完整路径。",
)


class Workspaces:
    """Nothing here changes a repository. `commit` and `save` return drafts, to be approved."""

    def __init__(self, db: Database, call: StepCall, folder_of: Callable[[str], Path]) -> None:
        self._folder_of = folder_of
        self._trees = Trees(db, call.run)
        self._record = Reservations(db, call.run)
        self._call = call

    async def open(self, repository: Path | None, ref: str = "HEAD") -> Workspace:
        """Return what is committed at `ref`. A replayed step gets the same commit again."""
        if repository is None:
            return Workspace()
        place = _place(repository)
        name = ["open", self._call.key, place, ref]
        base = self._record.get(name) or await asyncio.to_thread(resolve, place, ref)
        return Workspace(place, self._record.settle(name, base))

    async def files(self, ws: Workspace) -> list[str]:
        return list(await asyncio.to_thread(self._trees.entries, ws))

    async def read(self, ws: Workspace, path: str) -> bytes | None:
        return await asyncio.to_thread(self._trees.read, ws, path)

    async def write(self, ws: Workspace, files: Mapping[str, str | bytes | None]) -> Workspace:
        """Return `ws` with these files. None deletes; text keeps a file's CRLF; bytes are exact."""
        return await asyncio.to_thread(self._trees.write, ws, files)

    async def diff(self, ws: Workspace) -> str:
        return await asyncio.to_thread(self._trees.diff, ws)

    @asynccontextmanager
    async def folder(self, ws: Workspace) -> AsyncIterator[Path]:
        """Rebuild `ws` in a private folder, which is removed afterwards with whatever it holds."""
        async with scratch() as folder:
            await asyncio.to_thread(rebuild, self._trees, ws, folder)
            yield folder

    async def show(self, ws: Workspace, name: str) -> Path:
        """Write the files to `name` in the run's folder, to be looked at. It is never read back."""
        folder = self._own_folder(name, "shown")
        await asyncio.to_thread(lambda: lent_folders.mirror(self._trees.whole(ws), folder))
        return folder

    async def lend(self, ws: Workspace, name: str) -> Path:
        """Return `name` in the run's folder, to be edited. Only the first call writes to it."""
        folder = self._own_folder(name, "lent")
        await asyncio.to_thread(lambda: lent_folders.make_once(self._trees.whole(ws), folder))
        return folder

    async def take(self, folder: Path) -> Workspace:
        """Return what `folder` holds now, without hidden files. A replayed step reads it again."""
        files = await asyncio.to_thread(lent_folders.snapshot, Path(_place(folder)))
        return await self.write(Workspace(), files)

    def save(
        self,
        ws: Workspace,
        folder: Path,
        *,
        name: str = "",
        subject: str = "",
        remarks: Sequence[str] = (),
        page: Path | str = "",
        summary: str = "",
    ) -> Draft:
        """Draft writing the files into `folder`.

        Files that an earlier save of the same `subject` put there are removed if `ws` lacks them.
        """
        place = _place(folder)
        if not ws.repository and not ws.changes:
            raise Refused(_NO_FILES.fill(place=place), code="no-changes")
        change = {"folder": place, "workspace": asdict(ws), "summary": summary}
        subject = subject or f"folder:{place}"
        return Draft("folder", place, change, name, subject, tuple(remarks), page=str(page))

    def _own_folder(self, name: str, use: str) -> Path:
        """Showing removes files, so it must never meet a folder that has another use."""
        path = confined(name)
        check_new([path], ())
        top = self._folder_of(self._call.run)
        first = path.partition("/")[0]
        key = ["folder", first.casefold()]
        taken = self._record.get(key) is None and (top / first).exists()
        if taken or first == "briefs" or self._record.settle(key, use) != use:
            raise Refused(_TAKEN.fill(folder=top / first))
        return top / path

    async def run(
        self,
        ws: Workspace,
        command: Sequence[str],
        *,
        beside: Mapping[str, Workspace] = {},
        env: Mapping[str, str] = {},
        timeout_seconds: float = 300,
    ) -> Ran:
        """Run `command` in a copy of `ws`. Take it from the user's settings, never from an agent.

        `{NAME}` in an argument or in `env` is the folder of `beside[NAME]`, and `{python}` is this
        interpreter. A replayed step gets the recorded result; a retried one repeats only failures.
        """
        if isinstance(command, str) or not command:
            raise Refused(_NOT_A_LIST)
        others = {name: asdict(other) for name, other in beside.items()}
        passed = ["run", self._call.key, asdict(ws), list(command), others, dict(env)]
        failed = [*passed, timeout_seconds, self._call.attempt]
        if recorded := self._record.get(passed) or self._record.get(failed):
            return Ran(**recorded)
        async with scratch() as root:
            folders = {name: root / f"beside-{number}" for number, name in enumerate(beside)}
            await asyncio.to_thread(rebuild, self._trees, ws, root / "work")
            for name, folder in folders.items():
                await asyncio.to_thread(rebuild, self._trees, beside[name], folder)
            ran = await run_in(root / "work", command, folders, env, timeout_seconds)
        return Ran(**self._record.settle(passed if ran.ok else failed, asdict(ran)))

    def commit(
        self,
        ws: Workspace,
        *,
        branch: str,
        message: str,
        name: str = "",
        repository: Path | None = None,
    ) -> Draft:
        """Draft one commit on a new branch.

        A workspace that started empty needs `repository`. Its files become the whole tree of the
        next commit on `branch`, which may exist but not be checked out.
        """
        place = ws.repository if repository is None else _place(repository)
        if not place:
            raise Refused(_NO_REPOSITORY)
        if ws.repository not in ("", place):
            raise Refused(_OTHER_REPOSITORY.fill(repository=ws.repository))
        if not ws.changes:
            raise Refused(_NO_CHANGES.fill(place=place), code="no-changes")
        if not message.strip():
            raise Refused(_NO_MESSAGE)
        change = {"repository": place, "branch": branch, "message": message}
        title = f"{Path(place).name} ({branch}): {message.strip().splitlines()[0]}"
        subject = f"git:{place}:{branch}"
        return Draft("git", title, change | {"workspace": asdict(ws)}, name, subject)


def _place(repository: Path) -> str:
    path = Path(os.path.expanduser(repository))  # noqa: PTH111 (pathlib raises for `~draft`)
    if not path.is_absolute():
        raise Refused(_RELATIVE.fill(path=path))
    return str(path.resolve())
