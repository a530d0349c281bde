"""How fast the console answers on a full home, beside a bare FastAPI page.

The home has one real run with 1,000 waiting notes. Its 10,000 finished runs and 5,000 approved
notes are copies of real ones, so a search matches a great many of them. Name a folder to keep the
home for the next time; each time approves a few of its notes.
"""

import hashlib
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import httpx2
import uvicorn
from fastapi import FastAPI
from fastapi.responses import HTMLResponse

from gatework import Gatework
from gatework.web import listen

RUNS, WAITING, APPROVED = 10_000, 1_000, 5_000
TIMES, TARGET_MS, TOKEN = 7, 200, "benchmark"
ARTICLES = Path(__file__).parents[1] / "examples" / "articles"


def build(folder: Path) -> None:
    saved, vault = folder / "saved", folder / "vault"
    saved.mkdir(parents=True)
    text = (ARTICLES / "shorter-support-queue.md").read_text(encoding="utf-8")
    for number in range(WAITING):
        own = text.replace("support queue", f"support queue {number}") + f"\nDesk {number}.\n"
        (saved / f"{number}.md").write_text(own, encoding="utf-8")
    with Gatework(folder / "home", model="offline") as gatework:
        done = gatework.approve_all(gatework.notes(ARTICLES, to=vault).id)
        with closing(sqlite3.connect(gatework.settings.database)) as db, db:
            db.row_factory = sqlite3.Row
            multiply(db, done.id, vault)
        gatework.notes(saved, to=vault)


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


def timed(ask: Callable[[], httpx2.Response], pause: float = 0) -> list[float]:
    times = []
    for _ in range(TIMES):
        start = time.perf_counter()
        ask().raise_for_status()
        times.append((time.perf_counter() - start) * 1000)
        time.sleep(pause)
    return times


def bare_page() -> float:
    app = FastAPI()
    app.get("/")(lambda: HTMLResponse("<p>Hello</p>"))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with listen(0) as listener, httpx2.Client(trust_env=False) as client:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        times = timed(partial(client.get, f"http://127.0.0.1:{listener.getsockname()[1]}"))
        server.should_exit = True
        thread.join()
    return statistics.median(times)


def measure(folder: Path) -> None:
    with Gatework(folder / "home") as gatework:
        run = gatework.run_list(status="waiting")[0].id
        waits = gatework.waits(run)
    peer = bare_page()
    print(f"{'a bare FastAPI page':44}{peer:7.1f} ms")

    def report(name: str, times: list[float]) -> None:
        median = statistics.median(times)
        over = "  over the target" * (median > TARGET_MS)
        print(f"{name:44}{median:7.1f} ms {median / peer:5.0f}x  worst {max(times):6.0f}{over}")

    command = [sys.executable, "-m", "gatework", "serve", "--port=0", "--no-open"]
    environ = os.environ | {"GATEWORK_TOKEN": TOKEN, "GATEWORK_HOME": str(folder / "home")}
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
                for path in (
                    *("/", "/runs", "/board", "/start", "/library?q=queue", "/library?q=复习"),
                    *(f"/runs/{run}{part}" for part in ("", "/states", "/overview")),
                    *("/runs/00000001", "/workflows/notes", "/api/runs", f"/api/runs/{run}"),
                    *("/api/waits", "/api/board", "/api/search?q=bread"),
                ):
                    try:
                        report(path, timed(partial(client.get, path)))
                    except httpx2.HTTPStatusError as error:
                        print(f"{path:44}failed with {error.response.status_code}")

                def approve() -> httpx2.Response:
                    wait = waits.pop()
                    body = {"digest": wait.detail["digest"]}
                    return client.post(f"/api/proposals/{wait.id}/approve", json=body)

                report("approve, one every half second", timed(approve, pause=0.5))
                report("/ while the run goes on", timed(partial(client.get, "/")))
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(sys.argv[1] if sys.argv[1:] else scratch).absolute()
        if not (kept / "home").exists():
            build(kept)
        measure(kept)
