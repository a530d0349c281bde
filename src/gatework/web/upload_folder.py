"""Keeps uploaded files where runs may read them, under names that every system accepts."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from gatework.runtime.run_outputs import UPLOAD_FOLDER
from gatework.system.windows_files import patiently
from gatework.text.file_names import file_name


def keep(
    files: Sequence[tuple[str, BinaryIO]], uploads: Path, *, tree: bool
) -> tuple[Path, list[Path]]:
    """Return the upload's folder, and each file's path. With `tree`, names keep their folders.

    The folder is named by its content, so the same upload again is the same source.
    """
    names = _safe_names([name for name, _ in files], tree=tree)
    digest = hashlib.sha256()
    uploads.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".", dir=uploads, ignore_cleanup_errors=True
    ) as scratch:
        for number, (name, (_, content)) in enumerate(zip(names, files, strict=True)):
            with Path(scratch, str(number)).open("w+b") as kept:
                shutil.copyfileobj(content, kept)
                kept.seek(0)
                digest.update(str(name).encode() + hashlib.file_digest(kept, "sha256").digest())
        folder = uploads / f"upload-{digest.hexdigest()[:12]}"
        paths = [folder / name for name in names]
        for number, path in enumerate(paths):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                patiently(Path(scratch, str(number)).replace, path)
    return folder, paths


def members(path: str, uploads: Path) -> tuple[str, ...]:
    """Return the files of an uploaded folder, relative to it. Any other path has none."""
    folder = Path(path)
    if uploads not in folder.parents or ".." in folder.parts or not folder.is_dir():
        return ()
    files = (one for one in folder.rglob("*") if one.is_file())
    return tuple(sorted(one.relative_to(folder).as_posix() for one in files))


def by_name(text: str, uploads: Path) -> str:
    """Return `text` with each upload called by its own name, without the folder that keeps it."""
    folder = rf"{re.escape(str(uploads))}[/\\]{UPLOAD_FOLDER.pattern}[/\\]"

    def unless_repeated(found: re.Match[str]) -> str:
        return "" if text.endswith(found[1], 0, found.start()) else found[0]

    # A report may give the name, and then the path in brackets.
    in_brackets = rf" ?[(（]{folder}((?:[^()（）\n]|[(（][^()（）\n]*[)）])+)[)）]"
    return re.sub(folder, "", re.sub(in_brackets, unless_repeated, text))


def _safe_names(sent: Sequence[str], *, tree: bool) -> list[PurePosixPath]:
    taken: set[str] = set()
    folders: dict[tuple[PurePosixPath, str], PurePosixPath] = {}
    names = []
    for one in sent:
        *parents, name = PurePosixPath(one.replace("\\", "/")).parts or ("",)
        folder = PurePosixPath()
        for parent in parents if tree else ():
            if (folder, parent) not in folders:
                folders[folder, parent] = _take(folder, parent, taken)
            folder = folders[folder, parent]
        names.append(_take(folder, name, taken))
    return names


def _take(folder: PurePosixPath, sent: str, taken: set[str]) -> PurePosixPath:
    suffix = PurePosixPath(sent).suffix
    suffix = suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,12}", suffix) else ""
    stem = file_name(sent.removesuffix(suffix), max_bytes=120)
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    path = next(folder / name for name in names if str(folder / name).casefold() not in taken)
    taken.add(str(path).casefold())
    return path
