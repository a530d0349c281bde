"""Runs of text with their looks, written as one string."""

import re
from itertools import groupby
from typing import NamedTuple

from gatework.sources import inline

# Stand for <br>, and for the edge of a block, while the markup's own line ends are still there.
BREAK = "\u2028"
EDGE = "\u2029"
# Stands where a style, and no space, keeps two words or figures apart.
APART = "\x1d"
_JOINED = re.compile(f"(?<=[0-9A-Za-z%]){APART}+(?=[0-9A-Za-z$])")


class Run(NamedTuple):
    text: str
    struck: bool = False
    script: str = ""


def written(runs: list[Run]) -> str:
    parts = []
    for is_struck, alike in groupby(runs, lambda run: run.struck):
        pieces: list[str] = []
        # Editors split a figure such as 0.5 into several raised runs.
        for script, same in groupby(alike, lambda run: run.script):
            text = "".join(run.text for run in same)
            if script == "sup":
                text = inline.raised(text, "".join(pieces[-2:]))
            pieces.append(inline.lowered(text) if script == "sub" else text)
        parts.append(_struck("".join(pieces)) if is_struck else "".join(pieces))
    line = "".join(parts)
    return _JOINED.sub(" ", line).replace(APART, "") if APART in line else line


def _struck(text: str) -> str:
    lines = (map(inline.struck, block.split(BREAK)) for block in text.split(EDGE))
    return EDGE.join(map(BREAK.join, lines))
