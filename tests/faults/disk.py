"""What is on disk, read with none of Gatework's code."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path


def rows(query, database="home/gatework.db"):
    """Ask a copy, so that recovering the database is left to the next victim."""
    database = Path(database)
    with tempfile.TemporaryDirectory() as copy:
        for file in database.parent.glob(f"{database.name}*"):
            shutil.copy(file, copy)
        with closing(sqlite3.connect(Path(copy, database.name))) as db:
            return db.execute(query).fetchall() if _has_tables(db) else []


def vault(*, hidden=True):
    """Return each file's text by its path. A kill may leave a `hidden` one, half written."""
    files = (one for one in sorted(Path("vault").rglob("*")) if one.is_file())
    return {
        one.relative_to("vault").as_posix(): one.read_text(encoding="utf-8", errors="replace")
        for one in files
        if hidden or not one.name.startswith(".")
    }


def uploads():
    return sorted(one.name for one in Path("home/uploads").rglob("*") if one.is_file())


def _has_tables(db):
    query = "SELECT 1 FROM sqlite_master WHERE name IN ('run_events', 'passages')"
    return db.execute(query).fetchone()
