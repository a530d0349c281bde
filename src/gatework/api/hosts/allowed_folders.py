"""What a client may name: public links, and paths in the folders that the user gave."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from gatework.flow import Workflow
from gatework.plugins.tools.read_scope import Scope
from gatework.runtime.settings import Settings
from gatework.sources.failures import NotRead
from gatework.types import Json, Phrase, Refused

# Only a link alone: with other words beside it, it could be taken for a path later.
_LINK = re.compile(r"https?://[\w!-~]+", re.IGNORECASE)
PLACES = ("path", "paths", "folder")
_WILDCARD = re.compile(r"[*?]")
_NO_FOLDER = Phrase(
    "{folder} is not a folder. Name the folders that may be read.",
    "{folder} 不是文件夹。请指定允许读取的文件夹。",
)
_IS_FOLDER = Phrase(
    "{location} is a folder. Name a file in it.", "{location} 是文件夹。请指定其中的文件。"
)
_NONE_GIVEN = Phrase(
    "No folder was given, so nothing is read. {remedy}",
    "没有指定任何文件夹，因此不会读取任何内容。{remedy}",
)
_NO_PATH = Phrase(
    "{location!r} is no path. Give a path, or an http(s) link alone.",
    "{location!r} 不是路径。请给出路径，或单独一个 http(s) 链接。",
)
_OUTSIDE = Phrase("is outside the folders that were given", "不在已指定的文件夹之内")
_HIDDEN = Phrase(
    "is hidden, is Gatework's own, or leads out of the given folders",
    "是隐藏的、属于 Gatework 自身，或指向已指定的文件夹之外",
)
_REFUSED = Phrase("{path} {why} ({folders}). {remedy}", "{path} {why}（{folders}）。{remedy}")


class Folders:
    """`remedy` tells how to give a folder. Those in `own` come last, and need not exist yet."""

    def __init__(
        self, given: Sequence[Path], settings: Settings, remedy: Phrase, own: Sequence[Path] = ()
    ) -> None:
        self.given = [_absolute(Path.cwd(), str(folder)) for folder in (*given, *own)]
        for folder in self.given[: len(given)]:
            if not folder.is_dir():
                raise Refused(_NO_FOLDER.fill(folder=folder))
        self._remedy = remedy
        self._settings = settings
        self._scope = Scope({str(n): one for n, one in enumerate(self.given)}, settings.home)
        self._spellings = [
            (name, spelling)
            for name, real in self._scope.roots.items()
            for spelling in (real, self.given[int(name)])
        ]

    def inputs(self, workflow: Workflow, given: Mapping[str, Json]) -> dict[str, Json]:
        """Return `given` with each place, a default too, admitted and spelled as it really is."""
        inputs = dict(given)
        for name, declared in workflow.inputs.items():
            value = given.get(name)
            if value is None:
                value = getattr(self._settings, declared.setting, None) or declared.default
            if value is None:
                continue
            if declared.type in PLACES:
                inputs[name] = self.admit(declared.type, value)
        return inputs

    def admit(self, type: str, value: Json) -> Json:
        """Return the value of an input of this type, with each place admitted."""
        if type == "paths":
            return [*map(self.source, value if isinstance(value, list) else [value])]
        if type == "path":
            return self._file(value)
        return str(self._tree(value)) if type == "folder" else value

    def admits(self, location: str) -> bool:
        try:
            self._tree(location)
        except Refused:
            return False
        return True

    def source(self, location: Json) -> str:
        """Admit a link, a file, a folder or a pattern."""
        return str(location if self._is_link(location) else self._tree(location))

    def _file(self, location: Json) -> str:
        if self._is_link(location):
            return str(location)
        path = self._tree(location)
        # A workflow may let its agent read what lies beside a file, as `compare` does.
        if not any(path.parent.is_relative_to(root) for root in self._scope.roots.values()):
            raise Refused(_IS_FOLDER.fill(location=location), code="outside-folders")
        return str(path)

    def _is_link(self, location: Json) -> bool:
        return bool(self.given and isinstance(location, str) and _LINK.fullmatch(location))

    def _tree(self, location: Json) -> Path:
        if not self.given:
            message = _NONE_GIVEN.fill(remedy=self._remedy)
            raise Refused(message, code="outside-folders")
        if not isinstance(location, str) or not location.strip() or re.search("\0|://", location):
            raise Refused(_NO_PATH.fill(location=location))
        top = path = self._real(_absolute(self.given[0], location))
        if not os.path.lexists(path) and _WILDCARD.search(str(path)):
            top = self._real(next(one for one in path.parents if not _WILDCARD.search(str(one))))
        self._check_links(top)
        return path

    def _real(self, path: Path) -> Path:
        # The spelling is judged first: on Windows, to resolve \\host\share is to call that host.
        why = _OUTSIDE
        for name, root in self._spellings:
            if path.is_relative_to(root):
                try:
                    return self._scope.locate(f"{name}/{path.relative_to(root).as_posix()}")
                except NotRead:
                    why = _HIDDEN
        folders = ", ".join(map(str, self.given))
        raise Refused(
            _REFUSED.fill(path=path, why=why, folders=folders, remedy=self._remedy),
            code="outside-folders",
        )

    def _check_links(self, top: Path) -> None:
        """Refuse a folder in which a symbolic link or a junction leads out."""
        waiting, seen = [top], {top}
        while waiting:
            try:
                entries = [one for one in os.scandir(waiting.pop()) if one.name[0] != "."]
            except OSError:
                continue  # A file, or a folder that the run cannot list either.
            for path in (Path(one) for one in entries if one.is_symlink() or one.is_dir()):
                real = path if Path(os.path.realpath(path)) == path else self._real(path)
                if real not in seen:
                    seen.add(real)
                    waiting.append(real)


def _absolute(base: Path, location: str) -> Path:
    # Unlike Path's, this leaves an unknown `~name` alone.
    return Path(os.path.normpath(base / os.path.expanduser(location)))  # noqa: PTH111
