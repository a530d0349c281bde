"""The commands `backup` and `recover`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from gatework.cli.session import Session
from gatework.types import Phrase

_MADE = Phrase(
    "Backed up to {folder} ({megabytes:.1f} MB).\n"
    "Not in it: your vault, the keys in the credential store, and the browser's logins.",
    "已备份到 {folder}（{megabytes:.1f} MB）。\n"
    "其中不含：笔记库、凭据库中的密钥和浏览器的登录状态。",
)
_WAY_BACK = Phrase("To go back to it: {command}", "要恢复到这个备份：{command}")
_NO_RECORD = Phrase(
    "The record is in PostgreSQL, and was NOT backed up: only this machine's files were. "
    "Back the record up with pg_dump.",
    "记录在 PostgreSQL 中，并未备份：只备份了本机的文件。请用 pg_dump 备份记录。",
)
_PASSED_OVER = Phrase(
    "Not copied: {path} is no file, or is a link that leads nowhere or in a circle.",
    "未复制：{path} 不是普通文件，或是已失效或循环的链接。",
)
_RECOVERED = Phrase(
    "The home has the record of {backup} again. Missing files brought back: {files}.\n"
    "It knows nothing of what you did since: what you approved may wait again, and a token that "
    "you removed works again.",
    "主目录已恢复为 {backup} 中的记录，并找回了 {files} 个缺失的文件。\n"
    "备份之后的操作不在其中：已批准的内容可能再次等待审核，已删除的令牌会重新生效。",
)
_NEXT = Phrase("Next: {command}", "下一步：{command}")
_EARLIER_RELEASE = Phrase(
    "To return to the earlier release, install it now: this one's next command upgrades the home.",
    "如果要退回旧版本，请现在安装它：当前版本的下一条命令会再次升级主目录。",
)
_REPLACED = Phrase("The record that it had is kept in {folder}.", "原来的记录保留在 {folder}。")
_DIFFERS = Phrase(
    "Left as it is: {path}. To have the backup's version, copy it from {backup}.",
    "保持原样：{path}。如果要用备份中的版本，请从 {backup} 复制过来。",
)


def backup(
    session: Session,
    folder: Annotated[
        Path | None, typer.Argument(help="Where to put it; default: backups, in the home.")
    ] = None,
) -> None:
    """Copy the record, settings, skills and uploads. Other commands may go on meanwhile."""
    out, made = session.out, session.gatework.backup(folder)
    if out.as_json:
        out.json(asdict(made))
    else:
        out.say(_MADE, folder=made.folder, megabytes=made.size_bytes / 10**6)
        if made.has_record:
            out.say(_WAY_BACK, command=out.command("recover", made.folder))
    if not made.has_record:
        out.warn(_NO_RECORD)
    for path in made.passed_over:
        out.warn(_PASSED_OVER, path=path)


def recover(
    session: Session, backup: Annotated[Path, typer.Argument(help="The backup's folder.")]
) -> None:
    """Go back to a backup. The present record is kept beside the backups."""
    from gatework.store.backups import is_before_upgrade

    out, done = session.out, session.gatework.recover(backup)
    if out.as_json:
        out.json(asdict(done))
        return
    if done.replaced:
        out.say(_REPLACED, folder=done.replaced)
    for path in done.differing:
        out.say(_DIFFERS, path=path, backup=done.backup)
    out.say(_RECOVERED, backup=done.backup, files=done.files)
    if is_before_upgrade(Path(done.backup)):
        out.say(_EARLIER_RELEASE)
    else:
        out.say(_NEXT, command=out.command("runs"))
