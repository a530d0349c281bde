"""A workspace is a value. Its files come from a commit and from the store, never from a disk."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from gatework.plugins.workspaces.diffs import file_diff, text_of
from gatework.plugins.workspaces.git import FILE, LINK, SUBMODULE, TreeEntry, listing, objects
from gatework.plugins.workspaces.paths import check_new, confined
from gatework.plugins.write_once_values import Reservations
from gatework.store import Database, Values
from gatework.types import Language, Phrase, Refused

MOST_FILE_BYTES = 25_000_000
MOST_CHANGES = 20_000
# Pruning keeps every blob whose hash follows this mark in any row.
_STORED = "$blob:"
_BOM = "\ufeff"
_TOO_MANY = Phrase(
    "A workspace may change {most} files at most. Split the work.",
    "一个工作区最多改动 {most} 个文件。请拆分这项工作。",
)
_NOT_PLAIN = Phrase(
    "{path} is a link or a submodule, which is not followed. Name a file.",
    "{path} 是链接或子模块，不会被跟随。请指定普通文件。",
)
_TOO_LARGE = Phrase(
    "{path} is over {megabytes} MB. Leave it out, or split it.",
    "{path} 超过 {megabytes} MB。请去掉或拆分该文件。",
)


@dataclass(frozen=True)
class Workspace:
    """The commit `base` of `repository`, with `changes`. With no repository, it starts empty.

    `changes` maps a path to the hash of its content in the store, or to None if it was deleted.
    """

    repository: str = ""
    base: str = ""
    changes: dict[str, str | None] = field(default_factory=dict)


class Trees:
    """These methods block, so call them in a thread. What is written lives as long as `run`."""

    def __init__(self, db: Database, run: str = "") -> None:
        self._db = db
        self._values = Values(db)
        self._run = run

    def entries(self, ws: Workspace) -> dict[str, TreeEntry]:
        entries = dict(listing(ws.repository, ws.base)) if ws.repository else {}
        for path, id in ws.changes.items():
            old = entries.pop(path, None)
            if id is not None:
                mode = old.mode if old and old.mode not in (LINK, SUBMODULE) else FILE
                entries[confined(path)] = TreeEntry(mode, id)
        return dict(sorted(entries.items()))

    def contents(self, repository: str, entries: Mapping[str, TreeEntry]) -> dict[str, bytes]:
        """A link's content is its target's name, and a submodule has none."""
        ids = {entry.id for entry in entries.values() if entry.mode != SUBMODULE}
        found = {id: self._load(id) for id in ids if id.startswith(_STORED)}
        found |= objects(repository, list(ids - found.keys()))
        return {path: found.get(entry.id, b"") for path, entry in entries.items()}

    def whole(self, ws: Workspace) -> dict[str, bytes]:
        """Return every plain file."""
        entries = self.entries(ws).items()
        plain = {path: entry for path, entry in entries if entry.mode not in (LINK, SUBMODULE)}
        return self.contents(ws.repository, plain)

    def read(self, ws: Workspace, path: str) -> bytes | None:
        path = confined(path)
        if (entry := self.entries(ws).get(path)) is None:
            return None
        _check_plain(path, entry)
        _check_size(path, entry.size)
        return self.contents(ws.repository, {path: entry})[path]

    def write(self, ws: Workspace, files: Mapping[str, str | bytes | None]) -> Workspace:
        """Text takes the line endings and byte order mark of the file that it replaces."""
        wanted = {confined(path): content for path, content in files.items()}
        present, base = self.entries(ws), self.entries(replace(ws, changes={}))
        written = {path: content for path, content in wanted.items() if content is not None}
        for path in written.keys() & present.keys():
            _check_plain(path, present[path])
        staying = [path for path in present if path in written or path not in wanted]
        if new := [path for path in written if path not in present]:
            check_new(new, staying)
        if len(ws.changes.keys() | wanted.keys()) > MOST_CHANGES:
            raise Refused(_TOO_MANY.fill(most=MOST_CHANGES))
        before = self.contents(ws.repository, _picked(present, written))
        original = self.contents(ws.repository, _picked(base, written))
        changes = {path: id for path, id in ws.changes.items() if path not in wanted}
        changes |= {path: None for path in wanted if path not in written and path in base}
        for path, content in written.items():
            data = _like(before.get(path, b""), content) if isinstance(content, str) else content
            _check_size(path, len(data))
            if data != original.get(path):
                changes[path] = self._keep(data)
        return replace(ws, changes=dict(sorted(changes.items())))

    def diff(self, ws: Workspace, since: Workspace | None = None, language: Language = "en") -> str:
        """Return what differs from `since`, which is the workspace's own base unless given."""
        since = since or replace(ws, changes={})
        old, new = self.entries(since), self.entries(ws)
        paths = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
        before = self.contents(since.repository, _picked(old, paths))
        after = self.contents(ws.repository, _picked(new, paths))
        lines: list[str] = []
        for path in paths:
            modes = (old[path].mode if path in old else "", new[path].mode if path in new else "")
            if modes[0] != modes[1] or before[path] != after[path]:
                was, now = before.get(path, b""), after.get(path, b"")
                lines += file_diff(path, modes, was, now, language)
        return "".join(lines)

    def _keep(self, content: bytes) -> str:
        with self._db.transaction():
            digest = self._values.dump_bytes(content)
            # Until the step ends, no other row refers to it.
            Reservations(self._db, self._run).settle(digest, _STORED + digest)
        return _STORED + digest

    def _load(self, id: str) -> bytes:
        return self._values.load_bytes(id.removeprefix(_STORED))


def ending_of(text: str) -> str:
    """Return the line ending that most lines have."""
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def _like(old: bytes, text: str) -> bytes:
    before = text_of(old) or ""
    if ending_of(before) == "\r\n":
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    if before.startswith(_BOM):
        text = _BOM + text.removeprefix(_BOM)
    return text.encode(errors="backslashreplace")


def _picked(entries: Mapping[str, TreeEntry], paths: Iterable[str]) -> dict[str, TreeEntry]:
    return {path: entries[path] for path in paths if path in entries}


def _check_plain(path: str, entry: TreeEntry) -> None:
    if entry.mode in (LINK, SUBMODULE):
        raise Refused(_NOT_PLAIN.fill(path=path), code="bad-path")


def _check_size(path: str, size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise Refused(_TOO_LARGE.fill(path=path, megabytes=MOST_FILE_BYTES // 10**6))
