"""Which files an agent may read.

A path is `NAME` or `NAME/relative/file`, where `NAME` is a grant. It is judged twice: as it is
spelled, and then where it really leads.
"""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from gatework.sources.failures import FailureKind, NotRead
from gatework.types import Phrase, Refused

_OUTSIDE = FailureKind(
    "outside-grant",
    "It is outside what was granted. A path begins with one of: {names}.",
    "它不在授权范围内。路径必须以下列名称之一开头：{names}。",
)
_HIDDEN = FailureKind(
    "outside-grant",
    "Hidden files and Gatework's own are not read, unless granted by name.",
    "隐藏文件和 Gatework 自己的文件不会被读取，除非单独授权。",
)
# On Windows these mean a drive, a stream, another spelling of a name, or a device.
_ALIAS = re.compile(r"[:\0]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)", re.I)
_WINDOWS_HIDDEN = 0x2
_BAD_NAME = Phrase(
    "{name!r} cannot name a grant. Use a name without slashes.",
    "{name!r} 不能用作授权的名称。请使用不含斜杠的名称。",
)
_NO_GRANTS = Phrase("(nothing was granted)", "（没有任何授权）")


class Scope:
    def __init__(self, grants: Mapping[str, Path], home: Path) -> None:
        for name in grants:
            if name in ("", ".", "..") or "/" in name or "\\" in name:
                raise Refused(_BAD_NAME.fill(name=name))
        self.roots = {name: _real(Path(grants[name]).expanduser()) for name in sorted(grants)}
        self._home = _real(home)

    def locate(self, path: str) -> Path:
        """Return where `path` really leads, or raise `NotRead`. The file need not exist."""
        outside = _OUTSIDE(names=", ".join(self.roots) or _NO_GRANTS)
        name, *rest = path.replace("\\", "/").removeprefix("./").split("/")
        rest = [part for part in rest if part not in ("", ".")]
        if name not in self.roots or ".." in rest:
            raise outside
        root = self.roots[name]
        spelled = root.joinpath(*rest)
        # Elsewhere than on Windows, a file may really be called "Notes: May".
        if any(map(_ALIAS.search, rest)) and (os.name == "nt" or not os.path.lexists(spelled)):
            raise outside
        real = _real(spelled)
        if not real.is_relative_to(root):
            raise outside
        below = [place for place in (real, *real.parents) if root in place.parents]
        own = self._home in (root, *below)
        if own or any(part.startswith(".") for part in rest) or any(map(_hidden, below)):
            raise _HIDDEN()
        return real

    def files(self, path: str) -> Iterator[str]:
        """Yield every file in scope at or below `path`, those nearest to it first."""
        folders, seen = [path.replace("\\", "/").rstrip("/")], set()
        if not (start := self.locate(path)).is_dir():
            yield from folders if start.exists() else ()
            return
        for folder in folders:
            # A link may lead back to a folder above it.
            if (real := self.locate(folder)) in seen:
                continue
            seen.add(real)
            try:
                names = sorted(entry.name for entry in real.iterdir())
            except OSError:
                # Listed like a file, so that reading it says why it cannot be opened.
                yield folder
                continue
            for child in (f"{folder}/{name}" for name in names):
                try:
                    is_folder = self.locate(child).is_dir()
                except (NotRead, OSError):
                    continue
                if is_folder:
                    folders.append(child)
                else:
                    yield child


def _real(path: Path) -> Path:
    # Unlike Path.resolve, this does not raise at a loop of links.
    return Path(os.path.realpath(path))


def _hidden(path: Path) -> bool:
    try:
        attributes = getattr(path.lstat(), "st_file_attributes", 0)
    except (OSError, ValueError):
        attributes = 0
    return path.name.startswith(".") or bool(attributes & _WINDOWS_HIDDEN)
