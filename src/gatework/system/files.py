"""Reading the files of Gatework's own formats, and the paths that people type."""

import os
from pathlib import Path

from gatework.text.charset import decode
from gatework.types import Phrase, Refused

_NOT_UTF8 = Phrase(
    "{path} is not UTF-8. Save it again as UTF-8.", "{path} 不是 UTF-8 编码。请重新保存为 UTF-8。"
)
_UNREADABLE = Phrase(
    "{path} cannot be read: {cause}. Check the path.", "无法读取 {path}：{cause}。请检查路径。"
)
# For an `OSError` that reaches a face.
SYSTEM_ERROR = Phrase(
    "{error}. Check the path, its permissions and the free space.",
    "{error}。请检查路径、权限和剩余空间。",
)


def read_text(path: Path) -> str:
    """Read a file whose format says UTF-8, such as a workflow, a card or the settings."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refused(_NOT_UTF8.fill(path=path)) from error
    except OSError as error:
        raise unreadable(path, error) from error


def read_any_text(path: Path) -> str:
    """Read a file in whichever encoding a person's editor or shell has written it."""
    try:
        return decode(path.read_bytes(), path).replace("\r\n", "\n")
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> Refused:
    return Refused(_UNREADABLE.fill(path=path, cause=error.strerror))


def absolute(path: str | Path) -> Path:
    """Unlike `Path.expanduser`, this takes a name such as `~$report.docx` for what it is."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111
