"""Gatework's engine beside LangGraph, DBOS and a bare SQLite journal. Run it on an idle machine.

Every measure of every engine has a process and a database of its own. The peers are installed in
`.cache/peers` from `peers.txt`. All four commit a step to SQLite (WAL, `synchronous=FULL`) before
the steps that depend on it start.

- A graph's time runs from its description to its result. So it includes building the graph: for
  Gatework, writing, parsing and checking the YAML file, and for LangGraph, `compile`. In DBOS and
  the journal a graph is a Python loop, with nothing to build. It leaves out imports and opening
  the database. It is the median of three runs; the two graphs that sleep run once.
- The uneven graph is two branches of five steps that alternate 10 and 200 ms, out of phase. Both
  are nodes of one graph in LangGraph, which advances them in lockstep.
- Start is from just before the process is spawned until its first step begins: the median of
  three, after one start that compiles the bytecode and creates the database.
- Growth is one fan-out of steps that return at once. Memory is the process's peak.
- Start and growth are short and so vary most. Each is the median of five such rounds.
- Growth and the second run of `notes` have targets that name no peer, so the peers skip them.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from graphs import CHAIN, CRITICAL_SECONDS

HERE = Path(__file__).resolve().parent
CACHE = HERE.parents[1] / ".cache"
PEERS_PYTHON = CACHE / "peers" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ENGINES = {
    "gatework": "Gatework",
    "langgraph": "LangGraph",
    "dbos": "DBOS",
    "sqlite": "SQLite",
}
ROUNDS = 5
PEERS = ("langgraph", "dbos")
# Without these, no tracing is on, no setting of the user's applies, and bytecode is kept.
UNSET = ("LANGSMITH_", "LANGCHAIN_", "DBOS", "OTEL_", "GATEWORK_", "PYTHONDONTWRITEBYTECODE")


def install_peers() -> None:
    wanted, installed = HERE / "peers.txt", CACHE / "peers" / "installed.txt"
    if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
        print("Installing the peers in .cache/peers", file=sys.stderr)
        venv.create(CACHE / "peers", clear=True, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([PEERS_PYTHON, "-m", "pip", "install", "-qq", "-r", wanted], check=True)
        installed.write_bytes(wanted.read_bytes())


def scratch() -> tempfile.TemporaryDirectory[str]:
    # Not the system's folder: that may be in memory, where a commit costs nothing.
    return tempfile.TemporaryDirectory(dir=CACHE)


def spawn(python: str | Path, script: str, *arguments: str, **extra: str) -> dict[str, float]:
    environ = {name: value for name, value in os.environ.items() if not name.startswith(UNSET)}
    environ |= {"LANGSMITH_TRACING": "false", **extra}
    command = [python, HERE / script, *arguments]
    done = subprocess.run(command, env=environ, stdout=subprocess.PIPE, check=True, timeout=600)
    return json.loads(done.stdout)


def measure(engine: str, what: str) -> dict[str, float]:
    python = PEERS_PYTHON if engine in PEERS else sys.executable
    with scratch() as folder:
        if what != "start":
            return spawn(python, f"on_{engine}.py", what, folder)
        times = []
        for _ in range(4):
            spawned = time.time()
            times.append(spawn(python, f"on_{engine}.py", what, folder)["began"] - spawned)
        return {"seconds": statistics.median(times[1:])}


def row(title: str, cells: dict[str, str], result: str, target: str, met: bool) -> None:
    figures = (cells.get(engine, "") for engine in ENGINES)
    print(
        "|", " | ".join([title, *figures, result, target, "yes" if met else "no"]), "|", flush=True
    )


def chain() -> None:
    """The commit alone takes nearly a third of a peer's time, so the goal is set against that."""
    times = {engine: measure(engine, "chain")["seconds"] * 1000 / CHAIN for engine in ENGINES}
    ratio = times["gatework"] / times["sqlite"]
    cells = {engine: f"{value:.2f}" for engine, value in times.items()}
    row(f"Chain of {CHAIN}, ms per step", cells, f"{ratio:.2f} × SQLite", "1.5", ratio <= 1.5)


def against_peers(title: str, what: str, most: float, rounds: int = 1) -> None:
    taken = [{e: measure(e, what)["seconds"] for e in ENGINES} for _ in range(rounds)]
    times = {engine: statistics.median(one[engine] for one in taken) for engine in ENGINES}
    ratio = times["gatework"] / min(times[peer] for peer in PEERS)
    cells = {engine: f"{value:.2f}" for engine, value in times.items()}
    row(title, cells, f"{ratio:.2f} × the faster peer", str(most), ratio <= most)


def uneven() -> None:
    times = {engine: measure(engine, "branches")["seconds"] for engine in ENGINES}
    ratio = times["gatework"] / CRITICAL_SECONDS
    cells = {engine: f"{value / CRITICAL_SECONDS:.2f}" for engine, value in times.items()}
    row("Uneven branches ÷ critical path", cells, f"{ratio:.3f}", "1.05", ratio <= 1.05)


def growth() -> None:
    found = {}
    for engine in ("gatework", "sqlite"):
        pairs = [(measure(engine, "1000"), measure(engine, "10000")) for _ in range(ROUNDS)]
        found[engine] = statistics.median_low(
            (many["seconds"] / few["seconds"], many["bytes"] / 1e6, many["seconds"])
            for few, many in pairs
        )
    cells = {
        engine: f"{ratio:.1f} ({seconds:.2f} s)" for engine, (ratio, _, seconds) in found.items()
    }
    ratio, megabytes, _ = found["gatework"]
    result, met = f"{ratio:.1f} ×, {megabytes:.0f} MB", ratio <= 11 and megabytes < 200
    row("10,000 steps ÷ 1,000", cells, result, "11 ×, 200 MB", met)


def rerun() -> None:
    with scratch() as folder:
        calls = spawn(sys.executable, "rerun.py", folder, PYTHONPATH=str(HERE.parents[1] / "tests"))
    cells, again = {"gatework": f"{calls['again']} of {calls['first']:,}"}, calls["again"]
    row("One of 500 sources changed, model calls", cells, str(again), "3", again <= 3)


def main() -> None:
    install_peers()
    sys.stdout.reconfigure(encoding="utf-8")
    print("|", " | ".join(["Measure", *ENGINES.values(), "Result", "At most", "Met"]), "|")
    print("|---" * (len(ENGINES) + 4) + "|")
    chain()
    against_peers("1,000 parallel steps of 50 ms, s", "parallel", 0.25)
    uneven()
    against_peers("Process start to first step, s", "start", 0.45, ROUNDS)
    growth()
    rerun()


if __name__ == "__main__":
    main()
