"""What running a program takes on any system: finding it, and reading what it printed."""

import locale
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from gatework.types import Refused

# Programs on Windows fail in obscure ways without these. None holds a secret.
WINDOWS_VARIABLES = (
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE"),
    *("PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"),
)
_SHELL_SIGNS = re.compile(r'[&|<>^%!"()\r\n]')


def find_program(name: str, arguments: Sequence[str], path: str | None) -> str:
    """Return a program's full path, if it would get `arguments` as they are."""
    found = shutil.which(name, path=path)
    # A relative result would be whatever lies in the current folder.
    if not found or not Path(found).is_absolute():
        raise Refused(
            f"There is no program {name!r} on the PATH. Install it, or give its full path."
        )
    # Windows hands a script such as npm.cmd to its shell, for which no quoting is safe.
    if Path(found).suffix.lower() in (".bat", ".cmd"):
        for word in (re.sub("[()]", "", found) if " " in found else found, *arguments):
            if sign := _SHELL_SIGNS.search(word):
                raise Refused(
                    f"{found} is run by a shell, which would act on the {sign[0]!r} in {word!r}. "
                    "Leave that out, or name the program that the script starts."
                )
    return found


def decoded(output: bytes) -> str:
    """Read each line as UTF-8, or else in this system's encoding, such as GBK."""
    try:
        return output.decode()
    except UnicodeDecodeError:
        return "".join(map(_decoded_line, output.splitlines(keepends=True)))


def _decoded_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(locale.getencoding(), errors="replace")
