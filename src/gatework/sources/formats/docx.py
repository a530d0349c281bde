"""Word, OpenDocument and RTF text, with tracked changes accepted and footnotes at the end."""

from gatework.sources.composer import Composer
from gatework.sources.formats.office import packages, parser
from gatework.types import Document


def read(data: bytes) -> Document:
    with packages.opened(data, "DOCX") as package:
        parsed = parser.Parsed(data, package, "docx")
        title, author = package.property("title"), package.property("creator")
    out = Composer()
    parsed.compose(parsed.blocks, out)
    parsed.compose_notes(out)
    text = out.text()
    return out.document(
        parsed.method,
        # Properties are often left over from the file that this one was copied from.
        title=out.opening_heading() or title,
        author=author,
        gaps=parser.picture_gaps(parsed.blocks, text) + parsed.gaps(text),
    )
