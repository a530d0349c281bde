"""Which files a library holds, and which of them Gatework wrote."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from gatework.effects import Proposals
from gatework.effects.landed_files import LandedFile, landed_files
from gatework.library.index import File
from gatework.library.written_notes import Landed
from gatework.sources.failures import NotRead
from gatework.sources.folders import files_at
from gatework.sources.media_types import detect_media, is_link
from gatework.store import Database
from gatework.text.charset import decode
from gatework.text.front_matter import NOTE_ID, split_front_matter
from gatework.types import Phrase, Refused

MARKDOWN = (".md", ".markdown")
_NOTE_ID = re.compile(NOTE_ID)
_LINK = Phrase(
    "A link is not searched. Save the page, or take a note of it first.",
    "链接不会被搜索。请先保存网页，或先为它做笔记。",
)
_RECOGNISED = Phrase(
    "Pictures and recordings in it were not searched: {count}. Name each one that you want read.",
    "其中有 {count} 个图片或音视频文件未被搜索。需要读取的，请逐个指定。",
)
_NO_VAULT = Phrase(
    "This folder of notes is not there. Connect its disk, or set `vault` to where it is now.",
    "找不到这个笔记文件夹。请连接它所在的磁盘，或把 `vault` 设为它现在的位置。",
)


@dataclass(frozen=True)
class Unread:
    source: str
    reason: Phrase


@dataclass(frozen=True)
class Listing:
    """`stamps` has each file's size and time. In `vaults`, a file with no origin is the user's."""

    stamps: dict[str, str]
    unread: list[Unread]
    vaults: list[str]

    def is_in_vault(self, path: str) -> bool:
        return any(Path(path).is_relative_to(vault) for vault in self.vaults)


class Written:
    """The files that have landed. One that was moved is known by its note's id, or by its bytes."""

    def __init__(self, db: Database) -> None:
        self._proposals = Proposals(db)
        self._all = landed_files(db)
        # Of several that landed as one, the last stands.
        self._by_note = {one.subject: one for one in self._all if _NOTE_ID.match(one.subject)}
        self._by_bytes = {one.sha256: one for one in self._all}
        self._by_path = {one.path: one for one in self._all}

    def behind(self, path: str, file: File) -> LandedFile | None:
        same, there = self._by_bytes.get(file.sha256), self._by_path.get(path)
        if there and file.note and there.subject != file.note:
            there = None
        return same or there or self._by_note.get(file.note)

    def landed(self, file: LandedFile) -> Landed:
        is_note = _NOTE_ID.match(file.subject)
        versions = self._proposals.landed(file.subject) if is_note else []
        lines: set[str] = set()
        is_whole = False
        for proposal in versions or filter(None, [self._proposals.get(file.proposal)]):
            changes = [proposal.draft.change, *proposal.draft.options.values()]
            texts = [str(change.get("text", "")) for change in changes]
            carried = (
                _carried(str(proposal.found or ""), texts[0], file.path) if versions else set()
            )
            lines |= {line for text in texts for line in text.splitlines()} - carried
            is_whole = is_whole or not carried
        review = self._proposals.reviews.get(file.proposal)
        sources = review.sources if file.searchable else ()
        return Landed("\n".join(lines), review.title, sources, is_whole)

    def has_landed_at(self, path: str) -> bool:
        return path in self._by_path

    def searchable(self) -> list[str]:
        return [path for path, one in self._by_path.items() if one.searchable]

    def vaults(self) -> Iterator[str]:
        """Yield the folders that notes have landed in, the latest first."""
        shelves: dict[str, LandedFile] = {}
        for one in reversed(self._by_note.values()):
            shelves.setdefault(one.path.rpartition(os.sep)[0], one)
        for one in shelves.values():
            if proposal := self._proposals.get(one.proposal):
                yield proposal.draft.change["folder"]


def _carried(found: str, text: str, path: str) -> set[str]:
    """Return the lines that a version kept of the file that it extends, the user's among them."""
    try:
        before = decode(found.encode("latin-1"), path)
    except Refused:
        return set()
    old, new = (split_front_matter(one)[1].split() for one in (before, text))
    rest = iter(new)
    is_extended = len(new) > len(old) and all(word in rest for word in old)
    return set(before.splitlines()) if is_extended else set()


def vaults_of(setting: str, landed_in: Iterable[str], start: Path = Path()) -> list[str]:
    """Return the vault, and then every other folder that notes have landed in.

    With no `setting`, the vault is `notes` in `start`; if there is none, where notes last landed.
    """
    named = os.path.abspath(os.path.expanduser(setting or start / "notes"))  # noqa: PTH100, PTH111
    others = [folder for folder in landed_in if Path(folder).is_dir()]
    is_known = setting or Path(named).is_dir() or not others
    return list(dict.fromkeys([named, *others] if is_known else others))


def list_vaults(setting: str, written: Written, home: Path, also: Sequence[str] = ()) -> Listing:
    """`also` are folders that count as vaults, though no note may have landed in them."""
    vaults = list(dict.fromkeys([*vaults_of(setting, written.vaults()), *also]))
    listing, seen = Listing({}, [], vaults), set[tuple[int, int]]()
    elsewhere = (path for path in written.searchable() if path not in listing.stamps)
    for place in chain(vaults, elsewhere):
        for path, status in files_at(place, [home, home / "runs"]):
            if not isinstance(status, NotRead):
                if path == place or path.lower().endswith(MARKDOWN):
                    _take(listing, path, status, seen)
            elif status.code not in ("missing", "empty") or os.path.islink(path):  # noqa: PTH114
                listing.unread.append(Unread(path, status.reason))
    # A folder that was once tried and thrown away is not worth a word each time.
    lost = [one for one in dict.fromkeys(written.vaults()) if not Path(one).is_dir()]
    missed = [one for one in lost if one == vaults[0] or not listing.stamps]
    listing.unread.extend(Unread(one, _NO_VAULT) for one in missed)
    return listing


def list_places(places: Sequence[str], vaults: list[str], home: Path) -> Listing:
    listing, seen = Listing({}, [], vaults), set[tuple[int, int]]()
    for place in places:
        if is_link(place):
            listing.unread.append(Unread(place, _LINK))
            continue
        slow = 0
        for path, status in files_at(place, [home]):
            if isinstance(status, NotRead):
                listing.unread.append(Unread(path, status.reason))
            # Recognising a picture or speech takes minutes, so it is done only for a file named.
            elif path not in places and detect_media(path) in ("image", "audio", "video"):
                slow += 1
            else:
                _take(listing, path, status, seen)
        if slow:
            listing.unread.append(Unread(place, _RECOGNISED.fill(count=slow)))
    return listing


def _take(listing: Listing, path: str, status: os.stat_result, seen: set[tuple[int, int]]) -> None:
    # A link may lead to a file that is listed already. Some disks give their files no number.
    identity = status.st_dev, status.st_ino
    if not status.st_ino or identity not in seen:
        seen.add(identity)
        listing.stamps[path] = f"{status.st_size} {status.st_mtime_ns}"
