"""A file of the library, beside the sources behind it."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from gatework.api.search import open_file
from gatework.library import OpenFile
from gatework.sources import recheck
from gatework.text import split_front_matter
from gatework.types import Document, Phrase
from gatework.web.pages.library_markdown import note_html
from gatework.web.pages.library_quotes import locate
from gatework.web.pages.review_excerpts import Fold, Paragraph, cut, unfold
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter()

# A longer file, such as a book that was kept whole, is folded like a source.
_MOST_RENDERED = 200_000
Offset = Annotated[int, Query(ge=0, le=10**10)]


@dataclass(frozen=True)
class _Source:
    """`place` says where its lit passage is. With `only_quotes`, the rest of it is not known."""

    document: Document
    parts: list[Paragraph | Fold]
    lit_at: int | None
    caution: Phrase | None
    only_quotes: bool


@router.get("/library/note")
async def note(
    request: Request, console: Console, path: str, source: str = "", quote: str = "", at: Offset = 0
) -> HTMLResponse:
    """`quote` is lit in the note and in its sources. With `source`, the page opens on that one."""
    file = await open_file(console.home, path)

    def page() -> HTMLResponse:
        html, is_lit = _itself(file, quote, at)
        quoted = {one.document.location for one in file.sources if one.kind == "quotes"}
        sources = []
        for document in _documents(file):
            span = locate(document.text, quote, at) if source in ("", document.location) else None
            parts = cut(document, {"lit": span} if span else {})
            only_quotes = document.location in quoted
            sources.append(
                _Source(document, parts, span and span[0], recheck(document), only_quotes)
            )
        in_source = any(one.lit_at is not None for one in sources)
        return render(
            request,
            "library/note.html",
            file=file,
            html=html,
            properties=split_front_matter(file.text)[0] if html and file.is_markdown else "",
            sources=sources,
            opens_on_source=in_source and bool(source or not is_lit),
            lost=quote if not (is_lit or in_source) else "",
        )

    return await asyncio.to_thread(page)


@router.get("/library/note/text")
async def folded_text(
    request: Request, console: Console, path: str, source: str, start: Offset, end: Offset
) -> HTMLResponse:
    file = await open_file(console.home, path)
    document = next((one for one in _documents(file) if one.location == source), None)
    if document is None:
        return render(request, "error.html", status_code=404, status=404)
    parts = unfold(document, Fold(start, end))
    return render(request, "library/text.html", file=file, document=document, parts=parts)


def _itself(file: OpenFile, quote: str, at: int) -> tuple[Markup, bool]:
    if len(file.text) > _MOST_RENDERED:
        return Markup(), False
    if file.is_markdown:
        return note_html(file, quote, at)
    start, end = locate(file.text, quote, at) or (0, 0)
    lit = Markup('<mark class="lit">{}</mark>').format(file.text[start:end]) if end else ""
    return Markup("<pre>{}{}{}</pre>").format(file.text[:start], lit, file.text[end:]), bool(end)


def _documents(file: OpenFile) -> list[Document]:
    sources = [one.document for one in file.sources]
    if len(file.text) <= _MOST_RENDERED:
        return sources
    return [Document(file.path, file.text.replace("\r\n", "\n"), file.title), *sources]
