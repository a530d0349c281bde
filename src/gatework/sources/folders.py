"""The files in a folder, or that match a pattern, less the hidden ones and the clutter."""

import errno
import os
import stat
import sys
from collections import deque
from collections.abc import Iterator, Sequence, Set
from fnmatch import fnmatch
from pathlib import Path
from typing import TypeAlias

from gatework.sources import failures
from gatework.sources.failures import FailureKind, NotRead

# A path as text, since making a Path for each of thousands of files takes longer than the walk.
Listed: TypeAlias = tuple[str, os.stat_result | NotRead]

_CLUTTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx"}
_ASSET_ENDINGS = ("_files", ".files")
_PAGE_EXTENSIONS = (".html", ".htm", ".xhtml", ".shtml")
# What Windows says of a loop.
_CANNOT_RESOLVE = 1921

_LOOP = FailureKind(
    "unreadable",
    "It is a symbolic link that leads back to itself. Remove it, or point it at a file.",
    "这是一个指回自身的符号链接。请删除它，或让它指向一个文件。",
)
_BROKEN_LINK = FailureKind(
    "missing",
    "It is a symbolic link to {target}, which is not there. Remove it, or connect that disk.",
    "这是指向 {target} 的符号链接，但目标不存在。请删除它，或连接目标所在的磁盘。",
)


def files_at(location: str, exclude: Sequence[Path] = ()) -> list[Listed]:
    """List each file with its status, or why it has none. What `location` names is never hidden."""
    excluded = {identity_of(folder.expanduser()) for folder in exclude}
    # Unlike Path's, these leave an unknown `~name` alone, and fold `..` without following links.
    typed = os.path.expanduser(location)  # noqa: PTH111
    path = os.path.abspath(typed)  # noqa: PTH100
    if not location.strip() or "\0" in location:
        return [(location.replace("\0", ""), failures.MISSING())]
    if os.path.lexists(path) or not {"*", "?"} & set(typed):
        return list(_walk(path, excluded, set())) or [(path, failures.EMPTY_FOLDER())]
    # On Windows even the drive may be missing.
    fixed = next(filter(os.path.isdir, Path(path).parents), None)
    matches = sorted(set(_matches(fixed, Path(path).relative_to(fixed).parts))) if fixed else []
    if typed.endswith(("/", os.sep)):
        matches = [*filter(os.path.isdir, matches)]
    entered: set[str] = set()
    found = [
        entry
        for match in matches
        if not any(
            _passed_over(step, excluded)
            for step in (match, *match.parents)
            if fixed in step.parents
        )
        for entry in _walk(str(match), excluded, entered)
    ]
    return found or [(path, failures.NO_MATCH())]


def identity_of(path: str | os.PathLike[str]) -> str:
    return os.path.normcase(os.path.realpath(path))


def _matches(folder: Path, pattern: Sequence[str]) -> Iterator[Path]:
    """As `glob`, whose `**` would follow links in a circle, and pass an unreadable folder by."""
    waiting, entered = deque([(folder, 0)]), set[tuple[str, int]]()
    while waiting:
        path, depth = waiting.popleft()
        if depth == len(pattern):
            yield path
        elif os.path.isdir(path) and (place := (identity_of(path), depth)) not in entered:  # noqa: PTH112
            entered.add(place)
            try:
                children = sorted(one for one in path.iterdir() if not one.name.startswith("."))
            except OSError:
                yield path  # The walk meets the same error, and reports it.
                continue
            if pattern[depth] == "**":
                waiting += [(path, depth + 1), *((one, depth) for one in children)]
            else:
                # Brackets are far more often part of a name than a character class.
                wanted = pattern[depth].replace("[", "[[]")
                waiting += ((one, depth + 1) for one in children if fnmatch(one.name, wanted))


def _walk(path: str, excluded: Set[str], entered: set[str]) -> Iterator[Listed]:
    try:
        status = os.stat(path)  # noqa: PTH116
        if not stat.S_ISDIR(status.st_mode):
            yield path, status
        elif (identity := identity_of(path)) not in entered:
            entered.add(identity)
            for child in sorted(os.scandir(path), key=lambda c: (c.name.casefold(), c.name)):
                if not _passed_over(child, excluded):
                    yield from _walk(child.path, excluded, entered)
    except OSError as error:
        yield path, _failure(path, error)


def _failure(path: str, error: OSError) -> NotRead:
    if error.errno == errno.ELOOP or getattr(error, "winerror", 0) == _CANNOT_RESOLVE:
        return _LOOP()
    if isinstance(error, FileNotFoundError | NotADirectoryError) and os.path.lexists(path):
        return _BROKEN_LINK(target=os.path.realpath(path))
    return failures.from_os_error(error)


def _passed_over(entry: os.DirEntry[str] | Path, excluded: Set[str]) -> bool:
    if entry.name.startswith((".", "~$")) or entry.name.lower() in _CLUTTER:
        return True
    try:
        if sys.platform == "win32":
            status = entry.stat(follow_symlinks=False)
            if status.st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN:
                return True
        return entry.is_dir() and (identity_of(entry) in excluded or _holds_assets(Path(entry)))
    except OSError:
        return False  # The walk meets the same error, and reports it.


def _holds_assets(folder: Path) -> bool:
    """A folder of the user's own may end in `_files` too; a browser's has its page beside it."""
    return any(
        (folder.parent / (folder.name.removesuffix(ending) + extension)).is_file()
        for ending in _ASSET_ENDINGS
        if folder.name.endswith(ending)
        for extension in _PAGE_EXTENSIONS
    )
