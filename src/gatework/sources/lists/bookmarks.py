"""Lists in markup: browsers' bookmark HTML, Pocket's and Instapaper's HTML, and OPML.

Bookmark HTML never closes its items and OPML is often not well-formed, so tags are read as a
stream: a tree builder would repair them into the wrong folders.
"""

import re
from dataclasses import replace
from html.parser import HTMLParser

from gatework.sources.lists import faults
from gatework.sources.lists.entries import ListEntry, Listing, from_record

# Browsers write `&region=` unescaped, which a parser would read as `®ion=`.
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
# The parser raises an error at a marked section that it does not know.
_MARKED_SECTION = re.compile(r"<!\[(?!CDATA\[)")
_CONTAINERS = ("dl", "ul", "ol", "opml")


def read(text: str) -> Listing:
    parser = _Parser()
    parser.feed(_MARKED_SECTION.sub("<!", _BARE_AMPERSAND.sub("&amp;", text)))
    cut = parser.levels or parser.anchor
    return Listing(parser.entries, faults.BROKEN(count=len(parser.entries)) if cut else None)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[ListEntry] = []
        self.levels: list[str] = []
        self.anchor: ListEntry | None = None
        self._heading = ""
        self._sections = False
        self._words: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        if tag in ("a", "dt", "dd", "li"):
            self._end_anchor()
        if tag in ("a", "h1", "h2", "h3"):
            self._words = []
        if tag == "a" and named.get("href"):
            if named["href"].startswith("//"):
                named["href"] = "https:" + named["href"]
            self.anchor = from_record(named, self._folders())
        elif tag == "outline":
            self._outline(named)
        elif tag in _CONTAINERS:
            self.levels.append(self._heading)
            self._heading = ""

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._end_anchor()
        elif tag == "h3":
            self._heading = self._text()
        elif tag in ("h1", "h2"):
            # These name a service's sections, but only the file in a browser's export.
            self._heading = self._text() if self._sections else ""
        elif tag == "title":
            self._sections = bool(re.search("Pocket|Instapaper", self._text()))
        elif tag in (*_CONTAINERS, "outline") and self.levels:
            self.levels.pop()

    def handle_data(self, data: str) -> None:
        self._words.append(data)

    def _outline(self, named: dict[str, str]) -> None:
        title = named.get("title") or named.get("text", "")
        if address := named.get("url") or named.get("xmlurl") or named.get("htmlurl"):
            self.entries.append(ListEntry(address.strip(), title, self._folders()))
        self.levels.append(title)

    def _end_anchor(self) -> None:
        if self.anchor:
            self.entries.append(replace(self.anchor, title=self._text()))
        self.anchor = None

    def _folders(self) -> tuple[str, ...]:
        return tuple(filter(None, self.levels[:50]))

    def _text(self) -> str:
        return " ".join("".join(self._words).split())
