"""Where Windows refuses what other systems allow: files in use, long paths and reserved names."""

import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from gatework.types import Phrase

P = ParamSpec("P")
T = TypeVar("T")

_PAUSES_SECONDS = (0.01, 0.05, 0.2, 0.5, 1)
# For a folder. A file's path may have twelve more.
_MOST_PATH_CHARS = 247
_RESERVED_NAME = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)',
    re.I,
)
RESERVED = Phrase(
    "{path!r} cannot be a file's name on Windows. Choose a plainer name.",
    "{path!r} 在 Windows 上不能用作文件名。请换一个更简单的名称。",
)
_IN_USE = Phrase(
    "Close any program that has it open. Check that it is not read-only, and its permissions.",
    "请关闭正在占用它的程序，并检查它是否只读，以及它的权限。",
)
_TOO_LONG = Phrase(
    "Its path may be too long for Windows, at {chars} characters. "
    "Use a folder with a shorter path, or turn on the Windows setting LongPathsEnabled.",
    "它的路径有 {chars} 个字符，可能超出了 Windows 的限制。"
    "请改用路径较短的文件夹，或开启 Windows 的 LongPathsEnabled 设置。",
)


def patiently(act: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Move, delete or read a file that a virus scanner or a sync client may hold for a moment."""
    for seconds in _PAUSES_SECONDS if sys.platform == "win32" else ():
        try:
            return act(*args, **kwargs)
        except PermissionError:
            time.sleep(seconds)
    return act(*args, **kwargs)


def is_reserved(name: str) -> bool:
    """Whether Windows would refuse the name, change it, or take it for a device or a stream."""
    return bool(_RESERVED_NAME.search(name))


def remedy_on_windows(error: OSError) -> Phrase | None:
    """Return the remedy that the system's own words hide: it calls a long path a missing one."""
    if sys.platform != "win32" or not isinstance(error.filename, str | Path):
        return None
    if isinstance(error, PermissionError):
        # Opening a folder as a file is refused in the same words.
        return None if os.path.isdir(error.filename) else _IN_USE  # noqa: PTH112
    chars = len(str(Path(error.filename).absolute()))
    is_long = isinstance(error, FileNotFoundError) and chars > _MOST_PATH_CHARS
    return _TOO_LONG.fill(chars=chars) if is_long else None
