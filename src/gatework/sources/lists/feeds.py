"""RSS and Atom files."""

import io
import re
import time

import feedparser

from gatework.sources.lists import faults
from gatework.sources.lists.entries import ListEntry, Listing, full_text

# Some feeds put the whole article where others put a teaser. Only length tells them apart.
_LONGER_THAN_A_SUMMARY = 2000
_REFERENCE = re.compile(r"&#(?:(\d{1,99})|x([0-9a-f]{1,99}));", re.IGNORECASE)


def read(text: str) -> Listing:
    if "<!ENTITY" in text:
        raise faults.ENTITIES()
    # A stream, since feedparser would take a string for an address or a path to open.
    feed = feedparser.parse(
        io.BytesIO(_REFERENCE.sub(_if_a_character, text).strip().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    entries = [_entry(item) for item in feed.entries]
    # feedparser gets past small faults such as a bare ampersand; a missing end loses items.
    whole = any(end in text[-2000:] for end in ("</rss>", "</feed>", ":feed>", "RDF>"))
    if whole:
        return Listing(entries)
    if max(text.rfind("<item"), text.rfind("<entry")) > max(map(text.rfind, ("</item", "</entry"))):
        entries = entries[:-1]
    return Listing(entries, faults.BROKEN(count=len(entries)))


def _if_a_character(reference: re.Match[str]) -> str:
    """Some sites write an emoji as two surrogates, at which feedparser raises an error."""
    code = int(reference[1]) if reference[1] else int(reference[2], 16)
    return "" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else reference[0]


def _entry(item: feedparser.FeedParserDict) -> ListEntry:
    day = item.get("published_parsed") or dict(item).get("updated_parsed")
    content = max((part.value for part in item.get("content", ())), key=len, default="")
    attached = next((file.get("href", "") for file in item.get("enclosures", ())), "")
    return ListEntry(
        item.get("link") or attached,
        item.get("title", ""),
        tags=tuple(tag.term for tag in item.get("tags", ()) if tag.term),
        saved=time.strftime("%Y-%m-%d", day) if day else "",
        author=item.get("author", ""),
        content=full_text(content)
        or full_text(item.get("summary") or "", at_least=_LONGER_THAN_A_SUMMARY),
    )
