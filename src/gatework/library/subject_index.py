"""The tables of an index that hold what each file is about."""

import json
import sqlite3
from collections.abc import Iterable, Iterator

from gatework.library.subjects import Subject, Terms

SCHEMA = """
CREATE TABLE IF NOT EXISTS subjects (id INTEGER PRIMARY KEY, path BLOB, details TEXT);
CREATE INDEX IF NOT EXISTS subjects_by_path ON subjects (path);
CREATE VIRTUAL TABLE IF NOT EXISTS subject_words USING fts5(terms, content='', tokenize='ascii');
CREATE TABLE IF NOT EXISTS subject_counts (term TEXT PRIMARY KEY, files INTEGER) WITHOUT ROWID;
"""


class SubjectIndex:
    """Files are named by the `key` that the table `files` has for their path."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, key: bytes, subject: Subject) -> None:
        run, terms = self._db.execute, _all(subject.terms)
        id = run("INSERT INTO subjects VALUES (NULL, ?, ?)", (key, json.dumps(vars(subject))))
        words = (id.lastrowid, " ".join(terms))
        run("INSERT INTO subject_words (rowid, terms) VALUES (?, ?)", words)
        self._db.executemany(
            "INSERT INTO subject_counts VALUES (?, 1)"
            " ON CONFLICT (term) DO UPDATE SET files = files + 1",
            zip(terms),
        )

    def remove(self, key: bytes) -> None:
        run, many = self._db.execute, self._db.executemany
        for id, details in run(
            "SELECT id, details FROM subjects WHERE path = ?", (key,)
        ).fetchall():
            terms = _all(json.loads(details)["terms"])
            run(
                "INSERT INTO subject_words (subject_words, rowid, terms) VALUES ('delete', ?, ?)",
                (id, " ".join(terms)),
            )
            many("UPDATE subject_counts SET files = files - 1 WHERE term = ?", zip(terms))
            many("DELETE FROM subject_counts WHERE term = ? AND files = 0", zip(terms))
            run("DELETE FROM subjects WHERE id = ?", (id,))

    def rename_origin(self, key: bytes, old: str, new: str) -> None:
        """A file's own path is among its origins, and another file may take the old one."""
        run = self._db.execute
        for (text,) in run("SELECT details FROM subjects WHERE path = ?", (key,)).fetchall():
            details = json.loads(text)
            details["origins"] = sorted({new if one == old else one for one in details["origins"]})
            run("UPDATE subjects SET details = ? WHERE path = ?", (json.dumps(details), key))

    def size(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM subjects").fetchone()[0])

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the files that have each term in their subject."""
        query = "SELECT value, coalesce(files, 0) FROM json_each(?) LEFT JOIN subject_counts"
        return dict(self._db.execute(f"{query} ON term = value", (json.dumps(list(terms)),)))

    def best(self, match: str) -> Iterator[bytes]:
        """Yield the files whose subject matches, best first."""
        ranked = "SELECT rowid FROM subject_words WHERE subject_words MATCH ? ORDER BY rank"
        for id in self._db.execute(ranked, (match,)):
            yield self._db.execute("SELECT path FROM subjects WHERE id = ?", id).fetchone()[0]

    def of(self, key: bytes) -> Subject:
        row = self._db.execute("SELECT details FROM subjects WHERE path = ?", (key,)).fetchone()
        return Subject(**json.loads(row[0]))


def _all(terms: Iterable[Terms]) -> list[str]:
    return sorted({term for one in terms for term in one})
