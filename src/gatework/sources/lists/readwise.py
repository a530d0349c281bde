"""Readwise's CSV of highlights, which names each source by its title and gives no link."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from gatework.sources import files
from gatework.sources.document_builder import clean
from gatework.sources.failures import NotRead
from gatework.sources.formats.delimited import rows_of
from gatework.sources.letter_index import letters
from gatework.sources.lists.selection import Found
from gatework.sources.media_types import is_link
from gatework.types import Highlight, Source

_HEAD_BYTES = 2000


def joined_by_title(found: Sequence[Found]) -> list[Found]:
    """Give each source its highlights from any such file that was found with it.

    A book that is not among the sources becomes one, with its title as all of its text.
    """
    books: dict[str, Source] = {}
    others = []
    for item in found:
        rows = _rows(item.source.location)
        others += [] if rows else [item]
        for row in rows:
            title = clean(row["Book Title"]) or Path(item.source.location).stem
            where, author = f"{item.source.location}#{title}", row.get("Book Author", "")
            book = books.get(letters(title)) or Source(where, title, author=author, content=title)
            highlights = (*book.highlights, Highlight(row["Highlight"], row.get("Note", "")))
            books[letters(title)] = replace(book, highlights=highlights)
    joined, titles = [], set()
    for item in others:
        source, title = item.source, letters(item.source.title) if books else ""
        if title and title in books and not item.skip:
            titles.add(title)
            source = replace(source, highlights=(*source.highlights, *books[title].highlights))
        joined.append(replace(item, source=source))
    return joined + [Found(book) for title, book in books.items() if title not in titles]


def _rows(location: str) -> list[dict[str, str]]:
    """The export may have been through a spreadsheet, and come back in its separator and order."""
    if is_link(location) or not location.lower().endswith(".csv") or not Path(location).is_file():
        return []
    try:
        with Path(location).open("rb") as file:
            if b"book title" not in file.read(_HEAD_BYTES).replace(b"\0", b"").lower():
                return []
        table = iter(rows_of(files.load(Path(location))))
    except (OSError, NotRead, csv.Error):
        # The reader says what is wrong with the file.
        return []
    headers = ([cell.strip().title() for cell in row] for row in table)
    if not (names := next((row for row in headers if {"Highlight", "Book Title"} <= {*row}), [])):
        return []
    rows = (dict(zip_longest(names, row, fillvalue="")) for row in table)
    return [row for row in rows if row["Highlight"].strip() or row.get("Note", "").strip()]
