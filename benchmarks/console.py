"""How fast the console answers while it drives a run of 1,000 notes, beside a bare FastAPI page.

The home has 10,000 finished runs and 5,000 approved notes, which are copies of real ones, so a
search matches a great many of them. The run is started through the console. Until it rests, and
for some rounds of review after that, one client sends a mix of requests with a short pause between
them. Name a folder to keep the prepared home for the next time.
"""

import argparse
import hashlib
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import uvicorn
from fastapi import FastAPI
from fastapi.responses import HTMLResponse

from gatework import Gatework
from gatework.web import listen

RUNS, NOTES, APPROVED = 10_000, 1_000, 5_000
TARGET_MS, PAUSE_SECONDS, ROUNDS_OF_REVIEW, TOKEN = 200, 0.2, 6, "benchmark"
ARTICLES = Path(__file__).parents[1] / "examples" / "articles"
APPROVAL = "an approval"
# One round, which is shuffled each time. An open page asks for the last four whenever a run moves.
MIX = (
    *("/", "/runs", "/board", "/start", "/library?q=queue", "/runs/00000001"),
    *("/runs/{run}", "/api/runs", APPROVAL),
    *("/runs/{run}/states", "/runs/{run}/activity", "/review/queue", "/waiting"),
)

Times = defaultdict[str, list[float]]


def build(folder: Path) -> None:
    saved, vault = folder / "saved", folder / "vault"
    saved.mkdir(parents=True)
    text = (ARTICLES / "shorter-support-queue.md").read_text(encoding="utf-8")
    for number in range(NOTES):
        own = text.replace("support queue", f"support queue {number}") + f"\nDesk {number}.\n"
        (saved / f"{number}.md").write_text(own, encoding="utf-8")
    with Gatework(folder / "home", model="offline", vault=str(vault)) as gatework:
        done = gatework.approve_all(gatework.notes(ARTICLES).id)
        with closing(sqlite3.connect(gatework.settings.database)) as db, db:
            db.row_factory = sqlite3.Row
            multiply(db, done.id, vault)
        gatework.search("queue")


def multiply(db: sqlite3.Connection, run: str, vault: Path) -> None:
    def rows(table: str, column: str, value: str) -> list[sqlite3.Row]:
        return db.execute(f"SELECT * FROM {table} WHERE {column} = ?", (value,)).fetchall()

    def copy(table: str, originals: list[sqlite3.Row], **changes: str) -> None:
        for row in originals:
            values = [*(dict(row) | changes).values()]
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    for number in range(RUNS):
        copy("runs", rows("runs", "id", run), id=f"{number:08x}")
        for table in ("run_events", "outputs", "budgets", "starts"):
            copy(table, rows(table, "run", run), run=f"{number:08x}")
    proposals = rows("proposals", "run", run)
    for number in range(APPROVED):
        original, id = proposals[number % len(proposals)], f"{number:010x}"
        path = vault / f"{id}.md"
        subject, note = f"gw-00{id}", Path(json.loads(original["receipt"])["path"]).read_bytes()
        path.write_bytes(note := note.replace(original["subject"].encode(), subject.encode()))
        receipt = json.dumps({"path": str(path), "sha256": hashlib.sha256(note).hexdigest()})
        copy("proposals", [original], id=id, run=f"{number:08x}", receipt=receipt, subject=subject)
        copy("reviews", rows("reviews", "proposal", original["id"]), proposal=id)
        copy("decisions", rows("decisions", "proposal", original["id"]), id=id, proposal=id)


def fresh_home(kept: Path) -> Path:
    """The record names its files by their paths, so a copy is always used where it was built."""
    used, prepared = kept / "used", kept / "prepared"
    shutil.rmtree(used, ignore_errors=True)
    if prepared.exists():
        shutil.copytree(prepared, used)
    else:
        build(used)
        shutil.copytree(used, prepared)
    return used


@contextmanager
def timed(times: list[float]) -> Iterator[None]:
    start = time.perf_counter()
    yield
    times.append((time.perf_counter() - start) * 1000)


