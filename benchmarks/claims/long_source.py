"""`verify` with 50 claims against 3,000 pages, beside release 0.1.0, by rules alone.

The pages are the sources of the corpus's labelled claims, English and Chinese. They are used again
with other digits until there are enough. Half of the claims are true. Each figure is the CPU time
of the whole command in a new home, so it includes reading the files and writing the reports.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from itertools import count
from pathlib import Path

from data import SETS, Row, rows

sys.path.append(str(Path(__file__).resolve().parents[1]))
import release
from cpu_time import cpu_seconds

PAGE_CHARS = 1800
CLAIMS = 50
GOAL = 0.2


def pages_and_claims(pages: int) -> tuple[list[str], list[Row]]:
    labelled = [row for row in rows() if row.set in SETS]
    sources = list(dict.fromkeys(row.source for row in labelled))
    chance = random.Random(0)
    texts, size = [], 0
    for turn in count():
        digits = str.maketrans("0123456789", ("0123456789" * 2)[turn % 10 :][:10])
        for source in chance.sample(sources, len(sources)):
            if size < pages * PAGE_CHARS:
                texts.append(source.translate(digits))
                size += len(source)
        if size >= pages * PAGE_CHARS:
            break
    held = set(texts)
    claims = []
    for supported in (True, False):
        fitting = [row for row in labelled if row.source in held and row.supported == supported]
        claims += chance.sample(fitting, CLAIMS // 2)
    return texts, claims


def write(folder: Path, pages: int, files: int) -> None:
    texts, claims = pages_and_claims(pages)
    (folder / "claims.txt").write_text("\n\n".join(one.claim for one in claims), encoding="utf-8")
    (folder / "book.txt").write_text("\n\n".join(texts), encoding="utf-8")
    (folder / "files").mkdir()
    for number in range(files):
        file = folder / "files" / f"{number:04}.txt"
        file.write_text("\n\n".join(texts[number::files]), encoding="utf-8")


def measure(folder: Path, source: str, environ: dict[str, str]) -> tuple[float, int]:
    """Return the CPU seconds and the number of verdicts."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "gatework", "verify", folder / "claims.txt"]
        command += ["--against", folder / source, "--home", home, "--model", "offline", "--json"]
        seconds, printed = cpu_seconds(command, environ | {"GATEWORK_ENTAILMENT_MODEL": "off"})
    return seconds, len(json.loads(printed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=3000)
    parser.add_argument("--files", type=int, default=60, help="How many the folder has.")
    asked = parser.parse_args()
    print(
        "| Source | Verdicts | CPU seconds | 0.1.0 | Ratio | At most |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write(folder, asked.pages, asked.files)
        for source, title in (("book.txt", "one file"), ("files", f"{asked.files} files")):
            ours, verdicts = measure(folder, source, dict(os.environ))
            theirs, _ = measure(folder, source, release.environment(folder))
            cells = f"{verdicts} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} | {GOAL}"
            print(f"| {asked.pages:,} pages in {title} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
