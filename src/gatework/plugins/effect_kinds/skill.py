"""The effect `skill`: a new folder of workflows and cards, which appears whole or not at all.

A change is `{"folder", "files", "outline"}`. `files` has each text by its path in the folder, and
`outline` is what the reviewer reads first.
"""

import shutil
from pathlib import Path

from gatework.effects import Proposal
from gatework.store import write_atomically
from gatework.system.windows_files import patiently
from gatework.types import Draft, GateworkError, Json, Phrase, Refused

_EXISTS = Phrase(
    "{folder} exists already. Move it, or choose another name.",
    "{folder} 已存在。请移走它，或换一个名称。",
)
_NOT_MADE = Phrase(
    "{folder} cannot be made: {cause}. Check permissions and free space.",
    "无法创建 {folder}：{cause}。请检查权限和剩余空间。",
)
_EDITED = Phrase(
    "{folder} was edited or removed after it was saved, so undo left everything as it is. "
    "If you no longer want the skill, delete the folder yourself.",
    "{folder} 保存后被修改或删除过，因此撤销没有做任何改动。如果不再需要该技能，"
    "请自行删除这个文件夹。",
)


class SkillEffect:
    all_or_nothing = True

    def observe(self, draft: Draft) -> Json:
        return Path(draft.change["folder"]).exists()

    def preview(self, proposal: Proposal) -> str:
        change = proposal.draft.change
        files = (f"--- {path} ---\n{text}" for path, text in change["files"].items())
        return "\n".join([change["outline"], "", *files])

    def admit(self, draft: Draft) -> None:
        if self.observe(draft):
            folder = draft.change["folder"]
            raise Refused(_EXISTS.fill(folder=folder))

    def apply(self, proposal: Proposal) -> None:
        self.admit(proposal.draft)
        folder = Path(proposal.draft.change["folder"])
        scratch = _scratch(proposal)
        try:
            write_files(scratch, proposal.draft.change["files"])
            patiently(scratch.rename, folder)
        except OSError as error:
            raise GateworkError(_NOT_MADE.fill(folder=folder, cause=error.strerror)) from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def read_back(self, proposal: Proposal) -> Json | None:
        folder, files = proposal.draft.change["folder"], proposal.draft.change["files"]
        return {"folder": folder} if _holds(Path(folder), files) else None

    def undo(self, proposal: Proposal) -> None:
        folder = Path(proposal.draft.change["folder"])
        if not _holds(folder, proposal.draft.change["files"]):
            raise GateworkError(_EDITED.fill(folder=folder), code="edited")
        # Moved away first: a file that cannot be deleted must not leave half a skill.
        patiently(folder.rename, _scratch(proposal))
        shutil.rmtree(_scratch(proposal), ignore_errors=True)


def write_files(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        write_atomically(folder / path, _bytes(text))


def _scratch(proposal: Proposal) -> Path:
    # A folder whose name begins with a dot is no skill.
    return Path(proposal.draft.change["folder"]).with_name(f".{proposal.id}")


def _holds(folder: Path, files: dict[str, str]) -> bool:
    found = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return found == {folder / path: _bytes(text) for path, text in files.items()}


def _bytes(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
