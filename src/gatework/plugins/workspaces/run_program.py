"""Runs one program in a rebuilt workspace, with no shell and no secrets. This is no sandbox."""

import os
import re
import site
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gatework.system import processes
from gatework.system.processes import WINDOWS_VARIABLES
from gatework.system.programs import find_program
from gatework.text.charset import decode_or_note
from gatework.types import Phrase, Refused, speaking

_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ", "JAVA_HOME", *WINDOWS_VARIABLES)
_PRIVATE = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
_HEAD_BYTES, _TAIL_BYTES, _MOST_BYTES = 8_000, 24_000, 100_000_000
# In no encoding that is read is a byte below this one a part of a longer character.
_WHOLE_CHARACTER = re.compile(rb"[\x00-\x2f]")
_NOT_STARTED = Phrase(
    "{name} could not be started: {cause}. Mend it.", "无法启动 {name}：{cause}。请修正该命令。"
)


@dataclass(frozen=True)
class Ran:
    """`output` holds both streams, less the middle if long. `exit_code` is None if stopped."""

    ok: bool
    exit_code: int | None
    output: str


async def run_in(
    folder: Path,
    command: Sequence[str],
    beside: Mapping[str, Path],
    env: Mapping[str, str],
    timeout_seconds: float,
) -> Ran:
    """`folder` and those `beside` it lie in one scratch folder, which this may write to."""
    names = {"python": sys.executable} | {name: str(path) for name, path in beside.items()}

    def filled(text: str) -> str:
        return re.sub(r"\{([^{}]+)\}", lambda found: names.get(found[1], found[0]), text)

    home = folder.with_name("home")
    home.mkdir()
    environ = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environ |= dict.fromkeys(_PRIVATE, str(home))
    environ |= {"PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "PYTHONUSERBASE": site.getuserbase()}
    environ |= {name: filled(value) for name, value in env.items()}
    name, *arguments = map(filled, command)
    path = str(folder / name) if re.search(r"[/\\]", name) else name
    program = processes.Program(
        [find_program(path, arguments, environ.get("PATH")), *arguments],
        timeout_seconds,
        head_bytes=_HEAD_BYTES,
        tail_bytes=_TAIL_BYTES,
        most_bytes=_MOST_BYTES,
        folder=folder,
        env=environ,
        merged=True,
    )
    try:
        finished = await processes.run_async(program)
    except processes.NotStarted as error:
        raise Refused(_NOT_STARTED.fill(name=command[0], cause=error)) from None
    places = {folder: ".", home: "~"} | {path: f"{{{name}}}" for name, path in beside.items()}
    text = _scrubbed(_log(finished, timeout_seconds), places | {folder.parent: ".."})
    if finished.stopped:
        return Ran(False, None, text.lstrip())
    return Ran(finished.status == 0, finished.status, text)


# English only: these marks stand inside a program's output, which a model is given to mend from.
def _log(finished: processes.Finished, timeout_seconds: float) -> str:
    output = finished.stdout
    with speaking("en"):
        if output.left_out:
            # The tail may begin in the middle of a character.
            whole = _WHOLE_CHARACTER.search(output.tail)
            start = whole.start() if whole else len(output.tail)
            text = decode_or_note(output.head)
            text += f"\n[{output.left_out + start} bytes are left out.]\n"
            text += decode_or_note(output.tail[start:])
        else:
            text = decode_or_note(output.head + output.tail)
    if finished.stopped == "timeout":
        text += f"\n[Stopped after {timeout_seconds:g} s.]"
    elif finished.stopped:
        text += f"\n[Stopped after {_MOST_BYTES // 10**6} MB of output.]"
    return text.replace("\r\n", "\n")


def _scrubbed(text: str, places: Mapping[Path, str]) -> str:
    """Scratch paths differ each time, and would make equal failures look different."""
    for path in sorted(places, key=lambda path: -len(str(path))):
        for form in (str(path).replace("\\", "\\\\"), str(path), path.as_posix()):
            text = text.replace(form, places[path])
    return text