def bare_page() -> float:
    app = FastAPI()
    app.get("/")(lambda: HTMLResponse("<p>Hello</p>"))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    times: list[float] = []
    with listen(0) as listener, httpx2.Client(trust_env=False) as client:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        for _ in range(21):
            with timed(times):
                client.get(f"http://127.0.0.1:{listener.getsockname()[1]}").raise_for_status()
        server.should_exit = True
        thread.join()
    return statistics.median(times)


@contextmanager
def console(folder: Path) -> Iterator[httpx2.Client]:
    command = [sys.executable, "-m", "gatework", "serve", "--port=0", "--no-open"]
    command += ["--allow", str(folder / "saved")]
    environ = os.environ | {
        "GATEWORK_TOKEN": TOKEN,
        "GATEWORK_HOME": str(folder / "home"),
        "GATEWORK_VAULT": str(folder / "vault"),
        "GATEWORK_MODEL": "offline",
    }
    with subprocess.Popen(command, env=environ, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = next(line for line in server.stdout or () if line.startswith("http"))
            with httpx2.Client(
                base_url=link.partition("/?")[0],
                headers={"Authorization": f"Bearer {TOKEN}"},
                cookies={"lang": "en"},
                timeout=300,
                trust_env=False,
            ) as client:
                yield client
        finally:
            server.terminate()


class Visitor:
    """Sends the mix. It learns how the run stands from the database, which asks no server."""

    def __init__(self, client: httpx2.Client, db: sqlite3.Connection, run: str) -> None:
        self._client, self._db, self._run = client, db, run
        self._random = random.Random(0)

    def is_running(self) -> bool:
        query = "SELECT 1 FROM runs WHERE id = ? AND status = 'running'"
        return bool(self._db.execute(query, (self._run,)).fetchall())

    def round(self, times: Times) -> None:
        for name in self._random.sample(MIX, len(MIX)):
            time.sleep(PAUSE_SECONDS)
            if name != APPROVAL:
                with timed(times[name]):
                    self._client.get(name.format(run=self._run)).raise_for_status()
                continue
            query = "SELECT id FROM waits WHERE run = ? AND state = 'open' LIMIT 1"
            for (id,) in self._db.execute(query, (self._run,)).fetchall():
                with timed(times[name]):
                    self._client.post(f"/api/proposals/{id}/approve", json={}).raise_for_status()


def report(title: str, times: Times, peer: float) -> None:
    print(f"\n{title:44} count  under {TARGET_MS} ms  median    95th   worst  median ÷ bare")
    everything = [one for some in times.values() for one in some]
    for name, some in [*sorted(times.items()), ("all", everything)]:
        ordered, median = sorted(some), statistics.median(some)
        share = sum(one < TARGET_MS for one in some) / len(some)
        print(
            f"{name:44}{len(some):6}{share:14.1%}{median:8.0f}"
            f"{ordered[int(0.95 * len(some))]:8.0f}{ordered[-1]:8.0f}{median / peer:15.0f}"
        )


def measure(folder: Path, notes: int) -> None:
    for number in range(notes, NOTES):
        (folder / "saved" / f"{number}.md").unlink()
    peer = bare_page()
    print(f"A bare FastAPI page: {peer:.1f} ms")
    going, reviewed = Times(list), Times(list)
    database = folder / "home" / "gatework.db"
    with console(folder) as client, closing(sqlite3.connect(database)) as db:
        # The first search may index the vault, and the first visit to a page compiles it.
        client.get("/api/search?q=queue").raise_for_status()
        for name in (one for one in MIX if one != APPROVAL):
            client.get(name.format(run="00000001")).raise_for_status()
        start = time.perf_counter()
        body = {"workflow": "notes", "inputs": {"sources": [str(folder / "saved")]}}
        run = client.post("/api/runs", json=body).raise_for_status().json()["run"]
        visitor = Visitor(client, db, run)
        while visitor.is_running():
            visitor.round(going)
        print(f"The run of {notes:,} notes: {time.perf_counter() - start:.0f} s")
        for _ in range(ROUNDS_OF_REVIEW):
            visitor.round(reviewed)
    report("While the run goes on (ms)", going, peer)
    report("While its notes are reviewed (ms)", reviewed, peer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="where the prepared home is kept")
    parser.add_argument("--notes", type=int, default=NOTES, help="fewer, for a quick try")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(fresh_home(Path(arguments.folder or scratch).absolute()), arguments.notes)
