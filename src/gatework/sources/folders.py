"""The files in a folder, or that match a pattern, less the hidden ones and the clutter."""

import glob
import os
import stat
import sys
from collections.abc import Iterator, Sequence, Set
from pathlib import Path
from typing import TypeAlias

from gatework.sources import failures
from gatework.sources.failures import NotRead

# A path as text, since making a Path for each of thousands of files takes longer than the walk.
Listed: TypeAlias = tuple[str, os.stat_result | NotRead]

_CLUTTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx"}
_ASSET_ENDINGS = ("_files", ".files")
_PAGE_EXTENSIONS = (".html", ".htm", ".xhtml", ".shtml")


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
    # Brackets are far more often part of a name than a character class.
    names = glob.glob(typed.replace("[", "[[]"), recursive=True)  # noqa: PTH207
    matches = sorted(Path(os.path.abspath(name)) for name in names)  # noqa: PTH100
    # On Windows even the drive may be missing.
    fixed = next(filter(os.path.isdir, Path(path).parents), None)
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
        yield path, failures.from_os_error(error)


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
