"""Workbooks: each visible sheet as a table, with values as they are displayed."""

import re

from gatework.sources import failures, limits, place_labels
from gatework.sources.document_builder import DocumentBuilder, clean
from gatework.sources.formats.office import findings, packages, reader
from gatework.types import Document

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")


def read(data: bytes) -> Document:
    with packages.opened(data, "XLSX") as package:
        _refuse_long(package)
        parsed = reader.Parsed(data, package, "xlsx")
        title, author = package.property("title"), package.property("creator")
    out = DocumentBuilder()
    # The parser names sheets only when there are several.
    out.page(next(iter(parsed.found.sheets), ""))
    for block in parsed.blocks:
        if block.kind == "heading":
            out.page(clean(parsed.flat([block])))
            out.paragraph(parsed.flat([block]))
        elif block.table:
            rows = ([slot.cell for slot in row] for row in block.table.grid)
            out.table((parsed.flat(cell.blocks) if cell else "" for cell in row) for row in rows)
    text = out.text()
    if findings.DRAWINGS in parsed.found.others and not text:
        raise failures.ONLY_PICTURES()
    document = out.document(parsed.method, title=title, author=author, gaps=parsed.gaps(text))
    return place_labels.pages_as("sheet", document)


def _refuse_long(package: packages.Package) -> None:
    """Count the rows that hold a value, since formatting alone can reach a sheet's last row."""
    rows = 0
    for name in filter(_SHEET.fullmatch, package.names):
        with package.zip.open(name) as sheet:
            while chunk := sheet.read(limits.MEGABYTE):
                rows += sum(map(_has_value, chunk.split(b"</row>")[:-1]))
                if rows > limits.MAX_ROWS:
                    raise failures.TOO_MANY_ROWS(limit=limits.MAX_ROWS)


def _has_value(row: bytes) -> bool:
    return b"</v>" in row or b"</is>" in row
