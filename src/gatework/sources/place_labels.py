"""Places that are not pages: slides, sheets and times."""

from dataclasses import replace

from gatework.types import Document
from gatework.types.documents import MarkKind


def pages_as(kind: MarkKind, document: Document) -> Document:
    """Return a document that was composed page by page, with its pages called `kind`."""
    marks = (replace(m, kind=kind) if m.kind == "page" else m for m in document.marks)
    return replace(document, marks=tuple(marks))


def clock(seconds: float) -> str:
    """Write a time as players show it: 1:05, or 1:01:05."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
