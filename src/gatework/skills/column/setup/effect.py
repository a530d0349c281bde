"""The effect that writes the pipeline's settings.

It is a kind of its own because the file names commands: it may lie in the home, where no `file`
proposal can write, and `[allow]` never approves it in advance.
"""

import os
from difflib import unified_diff
from pathlib import Path

from gatework import Draft, EffectTools, GateworkError, Phrase, Proposal, effect
from gatework.text.charset import decode

KIND = "column.settings"
_EDITED = Phrase(
    "{file} was edited after it landed, so undo left it as it is. Change it yourself.",
    "{file} 写入后被修改过，因此撤销没有改动它。请自行修改。",
)


@effect(KIND)
class SettingsEffect:
    label = Phrase("Settings", "设置")
    all_or_nothing = True

    def __init__(self, tools: EffectTools) -> None:
        pass

    def observe(self, draft: Draft) -> str | None:
        """Return the file's bytes as Latin-1, so that an undo can put back exactly those."""
        file = Path(draft.change["file"])
        return file.read_bytes().decode("latin-1") if file.exists() else None

    def preview(self, proposal: Proposal) -> str:
        file, text = proposal.draft.change["file"], proposal.draft.change["text"]
        if proposal.found is not None:
            old = decode(proposal.found.encode("latin-1"), file).splitlines()
            whole = len(old) + len(text)
            lines = list(unified_diff(old, text.splitlines(), n=whole, lineterm=""))
            text = "\n".join(lines[3:]) or text
        return f"{file}\n\n{text}"

    def apply(self, proposal: Proposal) -> None:
        _write(Path(proposal.draft.change["file"]), proposal.draft.change["text"].encode())

    def read_back(self, proposal: Proposal) -> dict[str, str] | None:
        change = proposal.draft.change
        there = self.observe(proposal.draft) == change["text"].encode().decode("latin-1")
        return {"path": change["file"]} if there else None

    def undo(self, proposal: Proposal) -> None:
        file = Path(proposal.draft.change["file"])
        if self.observe(proposal.draft) == proposal.found:
            return
        if not self.read_back(proposal):
            raise GateworkError(_EDITED.fill(file=file), code="edited")
        if proposal.found is None:
            file.unlink()
        else:
            _write(file, proposal.found.encode("latin-1"))


def _write(file: Path, content: bytes) -> None:
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    spare = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        spare.write_bytes(content)
        spare.replace(file)
    finally:
        spare.unlink(missing_ok=True)
