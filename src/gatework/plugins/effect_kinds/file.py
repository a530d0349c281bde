"""The effect `file`: write one text file.

A change is `{"folder", "path", "text"}`, with `path` inside `folder`. An option is
`{"title", "offset", "text"}`: text that the reviewer may have inserted at that offset.
"""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

from gatework.effects.types import Proposal
from gatework.store import write_atomically
from gatework.system.windows_files import RESERVED, is_reserved, patiently
from gatework.types import Draft, GateworkError, Json, Phrase, Refused

_EDITED = Phrase(
    "{path} was edited or removed after it landed, so undo left everything as it is. "
    "If you no longer want the file, delete it yourself.",
    "{path} 写入后被修改或删除过，因此撤销没有做任何改动。如果不再需要该文件，请自行删除。",
)
_OUTSIDE = Phrase(
    "{path} is outside {folder}. Propose a path inside that folder.",
    "{path} 不在 {folder} 之内。请改用该文件夹内的路径。",
)


class FileEffect:
    all_or_nothing = True

    def observe(self, draft: Draft) -> Json:
        path = _path(draft)
        names = path.relative_to(draft.change["folder"]).parts
        # There, `a:b` would be a hidden stream of the file `a`, and `con.md` the console.
        if sys.platform == "win32" and any(map(is_reserved, names)):
            raise Refused(RESERVED.fill(path=draft.change["path"]), code="bad-path")
        content = _read(path)
        # Latin-1 maps bytes to text and back, so an undo restores any file exactly.
        return None if content is None else content.decode("latin-1")

    def preview(self, proposal: Proposal) -> str:
        text: str = proposal.draft.change["text"]
        kept = [option for key, option in proposal.draft.options.items() if key in proposal.kept]
        kept.sort(key=lambda option: option["offset"])
        for option in reversed(kept):
            text = text[: option["offset"]] + option["text"] + text[option["offset"] :]
        return text

    def apply(self, proposal: Proposal) -> None:
        write_atomically(_path(proposal.draft), self._content(proposal))

    def read_back(self, proposal: Proposal) -> Json | None:
        path, content = _path(proposal.draft), self._content(proposal)
        if _read(path) != content:
            return None
        return {"path": str(path), "sha256": hashlib.sha256(content).hexdigest()}

    def undo(self, proposal: Proposal) -> None:
        folder, path = Path(proposal.draft.change["folder"]), _path(proposal.draft)
        before = None if proposal.found is None else proposal.found.encode("latin-1")
        written = _find(self._content(proposal), path, folder)
        if written is None:
            if before is not None and _read(path) == before:
                return
            raise GateworkError(_EDITED.fill(path=path), code="edited")
        if before is not None:
            write_atomically(written, before)
            return
        patiently(written.unlink)
        if written == path and path.parent != folder:
            with suppress(OSError):  # The folder holds other files.
                path.parent.rmdir()

    def _content(self, proposal: Proposal) -> bytes:
        return self.preview(proposal).encode(errors="backslashreplace")


def _path(draft: Draft) -> Path:
    folder = Path(draft.change["folder"])
    path = Path(os.path.normpath(folder / draft.change["path"]))
    if not folder.is_absolute() or not path.is_relative_to(folder):
        raise GateworkError(_OUTSIDE.fill(path=path, folder=folder))
    return path


def _read(path: Path) -> bytes | None:
    try:
        return patiently(path.read_bytes)
    except (FileNotFoundError, NotADirectoryError):
        return None


def _find(content: bytes, path: Path, folder: Path) -> Path | None:
    """Return the file that holds `content`: at `path`, or wherever in `folder` it was moved."""
    if path.exists():
        return path if _read(path) == content else None
    for other in folder.rglob(f"*{path.suffix}"):
        if other.is_file() and other.stat().st_size == len(content) and _read(other) == content:
            return other
    return None
