"""The effect `file`: write one text file.

A change is `{"folder", "path", "text"}`, with `path` inside `folder`. It may have `"beside"`, a
list of `{"path", "text"}`: further files in that folder, which land and are undone with it. An
option is `{"title", "offset", "text"}`: text that the reviewer may have inserted at that offset.
"""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path

from gatework.effects.file_changes import as_bytes, encoded, files_beside, folder_of, path_of, read
from gatework.effects.types import Proposal
from gatework.store import write_atomically
from gatework.system.windows_files import RESERVED, is_reserved, patiently
from gatework.text.vault_links import root_of
from gatework.types import Draft, GateworkError, Json, Phrase, Refused

_EDITED = Phrase(
    "{path} was edited or removed after it landed, so undo left everything as it is. "
    "If you no longer want the file, delete it yourself.",
    "{path} 写入后被修改或删除过，因此撤销没有做任何改动。如果不再需要该文件，请自行删除。",
)
_IN_THE_WAY = Phrase(
    "{path} holds something else, so nothing was written. Move or rename it, and try again.",
    "{path} 已有其他内容，因此没有写入任何文件。请移走或重命名该文件后重试。",
)
_TWICE = Phrase(
    "The change to {path} names one file twice. Give each file in `beside` a path of its own.",
    "对 {path} 的改动两次指定了同一个文件。请给 `beside` 中的每个文件各自的路径。",
)


class FileEffect:
    all_or_nothing = True

    def observe(self, draft: Draft) -> Json:
        path, folder = path_of(draft), folder_of(draft)
        paths = [path, *files_beside(draft)]
        if len(set(paths)) <= len(draft.change.get("beside", ())):
            raise Refused(_TWICE.fill(path=path), code="bad-path")
        for name in (one.relative_to(folder) for one in paths):
            # There, `a:b` would be a hidden stream of the file `a`, and `con.md` the console.
            if sys.platform == "win32" and any(map(is_reserved, name.parts)):
                raise Refused(RESERVED.fill(path=name.as_posix()), code="bad-path")
        content = read(path)
        return None if content is None else content.decode("latin-1")

    def preview(self, proposal: Proposal) -> str:
        text: str = proposal.draft.change["text"]
        kept = [option for key, option in proposal.draft.options.items() if key in proposal.kept]
        kept.sort(key=lambda option: option["offset"])
        for option in reversed(kept):
            text = text[: option["offset"]] + option["text"] + text[option["offset"] :]
        return text

    def apply(self, proposal: Proposal) -> None:
        beside = files_beside(proposal.draft)
        for path, content in beside.items():
            if read(path) not in (None, content, _found_at(path, proposal)):
                raise Refused(_IN_THE_WAY.fill(path=path), code="in-the-way")
        try:
            for path, content in beside.items():
                if read(path) != content:
                    write_atomically(path, content)
            # Last, so that the main file is never there without the others.
            write_atomically(path_of(proposal.draft), self._content(proposal))
        except OSError:
            with suppress(OSError):
                _undo_beside(proposal)
            raise

    def read_back(self, proposal: Proposal) -> Json | None:
        path, content = path_of(proposal.draft), self._content(proposal)
        files = {path: content, **files_beside(proposal.draft)}
        if any(read(one) != written for one, written in files.items()):
            return None
        return {"path": str(path), "sha256": hashlib.sha256(content).hexdigest()}

    def undo(self, proposal: Proposal) -> None:
        folder, path = folder_of(proposal.draft), path_of(proposal.draft)
        before = as_bytes(proposal.found)
        written = _find(self._content(proposal), path, root_of(folder))
        # An interrupted undo has put the old text back where the file had been moved to.
        is_back = before is not None and (
            read(path) == before
            or (proposal.state == "unknown" and _find(before, path, root_of(folder)))
        )
        if written is None and not is_back:
            raise GateworkError(_EDITED.fill(path=path), code="edited")
        # First, since an interrupted undo counts as finished once the main file is back.
        _undo_beside(proposal)
        if written is not None:
            _put_back(written, before, folder, tidy=written == path)

    def _content(self, proposal: Proposal) -> bytes:
        return encoded(self.preview(proposal))


def _found_at(path: Path, proposal: Proposal) -> bytes | None:
    return as_bytes(proposal.around.get("beside", {}).get(str(path)))


def _undo_beside(proposal: Proposal) -> None:
    """One that was moved is not looked for: a file with its bytes may be the user's original."""
    for path, content in files_beside(proposal.draft).items():
        if read(path) == content != (before := _found_at(path, proposal)):
            _put_back(path, before, folder_of(proposal.draft))


def _put_back(path: Path, before: bytes | None, folder: Path, *, tidy: bool = True) -> None:
    if before is not None:
        write_atomically(path, before)
        return
    patiently(path.unlink)
    if tidy and path.parent != folder:
        with suppress(OSError):  # The folder holds other files.
            path.parent.rmdir()


def _find(content: bytes, path: Path, folder: Path) -> Path | None:
    """Return the file that holds `content`: at `path`, or wherever in `folder` it was moved."""
    if path.exists():
        return path if read(path) == content else None
    for other in folder.rglob(f"*{path.suffix}"):
        if other.is_file() and other.stat().st_size == len(content) and read(other) == content:
            return other
    return None
