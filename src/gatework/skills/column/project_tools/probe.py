"""A probe is a file added to the copy alone, which prints one line of JSON from inside the tool."""

import json
from dataclasses import dataclass, field
from typing import Any

from gatework import Ran

MARK = "GATEWORK-PROBE "


@dataclass(frozen=True)
class Built:
    """`commands` ran, and if `ok` is false, `output` says why they failed.

    `columns` is None if the tool cannot tell. `files` are those that it generated.
    """

    ok: bool
    commands: list[str]
    output: str = ""
    columns: dict[str, str] | None = None
    files: dict[str, str] = field(default_factory=dict)


def answer(ran: Ran) -> tuple[dict[str, Any] | None, str]:
    """Return what the probe said, if the tool succeeded, and the rest of the output."""
    lines = ran.output.splitlines()
    rest = "\n".join(line for line in lines if MARK not in line)
    said = [line.partition(MARK)[2] for line in lines if MARK in line]
    try:
        return json.loads(said[-1]) if ran.ok and said else None, rest
    except ValueError:
        return None, ran.output
