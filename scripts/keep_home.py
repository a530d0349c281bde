"""Makes a home with this version, and keeps it as text for every later version to open.

Run it once for each release that adds a migration or changes a stored value:
python scripts/keep_home.py VERSION. A kept home is never made again.
"""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from gatework import Gatework  # noqa: E402
from gatework.api import AsyncGatework, captures  # noqa: E402

from support.chat_server import ChatServer  # noqa: E402
from support.notes import ARTICLE, CHINESE, INVENTION, agents, page  # noqa: E402
from support.routines import article  # noqa: E402

EXAMPLES, HOMES = TESTS.parent / "examples", TESTS / "release" / "homes"
SETTINGS = "# The user's own comment.\nconcurrency = 4\n\n[skills.content]\nitems = 3\n"


def fill(root: Path) -> dict[str, str]:
    """Leave runs in every state, and return their ids by what they are."""
    home, saved, vault = root / "home", root / "saved", root / "vault"
    shutil.copytree(TESTS / "release" / "desk", home / "skills" / "desk")
    (home / "gatework.toml").write_text(SETTINGS, encoding="utf-8")
    shutil.copytree(EXAMPLES / "feeds", saved / "feeds")
    shutil.copy(EXAMPLES / "resumes" / "ines-carvalho.json", saved / "resume.json")
    shutil.copy(EXAMPLES / "articles" / "shorter-support-queue.md", saved / "queue.md")
    shutil.copy(EXAMPLES / "articles" / "why-bread-goes-stale.html", saved / "bread.html")
    texts = {"buses.md": ARTICLE, "夜班.md": CHINESE, "later.md": ARTICLE.replace("30%", "35%")}
    for name, text in texts.items():
        (saved / name).write_text(text, encoding="utf-8")
    runs = {}
    with (
        ChatServer(agents(extra=[INVENTION])) as server,
        Gatework(home, model="scripted", base_url=server.url) as scripted,
    ):
        run = scripted.notes(saved / "buses.md", saved / "夜班.md", to=vault)
        runs["approved"] = scripted.approve_all(run.id).id
    with Gatework(home, model="host") as hosted:
        runs["briefs"] = hosted.notes(saved / "bread.html", to=vault).id
    with Gatework(home) as offline:
        runs["approval"] = offline.notes(saved / "queue.md", to=vault).id
        runs["compared"] = offline.compare(saved / "buses.md", saved / "later.md").id
        runs["digest"] = offline.run("digest", {"sources": [saved / "feeds"]}).id
        runs["site"] = offline.site(saved / "resume.json", to=root / "site").id
        runs["question"] = offline.run("greet", {"to": root / "out"}).id
        runs["input"] = offline.run("greet", ask=True).id
        runs["failed"] = offline.run("fetch", {"file": str(root / "late.txt")}).id
        runs["token"] = offline.add_token("Mei", "approve")
        runs["asked"] = offline.ask("What paid for the cut in fares?", within=vault).id
        for name, number in ("cancelled", 0), ("interrupted", 1), ("inbox/orchard", 2):
            (saved / name).parent.mkdir(exist_ok=True)
            (saved / f"{name}.md").write_text(article(number), encoding="utf-8")
        runs["cancelled"] = offline.cancel(offline.notes(saved / "cancelled.md", to=vault).id).id
        offline.add_routine("inbox", "notes", {"to": vault}, watch=saved / "inbox")
        offline.add_routine("morning", "digest", {"sources": [saved / "feeds"]}, at="08:00")
        [runs["routine"]] = (run.id for run in offline.run_routines("inbox"))
    runs["capture"] = asyncio.run(captured(home, vault))
    runs["interrupted"] = killed(home, saved / "interrupted.md", vault)
    return runs


async def captured(home: Path, vault: Path) -> str:
    """Send a page with a highlight, as the browser's extension does."""
    async with AsyncGatework(home, vault=str(vault)) as gatework:
        url, marked = "https://harwick.example/harbour", ["a levy of 5 pounds"]
        sent = await captures.capture(gatework._home, url, "Harbour", page(article(3)), marked)
        await captures.go_on(gatework._home, sent)
        return sent.run


def killed(home: Path, source: Path, vault: Path) -> str:
    """Kill `gatework notes` while it waits for the judge."""

    def kill(_request: object) -> dict:
        process.kill()
        return {}

    with ChatServer(agents(extra=[INVENTION], verifier=kill)) as server:
        command = ["notes", source, "--to", vault, "--home", home]
        model = ["--model", "scripted", "--base-url", server.url]
        process = subprocess.Popen([sys.executable, "-m", "gatework", *command, *model])
        process.wait()
    with Gatework(home) as gatework:
        return gatework.show("last").id


def keep(root: Path, kept: Path) -> None:
    """Copy `root` with the record as SQL, and with placeholders for this machine's paths."""
    record = root / "home" / "gatework.db"
    with closing(sqlite3.connect(record)) as db:
        (root / "record.sql").write_text("\n".join(db.iterdump()) + "\n", encoding="utf-8")
    # The library's index is made again from the rest.
    for derived in "locks", "library":
        shutil.rmtree(root / "home" / derived)
    for file in root.rglob("*"):
        if file.is_file() and record.name not in file.name and file.suffix != ".pyc":
            text = file.read_text(encoding="utf-8").replace(str(root), "/ROOT")
            copy = kept / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text.replace(str(TESTS.parent), "/CLONE"), encoding="utf-8")


if __name__ == "__main__":
    if (target := HOMES / sys.argv[1]).exists():
        sys.exit(f"{target} is kept already.")
    os.environ |= {
        "GATEWORK_ENTAILMENT_MODEL": "off",
        "GATEWORK_EMBEDDING_MODEL": "off",
        "GATEWORK_MACHINE": "laptop",
        "LOGNAME": "someone",
    }
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch).resolve()
        (made / "runs.json").write_text(json.dumps(fill(made), indent=2) + "\n", encoding="utf-8")
        keep(made, target)
