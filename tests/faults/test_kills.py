import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from faults.scenes.proposals_audit import audit

HARNESS = Path(__file__).parents[2] / "benchmarks" / "crashes.py"
POINTS = [
    "proposals:after saving in vault",
    "proposals:after the call",
    "proposals:before applying>failed mcp",
    "captures:after saving in uploads",
    # Highlights on a page that was turned down have just been acknowledged.
    "captures:before step 7",
    "routines:before writing routine_runs routines",
    "routines:before the message",
    "indexing:before writing sentence_vectors vectors",
    "restoring:after saving in vault at step 1, undo second",
    "restoring:after unknown>undone file at step 1, undo second",
    "restoring:after saving in vault at step 2, restore second",
    "restoring:after saving in vault at step 4, undo second",
    "restoring:after removing in vault at step 5, undo kept",
    "restoring:after saving in vault at step 6, restore kept",
]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the harness forks its victims")
def test_killed_at_a_point_or_at_random_no_scene_loses_or_doubles_anything():
    command = [sys.executable, HARNESS, "--kills=25", *(f"--point={point}" for point in POINTS)]

    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    assert done.returncode == 0, done.stdout + done.stderr
    [(kills, named, faults)] = re.findall(r"\| all \| (\d+) \| (\d+) \| \d+ \| (\d+)", done.stdout)
    assert (int(named), int(faults)) == (len(POINTS), 0) and int(kills) >= 25


WORK = {"what": "work", "name": "a", "result": "a=1", "given": []}
ON_DISK = {"what": "disk", "name": "", "results": ["a=1"]}
APPROVE = {"what": "approve", "name": "call", "preview": "a=1"}
ACT = {"what": "act", "name": "call", "text": "a=1"}


@pytest.mark.parametrize(
    ("fault", "sound", "then"),
    [
        ("repeated", [WORK, WORK, ON_DISK], WORK),
        ("lost", [WORK, ON_DISK], ON_DISK | {"results": []}),
        ("lost", [WORK, WORK | {"name": "b", "given": ["a=1"]}], ON_DISK | {"results": []}),
        ("twice", [APPROVE, ACT], ACT),
        ("unapproved", [APPROVE], ACT | {"text": "a=2"}),
        ("guessed: call", [], {"what": "moved", "name": "call", "old": "unknown", "new": "failed"}),
    ],
)
def test_the_audit_notices_each_broken_promise(fault, sound, then):
    assert not any(found.startswith(fault) for found in audit(sound, {}))
    assert any(found.startswith(fault) for found in audit([*sound, then], {}))
