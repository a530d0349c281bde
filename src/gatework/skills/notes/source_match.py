"""Which note is a source's, although its text may now read differently.

The same text or the same bytes settle it. A note without a file's hash to go by, which is one by
0.1.0 or one of a link by another release, is judged by its place, its time and its quotes.
In doubt the source is new: a second note costs less than a lost one.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path, PureWindowsPath

from gatework import Context, Document

from .quotes import QUOTE, Passages, first_readings
from .saved_note import SavedNote, fields_of, text_id, text_of

_LINK = re.compile("https?://", re.IGNORECASE)
_BOOK = "sources"


@dataclass(frozen=True)
class Match:
    """`judged` is true if no hash bears it out."""

    id: str
    judged: bool = False


class Identity:
    """A document, as `release` read it. The methods block, so call them in a thread."""

    def __init__(self, ctx: Context, document: Document, release: str) -> None:
        self._ctx = ctx
        self._document = document
        self._release = release
        self._is_file = not _LINK.match(document.location)
        self._links = {document.location, document.link} - {""}
        self.text_id = text_id(document.text)

    def find(self, vault: Mapping[str, Sequence[SavedNote]]) -> Match | None:
        if self.text_id in vault:
            return Match(self.text_id)
        doubtful = []
        for id, notes in vault.items():
            for note in notes:
                if self._is_same(note.sha256, note.text_id):
                    return Match(id)
                if self._is_doubtful(note):
                    doubtful.append((id, note))
        return self._choose(doubtful) if doubtful else None

    def remember(self, id: str) -> None:
        """Record what note `id` was found to be of, so that the source's next change shows."""
        seen = {"sha256": self._document.sha256, "text_id": self.text_id}
        self._ctx.ledger.add(_BOOK, self._key(id), seen)

    def _key(self, id: str) -> str:
        return id if self._is_file else f"{id} {self._release}"

    def _is_same(self, sha256: str, text_id: str) -> bool:
        return text_id == self.text_id or bool(sha256 and sha256 == self._document.sha256)

    def _is_doubtful(self, note: SavedNote) -> bool:
        if self._are_files(note):
            return not note.sha256
        # A page's markup may differ with each visit, so only an unchanged reader shows a change.
        return note.release != self._release

    def _are_files(self, note: SavedNote) -> bool:
        return self._is_file and not _LINK.match(note.source or "")

    def _choose(self, doubtful: list[tuple[str, SavedNote]]) -> Match | None:
        ranks: dict[str, int] = {}
        for id, note, reread in self._related(doubtful):
            if self._are_files(note) and (hashes := self._recorded(id)):
                if self._document.sha256 in hashes:
                    return Match(id)
            elif seen := self._ctx.ledger.get(_BOOK, self._key(id)):
                if self._is_same(**seen.value):
                    return Match(id)
            elif not self._is_anothers(note):
                if reread:
                    return Match(id)
                ranks[id] = max(self._rank(note), ranks.get(id, 0))
        most = max(ranks.values(), default=0)
        best = [id for id, rank in ranks.items() if rank == most]
        return Match(best[0], judged=True) if most and len(best) == 1 else None

    def _recorded(self, id: str) -> set[str]:
        """Return the hashes of the files from which this home made note `id`."""
        shown = map(self._ctx.sources_of, self._ctx.landed(id))
        return {document.sha256 for documents in shown for document in documents} - {""}

    def _related(self, notes: list[tuple[str, SavedNote]]) -> Iterator[tuple[str, SavedNote, bool]]:
        """Yield the few notes that are worth opening, and whether an earlier text has their id."""
        document = self._document
        earlier = set(map(text_id, first_readings(document.text)))
        probes = self._passages.among({probe for _, note in notes for probe in note.probes})
        name = PureWindowsPath(document.location).name
        for id, note in notes:
            if (
                id in earlier
                or (self._is_file and (note.source or "").endswith(name))
                or self._shares_a_link(note)
                or not probes.isdisjoint(note.probes)
            ):
                yield id, note, id in earlier

    def _shares_a_link(self, note: SavedNote) -> bool:
        return note.source in self._links or note.link in self._links

    def _is_anothers(self, note: SavedNote) -> bool:
        """Whether the note's own file is where it was, or beside this one, and has other bytes."""
        if not (note.source and self._are_files(note)):
            return False
        here, there = Path(self._document.location), PureWindowsPath(note.source)
        places = [here.parent / there.name]
        # A note may come from anyone, and Windows would log in to a server that it names.
        if not there.drive.startswith("\\\\"):
            places.insert(0, Path(note.source))
        hashes = filter(None, (self._document.sha256 if p == here else _sha256(p) for p in places))
        return next(hashes, self._document.sha256) != self._document.sha256

    def _rank(self, note: SavedNote) -> int:
        """Return how well the note fits the document, or 0 if it does not."""
        text = text_of(note.path)
        quotes = QUOTE.findall(text)
        if not self._are_files(note):
            return int(self._shares_a_link(note) and self._passages.agree(quotes, strictly=True))
        # This kind of path takes either slash, as the note may be from another system.
        here, there = PureWindowsPath(self._document.location), PureWindowsPath(note.source or "")
        shared = sum(takewhile(bool, map(eq, reversed(here.parts), reversed(there.parts))))
        older = _is_older(self._document.location, note.path)
        if shared:
            # A file that is newer than its note was edited, unless it was copied to another place.
            fits = older or here != there
        else:
            titled = fields_of(text).get("title") in (self._document.title, there.stem)
            linked = note.link in ("", self._document.link)
            fits = older and titled and linked and here.suffix == there.suffix and bool(quotes)
        return 1 + shared if fits and self._passages.agree(quotes, strictly=not older) else 0

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self._document.text)


def _sha256(path: Path) -> str:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _is_older(source: str, note: str) -> bool:
    try:
        return Path(source).stat().st_mtime_ns <= Path(note).stat().st_mtime_ns
    except OSError:
        return False
