"""Time and memory of `gatework notes`, offline, on 1,000 pages: against 100, and trafilatura.

The pages are the corpus's, each copy made distinct so that no cache or duplicate check spares work.
Processor time and peak memory are those of the command and its workers together. The peer is one
process that calls `trafilatura.extract` on each file. Give other numbers of pages to measure those.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil
from corpus import corpus
from cpu_time import children_seconds, cpu_seconds

TEXT_END = re.compile(rb"([^<>]{40})(</(?:p|span|div|section)>|<br)")
PEER = """
import pathlib, sys, trafilatura
for page in pathlib.Path(sys.argv[1]).iterdir():
    trafilatura.extract(page.read_bytes())
"""


def measure(count: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "pages")
        folder.mkdir()
        for number, page in zip(range(count), cycle(sorted(corpus("pages").glob("*.html")))):
            content = TEXT_END.sub(rb"\1 %d\2" % number, page.read_bytes())
            (folder / f"{number}.html").write_bytes(content)
        command = [sys.executable, "-m", "gatework", "notes", folder, "--json", "--model=offline"]
        command += ["--home", Path(scratch, "home"), "--to", Path(scratch, "vault")]
        result, peak, start = Path(scratch, "run.json"), 0, time.perf_counter()
        before = children_seconds()
        with result.open("wb") as output, subprocess.Popen(command, stdout=output) as process:
            while process.poll() is None:
                peak = max(peak, memory(process.pid))
                time.sleep(0.5)
        seconds = time.perf_counter() - start
        used = children_seconds() - before
        peer, _ = cpu_seconds([sys.executable, "-W", "ignore", "-c", PEER, folder])
        notes = len(json.loads(result.read_bytes())["outputs"]["notes"])
    print(
        f"{count:5} pages  {notes:5} notes  {seconds:6.1f} s  {peak / 1e6:5.0f} MB"
        f"  processor {used:6.1f} s, {used / peer:.2f} times trafilatura's {peer:.1f} s"
    )
    return used


def memory(pid: int) -> int:
    try:
        parent = psutil.Process(pid)
        return sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True)))
    except psutil.NoSuchProcess:
        return 0


if __name__ == "__main__":
    counts = [int(count) for count in sys.argv[1:]] or [100, 1000]
    first, *others = map(measure, counts)
    for count, used in zip(counts[1:], others, strict=True):
        print(f"{count:,} pages take {used / first:.1f} times the processor time of {counts[0]:,}")
