"""Backups. Each is a folder that is itself a home, and gets its name only once it is whole.

The record is copied first, as it stood at one moment. A file is written before the row that names
it, and only `prune` removes one, which waits for `backup_lock`. So the copy has what it names.
"""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock

from gatework.store import damage
from gatework.store.atomic_write import write_atomically
from gatework.store.home_files import copy_file, copy_run_folders, files_of
from gatework.system.windows_files import patiently
from gatework.types import GateworkError, Phrase, Refused, derive_id

FOLDER, RECORD = "backups", "gatework.db"
_LABEL, _ELSEWHERE = "backup.json", "elsewhere.json"
_BY_HAND, _AUTOMATIC = "gatework", "before-upgrade"
_AUTOMATIC_KEPT = 2

_FAILED = Phrase(
    "No backup was made in {folder}: {cause}. Check its free space and permissions, "
    "or name another folder.",
    "未能在 {folder} 中创建备份：{cause}。请检查剩余空间和权限，或另选一个文件夹。",
)
_NOT_UPGRADED = Phrase(
    "This Gatework must bring the home {home} up to date, but could not back it up first: {cause}. "
    "Nothing was changed. Free some space or mend the permissions, and try again.",
    "当前版本的 Gatework 需要升级主目录 {home}，但未能先完成备份：{cause}。"
    "没有做任何改动。请腾出空间或修正权限后重试。",
)
_INSIDE = Phrase(
    "{folder} is inside the home, so each backup would hold all earlier ones. "
    "Name a folder outside it, or none.",
    "{folder} 位于主目录之内，每个备份都会包含之前的全部备份。请指定主目录之外的文件夹，或不指定。",
)


@dataclass(frozen=True)
class Backup:
    """`made` is in ISO 8601. `has_record` is false for a home on PostgreSQL.

    `passed_over` names the links that lead nowhere or in a circle, and whatever else is no file.
    """

    folder: str
    made: str
    has_record: bool
    files: int
    size_bytes: int
    passed_over: list[str] = field(default_factory=list)


def is_before_upgrade(folder: Path) -> bool:
    return folder.name.startswith(_AUTOMATIC)


@contextmanager
def backup_lock(home: Path, name: str = "backup") -> Iterator[None]:
    """The same lock as `Database.lock_here` gives, for a record that may not open."""
    (home / "locks").mkdir(parents=True, exist_ok=True)
    with FileLock(home / "locks" / f"{name}.lock", thread_local=False):
        yield


def back_up(home: Path, parent: Path | None = None, *, with_record: bool = True) -> Backup:
    """Make a new folder in `parent`, by default the home's own `backups`."""
    parent = parent or home / FOLDER
    real, real_home = Path(os.path.realpath(parent)), Path(os.path.realpath(home))
    if real.is_relative_to(real_home) and not real.is_relative_to(real_home / FOLDER):
        raise Refused(_INSIDE.fill(folder=parent))
    try:
        with backup_lock(home):
            made = _make(home, parent, _BY_HAND, home / RECORD if with_record else None)
            if parent != home / FOLDER:
                _remember(home, parent)
    except (OSError, sqlite3.Error) as error:
        raise GateworkError(_FAILED.fill(folder=parent, cause=error), code="backup") from error
    return made


def back_up_before_migration(record: Path) -> Backup:
    home = record.parent
    try:
        with backup_lock(home):
            made = _make(home, home / FOLDER, _AUTOMATIC, record)
            _drop_old(home / FOLDER, Path(made.folder))
    except (OSError, sqlite3.Error) as error:
        raise GateworkError(_NOT_UPGRADED.fill(home=home, cause=error), code="backup") from error
    return made


def newest_backup(home: Path) -> Backup | None:
    """Return the newest sound one, in the home or wherever else it was backed up to."""
    found = [one for parent in (home / FOLDER, *_elsewhere(home)) for one in _in(parent, home)]
    return next(filter(_is_sound, sorted(found, key=lambda one: one.made, reverse=True)), None)


