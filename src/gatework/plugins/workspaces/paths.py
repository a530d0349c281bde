"""Which paths a workspace may hold. The rules are the same on every system."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from gatework.system.windows_files import RESERVED, is_reserved
from gatework.types import Phrase, Refused

_MOST_CHARS, _MOST_NAME_BYTES = 1000, 255
_NOT_UNICODE = re.compile("[\ud800-\udfff]")
# macOS passes over these characters in a name, and Windows has a short name for `.git`.
_IGNORED = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_GIT = re.compile(r"(\.git|git~\d+)[. ]*(:.*)?", re.I)
_OUTSIDE = Phrase(
    "{path!r} is not a path in the workspace. Give one from its top, without `..`.",
    "{path!r} 不是工作区内的路径。请从工作区的根目录写起，且不要包含 `..`。",
)
_GITS_OWN = Phrase(
    "{path!r} belongs to git itself. Choose another path.",
    "{path!r} 是 git 自己使用的路径。请换一个路径。",
)
_IS_FOLDER = Phrase(
    "{path!r} is a folder. Name a file in it.", "{path!r} 是文件夹。请指定其中的文件。"
)
_UNDER_FILE = Phrase(
    "{path!r} lies under {name}, which is a file or a link. Choose a folder.",
    "{path!r} 的上级 {name} 是文件或链接。请改放到文件夹下。",
)
_COLLIDES = Phrase(
    "{path!r} would collide with {twin} on Windows or macOS. Spell it so.",
    "{path!r} 在 Windows 或 macOS 上会与 {twin} 冲突。请改用后者的写法。",
)


def confined(path: str) -> str:
    """Return `path` as git spells it, unless it leaves the workspace or enters `.git`."""
    plain = path.replace("\\", "/")
    parts = [part for part in plain.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or re.match("/|[A-Za-z]:", plain) or len(path) > _MOST_CHARS:
        raise _bad(path, _OUTSIDE)
    if any(_GIT.fullmatch(_IGNORED.sub("", part)) for part in parts):
        raise _bad(path, _GITS_OWN)
    return "/".join(parts)


def check_new(paths: Iterable[str], present: Collection[str]) -> None:
    """Refuse new files that some system could not check out beside those `present`."""
    files = set(present)
    folders = {folder for path in files for folder in _folders(path)}
    spellings = {_folded(name): name for name in (*files, *folders)}
    for path in paths:
        for part in path.split("/"):
            odd = is_reserved(part) or _NOT_UNICODE.search(part)
            if odd or len(part.encode()) > _MOST_NAME_BYTES:
                raise _bad(path, RESERVED)
        if path in folders:
            raise _bad(path, _IS_FOLDER)
        for name in (*_folders(path), path):
            if name in files:
                raise _bad(path, _UNDER_FILE, name=name)
            if name not in folders and (twin := spellings.setdefault(_folded(name), name)) != name:
                raise _bad(path, _COLLIDES, twin=twin)
        files.add(path)
        folders.update(_folders(path))


def _folders(path: str) -> list[str]:
    return [path[: slash.start()] for slash in re.finditer("/", path)]


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def _bad(path: str, fault: Phrase, **fields: str) -> Refused:
    return Refused(fault.fill(path=path[:200], **fields), code="bad-path")
