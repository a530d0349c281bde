"""Copies what a home holds beside its record, less what is derived, secret or this machine's."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gatework.system.windows_files import patiently

_LEFT_OUT = re.compile(
    # The record is copied by SQLite, and backups do not nest.
    r"gatework\.db(-.*)?|backups|backup\.json"
    # Logins and the extension's secret would let whoever finds a backup act as the user.
    r"|browser|extension|extension-secret\.txt"
    r"|library|search-1\.db.*|locks|logs|demo|demo-sites|scheduler\.json|gatework-routines-.*"
)
_SCRATCH = re.compile(r"\..*\.tmp|__pycache__")


def files_of(home: Path, passed_over: list[str], *, avoid: Path) -> Iterator[Path]:
    """Yield each file's path within `home`. Links are followed, since Windows may not make them.

    One that leads nowhere, in a circle or to `avoid` goes to `passed_over`, as does a pipe.
    """

    def walk(folder: Path, above: frozenset[str]) -> Iterator[Path]:
        names = []
        with suppress(FileNotFoundError):
            names = sorted(os.listdir(folder))  # noqa: PTH208
        for name in names:
            path = folder / name
            is_upload_under_way = folder == home / "uploads" and name.startswith(".")
            if is_upload_under_way or (_LEFT_OUT if folder == home else _SCRATCH).fullmatch(name):
                continue
            if path.is_file():
                yield path.relative_to(home)
            elif path.is_dir() and (real := os.path.realpath(path)) not in above:
                yield from walk(path, above | {real})
            elif os.path.lexists(path):
                passed_over.append(str(path))

    real_home = Path(os.path.realpath(home))
    barred = (real_home, *real_home.parents, avoid)
    return walk(home, frozenset(map(os.path.realpath, barred)))


def copy_run_folders(source: Path, target: Path) -> None:
    """Even an empty one keeps a later run from taking its name."""
    for folder in filter(Path.is_dir, (source / "runs").glob("*")):
        (target / "runs" / folder.name).mkdir(parents=True, exist_ok=True)


def copy_file(source: Path, target: Path, *, durably: bool = True) -> None:
    """A file that its command has removed meanwhile is no longer part of the home."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        patiently(shutil.copyfile, source, target)
        if durably:
            with target.open("r+b") as copy:
                os.fsync(copy.fileno())
        status = source.stat()
    except FileNotFoundError:
        if source.exists():
            raise
        return
    # A stick or a share may keep neither. Captures are ordered by their times.
    with suppress(OSError):
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    with suppress(OSError):
        # On Windows a mode only says read-only, and such a copy could not be removed.
        target.chmod(status.st_mode | 0o200)
