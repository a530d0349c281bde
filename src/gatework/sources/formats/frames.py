"""A page that was saved with its frames: the page itself, or the frame that holds its article."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from gatework.sources import failures, metadata
from gatework.sources.decoding import decode
from gatework.sources.failures import NotRead
from gatework.sources.formats.html import read_markup
from gatework.text.charset import page_charset
from gatework.types import Document, Phrase

PAGE_TYPES = ("text/html", "application/xhtml+xml")
_ARTICLE_CHARS = 500
_FRAMES = Phrase(
    "The page has text in several frames, and only the longest was read.",
    "网页的文字分布在多个框架中，只读取了最长的一个。",
)


@dataclass(frozen=True)
class Frame:
    """`charset` is what the archive declares, which overrules the markup's own word."""

    address: str
    data: bytes
    charset: str = ""

    @property
    def url(self) -> str:
        return metadata.web_link(self.address)


def read_longest(page: Frame, frames: Sequence[Frame], sheets: Iterable[bytes] = ()) -> Document:
    """`sheets` are the archive's style sheets."""
    # What is wanted of them is in ASCII.
    css = " ".join(sheet.decode("latin-1") for sheet in sheets)
    found: list[Document] = []
    try:
        found.append(_read(page, css))
    except NotRead as error:
        if error.code != failures.EMPTY_PAGE.code:
            raise
    # Frames from other sites are advertisements and widgets. So are most that have no address.
    sites = {_site(page)} if _articles(found) else {_site(page), ""}
    seen = {page.data}
    for frame in frames:
        if _site(frame) in sites and frame.data not in seen:
            seen.add(frame.data)
            with suppress(NotRead):
                found.append(_read(frame, css))
    if not found:
        raise failures.EMPTY_PAGE()
    longest = max(found, key=lambda document: len(document.text))
    gaps = longest.gaps + (_FRAMES,) * (len(_articles(found)) > 1)
    link = page.url or found[0].link
    return replace(longest, title=found[0].title or longest.title, link=link, gaps=gaps)


def _articles(documents: list[Document]) -> set[str]:
    return {document.text for document in documents if len(document.text) >= _ARTICLE_CHARS}


def _read(frame: Frame, css: str) -> Document:
    markup = decode(frame.data, frame.charset or page_charset(frame.data))
    return read_markup(markup, frame.url, css=css)


def _site(frame: Frame) -> str:
    return "".join(frame.url.lower().split("/")[2:3])
