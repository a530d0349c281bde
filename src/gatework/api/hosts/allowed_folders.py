"""What a client may name: public links, and paths in the folders that the user gave."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from gatework.flow import Workflow
from gatework.plugins.tools.read_scope import Scope
from gatework.runtime.settings import Settings
from gatework.sources.failures import NotRead
from gatework.types import Json, Refused

# Only a link alone: with other words beside it, it could be taken for a path later.
_LINK = re.compile(r"https?://[\w!-~]+", re.IGNORECASE)
PLACES = ("path", "paths", "folder")
_WILDCARD = re.compile(r"[*?]")


class Folders:
    """`remedy` tells how to give a folder. Those in `own` come last, and need not exist yet."""

    def __init__(
        self, given: Sequence[Path], settings: Settings, remedy: str, own: Sequence[Path] = ()
    ) -> None:
        self.given = [_absolute(Path.cwd(), str(folder)) for folder in (*given, *own)]
        for folder in self.given[: len(given)]:
            if not folder.is_dir():
                raise Refused(f"{folder} is not a folder. Name the folders that may be read.")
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

    def source(self, location: Json) -> str:
        """Admit a link, a file, a folder or a pattern."""
        return str(location if self._is_link(location) else self._tree(location))

    def _file(self, location: Json) -> str:
        if self._is_link(location):
            return str(location)
        path = self._tree(location)
        # A workflow may let its agent read what lies beside a file, as `compare` does.
        if not any(path.parent.is_relative_to(root) for root in self._scope.roots.values()):
            raise Refused(f"{location} is a folder. Name a file in it.", code="outside-folders")
        return str(path)

    def _is_link(self, location: Json) -> bool:
        return bool(self.given and isinstance(location, str) and _LINK.fullmatch(location))

    def _tree(self, location: Json) -> Path:
        if not self.given:
            message = f"No folder was given, so nothing is read. {self._remedy}"
            raise Refused(message, code="outside-folders")
        if not isinstance(location, str) or not location.strip() or re.search("\0|://", location):
            raise Refused(f"{location!r} is no path. Give a path, or an http(s) link alone.")
        top = path = self._real(_absolute(self.given[0], location))
        if not os.path.lexists(path) and _WILDCARD.search(str(path)):
            top = self._real(next(one for one in path.parents if not _WILDCARD.search(str(one))))
        self._check_links(top)
        return path

    def _real(self, path: Path) -> Path:
        # The spelling is judged first: on Windows, to resolve \\host\share is to call that host.
        why = "is outside the folders that were given"
        for name, root in self._spellings:
            if path.is_relative_to(root):
                try:
                    return self._scope.locate(f"{name}/{path.relative_to(root).as_posix()}")
                except NotRead:
                    why = "is hidden, is Gatework's own, or leads out of the given folders"
        folders = ", ".join(map(str, self.given))
        raise Refused(f"{path} {why} ({folders}). {self._remedy}", code="outside-folders")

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
