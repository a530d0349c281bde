"""A library is indexed, changed, and indexed again. It must end as one that was indexed once."""

import os
import shutil
from dataclasses import asdict
from pathlib import Path

from faults import disk
from faults.log import note, of, to_do
from faults.reviewer import ME

from support.notes import CHINESE
from support.routines import article

FILES = 20
# Each file has a word of its own, by which it must be found, once.
FIRST = {f"vault/own/{n}.md": f"first{n}x" for n in range(FILES)}
EDITED = {f"vault/own/{n}.md": f"edited{n}x" for n in range(6)}
MOVED = {f"vault/own/{n}.md": f"vault/moved/{n}.md" for n in (6, 7)}
DELETED = ("vault/own/8.md", "vault/own/9.md")
LAST = {MOVED.get(path, path): word for path, word in (FIRST | EDITED).items()}
LAST = {path: word for path, word in LAST.items() if path not in DELETED}
QUERIES = ("council levy", "ferry", "客流量", "complaints about a submarine")
# All that an index holds, without the numbers that depend on its history.
CONTENTS = {
    "files": "SELECT hex(path), stamp, note, proposal, problems FROM files",
    "passages": "SELECT hex(path), kind, start, text FROM passages JOIN parts ON parts.id = part",
    "passages without a part": "SELECT count(*) FROM passages",
    "words": "SELECT * FROM counts",
    "subjects": "SELECT hex(path), details FROM subjects",
    "subjects' words": "SELECT * FROM subject_counts",
    "vectors": "SELECT digest, hex(vector) FROM vectors",
    "sentences' vectors": "SELECT digest, hex(vectors) FROM sentence_vectors",
}


async def prepare(open_home):
    for number, (path, word) in enumerate(FIRST.items()):
        _write(path, f"{article(number)}\nIt is filed as {word}.\n")
    _write("saved/buses.md", CHINESE)
    async with open_home() as gatework:
        [wait] = (await gatework.notes("saved")).waits
        await gatework.approve(wait, by=ME)
    shutil.rmtree("home/library", ignore_errors=True)


async def live(gatework):
    for step in to_do("index", "change", "search", "index"):
        if step == "index":
            await gatework.index()
        elif step == "change":
            _change()
        else:
            await gatework.search("council")


def _change():
    for number, (path, word) in enumerate(EDITED.items()):
        _write(path, f"{article(number + FILES)}\nIt is now filed as {word}.\n")
    Path("vault/moved").mkdir(exist_ok=True)
    for old, new in MOVED.items():
        if Path(old).exists():
            Path(old).rename(new)
    for path in DELETED:
        if Path(path).exists():
            os.remove(path)  # noqa: PTH107 - the user's own act is no point


def _write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def look():
    """Nothing, since the index is derived: only how it ends counts."""


async def conclude(gatework):
    await _describe(gatework, "recovered")
    words = sorted({*FIRST.values(), *EDITED.values()})
    hits = await gatework.search("filed", limit=100)
    found = [[word, hit.path] for word in words for hit in hits if word in hit.snippet]
    note("found", "", words=[[word, str(Path(at).relative_to(Path.cwd()))] for word, at in found])
    shutil.rmtree("home/library")
    await gatework.index()
    await _describe(gatework, "fresh")


async def _describe(gatework, name):
    # Before any search, which would bring the index up to date once more.
    [index] = Path("home/library").glob("*.db")
    held = {what: sorted(disk.rows(query, index)) for what, query in CONTENTS.items()}
    for query in QUERIES:
        # Hits that score the same come in the order in which their files were read.
        hits = map(asdict, await gatework.search(query, limit=100))
        held[f"hits for {query}"] = sorted(map(str, hits))
    note("index", name, held=held)


def audit(log):
    recovered, fresh = (entry["held"] for entry in of(log, "index")[-2:])
    for what in fresh:
        if not fresh[what]:
            yield f"wrong: a fresh index has no {what}"
        if recovered[what] != fresh[what]:
            yield f"differs: the {what} are not those of a fresh index"
    if sorted(of(log, "found")[-1]["words"]) != sorted([word, at] for at, word in LAST.items()):
        yield "wrong: not every file is found once, as it now is"
