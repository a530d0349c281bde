"""What one file puts into the library: its own text, and perhaps the sources behind it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gatework.library.cutting import cut
from gatework.types import Document

# note: a model's wording, which is searched but is no evidence. own: the user's words.
# file: someone else's text, as it stands on disk. source: the same, as a note's run read it.
# quotes: all that is known of a note's source, where the record does not have it.
Kind: TypeAlias = Literal["note", "own", "file", "source", "quotes"]


@dataclass(frozen=True)
class Piece:
    """A passage's span. Its headings end `body_at` characters in, and in a note's point, the
    quote begins at `quote_at`.
    """

    start: int
    end: int
    quote_at: int | None = None
    body_at: int = 0


@dataclass(frozen=True)
class Part:
    """`names` are searched like its title."""

    kind: Kind
    document: Document
    pieces: list[Piece]
    names: str = ""

    @classmethod
    def of(cls, kind: Kind, document: Document, names: str = "") -> "Part":
        headings = {m.offset: m.label for m in document.marks if m.kind == "heading"}
        pieces = []
        for start, end in cut(document):
            body = start
            while body in headings and document.text.startswith(headings[body], body):
                body += len(headings[body]) + len("\n\n")
            pieces.append(Piece(start, end, body_at=body - start))
        return cls(kind, document, pieces, names)
