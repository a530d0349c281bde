"""The index of one library: SQLite's FTS5, in a file of its own.

It holds nothing that the files and the record cannot give again, so it may be deleted. A file has
parts, and a part has passages, which together are its whole text. Passages are numbered in order,
a part has the number of its first, and no number is used twice.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from gatework.library.parts import Kind, Part
from gatework.library.subject_index import SCHEMA, SubjectIndex
from gatework.library.subjects import Subject
from gatework.library.terms import tokens
from gatework.sources.cache import from_json
from gatework.text import language_of
from gatework.types import Document, GateworkError, Language, Phrase

_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS files (
    path BLOB PRIMARY KEY, stamp TEXT, note TEXT, sha256 TEXT, proposal TEXT, problems TEXT,
    full_text_of TEXT, source BLOB
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_note ON files (note);
CREATE INDEX IF NOT EXISTS full_texts ON files (full_text_of);
CREATE TABLE IF NOT EXISTS parts (
    id INTEGER PRIMARY KEY, path BLOB, number INTEGER, kind TEXT, size INTEGER, chinese INTEGER
);
CREATE INDEX IF NOT EXISTS parts_by_path ON parts (path, number);
CREATE INDEX IF NOT EXISTS part_sizes ON parts (size, chinese);
CREATE TABLE IF NOT EXISTS documents (
    part INTEGER PRIMARY KEY, title TEXT, names TEXT, details TEXT
);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, part INTEGER, start INTEGER, quote_at INTEGER,
    body_at INTEGER, language TEXT, digest INTEGER, text TEXT
);
CREATE INDEX IF NOT EXISTS passages_by_digest ON passages (digest, language);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, text, content='', tokenize='ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS counts USING fts5vocab(words, row);
CREATE TABLE IF NOT EXISTS vectors (digest INTEGER PRIMARY KEY, vector BLOB);
CREATE TABLE IF NOT EXISTS sentence_vectors (digest INTEGER PRIMARY KEY, vectors BLOB);
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
"""
_BUSY_SECONDS = 60
_DAMAGED = Phrase(
    "{file}: {error}. Check the disk's free space, and delete the folder {folder}: "
    "the next search makes it anew.",
    "{file}：{error}。请检查磁盘剩余空间，并删除文件夹 {folder}：下次搜索时会重新生成。",
)


class File(NamedTuple):
    """`note` is the id in its front matter, and `proposal` the one that wrote it, if any did.

    `problems` say, as JSON, what of it was not read. A kept full text names its note in
    `full_text_of`, and a note has the `source` that its front matter gives.
    """

    stamp: str
    note: str = ""
    sha256: str = ""
    proposal: str = ""
    problems: str = ""
    full_text_of: str = ""
    source: str = ""


class Row(NamedTuple):
    """A passage, with what is known of its part. `names` are searched like its `title`."""

    id: int
    part: int
    start: int
    quote_at: int | None
    body_at: int
    language: Language
    digest: int
    text: str
    title: str
    names: str
    kind: Kind
    number: int
    path: str


