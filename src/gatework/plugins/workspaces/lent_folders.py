"""Folders that a person can open: written from a workspace, and read into one. These block."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from gatework.plugins.workspaces.trees import MOST_FILE_BYTES
from gatework.store import write_atomically
from gatework.system.files import unreadable
from gatework.system.windows_files import patiently
from gatework.types import GateworkError, Phrase, Refused

_MOST_FILES, _MOST_BYTES = 2000, 200_000_000
_LINK = Phrase(
    "{path} is a link, which is not followed. Put a copy in its place.",
    "{path} 是链接，不会被跟随。请换成文件的副本。",
)
_TOO_MUCH = Phrase(
    "{folder} holds over {files} files or {megabytes} MB. Move out what is not needed.",
    "{folder} 中的文件超过 {files} 个或 {megabytes} MB。请移走不需要的内容。",
)
_UNWRITABLE = Phrase(
    "{folder} could not be written: {cause}. Check its permissions and free space.",
    "无法写入 {folder}：{cause}。请检查权限和剩余空间。",
)


def mirror(files: Mapping[str, bytes], folder: Path) -> None:
    """Make `folder` hold these files and no others. One that is right already is not touched."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for old in sorted(folder.rglob("*"), reverse=True):
            if old.is_symlink() or (
                old.is_file() and old.relative_to(folder).as_posix() not in files
            ):
                patiently(old.unlink)
            elif old.is_dir() and not any(old.iterdir()):
                old.rmdir()
        for path, content in files.items():
            if not (folder / path).is_file() or (folder / path).read_bytes() != content:
                write_atomically(folder / path, content)
    except OSError as error:
        raise _unwritable(folder, error) from error


def make_once(files: Mapping[str, bytes], folder: Path) -> None:
    """Make `folder` whole, unless it is there."""
    if folder.exists():
        return
    draft = folder.with_name(f".{folder.name}.tmp")
    try:
        mirror(files, draft)
        patiently(draft.rename, folder)
    except OSError as error:
        raise _unwritable(folder, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def snapshot(folder: Path) -> dict[str, bytes]:
    """Return the folder's files, without hidden ones."""

    def refuse(error: OSError) -> None:
        raise unreadable(error.filename, error)

    files: dict[str, bytes] = {}
    size = 0
    for top, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(top, name) for name in (*folders, *names) if not name.startswith(".")):
            real = Path(os.path.realpath(path))
            if real != path and not (
                real.is_relative_to(folder)
                and real.is_file()
                and not any(part.startswith(".") for part in real.relative_to(folder).parts)
            ):
                raise Refused(_LINK.fill(path=path))
            if not real.is_file():
                continue
            try:
                with real.open("rb") as stream:
                    content = stream.read(MOST_FILE_BYTES + 1)
            except OSError as error:
                refuse(error)
            files[path.relative_to(folder).as_posix()] = content
            size += len(content)
            if len(files) > _MOST_FILES or size > _MOST_BYTES:
                raise Refused(
                    _TOO_MUCH.fill(folder=folder, files=_MOST_FILES, megabytes=_MOST_BYTES // 10**6)
                )
    return files


def _unwritable(folder: Path, error: OSError) -> GateworkError:
    return GateworkError(_UNWRITABLE.fill(folder=folder, cause=error.strerror))
