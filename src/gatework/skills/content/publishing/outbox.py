"""The target that writes each post to a file, for the user to paste."""

import hashlib
from pathlib import Path
from typing import Any

from gatework import Draft, GateworkError, Phrase, Proposal

_AT = Phrase("[To publish at {at}]", "[计划发布时间：{at}]")
_EDITED = Phrase(
    "{path} was edited, so it was left as it is. Move or delete it yourself.",
    "{path} 已被修改，因此保持原样。请自行移走或删除。",
)


class Outbox:
    def observe(self, draft: Draft) -> str | None:
        path = Path(draft.change["path"])
        return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None

    def apply(self, proposal: Proposal) -> None:
        path = self._unedited(proposal)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.part")
        partial.write_bytes(_content(proposal.draft))
        partial.replace(path)

    def read_back(self, proposal: Proposal) -> dict[str, Any] | None:
        path = Path(proposal.draft.change["path"])
        there = path.is_file() and path.read_bytes() == _content(proposal.draft)
        return {"target": "outbox", "path": str(path)} if there else None

    def undo(self, proposal: Proposal) -> None:
        self._unedited(proposal).unlink(missing_ok=True)

    def _unedited(self, proposal: Proposal) -> Path:
        path = Path(proposal.draft.change["path"])
        if path.exists() and not self.read_back(proposal):
            raise GateworkError(_EDITED.fill(path=path), code="edited")
        return path


def _content(draft: Draft) -> bytes:
    change = draft.change
    blocks = [_AT.say(change["reviewer_language"], at=change["at"])] if change["at"] else []
    blocks += [change["title"]] if change["title"] else []
    total = len(change["parts"])
    for number, part in enumerate(change["parts"], 1):
        blocks += [f"--- {number}/{total} ---", part] if total > 1 else [part]
    return ("\n\n".join(blocks) + "\n").encode()
