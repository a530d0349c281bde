"""Parses a long list in a process of its own, so that one that hangs or crashes costs one file."""

import faulthandler
import hashlib
import json
import os
import sys
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

from gatework.sources import failures, limits
from gatework.sources.failures import NotRead
from gatework.sources.lists.entries import ListEntry, Listing
from gatework.system import processes
from gatework.system.garbage import collect_seldom
from gatework.types import Highlight, Json, Phrase

# -P keeps a stray csv.py in the working folder from replacing the real module.
_COMMAND = (sys.executable, "-P", "-m", "gatework.sources.lists.worker")
_EXITED = Phrase("exit status {status}", "退出状态码 {status}")


def parse_apart(path: Path, *, force: bool) -> Listing | None:
    """Return what `detect.parse` returns, or raise `NotRead`."""
    with path.open("rb") as file:
        return _parse_once(path, force, hashlib.file_digest(file, "sha256").digest())


# A routine that watches a list looks at it again and again.
@lru_cache(maxsize=2)
def _parse_once(path: Path, force: bool, _content: bytes) -> Listing | None:
    seconds = limits.TIMEOUT_SECONDS
    program = processes.Program(
        _COMMAND,
        seconds,
        head_bytes=limits.MAX_UNPACKED_BYTES,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        input=json.dumps([str(path), force, seconds]).encode(),
    )
    try:
        finished = processes.run(program, interruptible=True)
    except processes.NotStarted as error:
        raise failures.NO_WORKER(detail=error.reason) from error
    if finished.stopped == "timeout":
        raise failures.TIMEOUT(seconds=seconds)
    if finished.stopped or finished.status or finished.stdout.left_out or finished.stdout.open:
        raise failures.CRASHED(detail=_EXITED.fill(status=finished.status))
    # Python's start-up hooks may print before the reply.
    reply = json.loads(finished.stdout.head.rpartition(b"\n")[2])
    if reply is None:
        return None
    fault = reply["code"] and NotRead(reply["code"], Phrase(**reply["reason"]))
    return Listing([*map(_entry, reply["entries"])], fault)


def _entry(fields: Json) -> ListEntry:
    highlights = tuple(Highlight(**one) for one in fields["highlights"])
    names = {name: tuple(fields[name]) for name in ("folders", "tags")}
    return ListEntry(**fields | names | {"highlights": highlights})


def _reply(listing: Listing) -> Json:
    fault = listing.fault
    return {
        "entries": [
            vars(one) | {"highlights": [*map(asdict, one.highlights)]} for one in listing.entries
        ],
        "code": fault and fault.code,
        "reason": fault and asdict(fault.reason),
    }


def main() -> None:
    from gatework.sources.lists.detect import parse

    path, force, seconds = json.loads(sys.stdin.buffer.read())
    # The parent ends a parser that hangs, unless it was itself killed meanwhile.
    faulthandler.dump_traceback_later(2 * seconds, exit=True)
    listing = parse(Path(path), force=force)
    sys.stdout.flush()
    sys.stdout.buffer.write(b"\n" + json.dumps(listing and _reply(listing)).encode())


if __name__ == "__main__":
    collect_seldom()
    main()
