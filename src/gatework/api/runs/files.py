"""The files of a run's folder that a reader may have."""

import os
from pathlib import Path

from gatework.flow import RunRecord
from gatework.runtime.home import Home
from gatework.types import Phrase, Refused

# Model calls that were written out for a host, and its replies.
_INTERNAL = ("briefs", "paste")
_NO_FILE = Phrase(
    "Run {run} has no file {name!r}. Its page lists the files that it has.",
    "运行 {run} 没有文件 {name!r}。它的页面列出了现有的文件。",
)


def run_files(home: Home, record: RunRecord) -> dict[str, Path]:
    """Return the files by name, with `/` between folders. Those at the top come first."""
    if home.machines.elsewhere(record.id):
        return {}
    top = home.machines.folder(record).resolve()
    found = {}
    for folder, inner, names in os.walk(top):
        here = Path(folder)
        internal = _INTERNAL if here == top else ()
        inner[:] = sorted(one for one in inner if one not in internal and _is_own(here / one))
        for path in (here / name for name in sorted(names)):
            if _is_own(path) and path.is_file():
                found[path.relative_to(top).as_posix()] = path
    return found


def run_file(home: Home, run: str, name: str) -> Path:
    """Only a listed name is served, so no other spelling of a path can lead elsewhere."""
    record = home.find_run(run)
    home.machines.require_here(record.id)
    if (path := run_files(home, record).get(name)) is None:
        raise Refused(_NO_FILE.fill(run=record.id, name=name), code="unknown-file")
    return path


def _is_own(path: Path) -> bool:
    """Not hidden, no link or junction, and with a name that an address can hold."""
    is_unicode = path.name.encode(errors="replace").decode() == path.name
    return not path.name.startswith(".") and is_unicode and os.path.realpath(path) == str(path)