@contextmanager
def opened(file: Path, *, create: bool = False) -> Iterator["Index"]:
    """Changes count when the block ends. Others may read and write meanwhile."""
    address = f"{file.as_uri()}?mode={'rwc' if create else 'rw'}"
    try:
        with closing(sqlite3.connect(address, _BUSY_SECONDS, uri=True)) as db, db:
            db.execute("PRAGMA synchronous = NORMAL")
            if create:
                db.executescript(_SCHEMA + SCHEMA)
            yield Index(db)
    except sqlite3.DatabaseError as error:
        words = _DAMAGED.fill(file=file, error=error, folder=file.parent)
        raise GateworkError(words, code="store") from error


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db, self.subjects = db, SubjectIndex(db)

    def files(self) -> dict[str, File]:
        return {_path(row[0]): _file(row) for row in self.db.execute("SELECT * FROM files")}

    def file(self, path: str) -> File:
        return _file(
            self.db.execute("SELECT * FROM files WHERE path = ?", (_key(path),)).fetchone()
        )

    def put(self, path: str, file: File, parts: Sequence[Part], subject: Subject | None) -> None:
        self.remove(path)
        row = (_key(path), *file[:-1], _key(file.source))
        self.db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        if subject:
            self.subjects.add(_key(path), subject)
        for number, part in enumerate(parts):
            self._add(path, number, part)

    def move(self, old: str, new: str) -> None:
        self.subjects.rename_origin(_key(old), old, new)
        for table in ("files", "parts", "subjects"):
            self.db.execute(f"UPDATE {table} SET path = ? WHERE path = ?", (_key(new), _key(old)))

    def remove(self, path: str) -> None:
        run = self.db.execute
        for part, size, title in run(
            "SELECT id, size, title || ' ' || names FROM parts JOIN documents ON part = id"
            " WHERE path = ?",
            (_key(path),),
        ).fetchall():
            span = (part, part + size - 1)
            rows = run("SELECT id, text FROM passages WHERE id BETWEEN ? AND ?", span).fetchall()
            # The table keeps no copy of its tokens, so it must be told which to forget.
            self.db.executemany(
                "INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, ?, ?)",
                _words(title, rows),
            )
            run("DELETE FROM passages WHERE id BETWEEN ? AND ?", span)
            run("DELETE FROM documents WHERE part = ?", (part,))
        run("DELETE FROM parts WHERE path = ?", (_key(path),))
        run("DELETE FROM files WHERE path = ?", (_key(path),))
        self.subjects.remove(_key(path))

    def sizes(self) -> dict[Language, int]:
        """Count the passages in each language."""
        size, chinese = self.db.execute("SELECT total(size), total(chinese) FROM parts").fetchone()
        return {"en": int(size - chinese), "zh": int(chinese)}

    def frequency(self, term: str) -> int:
        """Count the passages that have a term."""
        row = self.db.execute("SELECT doc FROM counts WHERE term = ?", (term,)).fetchone()
        return row[0] if row else 0

    def best(self, terms: Iterable[str], limit: int = -1) -> Iterator[int]:
        """Yield the passages that have any of the terms, best first."""
        ranked = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words) LIMIT ?"
        return (id for (id,) in self.db.execute(ranked, (_any_of(terms), limit)))

    def holding(self, terms: Iterable[str], *, in_title: bool = False) -> Iterator[int]:
        match = "title : " * in_title + _any_of(terms)
        rows = self.db.execute("SELECT rowid FROM words WHERE words MATCH ?", (match,))
        return (id for (id,) in rows)

    def about(self, terms: Iterable[str]) -> Iterator[str]:
        """Yield the files whose subject has any of the terms, best first."""
        return map(_path, self.subjects.best(_any_of(terms)))

    def subject(self, path: str) -> Subject:
        return self.subjects.of(_key(path))

    def is_second_copy(self, path: str) -> bool:
        """Tell a kept full text whose source the library has anyway, from the record or on disk."""
        query = (
            "SELECT 1 FROM files kept CROSS JOIN files note ON note.note = kept.full_text_of"
            " WHERE kept.path = ? AND kept.full_text_of != '' AND ("
            " EXISTS (SELECT 1 FROM parts WHERE path = note.path AND kind = 'source')"
            " OR EXISTS (SELECT 1 FROM parts WHERE path = note.source AND path != kept.path))"
        )
        return bool(self.db.execute(query, (_key(path),)).fetchone())

    def full_texts(self, note: str) -> list[int]:
        """Return the parts that have the whole source of the note at a path, if it kept that."""
        file = self.file(note)
        query = "SELECT path FROM files WHERE full_text_of = ? AND full_text_of != ''"
        kept = [_path(key) for (key,) in self.db.execute(query, (file.note,))]
        paths = [file.source if self.is_second_copy(path) else path for path in kept]
        return [id for path in paths for id, kind in self.parts_of(path) if kind in ("file", "own")]

    def parts(self) -> list[tuple[int, int, Kind]]:
        """Return the id of every part in order, with its number in its file, and its kind."""
        return self.db.execute("SELECT id, number, kind FROM parts ORDER BY id").fetchall()

    def parts_of(self, path: str) -> list[tuple[int, Kind]]:
        query = "SELECT id, kind FROM parts WHERE path = ? ORDER BY number"
        return self.db.execute(query, (_key(path),)).fetchall()

    def rows(self, ids: Iterable[int]) -> list[Row]:
        return [row for id in ids for row in self._rows("passages.id = ?", id)]

    def row_at(self, part: int, offset: int) -> Row:
        last = "SELECT id + size - 1 FROM parts WHERE id = ?1"
        where = f"passages.id BETWEEN ?1 AND ({last}) AND start <= ?2 ORDER BY passages.id DESC"
        return self._rows(f"{where} LIMIT 1", part, offset)[0]

    def document(self, part: int) -> Document:
        path, kind, size, details = self.db.execute(
            "SELECT path, kind, size, details FROM parts JOIN documents ON part = id WHERE id = ?",
            (part,),
        ).fetchone()
        rows = self.db.execute(
            "SELECT text FROM passages WHERE id BETWEEN ? AND ?", (part, part + size - 1)
        )
        document = replace(from_json(json.loads(details)), text="".join(text for (text,) in rows))
        # The file may have been moved since it was read.
        return document if kind in ("source", "quotes") else replace(document, location=_path(path))

    def fact(self, name: str) -> str:
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row[0] if row else ""

    def set_fact(self, name: str, value: str) -> None:
        self.db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, _storable(value)))

    def _rows(self, where: str, *parameters: int) -> list[Row]:
        rows = self.db.execute(
            "SELECT passages.*, title, names, kind, number, path FROM passages"
            " CROSS JOIN parts ON parts.id = passages.part"
            f" CROSS JOIN documents ON documents.part = parts.id WHERE {where}",
            parameters,
        )
        return [Row._make((*row[:-1], _path(row[-1]))) for row in rows]

    def _add(self, path: str, number: int, part: Part) -> None:
        run, text, title = self.db.execute, _storable(part.document.text), part.document.title
        last = run("SELECT seq FROM sqlite_sequence WHERE name = 'passages'").fetchone()
        first = last[0] + 1 if last else 1
        texts = [text[piece.start : piece.end] for piece in part.pieces]
        languages = list(map(language_of, texts))
        self.db.executemany(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    first + n,
                    first,
                    at.start,
                    at.quote_at,
                    at.body_at,
                    languages[n],
                    _digest(one),
                    one,
                )
                for n, (at, one) in enumerate(zip(part.pieces, texts, strict=True))
            ],
        )
        self.db.executemany(
            "INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)",
            _words(f"{title} {part.names}", enumerate(texts, first)),
        )
        run(
            "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)",
            (first, _key(path), number, part.kind, len(texts), languages.count("zh")),
        )
        details = json.dumps(asdict(replace(part.document, text="")))
        named = map(_storable, (title, part.names))
        run("INSERT INTO documents VALUES (?, ?, ?, ?)", (first, *named, details))


def _file(row: Sequence[Any]) -> File:
    return File._make((*row[1:-1], _path(row[-1])))


def _words(title: str, passages: Iterable[tuple[int, str]]) -> list[tuple[int, str, str]]:
    heading = " ".join(tokens(title))
    return [(id, heading, " ".join(tokens(text))) for id, text in passages]


def _any_of(terms: Iterable[str]) -> str:
    # Terms are letters and digits, so none can close its quotes.
    return "(" + " OR ".join(f'"{term}"' for term in terms) + ")"


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.strip().encode()).digest()[:8], signed=True)


def _key(path: str) -> bytes:
    return path.encode(errors="surrogatepass")


def _path(key: bytes) -> str:
    return key.decode(errors="surrogatepass")


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
