"""The difference between two sets of files, in the form that `git apply` reads."""

import difflib
import json
import re
from collections.abc import Iterator

from gatework.types import Language, Phrase

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_BINARY = Phrase(
    "Binary file: {before} bytes before, {after} after\n",
    "二进制文件：修改前 {before} 字节，修改后 {after} 字节\n",
)


def text_of(content: bytes) -> str | None:
    """Return None for anything but UTF-8 text."""
    try:
        return None if b"\0" in content else content.decode()
    except UnicodeDecodeError:
        return None


def file_diff(
    path: str, modes: tuple[str, str], before: bytes, after: bytes, language: Language
) -> Iterator[str]:
    """A side on which the file does not exist has an empty mode."""
    old, new = (_quoted(f"{side}/{path}") for side in "ab")
    yield f"diff --git {old} {new}\n"
    if not all(modes):
        yield f"deleted file mode {modes[0]}\n" if modes[0] else f"new file mode {modes[1]}\n"
    elif modes[0] != modes[1]:
        yield f"old mode {modes[0]}\nnew mode {modes[1]}\n"
    was, now = text_of(before), text_of(after)
    if was is None or now is None:
        yield _BINARY.say(language, before=len(before), after=len(after))
        return
    names = (old if modes[0] else "/dev/null", new if modes[1] else "/dev/null")
    for line in difflib.unified_diff(_LINE.findall(was), _LINE.findall(now), *names):
        # English only: the mark is part of the format.
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _quoted(name: str) -> str:
    quoted = json.dumps(name, ensure_ascii=False)
    return name if quoted[1:-1] == name else quoted
