"""The processor time of a command, with that of all the processes that it has waited for."""

import resource
import subprocess
from collections.abc import Mapping, Sequence


def cpu_seconds(
    command: Sequence[object], env: Mapping[str, str] | None = None
) -> tuple[float, bytes]:
    """Return the user and system time, and what the command printed."""
    before = children_seconds()
    done = subprocess.run(list(map(str, command)), env=env, stdout=subprocess.PIPE, check=False)
    return children_seconds() - before, done.stdout


def children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
