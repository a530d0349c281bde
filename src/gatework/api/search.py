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

from gatework.api.runs.control import Base
from gatework.library.index import Index, Text
from gatework.library.terms import Query
from gatework.plugins import Services
from gatework.types import GateworkError, Phrase, Refused

# The number changes with the way in which texts are cut into tokens.
_FILE = "search-1.db"
_MOST_CHARS = 200
_MOST_HITS = 200
_TOO_LONG = Phrase(
    "A search has at most {most} characters. Give a few words.",
    "搜索内容最多 {most} 个字符。请只输入几个词。",
)
_HEAD = re.compile(r"\A(?:---\s*\n.*?\n---\s*\n)?\s*(?:# (.*?)(?:\n|\Z))?", re.S)
# A doubt quotes both sides, and would be found for words that the note does not assert.
_DOUBT = re.compile(r"^ +\*\*(?:Doubt\*\*:|疑点\*\*：).*", re.M)
_MARKUP = re.compile(r"^[ \t]*(?:>[ \t]*|[-*#]+[ \t]+)+|\\([!-/:-@\[-`{-~])|\*", re.M)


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


class Searching(Base):
    async def search(self, text: str, *, limit: int = 20) -> list[Hit]:
        """Find the approved notes and their sources that have every word, best first.

        Quotes and operators are plain text. A note is read as it now stands, or as it landed if
        it is no longer there.
        """
        if len(text) > _MOST_CHARS:
            raise Refused(_TOO_LONG.say(self.settings.lang or "en", most=_MOST_CHARS))
        query = Query.of(text)
        if not query.groups or limit < 1:
            return []
        return await asyncio.to_thread(
            _search, self._runner.services, query, min(limit, _MOST_HITS)
        )


def _search(services: Services, query: Query, limit: int) -> list[Hit]:
    file = services.home / _FILE
    try:
        with services.db.lock_here("search", wait=True), closing(Index(file)) as index:
            _refresh(index, services)
            found = index.find(query, limit)
    except sqlite3.DatabaseError as error:
        remedy = "Check the disk's free space, and delete that file: the next search makes it anew."
        raise GateworkError(f"{file}: {error}. {remedy}", code="store") from error
    return [Hit(t.title, t.kind, t.path, t.source, *query.snippet(t.text)) for t in found]


def _refresh(index: Index, services: Services) -> None:
    # Of several that landed at one path, the last is the note.
    paths = {id: path for path, id in dict(services.proposals.reviews.searchable()).items()}
    indexed, stamps = index.stamps(), {id: _stamp(path) for id, path in paths.items()}
    for id, stamp in indexed.items():
        if stamps.get(id) != stamp:
            index.remove(id)
    for id, stamp in stamps.items():
        if indexed.get(id) != stamp:
            index.add(id, stamp, _texts(services, id, paths[id]))
    index.commit()


def _stamp(path: str) -> str:
    try:
        # Making a Path for each of thousands of notes would double a search's time.
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size}"


def _texts(services: Services, id: str, path: str) -> Iterator[Text]:
    review = services.proposals.reviews.get(id)
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        proposal = services.proposals.get(id)
        text = services.effects.preview(proposal) if proposal else ""
    head = _HEAD.match(text)
    assert head is not None
    title = _plain(head[1] or "").strip() or review.title or Path(path).stem
    origin = review.sources[0].location if review.sources else ""
    yield Text("note", title, path, origin, _plain(_DOUBT.sub("", text[head.end() :])))
    for source in review.sources:
        yield Text("source", source.title or title, path, source.location, source.text)


def _plain(markdown: str) -> str:
    return _MARKUP.sub(lambda found: found[1] or "", markdown)
