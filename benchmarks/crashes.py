"""Kills real processes with SIGKILL, resumes their run, and audits it against a log of its own.

An undisturbed trial finds the points: before and after the commit of each change of a proposal's
state, and around each act. Each point gets a trial; further kills come at random moments.
Needs `fork`, which spares each victim the imports. Exits 1 on any fault.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import chdir, closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from faults import log, victim
from faults.audit import audit

from gatework import Gatework
from gatework.effects.types import TRANSITIONS

PATIENCE_SECONDS = 60


def life(kill: str | float | None) -> bool:
    """Fork a victim, to die at a point or after some seconds. Returns whether it was killed."""
    if not (pid := os.fork()):
        try:
            signal.alarm(PATIENCE_SECONDS)
            victim.arm(kill)
            asyncio.run(victim.live())
        except BaseException:
            log.note("error", traceback.format_exc(limit=-3))
        finally:
            os._exit(0)
    if isinstance(kill, float):
        time.sleep(kill)
        os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    log.note("disk", "", results=results_on_disk())
    return status == -signal.SIGKILL


def results_on_disk() -> list[str]:
    # From a copy, so that recovering the database is left to the next victim.
    with tempfile.TemporaryDirectory() as copy:
        for file in Path("home").glob("gatework.db*"):
            shutil.copy(file, copy)
        with closing(sqlite3.connect(Path(copy, "gatework.db"))) as db:
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'run_events'").fetchone():
                return []
            rows = db.execute("SELECT value FROM run_events WHERE kind = 'done'").fetchall()
    return [value for (text,) in rows if "=" in str(value := json.loads(text))]


def trial(plan: list[str | float]) -> tuple[list[str | float], list[str], list[str]]:
    """Take one run through `plan` to its end. Returns the kills, the faults, the points passed."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("vault").mkdir()
        Path("home").mkdir()
        Path("home/gatework.toml").write_text('[mcp.post]\ncommand = "none"\n', encoding="utf-8")
        kills, faults = [], []
        for kill in [*plan, None]:
            killed = life(kill)
            if isinstance(kill, str) and not killed:
                faults.append(f"unreached: {kill}")
            if not killed or any(entry["what"] == "end" for entry in log.entries()):
                break
            kills.append(kill)
        entries = log.entries()
        files = (file for file in Path("vault").iterdir() if file.is_file())
        faults += audit(entries, {file.name: file.read_text(encoding="utf-8") for file in files})
    faults += [f"error: {entry['name']}" for entry in entries if entry["what"] == "error"]
    return kills, faults, sorted({entry["name"] for entry in entries if entry["what"] == "point"})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=520, help="at least this many")
    parser.add_argument("--point", action="append", help="only this point; may be repeated")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    # One run here loads whatever Gatework imports on first use.
    with tempfile.TemporaryDirectory() as folder, chdir(folder), Gatework("home") as gatework:
        gatework.run(victim.JOB)

    began = time.monotonic()
    _, faults, points = trial([])
    seconds, chance = time.monotonic() - began, random.Random(options.seed)
    todo, kills, trials = list(options.point or points), Counter[str | None](), 0
    while not faults and (todo or kills.total() < options.kills):
        # A point comes first, since a random kill could carry the run past it.
        plan: list[str | float] = [todo.pop()] if todo else []
        count = min(8 if plan else 20, options.kills - kills.total())
        plan += [chance.uniform(0, seconds / 5) for _ in range(count)]
        done, faults, _ = trial(plan)
        kills.update(kill if isinstance(kill, str) else None for kill in done)
        trials += 1
        print(f"{kills.total()} kills, {len(todo)} points to go", file=sys.stderr)
        if faults:
            print(f"After kills at {done}:")

    hit = {point.split()[1] for point in kills if point}
    every = {f"{old}>{new}" for old, news in TRANSITIONS.items() for new in news}
    print(*faults, sep="\n", end="\n" if faults else "")
    print(
        f"{kills.total()} kills in {trials} runs: {kills.total() - kills[None]} at named points, "
        f"{kills[None]} at random. {len(faults)} faults. {time.monotonic() - began:.0f} s."
    )
    if not (options.point or faults):
        print(f"Transitions with no named kill: {', '.join(sorted(every - hit))}.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
