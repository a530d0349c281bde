"""The effect `command`: run one program, with no shell.

A change is `{"run", "folder", "env", "timeout_seconds"}`. With no folder, it runs in an empty one.
"""

import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping
from typing import IO

from gatework.effects import Proposal
from gatework.plugins.effect_kinds.recorded_call import LIMIT_BYTES, CallEffect, NotDone
from gatework.plugins.policy.secrets import Secrets, shown
from gatework.store import Database
from gatework.system.processes import WINDOWS_VARIABLES, decoded, find_program
from gatework.types import Draft, GateworkError, Json, Refused

_INHERITED = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR"),
    *("USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP", *WINDOWS_VARIABLES),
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
        lines += [f"in {change['folder']}"] if change["folder"] else []
        return "\n".join(lines + [f"{k}={v!r}" for k, v in shown(change["env"]).items()])

    def prepare(self, change: Json) -> None:
        self._program(change)

    def call(self, change: Json, key: str) -> Json:
        secrets, name = Secrets(change["env"], self._environ), self.target(change)
        inherited = {one: self._environ[one] for one in _INHERITED if one in self._environ}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            try:
                process = subprocess.Popen(
                    [self._program(change), *change["run"][1:]],
                    cwd=change["folder"] or empty,
                    env=inherited | secrets.revealed,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                )
            except (OSError, ValueError) as error:
                cause = secrets.mask(str(error))
                raise NotDone(f"{name} could not be started: {cause}. Mend the step.") from None
            outputs = _Output(process.stdout), _Output(process.stderr)
            deadline = time.monotonic() + change["timeout_seconds"]
            try:
                status = process.wait(change["timeout_seconds"])
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
                raise GateworkError(
                    f"{name} was stopped after {change['timeout_seconds']:g} s. "
                    "Raise timeout_seconds.",
                    code="timeout",
                ) from None
            (stdout, cut), (stderr, also) = (one.text(deadline, secrets) for one in outputs)
        return {"status": status, "stdout": stdout, "stderr": stderr, "cut": cut or also}

    def _program(self, change: Json) -> str:
        name, *arguments = change["run"]
        try:
            return find_program(name, arguments, self._environ.get("PATH"))
        except Refused as error:
            raise NotDone(str(error)) from None


class _Output:
    """Drains a pipe, so that the program never waits on it, and keeps its beginning."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        assert pipe
        self._kept = bytearray()
        self._thread = threading.Thread(target=self._drain, args=(pipe,), daemon=True)
        self._thread.start()

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(65536):
                if len(self._kept) <= LIMIT_BYTES:
                    self._kept += chunk

    def text(self, deadline: float, secrets: Secrets) -> tuple[str, bool]:
        # A process that the program left behind may hold the pipe open.
        self._thread.join(max(deadline - time.monotonic(), 1))
        cut = self._thread.is_alive() or len(self._kept) > LIMIT_BYTES
        return secrets.mask(decoded(bytes(self._kept[:LIMIT_BYTES])), cut=cut), cut
