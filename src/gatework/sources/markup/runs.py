"""Runs of text with their looks, written as one string."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from gatework.sources import inline_notation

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
    underlined: bool = False


def written(runs: list[Run]) -> str:
    if any(run.struck or run.script or run.underlined for run in runs):
        line = _with_looks(runs)
    else:
        line = "".join([run.text for run in runs])
    return _JOINED.sub(" ", line).replace(APART, "") if APART in line else line


def _with_looks(runs: list[Run]) -> str:
    parts = []
    for is_struck, alike in groupby(_with_signs(runs), lambda run: run.struck):
        pieces: list[str] = []
        # Editors split a figure such as 0.5 into several raised runs.
        stretches = [
            (script, "".join(run.text for run in same))
            for script, same in groupby(alike, lambda run: run.script)
        ]
        for (script, text), (_, after) in pairwise([*stretches, ("", "")]):
            if script == "sup":
                pieces.append(inline_notation.raised(text, "".join(pieces[-2:]), after))
            else:
                pieces.append(inline_notation.lowered(text) if script == "sub" else text)
        parts.append(_struck("".join(pieces)) if is_struck else "".join(pieces))
    return "".join(parts)


def _with_signs(runs: list[Run]) -> Iterator[Run]:
    for is_underlined, alike in groupby(runs, lambda run: run.underlined):
        stretch = list(alike)
        if is_underlined and sum(bool(run.text.strip()) for run in stretch) == 1:
            stretch = [run._replace(text=inline_notation.underlined(run.text)) for run in stretch]
        yield from stretch


def _struck(text: str) -> str:
    lines = (map(inline_notation.struck, block.split(BREAK)) for block in text.split(EDGE))
    return EDGE.join(map(BREAK.join, lines))
