"""Pages that Safari saved: a property list of the page, its resources and its frames."""

import plistlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gatework.sources import failures, formats
from gatework.sources.decoding import decode
from gatework.sources.formats.frames import PAGE_TYPES, Frame, read_longest
from gatework.types import Document

_TEXT_FORMATS = {"text/markdown": "markdown", "text/csv": "delimited"}


def read(data: bytes) -> Document:
    try:
        archive = plistlib.loads(data)
    # A damaged list fails in many ways.
    except Exception as error:
        raise failures.BROKEN(format="WebArchive") from error
    if not (main := _main_resource(archive)):
        raise failures.BROKEN(format="WebArchive")
    kind, page = main
    if kind in PAGE_TYPES:
        found = filter(None, map(_main_resource, _subframes(archive)))
        frames = [frame for kind, frame in found if kind in PAGE_TYPES]
        resources = _field(archive, "WebSubresources", list)
        styles = (r for r in resources if _field(r, "WebResourceMIMEType", str) == "text/css")
        return read_longest(page, frames, {_field(r, "WebResourceData", bytes) for r in styles})
    if kind.startswith("text/"):
        text = decode(page.data, page.charset)
        document = formats.parse(text.encode(), _TEXT_FORMATS.get(kind, "plain"))
    else:
        document = formats.parse(page.data, "pdf" if kind == "application/pdf" else "")
    return replace(document, link=page.url or document.link)


def _main_resource(archive: Any) -> tuple[str, Frame] | None:
    resource = _field(archive, "WebMainResource", dict)
    if "WebResourceData" not in resource:
        return None
    kind = _field(resource, "WebResourceMIMEType", str).partition(";")[0].strip().lower()
    return kind or PAGE_TYPES[0], Frame(
        _field(resource, "WebResourceURL", str),
        _field(resource, "WebResourceData", bytes),
        _field(resource, "WebResourceTextEncodingName", str).replace("\0", ""),
    )


def _subframes(archive: Any) -> Iterator[Any]:
    # A binary list can name one object many times, even inside itself.
    waiting, seen = [archive], set()
    while waiting:
        inner = _field(waiting.pop(), "WebSubframeArchives", list)
        if inner and id(inner) not in seen:
            seen.add(id(inner))
            waiting += inner
            yield from inner


def _field(record: Any, name: str, kind: type) -> Any:
    value = record.get(name) if isinstance(record, dict) else None
    return value if isinstance(value, kind) else kind()
