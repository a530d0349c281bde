"""Lists in xlsx, where a link may hide behind a cell's text."""

import re
import warnings
import zipfile
from pathlib import Path

from gatework.sources.limits import MEGABYTE
from gatework.sources.lists import faults, tables
from gatework.sources.lists.entries import Listing

_HAS_LINK = re.compile(
    rb'/hyperlink"|HYPERLINK\(|<(?:\w+:)?t(?: [^<>]*)?>[^<]*https?://', re.IGNORECASE
)
_FORMULA = re.compile(r'=HYPERLINK\("([^"]+)"(?:\s*[,;]\s*"([^"]*)")?', re.IGNORECASE)
_SAMPLE_ROWS = 100


def has_links(path: Path) -> bool:
    """Look only at the start of each sheet."""
    try:
        with zipfile.ZipFile(path) as archive:
            starts = (archive.open(part).read(65536) for part in _parts(archive)[:200])
            return any(map(_HAS_LINK.search, starts))
    except Exception:
        # The reader of documents says how it is damaged.
        return False


def _parts(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    names = ("xl/worksheets/", "xl/sharedStrings")
    return [part for part in archive.infolist() if part.filename.startswith(names)]


def read(path: Path, *, force: bool) -> Listing | None:
    """Return the links of a workbook whose sheets mostly list them."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in _parts(archive))
        large = size > faults.MAX_WORKBOOK_BYTES
        if large and not force and size > faults.MAX_BYTES:
            return None
        sheets = [] if large and force else _sheets(path, sample=large)
    except Exception:
        # A damaged workbook fails in many ways. The reader of documents says which.
        return None
    found = [(rows, tables.read_rows(rows, force=force)) for rows in sheets]
    entries = [entry for _, listed in found for entry in listed or ()]
    if not force and len(entries) <= sum(len(rows) for rows, listed in found if listed is None) / 2:
        return None
    if large:
        raise faults.TOO_LARGE(limit=f"{faults.MAX_WORKBOOK_BYTES // MEGABYTE} MB (xlsx, unpacked)")
    return Listing(entries)


def _sheets(path: Path, *, sample: bool) -> list[list[list[str]]]:
    from openpyxl import load_workbook

    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles, which are not read.
        sheets = []
        for sheet in load_workbook(file, read_only=sample, keep_links=False).worksheets:
            # A stray cell far away must not make millions of empty ones.
            last = _SAMPLE_ROWS if sample else min(sheet.max_row, faults.MAX_ENTRIES + 100)
            rows = sheet.iter_rows(max_row=last, max_col=min(sheet.max_column or 30, 30))
            sheets.append([row for cells in rows if any(row := list(map(_text, cells)))])
        return sheets


def _text(cell: object) -> str:
    value = getattr(cell, "value", None)
    text = "" if value is None else str(value)
    target = getattr(getattr(cell, "hyperlink", None), "target", None)
    if formula := _FORMULA.match(text):
        target, text = formula[1], formula[2] or ""
    if not target or "://" not in target:
        return text
    if not text or "://" in text:
        return str(target)
    label = text.replace("[", "(").replace("]", ")")
    return f"[{label}]({target.replace(' ', '%20')})"
