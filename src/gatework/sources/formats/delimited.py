"""CSV and TSV files, as one table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from gatework.sources import failures, limits
from gatework.sources.decoding import decode
from gatework.sources.document_builder import DocumentBuilder
from gatework.types import Document

_EXCEL_HINT = re.compile(r"\Asep=.\n")
_SAMPLE_CHARS = 100_000


def read(data: bytes) -> Document:
    out = DocumentBuilder()
    out.table(rows_of(data))
    return out.document("csv")


def rows_of(data: bytes) -> list[list[str]]:
    """Return the rows that hold something, whichever separator the file has."""
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    text = _EXCEL_HINT.sub("", decode(data))
    delimiter = max("\t;,|", key=lambda d: _regularity(text[:_SAMPLE_CHARS], d))
    rows = list(islice(_rows(text, delimiter), limits.MAX_ROWS + 1))
    if len(rows) > limits.MAX_ROWS:
        raise failures.TOO_MANY_ROWS(limit=limits.MAX_ROWS)
    return rows


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return filter(any, csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))


def _regularity(sample: str, delimiter: str) -> int:
    """Count the rows of the commonest width. `csv.Sniffer` gives up on a title above the header."""
    widths = Counter(len(row) for row in _rows(sample, delimiter) if len(row) > 1)
    return max(widths.values(), default=0)
