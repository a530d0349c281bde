"""Writing a file so that a crash leaves the old content or the new, never a part."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from gatework.system.windows_files import patiently
from gatework.types import derive_id


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # The same name on every try, so that a retry replaces what a crash left behind.
    scratch = path.with_name(f".{derive_id(path.name)}.tmp")
    try:
        with patiently(scratch.open, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        # On Windows a mode only says read-only, and such a scratch file could not be removed.
        if sys.platform != "win32" and path.exists():
            shutil.copymode(path, scratch)
        try:
            patiently(scratch.replace, path)
        except OSError as error:
            # The system names the scratch file first, which nobody knows of.
            raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()
