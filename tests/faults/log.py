"""What really happened in a trial, kept apart from Gatework's record, in the working folder."""

import json
from pathlib import Path

# The job's items that call a server. The others write a file.
CALLS = ("call", "rejected", "refused", "unanswered", "dropped")
_FILE = Path("log.jsonl")


def note(what, name, **more):
    # One appending write, which is the kernel's as soon as it returns.
    with _FILE.open("ab", buffering=0) as file:
        file.write(b"\n" + json.dumps({"what": what, "name": name, **more}).encode() + b"\n")


def entries():
    lines = _FILE.read_bytes().splitlines() if _FILE.exists() else []
    # A kill can cut a write at the edge of a page.
    return [json.loads(line) for line in lines if line.endswith(b"}")]


def seen(what, name):
    return any((entry["what"], entry["name"]) == (what, name) for entry in entries())


def of(log, what):
    return [entry for entry in log if entry["what"] == what]


def to_do(*steps):
    """Yield the steps that the user has not seen the end of, as they would after a crash."""
    done = len(of(entries(), "done"))
    for step in steps[done:]:
        yield step
        note("done", str(step))