def _is_sound(backup: Backup) -> bool:
    record = Path(backup.folder, RECORD)
    with suppress(OSError, sqlite3.Error), closing(damage.connect(record)) as copy:
        return not (damage.is_empty(record) or damage.fault_in_file(copy))
    return False


def copy_sqlite(source: Path, target: Path, *, values: bool) -> None:
    """Copy one moment of a record into a single file. Raises `Damaged` unless the copy is sound."""
    damage.refuse_emptied(source)
    with closing(damage.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
        try:
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if not damage.is_damage(error):
                raise
            raise damage.Damaged(source, damage.cause_of(error)) from error
        if cause := damage.fault_in_file(copy) or (values and damage.fault_in_values(copy)):
            raise damage.Damaged(source, cause)


def unused_name(parent: Path, kind: str) -> Path:
    stem = f"{kind}-{datetime.now().astimezone():%Y-%m-%d-%H%M%S}"
    paths = (parent / (f"{stem}-{number}" if number > 1 else stem) for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _make(home: Path, parent: Path, kind: str, record: Path | None) -> Backup:
    # The same name on every try, so that a retry clears what a crash left behind.
    scratch = parent / f".unfinished-{derive_id(str(home), length=8)}"
    shutil.rmtree(scratch, ignore_errors=True)
    parent.mkdir(parents=True, exist_ok=True)
    # The settings may hold passwords, and the record holds all that was read.
    scratch.mkdir(mode=0o700)
    try:
        made, passed_over = datetime.now(UTC).isoformat(timespec="microseconds"), list[str]()
        if record:
            # One lost value must not keep a home from ever being upgraded.
            copy_sqlite(record, scratch / RECORD, values=kind == _BY_HAND)
        for name in files_of(home, passed_over, avoid=parent):
            # Runs have thousands of small files, which the record can give again.
            copy_file(home / name, scratch / name, durably=name.parts[0] != "runs")
        copy_run_folders(home, scratch)
        sizes = [path.stat().st_size for path in scratch.rglob("*") if path.is_file()]
        folder = unused_name(parent, kind)
        backup = Backup(str(folder), made, bool(record), len(sizes), sum(sizes), passed_over)
        label = asdict(backup) | {"home": str(home)}
        write_atomically(scratch / _LABEL, json.dumps(label, indent=2).encode())
        patiently(scratch.rename, folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return backup


def _in(parent: Path, home: Path) -> list[Backup]:
    """Return the backups in `parent` that hold a record. Several homes may share a folder."""
    found = []
    with suppress(OSError):
        for folder in parent.glob("[!.]*"):
            with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
                label = json.loads((folder / _LABEL).read_bytes())
                is_ours = label.pop("home") == str(home) or parent == home / FOLDER
                if is_ours and (folder / RECORD).is_file():
                    found.append(Backup(**label | {"folder": str(folder)}))
    return found


def _drop_old(parent: Path, latest: Path) -> None:
    found = sorted(_in(parent, parent.parent), key=lambda one: one.made, reverse=True)
    folders = [Path(one.folder) for one in found if Path(one.folder) != latest]
    automatic = [*filter(is_before_upgrade, folders)]
    for folder in automatic[_AUTOMATIC_KEPT - 1 :]:
        # One that has locks was opened as a home, and may hold work of its own.
        if not (folder / "locks").exists():
            with suppress(OSError):
                # Half of it must not pass for a backup.
                (folder / RECORD).unlink()
                shutil.rmtree(folder)


def _elsewhere(home: Path) -> list[Path]:
    try:
        return [*map(Path, json.loads((home / FOLDER / _ELSEWHERE).read_bytes()))]
    except (OSError, ValueError, TypeError):
        return []


def _remember(home: Path, parent: Path) -> None:
    folders = sorted({*map(str, _elsewhere(home)), str(parent)})
    # The backup is whole, even if the home's own disk is full.
    with suppress(OSError):
        write_atomically(home / FOLDER / _ELSEWHERE, json.dumps(folders).encode())
