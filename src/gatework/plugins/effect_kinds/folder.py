"""The effect `folder`: a workspace's files, written into a folder of the user's.

A change is `{"folder", "workspace", "summary"}`. What is observed maps each path that would be
written or removed to its content in base64, or to None where there is no file.
"""

import base64
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from gatework.effects import Proposal, Proposals
from gatework.plugins.workspaces.trees import MOST_FILE_BYTES, Trees, Workspace
from gatework.store import Database, write_atomically
from gatework.system.windows_files import patiently
from gatework.types import Draft, GateworkError, Json, Phrase, Refused

_Files = Mapping[str, bytes | None]
_EDITED = Phrase(
    "{path} was changed after it landed, so undo left everything as it is. "
    "Undo any later save first, or move that file away.",
    "{path} 写入后又被修改过，因此撤销没有做任何改动。请先撤销之后的保存，或移走该文件。",
)
_BEHIND_LINK = Phrase(
    "{file} lies behind a link. Remove the link, or choose another folder.",
    "{file} 的路径经过了链接。请移除该链接，或换一个文件夹。",
)
_IN_THE_WAY = Phrase(
    "Something else is in the way of {file}. Move it, or choose another folder.",
    "{file} 的位置已被其他文件或文件夹占用。请移走它，或换一个文件夹。",
)
_TOO_LARGE = Phrase(
    "{file} is too large to keep for an undo. Move it away first.",
    "{file} 太大，无法留存备份以供撤销。请先移走它。",
)


class FolderEffect:
    def __init__(self, db: Database) -> None:
        self._trees = Trees(db)
        self._proposals = Proposals(db)

    def observe(self, draft: Draft) -> Json:
        folder, wanted = _folder(draft), self._files(draft)
        found = {path: _read(folder, path) for path in wanted}
        for earlier in self._proposals.landed(draft.subject):
            if earlier.draft.kind == draft.kind and _folder(earlier.draft) == folder:
                before = _before(earlier)
                for path, content in self._files(earlier.draft).items():
                    # A file that was there already, or was edited since, is the user's.
                    ours = path not in wanted and before[path] != content
                    if ours and (folder / path).is_file() and _read(folder, path) == content:
                        found[path] = content
        return {
            path: None if content is None else base64.b64encode(content).decode()
            for path, content in sorted(found.items())
        }

    def preview(self, proposal: Proposal) -> str:
        before, lines = _before(proposal), [f"{_folder(proposal.draft)}"]
        for path, content in self._after(proposal).items():
            old = before[path]
            mark = (
                "-" if content is None else "+" if old is None else "=" if old == content else "~"
            )
            lines.append(f"  {mark} {path}" + (f" ({len(content):,} B)" if content else ""))
        return "\n\n".join(filter(None, [proposal.draft.change["summary"], "\n".join(lines)]))

    def apply(self, proposal: Proposal) -> None:
        _change(_folder(proposal.draft), _before(proposal), self._after(proposal))

    def read_back(self, proposal: Proposal) -> Json | None:
        folder, after = _folder(proposal.draft), self._after(proposal)
        if any(_read(folder, path) != content for path, content in after.items()):
            return None
        written = [path for path, content in after.items() if content is not None]
        return {"path": str(folder), "files": written}

    def undo(self, proposal: Proposal) -> None:
        folder, before, after = _folder(proposal.draft), _before(proposal), self._after(proposal)
        now = {path: _read(folder, path) for path in after if before[path] != after[path]}
        for path, content in now.items():
            if content not in (before[path], after[path]):
                raise GateworkError(_EDITED.fill(path=folder / path), code="edited")
        _change(folder, now, {path: before[path] for path in now})

    def _files(self, draft: Draft) -> dict[str, bytes]:
        return self._trees.whole(Workspace(**draft.change["workspace"]))

    def _after(self, proposal: Proposal) -> _Files:
        files = self._files(proposal.draft)
        return {path: files.get(path) for path in proposal.found}


def _folder(draft: Draft) -> Path:
    return Path(draft.change["folder"])


def _before(proposal: Proposal) -> _Files:
    found = proposal.found.items()
    return {path: None if text is None else base64.b64decode(text) for path, text in found}


def _read(folder: Path, path: str) -> bytes | None:
    file = folder / path
    if Path(os.path.realpath(file)) != file:
        raise Refused(_BEHIND_LINK.fill(file=file))
    if any(above.is_file() for above in file.parents) or (file.exists() and not file.is_file()):
        raise Refused(_IN_THE_WAY.fill(file=file))
    if not file.exists():
        return None
    if file.stat().st_size > MOST_FILE_BYTES:
        raise Refused(_TOO_LARGE.fill(file=file))
    return patiently(file.read_bytes)


def _change(folder: Path, old: _Files, new: _Files) -> None:
    """Change every file, or put back those already changed."""
    done = []
    # Removals first: where case is ignored, an old name and a new one may be the same file.
    order = sorted(new, key=lambda path: new[path] is not None)
    try:
        for path in order:
            if old[path] != new[path] or _read(folder, path) != new[path]:
                _put(folder, path, new[path])
                done.append(path)
    except (OSError, GateworkError):
        for path in reversed(done):
            _put(folder, path, old[path])
        raise


def _put(folder: Path, path: str, content: bytes | None) -> None:
    if content is not None:
        write_atomically(folder / path, content)
        return
    patiently((folder / path).unlink, missing_ok=True)
    with suppress(OSError):  # The folder holds other files.
        for above in Path(path).parents[:-1]:
            (folder / above).rmdir()
