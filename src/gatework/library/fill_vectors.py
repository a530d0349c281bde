"""Fills in the vectors that an index lacks. As a program, it does so in the background.

It ends when none is missing, or when the index is deleted. What it has done is kept.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from gatework.library.embedding import Embedding
from gatework.library.index import Index, opened
from gatework.system.processes import start_in_background
from gatework.types import GateworkError, Phrase

_PASSAGES_AT_ONCE = 16


def missing(index: Index, model: str) -> list[int]:
    """Return a passage for each text that has no vectors of this model, the newest first."""
    lacking = "WHERE digest NOT IN (SELECT digest FROM vectors)" * (index.fact("model") == model)
    query = f"SELECT id FROM passages INDEXED BY passages_by_digest {lacking}"
    return sorted((id for (id,) in index.db.execute(query)), reverse=True)


def fill(file: Path, embedding: Embedding, ids: list[int]) -> Iterator[int]:
    """Make the vectors of these passages, a few at a time. Yields how many are done."""
    from gatework.library import vectors

    model = embedding.model()
    with opened(file) as index:
        if index.fact("model") != embedding.name:
            index.db.execute("DELETE FROM vectors")
            index.set_fact("model", embedding.name)
        index.set_fact("failure", "")
    for done in range(0, len(ids), _PASSAGES_AT_ONCE):
        with opened(file) as index:
            rows = index.rows(ids[done : done + _PASSAGES_AT_ONCE])
            has = "SELECT 1 FROM vectors WHERE digest = ?"
            texts = {
                r.digest: r.text for r in rows if not index.db.execute(has, (r.digest,)).fetchone()
            }
        made = {digest: vectors.made(model, text) for digest, text in texts.items()}
        with opened(file) as index:
            index.db.execute("BEGIN IMMEDIATE")
            # The setting may have changed meanwhile.
            if index.fact("model") != embedding.name:
                return
            for digest, (whole, each) in made.items():
                index.db.execute("REPLACE INTO vectors VALUES (?, ?)", (digest, whole))
                index.db.execute("REPLACE INTO sentence_vectors VALUES (?, ?)", (digest, each))
        yield min(done + _PASSAGES_AT_ONCE, len(ids))


def forget_unused(file: Path) -> None:
    with opened(file) as index:
        for table in ("vectors", "sentence_vectors"):
            index.db.execute(
                f"DELETE FROM {table} WHERE digest NOT IN (SELECT digest FROM passages)"
            )


def failure(index: Index, model: str) -> Phrase | None:
    """Say why the last try in the background failed, if it did."""
    name, words = json.loads(index.fact("failure") or "[null, null]")
    return Phrase(**words) if name == model else None


def start(file: Path, model: str) -> None:
    """Leave the work to a process of its own, unless one is at it."""
    with suppress(Timeout):
        with _lock(file):
            pass
        env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        start_in_background([sys.executable, "-P", "-m", __name__, str(file), model], env)


def _lock(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".vectors.lock"), blocking=False)


def _main(file: Path, model: str) -> None:
    import psutil

    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    with suppress(Timeout), _lock(file):
        with opened(file) as index:
            ids = missing(index, model)
        try:
            for _ in fill(file, Embedding(model, threads=1), ids):
                pass
        except GateworkError as error:
            with opened(file) as index:
                index.set_fact("failure", json.dumps([model, asdict(error.words)]))


if __name__ == "__main__":
    _main(Path(sys.argv[1]), sys.argv[2])
