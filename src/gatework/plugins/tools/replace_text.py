"""Replaces a passage in a text, or says what to send instead.

English only: these words go to a model.
"""

import difflib
import re

from gatework.plugins.workspaces.trees import ending_of
from gatework.types import Refused

_SHOWN_CHARS = 1500


def replaced(text: str, old: str, new: str, *, everywhere: bool = False) -> str:
    """Either line ending matches the other. What is not replaced stays as it is."""
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    pattern = re.compile(r"\r?\n".join(map(re.escape, old.split("\n"))))
    starts = [found.start() for found in pattern.finditer(text)]
    if not starts:
        raise Refused(f"`old` is not in the file. {_nearest(text, old)}")
    if len(starts) > 1 and not everywhere:
        lines = ", ".join(str(text.count("\n", 0, start) + 1) for start in starts[:10])
        raise Refused(
            f"`old` occurs {len(starts)} times, at lines {lines}. "
            "Add neighbouring lines to it, or set `all`."
        )
    return pattern.sub(lambda found: new.replace("\n", ending_of(text)), text)


def _nearest(text: str, old: str) -> str:
    lines, wanted = text.replace("\r\n", "\n").split("\n"), old.strip().split("\n")
    bare = [line.strip()[:200] for line in lines]
    if not (near := difflib.get_close_matches(wanted[0].strip()[:200], bare, n=1)):
        return "Read the file, and copy the passage exactly."
    start = bare.index(near[0])
    passage = "\n".join(lines[start : start + len(wanted)])[:_SHOWN_CHARS]
    return f"The nearest passage is at line {start + 1}. Copy it with its spaces:\n{passage}"
