"""Runs one program in a rebuilt workspace, with no shell and no secrets. This is no sandbox."""

import asyncio
import os
import re
import signal
import site
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gatework.system.processes import WINDOWS_VARIABLES, decoded, find_program
from gatework.types import Refused

_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ", "JAVA_HOME", *WINDOWS_VARIABLES)
_PRIVATE = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
_HEAD_BYTES, _TAIL_BYTES, _MOST_BYTES = 8_000, 24_000, 100_000_000
_POLL_SECONDS = 0.02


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

    home, log = folder.with_name("home"), folder.with_name("output")
    home.mkdir()
    environ = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environ |= dict.fromkeys(_PRIVATE, str(home))
    environ |= {"PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "PYTHONUSERBASE": site.getuserbase()}
    environ |= {name: filled(value) for name, value in env.items()}
    name, *arguments = map(filled, command)
    program = str(folder / name) if re.search(r"[/\\]", name) else name
    program = find_program(program, arguments, environ.get("PATH"))
    with log.open("wb") as output:
        try:
            process = subprocess.Popen(
                [program, *arguments],
                cwd=folder,
                env=environ,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise Refused(f"{command[0]} could not be started: {error}. Mend it.") from None
    try:
        stopped = await _watch(process, log, timeout_seconds)
    finally:
        _end(process)
    places = {folder: ".", home: "~"} | {path: f"{{{name}}}" for name, path in beside.items()}
    text = _scrubbed(_ends_of(log), places | {folder.parent: ".."})
    if stopped:
        return Ran(False, None, f"{text}\n[{stopped}]".lstrip())
    return Ran(process.returncode == 0, process.returncode, text)


async def _watch(process: subprocess.Popen[bytes], log: Path, seconds: float) -> str:
    """Wait for the program to end, or return why it must."""
    deadline = time.monotonic() + seconds
    while process.poll() is None:
        if time.monotonic() > deadline:
            return f"Stopped after {seconds:g} s."
        if _size(log) > _MOST_BYTES:
            return f"Stopped after {_MOST_BYTES // 10**6} MB of output."
        await asyncio.sleep(_POLL_SECONDS)
    return ""


def _size(file: Path) -> int:
    return file.stat().st_size


def _end(process: subprocess.Popen[bytes]) -> None:
    """End the program and whatever it started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run(
            [taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False
        )
    process.kill()
    process.wait()


def _ends_of(log: Path) -> str:
    left_out = _size(log) - _HEAD_BYTES - _TAIL_BYTES
    with log.open("rb") as stream:
        content = stream.read(_HEAD_BYTES)
        if left_out > 0:
            stream.seek(left_out, os.SEEK_CUR)
            content += b"\n[%d bytes are left out.]\n" % left_out
        content += stream.read(_TAIL_BYTES)
    return decoded(content).replace("\r\n", "\n")


def _scrubbed(text: str, places: Mapping[Path, str]) -> str:
    """Scratch paths differ each time, and would make equal failures look different."""
    for path in sorted(places, key=lambda path: -len(str(path))):
        for form in (str(path).replace("\\", "\\\\"), str(path), path.as_posix()):
            text = text.replace(form, places[path])
    return text
