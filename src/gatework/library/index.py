"""The search index: SQLite's FTS5, in a file of its own.

It holds nothing that the record and the notes cannot give again, so it may be deleted. This is
the only module that knows FTS5, and it is given tokens that are already cut and stemmed.
"""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gatework.library.terms import Query, tokens

_SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (proposal TEXT PRIMARY KEY, stamp TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS texts (
    id INTEGER PRIMARY KEY, proposal TEXT, kind TEXT, title TEXT, path TEXT, source TEXT, text TEXT
);
CREATE INDEX IF NOT EXISTS texts_by_proposal ON texts (proposal);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, text, content='', tokenize='ascii');
"""


@dataclass(frozen=True)
class Text:
    kind: Literal["note", "source"]
    title: str
    path: str
    source: str
    text: str


class Index:
    """One holder at a time. Changes count once they are committed."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)

    def close(self) -> None:
        self._db.close()

    def commit(self) -> None:
        self._db.commit()

    def stamps(self) -> dict[str, str]:
        """Return what each proposal was indexed as. Call this first."""
        self._db.executescript(_SCHEMA)
        return dict(self._db.execute("SELECT proposal, stamp FROM notes"))

    def add(self, proposal: str, stamp: str, texts: Iterable[Text]) -> None:
        self._db.execute("INSERT INTO notes VALUES (?, ?)", (proposal, stamp))
        for one in texts:
            kind, title, path, source, text = map(_storable, vars(one).values())
            row = self._db.execute(
                "INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (proposal, kind, title, path, source, text),
            )
            self._db.execute(
                "INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)",
                (row.lastrowid, tokens(title), tokens(text)),
            )

    def remove(self, proposal: str) -> None:
        rows = self._db.execute("SELECT id, title, text FROM texts WHERE proposal = ?", (proposal,))
        # The table keeps no copy of its tokens, so it must be told which to forget.
        self._db.executemany(
            "INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, ?, ?)",
            [(id, tokens(title), tokens(text)) for id, title, text in rows],
        )
        self._db.execute("DELETE FROM texts WHERE proposal = ?", (proposal,))
        self._db.execute("DELETE FROM notes WHERE proposal = ?", (proposal,))

    def find(self, query: Query, limit: int) -> list[Text]:
        """Return the best matches: those whose title matches, and then the others."""
        # Tokens are letters and digits, so none can close its quotes.
        groups = (" OR ".join(f'"{phrase}"' for phrase in group) for group in query.groups)
        match = " AND ".join(f"({group})" for group in groups)
        best = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words, 5, 1) LIMIT ?"
        ids: dict[int, None] = {}
        for expression in (f"title : ({match})", match):
            if len(ids) < limit:
                ids |= {id: None for (id,) in self._db.execute(best, (expression, limit))}
        text = "SELECT kind, title, path, source, text FROM texts WHERE id = ?"
        return [Text(*self._db.execute(text, (id,)).fetchone()) for id in [*ids][:limit]]


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
