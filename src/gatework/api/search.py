"""Brings the index up to date with what has landed, and asks it."""

import asyncio
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gatework.library.index import Index, Text
from gatework.library.terms import Query
from gatework.runtime.home import Home
from gatework.system.files import read_any_text
from gatework.text import split_front_matter
from gatework.text.verdicts import without_doubt_lines
from gatework.types import GateworkError, Phrase, Refused

# The number changes with the way in which texts are cut into tokens.
_FILE = "search-1.db"
_MOST_CHARS = 200
_MOST_HITS = 200
_TOO_LONG = Phrase(
    "A search has at most {most} characters. Give a few words.",
    "搜索内容最多 {most} 个字符。请只输入几个词。",
)
_HEADING = re.compile(r"\s*(?:# (.*?)(?:\n|\Z))?")
_MARKUP = re.compile(r"^[ \t]*(?:>[ \t]*|[-*#]+[ \t]+)+|\\([!-/:-@\[-`{-~])|\*", re.M)
_DAMAGED = Phrase(
    "{file}: {error}. Check the disk's free space, and delete that file: "
    "the next search makes it anew.",
    "{file}：{error}。请检查磁盘剩余空间，并删除该文件：下次搜索时会重新生成。",
)


@dataclass(frozen=True)
class Hit:
    """`path` is where the note landed, and `source` is the location of its source.

    `marks` are the spans of `snippet` that match.
    """

    title: str
    kind: Literal["note", "source"]
    path: str
    source: str
    snippet: str
    marks: list[tuple[int, int]]


async def search(home: Home, text: str, *, limit: int = 20) -> list[Hit]:
    if len(text) > _MOST_CHARS:
        raise Refused(_TOO_LONG.fill(most=_MOST_CHARS))
    query = Query.of(text)
    if not query.groups or limit < 1:
        return []
    return await asyncio.to_thread(_search, home, query, min(limit, _MOST_HITS))


def _search(home: Home, query: Query, limit: int) -> list[Hit]:
    file = home.settings.home / _FILE
    try:
        with home.db.lock_here("search", wait=True), closing(Index(file)) as index:
            _refresh(index, home)
            found = index.find(query, limit)
    except sqlite3.DatabaseError as error:
        raise GateworkError(_DAMAGED.fill(file=file, error=error), code="store") from error
    return [Hit(t.title, t.kind, t.path, t.source, *query.snippet(t.text)) for t in found]


def _refresh(index: Index, home: Home) -> None:
    # Of several that landed at one path, the last is the note.
    paths = {id: path for path, id in dict(home.proposals.reviews.searchable()).items()}
    indexed, stamps = index.stamps(), {id: _stamp(path) for id, path in paths.items()}
    for id, stamp in indexed.items():
        if stamps.get(id) != stamp:
            index.remove(id)
    for id, stamp in stamps.items():
        if indexed.get(id) != stamp:
            index.add(id, stamp, _texts(home, id, paths[id]))
    index.commit()


def _stamp(path: str) -> str:
    try:
        # Making a Path for each of thousands of notes would double a search's time.
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size}"


def _texts(home: Home, id: str, path: str) -> Iterator[Text]:
    review = home.proposals.reviews.get(id)
    try:
        text = read_any_text(Path(path))
    except Refused:
        proposal = home.proposals.get(id)
        text = home.services.effects.preview(proposal) if proposal else ""
    text = split_front_matter(text)[1]
    head = _HEADING.match(text)
    assert head is not None
    title = _plain(head[1] or "").strip() or review.title or Path(path).stem
    origin = review.sources[0].location if review.sources else ""
    # A doubt quotes both sides, and would be found for words that the note does not assert.
    yield Text("note", title, path, origin, _plain(without_doubt_lines(text[head.end() :])))
    for source in review.sources:
        yield Text("source", source.title or title, path, source.location, source.text)


def _plain(markdown: str) -> str:
    return _MARKUP.sub(lambda found: found[1] or "", markdown)
