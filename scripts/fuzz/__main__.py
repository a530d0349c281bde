"""Feeds the parsers damaged input, and keeps each input that shows a fault.

A fault is an exception other than a refusal, a broken promise (see targets.py), or time that
grows faster than the input. Each target first gets long repeats of single signs, and is then
fuzzed by atheris, which is guided by coverage and runs on Linux and macOS:

    uv run --with atheris python scripts/fuzz --seconds 120 mail pdf
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[0] = str(ROOT / "scripts")


def main() -> int:
    from fuzz.targets import TARGETS

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("targets", nargs="*", help=f"default: all of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=120, help="CPU time for each target")
    parser.add_argument("--only", choices=["repeats", "mutations"])
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir(), "gatework-fuzz"))
    parser.add_argument("--replay", type=Path, help="run the target on one kept input")
    asked = parser.parse_args()
    if unknown := set(asked.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    if asked.replay:
        for name in asked.targets or TARGETS:
            TARGETS[name].run(asked.replay.read_bytes())
        return 0
    # libFuzzer ends its process, and counting coverage would spoil the repeats' timing.
    codes = [
        subprocess.call(
            [sys.executable, "-m", "fuzz.campaign", name, way, str(asked.seconds), str(out)],
            cwd=ROOT / "scripts",
        )
        for out in [asked.out.resolve()]
        for name in asked.targets or TARGETS
        for way in ([asked.only] if asked.only else ["repeats", "mutations"])
    ]
    return int(any(codes))


sys.exit(main())
