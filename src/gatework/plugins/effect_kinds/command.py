"""The effect `command`: run one program, with no shell.

A change is `{"run", "folder", "env", "timeout_seconds"}`. With no folder, it runs in an empty one.
"""

import json
import tempfile
from collections.abc import Mapping

from gatework.effects import Proposal
from gatework.plugins.effect_kinds.recorded_call import LIMIT_BYTES, CallEffect, NotDone
from gatework.plugins.policy.secrets import Secrets, shown
from gatework.store import Database
from gatework.system import processes
from gatework.system.processes import WINDOWS_VARIABLES
from gatework.system.programs import find_program
from gatework.text.charset import decode_or_note
from gatework.types import Draft, GateworkError, Json, Phrase, Refused, say

_INHERITED = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR"),
    *("USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP", *WINDOWS_VARIABLES),
)
_IN_FOLDER = Phrase("in {folder}", "工作目录：{folder}")
_NOT_STARTED = Phrase(
    "{name} could not be started: {cause}. Mend the step.",
    "无法启动 {name}：{cause}。请修改该步骤。",
)
_TIMEOUT = Phrase(
    "{name} was stopped after {seconds:g} s. Raise timeout_seconds.",
    "{name} 运行 {seconds:g} 秒后被终止。请调大 timeout_seconds。",
)
_INTERRUPTED = Phrase(
    "{name} was interrupted. Look at what it has done before you run it again.",
    "{name} 被中断了。再次运行之前，请先查看它已经做了什么。",
)


class CommandEffect(CallEffect):
    def __init__(self, db: Database, environ: Mapping[str, str]) -> None:
        super().__init__(db)
        self._environ = environ

    def target(self, change: Json) -> str:
        return str(change["run"][0])

    def observe(self, draft: Draft) -> Json:
        return self._program(draft.change)

    def preview(self, proposal: Proposal) -> str:
        change = proposal.draft.change
        lines = [json.dumps([proposal.found, *change["run"][1:]], ensure_ascii=False)]
        lines += [say(_IN_FOLDER, folder=change["folder"])] if change["folder"] else []
        return "\n".join(lines + [f"{k}={v!r}" for k, v in shown(change["env"]).items()])

    def prepare(self, change: Json) -> None:
        self._program(change)

    def call(self, change: Json, key: str) -> Json:
        secrets, name = Secrets(change["env"], self._environ), self.target(change)
        inherited = {one: self._environ[one] for one in _INHERITED if one in self._environ}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            program = processes.Program(
                [self._program(change), *change["run"][1:]],
                change["timeout_seconds"],
                head_bytes=LIMIT_BYTES,
                folder=change["folder"] or empty,
                env=inherited | secrets.revealed,
                may_leave_children=True,
            )
            try:
                finished = processes.run(program, interruptible=True)
            except processes.NotStarted as error:
                cause = secrets.mask(str(error))
                raise NotDone(_NOT_STARTED.fill(name=name, cause=cause)) from None
        if finished.stopped == "timeout":
            words = _TIMEOUT.fill(name=name, seconds=program.timeout_seconds)
            raise GateworkError(words, code="timeout")
        if finished.stopped:
            raise GateworkError(_INTERRUPTED.fill(name=name))
        stdout, cut = _text(finished.stdout, secrets)
        stderr, also = _text(finished.stderr, secrets)
        return {"status": finished.status, "stdout": stdout, "stderr": stderr, "cut": cut or also}

    def _program(self, change: Json) -> str:
        name, *arguments = change["run"]
        try:
            return find_program(name, arguments, self._environ.get("PATH"))
        except Refused as error:
            raise NotDone(error.words) from None


def _text(output: processes.Output, secrets: Secrets) -> tuple[str, bool]:
    cut = output.open or output.left_out > 0
    return secrets.mask(decode_or_note(output.head), cut=cut), cut
