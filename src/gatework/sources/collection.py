"""From what the user typed to the list of sources."""

import glob
import os
import re
import stat
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from gatework.sources import failures, formats
from gatework.sources.canonical_urls import is_web_address
from gatework.sources.failures import NotRead
from gatework.sources.lists import ListEntry, Listing, links_in, read_list
from gatework.sources.lists.faults import NOT_WEB
from gatework.sources.lists.selection import Found, Selection, select, without_duplicates
from gatework.sources.media_types import checked_rules, detect_media, is_link
from gatework.types import Extraction, Media, Source

_MORE_THAN_A_LINK = re.compile(r"[\s，。！？；、】」》]")
_CLUTTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx"}
_ASSET_ENDINGS = ("_files", ".files")
_PAGE_EXTENSIONS = (".html", ".htm", ".xhtml", ".shtml")


@dataclass(frozen=True)
class Collection:
    """What there is to read, what is passed over and why, and how many the selection dropped."""

    sources: list[Source]
    skipped: list[Extraction]
    left_out: int = 0


def collect(
    locations: Sequence[str],
    *,
    exclude: Sequence[Path] = (),
    selection: Selection = Selection(),  # noqa: B008
    media_rules: Mapping[str, str] = {},
) -> Collection:
    """List files, folders, patterns, links and the links in lists, in order, each source once.

    Hidden files, clutter and the folders in `exclude` are passed over inside a folder, and
    taken when the user names them.
    """
    rules = checked_rules(media_rules)
    excluded = {_identity(folder.expanduser()) for folder in exclude}
    found: list[Found] = []
    failed: dict[str, Extraction] = {}
    seen: set[str] = set()
    for location in locations:
        if links := _typed_links(location):
            found += [Found(_source(link, rules)) for link in links]
            continue
        for path, failure in _expand(location, excluded):
            source = Source(str(path), path.stem, detect_media(str(path), rules))
            if failure:
                failed.setdefault(source.location, failure.of(source))
            elif (identity := _identity(path)) not in seen:
                seen.add(identity)
                listing = _listing(path, selection)
                if listing is None:
                    found.append(Found(source))
                    continue
                found += [_listed(entry, path, rules) for entry in listing.entries]
                if listing.fault:
                    failed[source.location] = listing.fault.of(source)
    # With nothing found, the failures say more than a missing folder would.
    chosen = select(found, selection) if found else []
    unique = without_duplicates([item.source for item in chosen if not item.skip])
    taken = unique[: selection.limit]
    skipped = [item.skip for item in chosen if item.skip]
    skipped += [duplicate for _, duplicates in taken for duplicate in duplicates]
    left_out = len(found) - len(taken) - len(skipped)
    return Collection([source for source, _ in taken], [*failed.values(), *skipped], left_out)


def _typed_links(location: str) -> list[ListEntry]:
    """A link alone is taken as typed; share text gives the links in it."""
    text = location.strip()
    if is_link(text) and not _MORE_THAN_A_LINK.search(text):
        return [ListEntry(text)]
    return links_in(" ".join(text.split())) if "://" in text else []


def _listing(path: Path, selection: Selection) -> Listing | None:
    force = selection.read_as == "list"
    if selection.read_as == "article" or (not force and _is_container(path)):
        return None
    return read_list(path, force=force)


def _is_container(path: Path) -> bool:
    """A newsletter is full of links, but it is read for its own words."""
    try:
        # Opening a pipe could wait for ever.
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return formats.is_container(file.read(formats.SIGNATURE_BYTES), path.suffix)
    except OSError:
        return False


def _listed(entry: ListEntry, path: Path, rules: Mapping[str, Media]) -> Found:
    source = _source(entry, rules)
    # Whoever wrote a list must not be able to have this computer's files read.
    skip = None if is_web_address(entry.address) else NOT_WEB(name=path.name).of(source)
    return Found(source, entry.folders, skip)


def _source(entry: ListEntry, rules: Mapping[str, Media]) -> Source:
    media = detect_media(entry.address, rules)
    tags = tuple(dict.fromkeys(entry.folders + entry.tags))
    return Source(entry.address, entry.title, media, tags, entry.saved, entry.author, entry.content)


def _expand(location: str, excluded: Set[str]) -> Iterator[tuple[Path, NotRead | None]]:
    # Unlike Path's, these leave an unknown `~name` alone, and fold `..` without following links.
    typed = os.path.expanduser(location)  # noqa: PTH111
    path = Path(os.path.abspath(typed))  # noqa: PTH100
    if not location.strip() or "\0" in location:
        yield Path(location.replace("\0", "")), failures.MISSING()
    elif os.path.lexists(path) or not {"*", "?"} & set(typed):
        yield from list(_walk(path, excluded, set())) or [(path, failures.EMPTY_FOLDER())]
    else:
        # Brackets are far more often part of a name than a character class.
        names = glob.glob(typed.replace("[", "[[]"), recursive=True)  # noqa: PTH207
        matches = sorted(Path(os.path.abspath(name)) for name in names)  # noqa: PTH100
        # On Windows even the drive may be missing.
        fixed = next(filter(os.path.isdir, path.parents), None)
        entered: set[str] = set()
        found = [
            entry
            for match in matches
            if not any(
                _passed_over(step, excluded)
                for step in (match, *match.parents)
                if fixed in step.parents
            )
            for entry in _walk(match, excluded, entered)
        ]
        yield from found or [(path, failures.NO_MATCH())]


def _walk(
    path: Path, excluded: Set[str], entered: set[str]
) -> Iterator[tuple[Path, NotRead | None]]:
    try:
        if not stat.S_ISDIR(path.stat().st_mode):
            yield path, None
        elif (identity := _identity(path)) not in entered:
            entered.add(identity)
            for child in sorted(path.iterdir(), key=lambda c: (c.name.casefold(), c.name)):
                if not _passed_over(child, excluded):
                    yield from _walk(child, excluded, entered)
    except OSError as error:
        yield path, failures.from_os_error(error)


def _passed_over(path: Path, excluded: Set[str]) -> bool:
    name = path.name
    if name.startswith((".", "~$")) or name.lower() in _CLUTTER:
        return True
    try:
        if getattr(path.lstat(), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
            return True
        return path.is_dir() and (_identity(path) in excluded or _holds_assets(path))
    except OSError:
        return False  # The walk meets the same error, and reports it.


def _holds_assets(folder: Path) -> bool:
    """A folder of the user's own may end in `_files` too; a browser's has its page beside it."""
    return any(
        (folder.parent / (folder.name.removesuffix(ending) + extension)).is_file()
        for ending in _ASSET_ENDINGS
        if folder.name.endswith(ending)
        for extension in _PAGE_EXTENSIONS
    )


def _identity(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))
