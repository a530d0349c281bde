"""Takes a home back to a backup, where it stands, since its record names its files by path.

Nothing is deleted or overwritten: the record that is replaced is kept, and so is every file.
"""

import filecmp
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from gatework.store import damage
from gatework.store.backups import FOLDER, RECORD, backup_lock, copy_sqlite, unused_name
from gatework.store.home_files import copy_file, copy_run_folders, files_of
from gatework.system.open_files import being_written
from gatework.system.windows_files import patiently
from gatework.types import GateworkError, Phrase, Refused

_NO_BACKUP = Phrase(
    "{folder} is no backup: it has no gatework.db. Name the dated folder of one.",
    "{folder} 不是备份：其中没有 gatework.db。请指定某个备份所在的、带日期的文件夹。",
)
_ITSELF = Phrase(
    "{folder} is the home itself. Name one of its backups.",
    "{folder} 就是主目录本身。请指定它的某个备份。",
)
_BAD_BACKUP = Phrase(
    "The backup {folder} is damaged: {cause}. Nothing was changed. Name another.",
    "备份 {folder} 已损坏：{cause}。没有做任何改动。请另选一个。",
)
_IN_USE = Phrase(
    "Another program has {home} open. Stop `gatework serve`, `mcp` and `chat`, and try again.",
    "另一个程序正在使用 {home}。请先停止 `gatework serve`、`mcp` 和 `chat`，然后重试。",
)
_FAILED = Phrase(
    "{home} was not recovered: {cause}. Check its free space and permissions, and try again.",
    "未能恢复 {home}：{cause}。请检查剩余空间和权限后重试。",
)


@dataclass(frozen=True)
class Recovered:
    """`replaced` is the folder with the record as it was, if there was one.

    `files` counts those that came back. `differing` names the home's own settings, skills and
    uploads that stay as they are, though the backup has other versions.
    """

    backup: str
    replaced: str
    files: int
    differing: list[str]


def recover(home: Path, backup: Path) -> Recovered:
    if not (backup / RECORD).is_file() or damage.is_empty(backup / RECORD):
        raise Refused(_NO_BACKUP.fill(folder=backup))
    if home.exists() and backup.samefile(home):
        raise Refused(_ITSELF.fill(folder=backup))
    record, incoming = home / RECORD, home / f"{RECORD}-incoming"
    try:
        # Whoever opens the record takes the first lock, and so waits until this is done.
        with backup_lock(home, "migrate"), backup_lock(home):
            if _is_open(record):
                raise Refused(_IN_USE.fill(home=home), code="busy")
            incoming.unlink(missing_ok=True)
            copy_sqlite(backup / RECORD, incoming, values=False)
            files, differing = _bring_files(home, backup)
            replaced = _set_aside(record)
            patiently(incoming.replace, record)
            damage.marker_of(record).unlink(missing_ok=True)
    except damage.Damaged as error:
        raise Refused(_BAD_BACKUP.fill(folder=backup, cause=error.cause), code="store") from error
    except (OSError, sqlite3.Error) as error:
        raise GateworkError(_FAILED.fill(home=home, cause=error), code="store") from error
    finally:
        with suppress(OSError):
            incoming.unlink()
    return Recovered(str(backup), str(replaced or ""), files, differing)


def _is_open(record: Path) -> bool:
    if not record.is_file():
        return False
    if being_written([str(record)]):
        return True
    if damage.is_empty(record):
        return False
    # Not every system says who has a file open, and none does for another user's programs.
    with closing(damage.connect(record)) as connection:
        try:
            connection.executescript(
                "PRAGMA busy_timeout = 500; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE"
            )
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    return False


def _bring_files(home: Path, backup: Path) -> tuple[int, list[str]]:
    brought, differing, scratch = 0, [], home / f"{RECORD}-incoming-file"
    for name in files_of(backup, [], avoid=home):
        target, is_of_run = home / name, name.parts[0] == "runs"
        if not target.exists():
            # Half a file would be taken for the home's own on the next try.
            copy_file(backup / name, scratch, durably=not is_of_run)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(scratch, target)
            brought += 1
        elif not is_of_run and not filecmp.cmp(backup / name, target):
            differing.append(str(target))
    copy_run_folders(backup, home)
    return brought, differing


def _set_aside(record: Path) -> Path | None:
    """The log must go: SQLite would apply it to the record that comes."""
    logs = [record.with_name(record.name + end) for end in ("-wal", "-shm", "-journal")]
    logs = [log for log in logs if log.exists()]
    if not (record.exists() or logs):
        return None
    folder = unused_name(record.parent / FOLDER, "replaced")
    folder.mkdir(mode=0o700, parents=True)
    # Copied, since after a crash a home with no record would begin a new one in silence.
    for path in (record, *logs):
        copy_file(path, folder / path.name)
    for log in logs:
        patiently(log.unlink)
    return folder
