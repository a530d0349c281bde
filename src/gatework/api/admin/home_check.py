"""What `doctor` finds of damage in a home, and the way back from it."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from gatework.library.library import FOLDER as LIBRARY
from gatework.runtime.settings import Settings
from gatework.store import damage
from gatework.store.backups import newest_backup
from gatework.system.files import absolute
from gatework.system.programs import as_typed
from gatework.types import Phrase

_GO_BACK = Phrase(
    "The newest sound backup is of {time}. Stop Gatework's other commands, and go back to it:\n"
    "{command}\n"
    "The damaged record is kept, and notes that were saved are not touched.",
    "最新的完好备份创建于 {time}。请先停止其他 Gatework 命令，再恢复到该备份：\n"
    "{command}\n"
    "损坏的记录会保留，已保存的笔记不受影响。",
)
_BEGIN_ANEW = Phrase(
    "No sound backup is known. If you have one: {command}\n"
    "Otherwise stop Gatework, and move all files named gatework.db* out of {home}.\n"
    "The next command begins an empty record. Settings, skills and saved notes stay;\n"
    "runs, routines, tokens and what waited for review do not.",
    "没有找到完好的备份。如果你有备份：{command}\n"
    "否则请停止 Gatework，把名称以 gatework.db 开头的文件移出 {home}。\n"
    "下一条命令会新建一份空记录。设置、技能和已保存的笔记都会保留；\n"
    "运行、例行任务、令牌和待审核的内容则不会。",
)
_ON_POSTGRES = Phrase(
    "Bring back a backup of your own, as with pg_restore.",
    "请用你自己的备份恢复，例如使用 pg_restore。",
)
_BAD_INDEX = Phrase("the index {file} is damaged: {cause}", "索引 {file} 已损坏：{cause}")
_REBUILD = Phrase(
    "Nothing is lost. Delete the folder {folder}, and `gatework index` makes it anew.",
    "没有任何内容丢失。请删除文件夹 {folder}，再用 `gatework index` 重新生成。",
)


def way_back(settings: Settings) -> Phrase:
    if settings.database_url:
        return _ON_POSTGRES
    home = settings.home
    flag = [] if home == absolute("~/.gatework") else ["--home", str(home)]
    backup = newest_backup(home)
    command = as_typed(["gatework", "recover", backup.folder if backup else "BACKUP", *flag])
    if backup is None:
        return _BEGIN_ANEW.fill(command=command, home=home)
    time = datetime.fromisoformat(backup.made).astimezone()
    return _GO_BACK.fill(time=f"{time:%Y-%m-%d %H:%M}", command=command)


def damaged_index(home: Path) -> tuple[Phrase, Phrase] | None:
    """Return the fault and its remedy. An index is derived, so it needs no backup."""
    for file in sorted((home / LIBRARY).glob("*.db")):
        try:
            with closing(damage.connect(file)) as index:
                cause = damage.fault_in_pages(index)
        except (FileNotFoundError, sqlite3.OperationalError):
            continue  # It is being made anew.
        if cause:
            return _BAD_INDEX.fill(file=file, cause=cause), _REBUILD.fill(folder=file.parent)
    return None
