"""The captures of one address, kept as an upload. A file is never changed once it is written.

A snapshot is one state of the page. Each time that it gains highlights it gets another file, with
the same markup and all highlights so far.
"""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gatework.runtime.home import Home
from gatework.sources import capture_file
from gatework.sources.canonical_urls import normalise
from gatework.sources.capture_file import Header
from gatework.sources.letter_index import letters
from gatework.store.atomic_write import write_atomically
from gatework.text.file_names import file_name, numbered
from gatework.text.revisits import adds_little
from gatework.types import Extraction, Highlight, Source, derive_id

# A front page that is sent every day has many, and each takes a reading.
_COMPARED_SNAPSHOTS = 10
_ID_CHARS = 16


@dataclass(frozen=True)
class Kept:
    path: Path
    header: Header


class CaptureFolder:
    """Only one caller at a time may use it."""

    def __init__(self, home: Home, url: str) -> None:
        self._reader = home.services.reader
        self._path = (
            home.settings.home / "uploads" / f"upload-{derive_id(normalise(url), length=_ID_CHARS)}"
        )

    async def keep(self, header: Header, markup: bytes) -> tuple[list[Kept], bool]:
        """Return the files of this page's snapshot, oldest first, and whether the last is new."""
        files = await self._same_page(header, markup)
        if files:
            last = files[-1]
            marked = _joined(last.header.highlights, header.highlights)
            if marked == last.header.highlights:
                return files, False
            header = replace(last.header, highlights=marked)
            markup = (await asyncio.to_thread(last.path.read_bytes)).partition(b"\n")[2]
        return [*files, await asyncio.to_thread(self._write, header, markup)], True

    async def read(self, kept: Kept) -> Extraction:
        return await self._reader.read(Source(str(kept.path)))

    async def _same_page(self, header: Header, markup: bytes) -> list[Kept]:
        snapshots = await asyncio.to_thread(_snapshots, self._path)
        if not snapshots or header.snapshot in snapshots:
            return snapshots.get(header.snapshot, [])
        with tempfile.TemporaryDirectory(
            prefix=".", dir=self._path.parent, ignore_cleanup_errors=True
        ) as scratch:
            path = Path(scratch, "page.html")
            await asyncio.to_thread(path.write_bytes, capture_file.first_line(header) + markup)
            text = article_text(await self._reader.read_once(str(path)))
        for files in list(snapshots.values())[:_COMPARED_SNAPSHOTS]:
            earlier = article_text(await self.read(files[0]))
            # The user may have marked the very words that have changed.
            if _marked_in(header, earlier) < _marked_in(header, text):
                continue
            if await asyncio.to_thread(adds_little, earlier, text):
                return files
        return []

    def _write(self, header: Header, markup: bytes) -> Kept:
        # The run is named after the file.
        names = numbered(file_name(header.title or header.url.partition("://")[2]), ".html")
        path = next(self._path / name for name in names if not (self._path / name).exists())
        write_atomically(path, capture_file.first_line(header) + markup)
        return Kept(path, header)


def marked_snapshots(home: Home) -> Iterator[list[Kept]]:
    """Yield the files of each snapshot that has highlights, of whatever address."""
    for folder in (home.settings.home / "uploads").glob(f"upload-{'?' * _ID_CHARS}"):
        with suppress(OSError):
            yield from (one for one in _snapshots(folder).values() if one[-1].header.highlights)


def _snapshots(folder: Path) -> dict[str, list[Kept]]:
    """Return each snapshot's files, the latest snapshot first."""
    found: dict[str, list[Kept]] = {}
    for path in sorted(folder.glob("*.html"), key=lambda one: -one.stat().st_mtime_ns):
        with suppress(ValueError), path.open("rb") as file:
            header = capture_file.header_of(file.readline())
            found.setdefault(header.snapshot, []).append(Kept(path, header))
    for files in found.values():
        files.sort(key=lambda one: len(one.header.highlights))
    return found


def article_text(found: Extraction) -> str:
    document = found.document
    return document.text if document and document.method != capture_file.NO_ARTICLE else ""


def _marked_in(header: Header, text: str) -> int:
    whole = letters(text) if header.highlights else ""
    return sum(letters(one.text) in whole for one in header.highlights)


def _joined(earlier: tuple[Highlight, ...], later: tuple[Highlight, ...]) -> tuple[Highlight, ...]:
    marked = {one.text for one in earlier}
    new = (one for one in later if one not in earlier and (one.note or one.text not in marked))
    return (*earlier, *new)
