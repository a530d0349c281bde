"""Times the library on a large vault, beside a bare FTS5 table of the same paragraphs.

    python benchmarks/library.py [--documents 10000]

Each document is about 5 KB of the corpus's sentences in a seeded order, half of the documents in
Chinese. Each size is measured in a process of its own, with no vectors.
"""

import argparse
import asyncio
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from statistics import median, quantiles

import psutil
from corpus import corpus

from gatework import AsyncGatework
from gatework.api.client import home_of
from gatework.text import language_of, sentences, words

_DOCUMENT_BYTES = 5000
_MEGABYTE = 1e6


def write_vault(vault: Path, count: int) -> None:
    texts = {path.read_text(encoding="utf-8") for path in corpus("library").glob("documents/*")}
    for path in corpus("claims").glob("*.jsonl"):
        texts |= {json.loads(line)["source"] for line in path.read_bytes().splitlines()}
    pools: dict[str, list[str]] = {"en": [], "zh": []}
    for text in sorted(texts):
        pools[language_of(text)] += [text[a:b] for a, b in sentences(text) if 20 < b - a < 400]
    chance = random.Random(1)
    for number in range(count):
        pool, glue = (pools["zh"], "") if number % 2 else (pools["en"], " ")
        text = f"# {chance.choice(pool)[:30]} {number}\n"
        while len(text.encode()) < _DOCUMENT_BYTES - 300:
            text += f"\n{glue.join(chance.choices(pool, k=4))}\n"
        path = vault / f"{number // 200}" / f"{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def questions() -> list[str]:
    lines = (corpus("library") / "questions.jsonl").read_bytes().splitlines()
    return [json.loads(line)["question"] for line in lines[::7]]


def watch_memory(peaks: list[int]) -> None:
    """Sample this process together with its parsers."""
    me = psutil.Process()
    while True:
        try:
            peaks.append(sum(one.memory_info().rss for one in (me, *me.children())))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.2)


async def measure(folder: Path) -> dict[str, float]:
    peaks: list[int] = []
    threading.Thread(target=watch_memory, args=(peaks,), daemon=True).start()
    vault, home = folder / "vault", folder / "home"

    async def updated() -> float:
        """A new client each time, as each command is."""
        async with AsyncGatework(home, vault=str(vault), embedding_model="off") as gatework:
            start = time.perf_counter()
            await gatework.index()
            return time.perf_counter() - start

    first, changes, seconds = await updated(), [], []
    for number in range(5):
        with (vault / "0" / f"{number}.md").open("a", encoding="utf-8") as file:
            file.write("\nOne more line.\n")
        changes.append(await updated())
    async with AsyncGatework(home, vault=str(vault), embedding_model="off") as gatework:
        library = home_of(gatework).services.libraries().of()
        for question in questions():
            start = time.perf_counter()
            await library.search(question)
            seconds.append(time.perf_counter() - start)
    return {
        "indexing, s": first,
        "one change, s": median(changes),
        "retrieval, median ms": median(seconds) * 1000,
        "retrieval, 95% ms": quantiles(seconds, n=20)[-1] * 1000,
        "memory, MB": max(peaks) / _MEGABYTE,
        "disk, MB": sum(file.stat().st_size for file in home.rglob("*")) / _MEGABYTE,
    }


def measure_peer(folder: Path) -> dict[str, float]:
    db, start = sqlite3.connect(folder / "peer.db"), time.perf_counter()
    db.execute("CREATE VIRTUAL TABLE p USING fts5(w, text UNINDEXED, tokenize=porter)")
    for path in (folder / "vault").rglob("*.md"):
        paragraphs = path.read_text(encoding="utf-8").split("\n\n")
        db.executemany("INSERT INTO p VALUES (?, ?)", [(" ".join(words(p)), p) for p in paragraphs])
    db.commit()
    first, seconds = time.perf_counter() - start, []
    for question in questions():
        start = time.perf_counter()
        match = " OR ".join(f'"{term}"' for term in set(words(question)))
        db.execute("SELECT text FROM p WHERE p MATCH ? ORDER BY rank LIMIT 8", (match,)).fetchall()
        seconds.append(time.perf_counter() - start)
    db.close()
    return {
        "indexing, s": first,
        "retrieval, median ms": median(seconds) * 1000,
        "retrieval, 95% ms": quantiles(seconds, n=20)[-1] * 1000,
        "disk, MB": (folder / "peer.db").stat().st_size / _MEGABYTE,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(asyncio.run(measure(options.measure))))
        return
    sizes, measured = (options.documents // 10, options.documents), []
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            write_vault(Path(name, "vault"), size)
            command = [sys.executable, __file__, "--measure", name]
            measured.append(json.loads(subprocess.check_output(command)))
            peer = measure_peer(Path(name))
    small, large = measured
    print(f"{'':22}{sizes[0]:>10,}{sizes[1]:>10,}{'ratio':>8}{'bare FTS5':>12}{'ratio':>8}")
    for name, value in large.items():
        beside = f"{peer[name]:12.2f}{value / peer[name]:8.2f}" if name in peer else ""
        print(f"{name:22}{small[name]:10.2f}{value:10.2f}{value / small[name]:8.2f}{beside}")


if __name__ == "__main__":
    main()
