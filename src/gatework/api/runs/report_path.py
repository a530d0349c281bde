"""Where a check's report may be written, decided before any work is paid for."""

import os
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from gatework.system.files import absolute
from gatework.types import Phrase, Refused

_NOT_HTML = Phrase(
    "{path} is no name for a report. End it with .html.",
    "{path} 不能用作报告的文件名，请以 .html 结尾。",
)
_NO_FOLDER = Phrase(
    "{path} cannot be written: its folder does not exist. Make the folder, or choose another.",
    "无法写入 {path}：所在文件夹不存在。请先创建，或换一个位置。",
)
_NOT_WRITABLE = Phrase(
    "{path} is a folder, or cannot be written. Choose another name or place for the report.",
    "{path} 是文件夹或无法写入。请为报告换一个名称或位置。",
)
_IS_READ = Phrase(
    "{path} is the text or one of its sources. Choose another name for the report.",
    "{path} 是要核查的文本或它的来源。请为报告换一个名称。",
)
_AMONG_SOURCES = Phrase(
    "{path} is among the sources ({source}), so the next check would take the report for "
    "evidence. Choose a place outside them.",
    "{path} 位于来源（{source}）之中，下次核查会把报告当作证据。请换到来源以外的位置。",
)


def report_path(report: str | Path, read: Sequence[str | Path]) -> Path:
    """Return where `report` leads, or refuse it. `read` has the text and the sources."""

    def refusal(words: Phrase, source: str | Path = "") -> Refused:
        return Refused(words.fill(path=report, source=source), code="bad-report")

    if "\0" in str(report) or Path(report).suffix.lower() not in (".html", ".htm"):
        raise refusal(_NOT_HTML)
    path = Path(os.path.realpath(absolute(report)))
    if not os.path.isdir(path.parent):  # noqa: PTH112 - `Path.is_dir` raises for a long name
        raise refusal(_NO_FOLDER)
    for location in read:
        if "://" in os.fspath(location):
            continue
        real = Path(os.path.realpath(absolute(location)))
        if _same(real, path):
            raise refusal(_IS_READ)
        if any(_same(real, folder) for folder in path.parents) or _matches(path, real):
            raise refusal(_AMONG_SOURCES, location)
    try:
        _try_writing(path)
    except OSError as error:
        raise refusal(_NOT_WRITABLE) from error
    return path


def _same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return one == other


def _matches(path: Path, pattern: Path) -> bool:
    """Say whether a pattern of sources takes in `path`, or a folder that holds it."""
    if "**" in pattern.parts:
        return fnmatch(str(path), str(pattern).replace(f"**{os.sep}", "*"))
    both = zip(path.parts, pattern.parts, strict=False)
    return len(pattern.parts) <= len(path.parts) and all(fnmatch(a, b) for a, b in both)


def _try_writing(path: Path) -> None:
    """Only trying tells: Windows has its own rules for names and rights."""
    existed = path.exists()
    path.open("ab").close()
    if not existed:
        path.unlink()
    elif not os.access(path.parent, os.W_OK):
        raise PermissionError(path.parent)
