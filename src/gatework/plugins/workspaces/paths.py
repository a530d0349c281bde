"""Which paths a workspace may hold. The rules are the same on every system."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from gatework.types import Refused

_MOST_CHARS, _MOST_NAME_BYTES = 1000, 255
_NOT_PORTABLE = re.compile(
    r'[<>:"|?*\x00-\x1f\ud800-\udfff]|[. ]$'
    r"|^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)",
    re.I,
)
# macOS passes over these characters in a name, and Windows has a short name for `.git`.
_IGNORED = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_GIT = re.compile(r"(\.git|git~\d+)[. ]*(:.*)?", re.I)


def confined(path: str) -> str:
    """Return `path` as git spells it, unless it leaves the workspace or enters `.git`."""
    plain = path.replace("\\", "/")
    parts = [part for part in plain.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or re.match("/|[A-Za-z]:", plain) or len(path) > _MOST_CHARS:
        raise _bad(path, "is not a path in the workspace. Give one from its top, without `..`")
    if any(_GIT.fullmatch(_IGNORED.sub("", part)) for part in parts):
        raise _bad(path, "belongs to git itself. Choose another path")
    return "/".join(parts)


def check_new(paths: Iterable[str], present: Collection[str]) -> None:
    """Refuse new files that some system could not check out beside those `present`."""
    files = set(present)
    folders = {folder for path in files for folder in _folders(path)}
    spellings = {_folded(name): name for name in (*files, *folders)}
    for path in paths:
        for part in path.split("/"):
            if _NOT_PORTABLE.search(part) or len(part.encode()) > _MOST_NAME_BYTES:
                raise _bad(path, "cannot be a file's name on Windows. Choose a plainer name")
        if path in folders:
            raise _bad(path, "is a folder. Name a file in it")
        for name in (*_folders(path), path):
            if name in files:
                raise _bad(path, f"lies under {name}, which is a file or a link. Choose a folder")
            if name not in folders and (twin := spellings.setdefault(_folded(name), name)) != name:
                raise _bad(path, f"would collide with {twin} on Windows or macOS. Spell it so")
        files.add(path)
        folders.update(_folders(path))


def _folders(path: str) -> list[str]:
    return [path[: slash.start()] for slash in re.finditer("/", path)]


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def _bad(path: str, fault: str) -> Refused:
    return Refused(f"{path[:200]!r} {fault}.", code="bad-path")
