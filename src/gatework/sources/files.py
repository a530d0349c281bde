"""The only place that opens a source, and it opens it to read."""

import hashlib
import stat
from pathlib import Path

from gatework.sources import failures, limits
from gatework.sources.media_types import is_link
from gatework.types import Document, Phrase

_CHANGED = Phrase(
    "The original has changed since it was read. Run it again to use the new text.",
    "原文件在读取之后已被修改。如需使用新内容，请重新运行。",
)
_UNREACHABLE = Phrase(
    "The original cannot be reached: it was moved, deleted or locked. Its recorded text is used.",
    "无法访问原文件：它已被移动、删除或锁定。这里使用的是先前读取的文字。",
)


def load(path: Path) -> bytes:
    """Return a file's bytes, or raise `NotRead` before reading one that is past the limit."""
    try:
        status = path.stat()
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise failures.NOT_A_FILE()
        if status.st_size > limits.MAX_FILE_BYTES:
            raise failures.TOO_LARGE(megabytes=limits.MAX_FILE_BYTES // limits.MEGABYTE)
        data = path.read_bytes()
    except OSError as error:
        raise failures.from_os_error(error) from error
    except ValueError as error:
        raise failures.MISSING() from error
    if not data:
        raise failures.EMPTY()
    return data


def recheck(document: Document) -> Phrase | None:
    """Say if the file behind `document` has changed or cannot be reached."""
    if not document.sha256 or is_link(document.location):
        return None
    path = Path(document.location)
    try:
        if not path.is_file():
            return _UNREACHABLE
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return _UNREACHABLE
    return None if digest == document.sha256 else _CHANGED
