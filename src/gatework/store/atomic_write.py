"""Writing a file so that a crash leaves the old content or the new, never a part."""

import os
import shutil
import time
from pathlib import Path

from gatework.types import derive_id

_PAUSES_SECONDS = (0.01, 0.05, 0.2, 0.5, 1)


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # The same name on every try, so that a retry replaces what a crash left behind.
    scratch = path.with_name(f".{derive_id(path.name)}.tmp")
    try:
        with scratch.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
        _replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def _replace(scratch: Path, path: Path) -> None:
    # Windows refuses while either file is open, as it briefly is in a virus scanner or a reader.
    for seconds in _PAUSES_SECONDS:
        try:
            scratch.replace(path)
        except PermissionError:
            time.sleep(seconds)
        else:
            return
    scratch.replace(path)
