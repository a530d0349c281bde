"""Looks through the binary formats for what the parser would lose without a word.

Offsets and codes are those of [MS-PPT] and [MS-XLS].
"""

import io
import struct
from collections.abc import Iterator
from struct import unpack_from

from olefile import OleFileIO

from gatework.sources import symbol_fonts
from gatework.sources.formats.office import findings, word_binary
from gatework.sources.formats.office.findings import Findings

SIGNATURE = b"\xd0\xcf\x11\xe0"
_NEWER = {"doc": "DOCX", "ppt": "PPTX", "xlsx": "XLSX"}

_WIDE_TEXT, _NARROW_TEXT, _TEXT_STYLE, _FONT_NAME = 0xFA0, 0xFA8, 0xFA1, 0xFB7
_STRING, _OBJECT, _COMMENT, _TAG_DATA = 0xFBA, 0xFC3, 0x2EE0, 0x138B
# The bits that announce each of a paragraph's settings, and its size. Tab stops come after these.
_BEFORE_TABS = {0xF: 2, 0x80: 2, 0x10: 2, 0x40: 2, 0x20: 4, 0x100: 2, 0x400: 2} | dict.fromkeys(
    (0x800, 0x1000, 0x2000, 0x4000, 0x8000), 2
)
_TABS = 0x100000
_AFTER_TABS = {0x10000: 2, 0xE0000: 2, 0x200000: 2}
_TYPEFACE, _POSITION = 0x10000, 0x80000
_BEFORE_POSITION = {0x200000: 2, 0x400000: 2, 0x800000: 2, 0x20000: 2, 0x40000: 4}

_BEGIN, _SHEET, _FONT, _NOTE, _ROW, _COLUMNS, _SHAPE = 0x809, 0x85, 0x31, 0x1C, 0x208, 0x7D, 0x5D
_PASSWORD = 0x2F
_CELLS = (0xFD, 0x204, 0x203, 0x27E, 0xBD, 0x205, 0x6)
_CHART, _TEXT_BOX, _PICTURE = 5, 6, 8


def prepare(data: bytes, kind: str, found: Findings) -> bytes:
    """Return the file for the parser, patched if it is a DOC file."""
    copy = io.BytesIO(data)
    try:
        ole = OleFileIO(copy, write_mode=True)
        if kind == "doc":
            word_binary.prepare(ole, found)
        elif kind == "ppt":
            _presentation(memoryview(ole.openstream("PowerPoint Document").read()), found)
        elif kind == "xlsx":
            name = "Workbook" if ole.exists("Workbook") else "Book"
            _workbook(ole.openstream(name).read(), found)
    except (OSError, ValueError, IndexError, OverflowError, struct.error):
        # The parser may still make something of it, but nothing vouches for that.
        found.others.append(findings.FLATTENED.fill(format=_NEWER.get(kind, "DOCX")))
        return data
    return copy.getvalue()


def _presentation(stream: memoryview, found: Findings) -> None:
    symbolic, programs, length, last = set(), [], 0, 0
    for kind, instance, body in _atoms(stream):
        if kind == _FONT_NAME and symbol_fonts.is_symbolic(_wide(body[:64])):
            symbolic.add(instance)
        elif kind in (_WIDE_TEXT, _NARROW_TEXT):
            length = len(body) // (2 if kind == _WIDE_TEXT else 1)
        elif kind == _TEXT_STYLE and length:
            if any(offset or font in symbolic for font, offset in _runs(body, length)):
                found.others.append(findings.FLATTENED.fill(format="PPTX"))
            length = 0
        elif kind == _COMMENT:
            found.comments += 1
        elif kind == _OBJECT:
            programs.append("")
        elif kind == _STRING and instance == 2 and last == _OBJECT:
            programs[-1] = _wide(body)
        last = last if kind == _STRING else kind
    for program in programs:
        found.embedded(program)


def _atoms(stream: memoryview) -> Iterator[tuple[int, int, memoryview]]:
    at = 0
    while at + 8 <= len(stream):
        options, kind, length = unpack_from("<HHI", stream, at)
        yield kind, options >> 4, stream[at + 8 : at + 8 + length]
        is_container = options & 0xF == 0xF or kind == _TAG_DATA
        at += 8 if is_container else 8 + length


def _runs(style: memoryview, length: int) -> Iterator[tuple[int | None, int]]:
    """Yield the font and the offset from the line of each run in a text of this length."""
    at = covered = 0
    while covered <= length and at < len(style):
        count, mask = unpack_from("<I2xI", style, at)
        covered, at = covered + count, at + 10 + _size(mask, _BEFORE_TABS)
        at += 2 + 4 * unpack_from("<H", style, at)[0] if mask & _TABS else 0
        at += _size(mask, _AFTER_TABS)
    while at + 8 <= len(style):
        (mask,) = unpack_from("<4xI", style, at)
        at += 8 + _size(mask, {0xFFFF: 2})
        font = unpack_from("<H", style, at)[0] if mask & _TYPEFACE else None
        at += _size(mask, {_TYPEFACE: 2} | _BEFORE_POSITION)
        yield font, unpack_from("<h", style, at)[0] if mask & _POSITION else 0
        at += _size(mask, {_POSITION: 2})


def _size(mask: int, sizes: dict[int, int]) -> int:
    return sum(size for bits, size in sizes.items() if mask & bits)


def _wide(codes: bytes | memoryview) -> str:
    return str(codes, "utf-16-le", "replace").partition("\0")[0]


def _workbook(stream: bytes, found: Findings) -> None:
    rows: set[int] = set()
    columns: set[int] = set()
    hides_cells = False
    for kind, body in _records(stream):
        if kind in _CELLS:
            row, column = unpack_from("<HH", body)
            hides_cells = hides_cells or row in rows or column in columns
        elif kind == _ROW and body[12] & 0x20:
            rows.add(unpack_from("<H", body)[0])
        elif kind == _COLUMNS and body[8] & 1:
            first, last = unpack_from("<HH", body)
            columns.update(range(first, min(last, 255) + 1))
        elif kind == _BEGIN:
            rows, columns = set(), set()
        else:
            _note(kind, body, found)
    if hides_cells:
        found.others.append(findings.HIDDEN_CELLS)


def _note(kind: int, body: bytes, found: Findings) -> None:
    if kind == _SHEET:
        (found.hidden_sheets if body[4] & 3 else found.sheets).append(_name(body[6:]))
    elif kind == _NOTE:
        found.comments += 1
    elif kind == _SHAPE and body[4] in (_CHART, _TEXT_BOX, _PICTURE):
        found.others.append(findings.DRAWINGS)
    elif kind == _FONT and (body[2] & 8 or body[8] or symbol_fonts.is_symbolic(_name(body[14:]))):
        found.others.append(findings.FLATTENED.fill(format="XLSX"))


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(stream):
        kind, length = unpack_from("<HH", stream, at)
        if kind == _PASSWORD:
            return
        yield kind, stream[at + 4 : at + 4 + length]
        at += 4 + length


def _name(codes: bytes) -> str:
    # Excel 95 has no byte here to say whether the characters are wide.
    length, wide = codes[:2]
    if wide == 1:
        return _wide(codes[2 : 2 + 2 * length])
    return codes[1 + (wide == 0) :][:length].decode("latin-1")
