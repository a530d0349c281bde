"""Rebuilds a workspace as plain files, which share nothing with the repository."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from gatework.plugins.workspaces.git import LINK, PROGRAM, SUBMODULE
from gatework.plugins.workspaces.paths import confined
from gatework.plugins.workspaces.trees import Trees, Workspace
from gatework.types import GateworkError, Phrase, Refused

_MOST_BYTES = 1_000_000_000
_TOO_LARGE = Phrase(
    "{repository} holds over 1 GB, too much to copy. Use a smaller one.",
    "{repository} 超过 1 GB，太大而无法复制。请换用较小的仓库。",
)
_NOT_REBUILT = Phrase(
    "{path} could not be rebuilt: {cause}. Check its name, and free space.",
    "无法重建 {path}：{cause}。请检查文件名和剩余空间。",
)


@asynccontextmanager
async def scratch() -> AsyncIterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="gatework-", ignore_cleanup_errors=True)
    try:
        yield Path(os.path.realpath(folder.name))
    finally:
        await asyncio.to_thread(folder.cleanup)


def rebuild(trees: Trees, ws: Workspace, folder: Path) -> None:
    entries = trees.entries(ws)
    if sum(entry.size for entry in entries.values()) > _MOST_BYTES:
        raise Refused(_TOO_LARGE.fill(repository=ws.repository))
    folder.mkdir(exist_ok=True)
    links = {}
    for path, content in trees.contents(ws.repository, entries).items():
        file, mode = folder / confined(path), entries[path].mode
        try:
            (file if mode == SUBMODULE else file.parent).mkdir(parents=True, exist_ok=True)
            if mode != SUBMODULE:
                with file.open("xb") as stream:
                    stream.write(content)
                file.chmod(0o755 if mode == PROGRAM else 0o644)
        except OSError as error:
            raise GateworkError(_NOT_REBUILT.fill(path=path, cause=error.strerror)) from error
        if mode == LINK:
            links[file] = content
    _link(links, folder)


def _link(links: dict[Path, bytes], folder: Path) -> None:
    """A link that leads out, or cannot be made, stays a file that holds its target's name."""
    for file, target in links.items():
        file.unlink()
        try:
            file.symlink_to(os.fsdecode(target))
        except (OSError, ValueError):
            file.write_bytes(target)
    # Only once all exist is it known where a chain of them ends.
    for file in [one for one in links if not Path(os.path.realpath(one)).is_relative_to(folder)]:
        file.unlink()
        file.write_bytes(links[file])
