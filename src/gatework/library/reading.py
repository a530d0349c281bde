"""One file of the library as a person reads it. No index is needed, so none is waited for."""

import hashlib
import heapq
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gatework.library.contents import MARKDOWN, Listing, Written
from gatework.library.index import File
from gatework.library.note_head import NoteHead, full_text_of
from gatework.library.parts import Part
from gatework.library.written_notes import Landed, parts_of
from gatework.sources import files
from gatework.sources.failures import NotRead
from gatework.text import split_front_matter
from gatework.text.charset import decode
from gatework.text.front_matter import note_id
from gatework.text.markdown import unescape_prose
from gatework.types import Phrase, Refused

_HEADING = re.compile(r"\s*# +(.+)")
_OUTSIDE = Phrase(
    "This file is not in the library. If it was moved or renamed, search for its title.",
    "资料库中没有这个文件。如果它已被移动或改名，请按标题搜索。",
)
_UNREADABLE = Phrase("{path}: {reason}", "{path}：{reason}")


@dataclass(frozen=True)
class OpenFile:
    """`text` is the file as it stands. `sources` are those behind a note, as its run read them.

    `beside` has the path of every file of the library, which its links may lead to.
    """

    path: str
    title: str
    text: str
    sources: list[Part]
    beside: Sequence[str]

    @property
    def is_markdown(self) -> bool:
        return self.path.lower().endswith(MARKDOWN)


@dataclass(frozen=True)
class Recent:
    """`changed` is in seconds since the epoch."""

    path: str
    title: str
    summary: str
    changed: float


def open_file(given: str, listing: Listing, written: Written) -> OpenFile:
    """Read a file that the library lists or a proposal landed. No other path is even looked at."""
    path = os.path.normpath(given)
    # A link that has taken a landed file's place may lead anywhere.
    is_landed = written.has_landed_at(path) and Path(path).is_file() and not Path(path).is_symlink()
    if not (is_landed or path in listing.stamps):
        raise Refused(_OUTSIDE, code="unknown-file")
    data = _load(path)
    text = decode(data, path)
    head, note = NoteHead.of(path, text, listing.vaults), note_id(data)
    landed = written.behind(path, File("", note, hashlib.sha256(data).hexdigest()))
    sources = []
    if (landed or note) and not full_text_of(text):
        known = written.landed(landed) if landed else Landed()
        parts = parts_of(path, text, head, known, is_note=bool(note))
        sources = [part for part in parts if part.kind in ("source", "quotes")]
    return OpenFile(path, _title(path, text, head), text, sources, list(listing.stamps))


def recent(listing: Listing, limit: int) -> list[Recent]:
    """Return the files that changed last, without the full texts that are kept beside notes."""
    times = {path: int(stamp.split()[1]) / 1e9 for path, stamp in listing.stamps.items()}

    def readable() -> Iterator[Recent]:
        for path in heapq.nlargest(2 * limit, times, key=times.__getitem__):
            # A search names what cannot be read.
            with suppress(Refused):
                if not full_text_of(text := decode(_load(path), path)):
                    head = NoteHead.of(path, text, listing.vaults)
                    yield Recent(path, _title(path, text, head), head.summary, times[path])

    return list(readable())[:limit]


def _load(path: str) -> bytes:
    try:
        return files.load(Path(path))
    except NotRead as error:
        if error.code == "empty":
            return b""
        raise Refused(_UNREADABLE.fill(path=path, reason=error.reason)) from error


def _title(path: str, text: str, head: NoteHead) -> str:
    if not path.lower().endswith(MARKDOWN):
        return Path(path).name
    heading = _HEADING.match(split_front_matter(text)[1])
    return unescape_prose(heading[1].strip()) if heading else head.title or Path(path).stem
