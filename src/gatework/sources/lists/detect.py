"""Which kind of list a file is, if any. An ordinary article costs one look at its head."""

import re
from pathlib import Path

from gatework.sources.decoding import decode
from gatework.sources.failures import CRASHED, NotRead
from gatework.sources.limits import MEGABYTE
from gatework.sources.lists import faults, pasted_links, tables
from gatework.sources.lists.entries import Listing

_HEAD_BYTES = 32768
# Up to this, parsing takes less time than starting a process with a time limit would.
_SHORT_BYTES = 2 * _HEAD_BYTES
_PROLOG = rb"(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*+-->|<!DOCTYPE(?:[^>\[]|\[[^\]]*\])*+>)*+"
_KINDS = {
    "bookmarks": rb"\s*<!DOCTYPE NETSCAPE-Bookmark|" + _PROLOG + rb"<opml\b"
    rb"|(?=\s*<).{0,600}?(<DL>\s*<p>\s*<DT>\s*<(H3|A)\b|<title>(Pocket|Instapaper:) Export<)",
    "feed": _PROLOG + rb"<(rss|(\w+:)?feed|rdf:RDF)\b",
    "page": _PROLOG
    + rb"<(html|head|body|meta|title|svg|script|link|div|p|h1|article|section|table|ul)\b"
    rb"|\s*<!DOCTYPE html",
    "export": rb'\s*\{(?=\s*").*?("roots"\s*:|text/x-moz-place|jsonfeed\.org/version)'
    rb'|\s*(\{\s*"\w+"\s*:\s*)?\[\s*\{.*?"(href|url|link)"\s*:\s*"http',
    "json": rb'\s*(\{\s*"|\[\s*[{"])',
    "workbook": rb"PK\x03\x04",
    "binary": rb"%PDF|\x89PNG|GIF8|RIFF|ID3|OggS|fLaC|\xd8\xff|.{0,4}ftyp|\xd0\xcf|\{\\rtf"
    rb"|(From|MIME-Version):.{0,2000}?multipart/related|WEBVTT",
}
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"
_CHARSET = re.compile(rb"(?:charset|encoding)=[\"']?([\w-]+)", re.IGNORECASE)


def read_list(path: Path, *, force: bool = False) -> Listing | None:
    """Return a file's entries, or None if it is not a list. With `force` it is taken for one."""
    return _guarded(path, force, here=False)


def parse(path: Path, *, force: bool) -> Listing | None:
    """The same in this process, however long it takes."""
    return _guarded(path, force, here=True)


def _guarded(path: Path, force: bool, *, here: bool) -> Listing | None:
    try:
        # Opening a pipe could wait for ever. The reader says what is wrong with such a file.
        if not path.is_file():
            return None
        listing = _read(path, force, here=here)
    except OSError:
        return None
    except NotRead as fault:
        return Listing([], fault)
    except Exception as error:
        # As in a worker: a parser that fails costs this file, not the whole collection.
        return Listing([], CRASHED(detail=type(error).__name__))
    if listing is None:
        return Listing([], faults.NO_LINKS()) if force else None
    if len(listing.entries) > faults.MAX_ENTRIES:
        return Listing([], faults.TOO_LARGE(limit=f"{faults.MAX_ENTRIES:,}"))
    return listing if listing.entries or listing.fault else Listing([], faults.NO_LINKS())


def _read(path: Path, force: bool, *, here: bool) -> Listing | None:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    # Without its zero bytes, UTF-16 shows its ASCII like any other encoding.
    ascii_head = head.replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS)
    matching = (kind for kind, form in _KINDS.items() if re.match(form, ascii_head, re.I | re.S))
    kind = next(matching, "text")
    if kind == "workbook":
        from gatework.sources.lists import workbooks

        if not workbooks.has_links(path):
            return None
        # However small, it may unpack to much, or merge a billion cells.
        return workbooks.read(path, force=force) if here else _apart(path, force)
    if kind == "binary" or (kind in ("page", "json") and not force):
        return None
    if kind == "text" and not force:
        if b"://" not in ascii_head:
            return None
        try:
            listing = _read_text(decode(head), path, force=False)
        except NotRead:
            return None
        if listing is None or len(head) < _HEAD_BYTES:
            return listing
    if (size := path.stat().st_size) > faults.MAX_BYTES:
        raise faults.TOO_LARGE(limit=f"{faults.MAX_BYTES // MEGABYTE} MB")
    if size > _SHORT_BYTES and not here:
        return _apart(path, force)
    declared = _CHARSET.search(head[:1000]) if kind != "text" else None
    text = decode(path.read_bytes(), declared[1].decode() if declared else "")
    return _read_text(text, path, force=force) if kind == "text" else _parse(kind, text)


def _apart(path: Path, force: bool) -> Listing | None:
    from gatework.sources.lists.worker import parse_apart

    return parse_apart(path, force=force)


def _parse(kind: str, text: str) -> Listing:
    if kind == "feed":
        from gatework.sources.lists import feeds

        return feeds.read(text)
    from gatework.sources.lists import bookmarks, json_exports

    if kind == "page":
        # Ordinary pages leave their lists unclosed, which is no sign of a cut.
        return Listing(bookmarks.read(text).entries)
    return bookmarks.read(text) if kind == "bookmarks" else json_exports.read(text)


def _read_text(text: str, path: Path, *, force: bool) -> Listing | None:
    named_csv = path.suffix.lower() in (".csv", ".tsv")
    if separator := tables.separator_of(text[:_HEAD_BYTES], named_csv=named_csv):
        # A Markdown table may be one part of an article, or of a longer list.
        lines = [line for line in text.split("\n") if line.strip() and line[0] != "#"]
        outside = sum(len(line) for line in lines if separator not in line)
        if separator != "|" or (outside < 200 and all("|" in x for x in lines if "://" in x)):
            return tables.read_csv(text, separator, force=force)
    return pasted_links.read(text, force=force)
