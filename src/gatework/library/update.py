"""Brings an index up to date with its files. Only what has changed is read."""

import asyncio
import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from gatework.library.contents import MARKDOWN, Listing, Unread, Written
from gatework.library.index import File, opened
from gatework.library.parts import Kind, Part
from gatework.library.plain_files import completed, other_names
from gatework.library.written_notes import Landed, parts_of
from gatework.sources import Reader, files
from gatework.sources.cache import reader_version
from gatework.sources.failures import NotRead
from gatework.text.charset import decode
from gatework.text.front_matter import note_id
from gatework.types import Document, Phrase, Refused
from gatework.types.delays import delayed

# So many are written at a time, and stay if the work is interrupted.
_FILES_AT_ONCE = 200
# Each parser is a process, and the writer of the index keeps up with no more of them.
_PARSERS = 2
# Any other fault, such as a lock on the file, may pass by itself, and is tried again each time.
_LASTING = ("empty", "unsupported", "broken", "encrypted", "too_large", "timeout", "needs_ocr")
_FRONT_MATTER = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*-\0?-")
_READING = Phrase(
    "Indexing the library: {done:,} of {total:,} new or changed files. What is done is kept.",
    "正在为资料库建立索引：{total:,} 个新增或改动的文件，已完成 {done:,} 个。已完成的部分会保留。",
)

_Read = tuple[str, File, Sequence[Part]]


@dataclass(frozen=True)
class Update:
    file: Path
    listing: Listing
    written: Written
    reader: Reader

    async def run(self) -> list[Unread]:
        """Return what could not be read, now or earlier."""
        known, changed = await asyncio.to_thread(self._follow)
        for done in range(0, len(changed), _FILES_AT_ONCE):
            with delayed(_READING.fill(done=done, total=len(changed)), 0.5 if done else 2):
                read = await self._read(changed[done : done + _FILES_AT_ONCE])
                await asyncio.to_thread(self._write, read)
            known |= {path: file for path, file, _ in read}
        return self.listing.unread + [
            Unread(path, Phrase(**problem))
            for path in self.listing.stamps
            if known[path].problems
            for problem in json.loads(known[path].problems)
        ]

    def _follow(self) -> tuple[dict[str, File], list[str]]:
        """Follow what was moved or deleted. Return the files that are known, and those to read."""
        self.file.parent.mkdir(exist_ok=True)
        with opened(self.file, create=True) as index:
            known = index.files()
            gone = [path for path in known if path not in self.listing.stamps]
            # A title may come from the file's name, so a renamed file is read again.
            moved = {(Path(path).name, known[path].stamp): path for path in gone}
            for path in self.listing.stamps if moved else ():
                if path not in known and (
                    old := moved.pop((Path(path).name, self._stamp(path)), None)
                ):
                    index.move(old, path)
                    known[path] = known.pop(old)
            for path in gone:
                if known.pop(path, None):
                    index.remove(path)
        return known, [path for path in self.listing.stamps if self._has_changed(path, known)]

    def _has_changed(self, path: str, known: dict[str, File]) -> bool:
        if (file := known.get(path)) is None or file.stamp != self._stamp(path):
            return True
        return file.proposal != self._proposal(path, file)

    def _stamp(self, path: str) -> str:
        return f"{self.listing.stamps[path]} {reader_version()}"

    async def _read(self, paths: Sequence[str]) -> list[_Read]:
        parsers = asyncio.Semaphore(_PARSERS)

        async def read(path: str, file: File, found: list[Part] | str) -> _Read:
            if isinstance(found, str):
                async with parsers:
                    return await self._read_theirs(path, file, found)
            gaps = [gap for part in found for gap in part.document.gaps]
            return path, _with_problems(file, gaps), found

        ours = await asyncio.to_thread(lambda: [(path, *self._read_ours(path)) for path in paths])
        return await asyncio.gather(*(read(*one) for one in ours))

    async def _read_theirs(self, path: str, file: File, head: str) -> _Read:
        found = await self.reader.read_once(path)
        # A note may be all properties.
        bare = Document(path, "", Path(path).stem) if found.code == "empty" else None
        if (read := found.document or bare) and (document := completed(read, head)).text:
            return path, _with_problems(file, document.gaps), [self._part(document)]
        if found.code not in _LASTING:
            file = file._replace(stamp="")
        # An empty note hides nothing.
        is_blank = found.code == "empty" and self.listing.is_in_vault(path)
        problems = [found.reason] if found.reason and not is_blank else []
        return path, _with_problems(file, problems), []

    def _read_ours(self, path: str) -> tuple[File, list[Part] | str]:
        """Take the file apart if Gatework wrote it. Otherwise return its text, if it has a head."""
        file = File(self._stamp(path))
        file = file._replace(proposal=self._proposal(path, file))
        if not (file.proposal or path.lower().endswith(MARKDOWN)):
            return file, ""
        try:
            data = files.load(Path(path))
            file = File(file.stamp, note_id(data), hashlib.sha256(data).hexdigest())
            landed = self.written.behind(path, file)
            file = file._replace(proposal=self._proposal(path, file))
            if not (landed or file.note):
                return file, decode(data, path) if _FRONT_MATTER.match(data) else ""
            text = decode(data, path)
        except (NotRead, Refused):
            return file, ""  # The reader meets the same fault, and names it.
        known = self.written.landed(landed) if landed else Landed()
        return file, parts_of(path, text, known, is_note=bool(file.note))

    def _proposal(self, path: str, file: File) -> str:
        landed = self.written.behind(path, file)
        return landed.proposal if landed else ""

    def _part(self, document: Document) -> Part:
        path = document.location
        # A clipping names the page that it came from.
        is_own = path.lower().endswith(MARKDOWN) and not document.link
        kind: Kind = "own" if is_own and self.listing.is_in_vault(path) else "file"
        return Part.of(kind, document, other_names(document))

    def _write(self, read: Sequence[_Read]) -> None:
        with opened(self.file) as index:
            for path, file, parts in read:
                index.put(path, file, parts)


def _with_problems(file: File, problems: Sequence[Phrase]) -> File:
    return file._replace(problems=json.dumps(list(map(asdict, problems))) if problems else "")
