"""Kills real processes with SIGKILL, lets the next go on, and audits the end from a log of its own.

The scenes are in tests/faults/scenes. An undisturbed trial finds a scene's points: each kind of
commit, file and message, and each change of a proposal's state. Each point gets a trial; further
kills come at random moments of the work. A kill counts only if it met a process at work.
Needs `fork`, which spares each victim the imports. Exits 1 on any fault.
"""

import argparse
import gc
import importlib
import os
import random
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from faults import points, stand_ins
from faults.trial import Moment, Stage

from gatework.effects.types import TRANSITIONS
from gatework.system.garbage import collect_seldom

SCENES = ("captures", "restoring", "routines", "indexing", "proposals")
# A victim gets at most this share of the whole scene done, so that a trial takes many kills.
REACH = 1 / 4
LATEST_SECONDS = 0.004
MOST_KILLS_IN_A_TRIAL = 30


def play(stage: Stage, todo: list[str], wanted: int, chance: random.Random) -> tuple[list, list]:
    """Kill once at each point of `todo`, and `wanted` times in all. Stops at the first fault."""
    kills, faults = [], stage.faults
    while not faults and (todo or len(kills) < wanted):
        # A point comes first, since a random kill could carry the scene past it.
        named = [todo.pop()] if todo else []
        share = (wanted - len(kills)) // (len(todo) + 1) - len(named)
        plan = named + [
            Moment(chance.randint(1, int(stage.ticks * REACH)), chance.uniform(0, LATEST_SECONDS))
            for _ in range(min(share, MOST_KILLS_IN_A_TRIAL))
        ]
        done, faults = stage.trial(plan)
        kills += done
        if done[: len(named)] != named:
            faults.append(f"unreached: {named[0]}")
        if faults:
            print(f"After kills at {done}:")
    return kills, faults


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=2000, help="in all, shared among the scenes")
    parser.add_argument("--scene", action="append", choices=SCENES, help="may be repeated")
    parser.add_argument(
        "--point", action="append", help="only this one, as SCENE:POINT; may be repeated"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chosen = [one.partition(":")[::2] for one in options.point or ()]
    scenes = options.scene or [*dict(chosen)] or SCENES
    collect_seldom()
    # A parser's library warns as it is imported, which a worker process would keep to itself.
    warnings.filterwarnings("ignore", module="urllib3")
    stand_ins.install()
    points.watch()

    print("| Scene | Kills | At named points | At random | Faults | CPU seconds |")
    print("|---|---|---|---|---|---|")
    total, hit = Counter[str](), set[str]()
    for name in scenes:
        began, chance = cpu_seconds(), random.Random(options.seed)
        with tempfile.TemporaryDirectory() as folder:
            stage = Stage(importlib.import_module(f"faults.scenes.{name}"), Path(folder).resolve())
            # Or each victim's first collection would copy every page of this process.
            gc.freeze()
            todo = [point for scene, point in chosen if scene == name] if chosen else stage.points
            kills, faults = play(stage, [*todo], -(-options.kills // len(scenes)), chance)
        named = [kill for kill in kills if isinstance(kill, str)]
        hit |= {point.split()[1] for point in named}
        row = {"kills": len(kills), "named": len(named), "random": len(kills) - len(named)}
        row |= {"faults": len(faults), "seconds": round(cpu_seconds() - began)}
        total.update(row)
        print(*faults, f"| {name} | {' | '.join(map(str, row.values()))} |", sep="\n", flush=True)
    print(f"| all | {' | '.join(map(str, total.values()))} |")
    if not (chosen or options.scene or total["faults"]):
        every = {f"{old}>{new}" for old, news in TRANSITIONS.items() for new in news}
        print(f"Transitions with no named kill: {', '.join(sorted(every - hit)) or 'none'}.")
    return 1 if total["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
