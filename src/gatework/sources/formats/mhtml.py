"""Pages that Chrome, Edge or Word saved as a single file."""

from dataclasses import replace
from email.message import Message

from gatework.sources import failures
from gatework.sources.formats import mime
from gatework.sources.formats.frames import PAGE_TYPES, Frame, read_longest
from gatework.types import Document, Phrase

_CUT_SHORT = Phrase(
    "The file ends in the middle of the page. Save the page again.",
    "文件在网页中途结束。请重新保存网页。",
)


def read(data: bytes) -> Document:
    archive = mime.parse(data)
    parts = list(archive.walk())
    pages = [part for part in parts if part.get_content_type() in PAGE_TYPES]
    if not pages:
        raise failures.BROKEN(format="MHTML")
    sheets = (mime.content(part)[0] for part in parts if part.get_content_type() == "text/css")
    document = read_longest(_frame(pages[0]), [*map(_frame, pages[1:])], sheets)
    if archive.defects and pages[0] is parts[-1]:
        return replace(document, gaps=(*document.gaps, _CUT_SHORT))
    return document


def _frame(part: Message) -> Frame:
    address = mime.header_text(part.get("Content-Location", ""))
    return Frame(address.replace(" ", ""), *mime.content(part))
