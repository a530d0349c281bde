"""Patches a binary DOC file in place, so that the parser gives what Word shows.

Of a run's settings the parser reads bold, italic and struck, and we have no use for the first
two. So in the copy, bold means raised and italic means lowered. Offsets and codes are [MS-DOC]'s.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from struct import pack_into, unpack_from

from olefile import OleFileIO

from gatework.sources import inline_notation, symbol_fonts
from gatework.sources.formats.office import field_codes, findings, headers, style_markers
from gatework.sources.formats.office.findings import Findings
from gatework.types import Phrase

_TEXT_BOXES = Phrase(
    "Text boxes are not read in this format. Save the file as DOCX.",
    "这种格式中的文本框无法读取。请另存为 DOCX。",
)
_FIELDS = Phrase(
    "Check boxes, drop-down lists, symbol fields and words with a phonetic guide are not read in "
    "this format. Save the file as DOCX.",
    "这种格式中的复选框、下拉列表、符号域和带拼音指南的文字无法读取。请另存为 DOCX。",
)
_FLATTENED = findings.FLATTENED.fill(format="DOCX")
_DELETED, _BOLD, _ITALIC, _STRIKE, _SHADOW, _HIDDEN = 0x800, 0x835, 0x836, 0x837, 0x839, 0x83C
_SCRIPT, _DOUBLE_STRIKE, _POSITION, _STYLE = 0x2A48, 0x2A53, 0x4845, 0x4A30
_FONT, _SYMBOL, _UNDERLINE = 0x4A4F, 0x6A09, 0x2A3E
_SHORT_BOLD_AND_ITALIC = (0x55 << 1, 0x56 << 1)
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_WORD_97 = 0xC0
_PAGE_BYTES = 512
_SOFT_HYPHEN = "\x1f"
_VISIBLE = re.compile("[^\0-\x08\x0a-\x1d]")
_INSTRUCTION = re.compile("\x13([^\x13-\x15]*)")
_FIELD = re.compile("\x13([^\x13-\x15]*)(?:\x14([^\x13-\x15]*))?\x15")
_MAX_FIELD_DEPTH = 20
_PROGRAM = re.compile(rb"[A-Za-z]\w*(?:\.\w+)+(?=\0)")

_Settings = dict[int, bytes]


def prepare(ole: "OleFileIO[str]", found: Findings) -> None:
    word = bytearray(ole.openstream("WordDocument").read())
    version, flags = unpack_from("<H6xH", word, 2)
    if flags & 0x100:
        return  # The parser says that it is encrypted.
    if version < _WORD_97:
        found.others.append(_FLATTENED)
        return
    name = "1Table" if flags & 0x200 else "0Table"
    table = bytearray(ole.openstream(name).read())
    _Document(word, table, found).patch()
    ole.write_stream("WordDocument", bytes(word))
    ole.write_stream(name, bytes(table))
    for path in ole.listdir():
        if len(path) == 3 and path[0] == "ObjectPool" and path[2] == "\x01CompObj":
            names = _PROGRAM.findall(ole.openstream(path).read())
            found.embedded(names[-1].decode() if names else "")
    found.retagged = True


class _Document:
    def __init__(self, word: bytearray, table: bytearray, found: Findings) -> None:
        self._word, self._table, self._found = memoryview(word), memoryview(table), found
        self._in_order = list(self._read_pieces())
        self._pieces = sorted(self._in_order)
        self._fonts = dict(enumerate(self._read_fonts()))

    def patch(self) -> None:
        found = self._found
        found.comments = max(0, len(self._structure(0xBA)) - 4) // 34
        # An empty story still has its closing paragraph marks.
        if unpack_from("<I", self._word, 0x64)[0] > 2:
            found.others.append(_TEXT_BOXES)
        styles = {number: _retag(settings) for number, settings in self._styles()}
        for start, end, own in self._runs():
            settings = styles.get(_number(own.get(_STYLE, b"\xff\xff")), {}) | own
            self._show(start, end, settings)
        text = "".join(
            str(self._word[start:end], _encoding(wide), "replace")
            for start, end, wide in self._in_order
        )
        # The body comes first, then the footnotes, and then the headers and footers.
        body, notes, running = (2 * count for count in unpack_from("<III", self._word, 0x4C))
        story = text.encode("utf-16-le")[body + notes :][:running].decode("utf-16-le", "replace")
        for _ in range(_MAX_FIELD_DEPTH):
            story = _FIELD.sub(_result, story)
        found.running += story.replace("\x1e", "\u2011").replace("\x07", " ").split("\r")
        for instruction in _INSTRUCTION.findall(text):
            drawn = field_codes.drawn(instruction, found)
            if drawn or instruction.split()[:1] in (["FORMCHECKBOX"], ["FORMDROPDOWN"]):
                found.others.append(_FIELDS)

    def _show(self, start: int, end: int, settings: _Settings) -> None:
        """Change a run's characters to those that are seen."""
        unseen = any(settings.get(code) in (b"\1", b"\x81") for code in (_HIDDEN, _DELETED))
        symbol = settings.get(_SYMBOL, b"")
        font = self._fonts.get(_number(symbol[:2] or settings.get(_FONT, b"\xff\xff")), "")
        is_symbolic = symbol_fonts.is_symbolic(font)
        offset = int.from_bytes(settings.get(_POSITION, b""), "little", signed=True)
        moved = abs(offset) >= style_markers.MIN_HALF_POINTS and _SCRIPT not in settings
        underlined = settings.get(_UNDERLINE, b"\0") != b"\0"
        if not (unseen or symbol or is_symbolic or moved or underlined):
            return
        for codes, wide in self._stretches(start, end):
            text = str(codes, _encoding(wide), "surrogatepass")
            if unseen:
                shown = _VISIBLE.sub(lambda c: _SOFT_HYPHEN * (1 + (c[0] > "\uffff")), text)
            elif symbol:
                shown = text.replace("(", field_codes.sign(_number(symbol[2:]), font))
            else:
                shown = symbol_fonts.read(text, font)
                shown = inline_notation.underlined(shown) if underlined else shown
            patched = shown.encode(_encoding(wide), "ignore")
            if len(patched) == len(codes):
                codes[:] = patched
            # Pictures and equations are moved too, to sit on the line.
            if len(patched) != len(codes) or (moved and _has_own_words(shown)):
                self._found.others.append(_FLATTENED)

    def _stretches(self, start: int, end: int) -> Iterator[tuple[memoryview, bool]]:
        for n in range(max(0, bisect_right(self._pieces, (start,)) - 1), len(self._pieces)):
            first, last, wide = self._pieces[n]
            if first >= end:
                return
            if last > start:
                yield self._word[max(first, start) : min(last, end)], wide

    def _structure(self, at: int) -> memoryview:
        start, length = unpack_from("<II", self._word, at)
        return self._table[start : start + length]

    def _read_pieces(self) -> Iterator[tuple[int, int, bool]]:
        """Yield where each piece of the text starts and ends, and if its characters are wide."""
        pieces = self._structure(0x1A2)
        while pieces[0] == 1:
            end = 3 + _number(pieces[1:3])
            _retag(pieces[3:end])
            pieces = pieces[end:]
        count = (_number(pieces[1:5]) - 4) // 12
        for n in range(count):
            first, last = unpack_from("<II", pieces, 5 + 4 * n)
            at = 11 + 4 * count + 8 * n
            place, later_settings = unpack_from("<IH", pieces, at)
            if later_settings:
                self._fast_saved(pieces[at + 4 : at + 6])
            wide = not place & 1 << 30
            start = place if wide else (place ^ 1 << 30) // 2
            yield start, start + (last - first) * (1 + wide), wide

    def _fast_saved(self, setting: memoryview) -> None:
        """A fast save lays further settings over a piece, and not all of them are followed."""
        if setting[0] in _SHORT_BOLD_AND_ITALIC:
            setting[:] = bytes(2)
        self._found.others.append(_FLATTENED)

    def _read_fonts(self) -> Iterator[str]:
        fonts = self._structure(0x112)[4:]
        while fonts:
            yield str(fonts[40 : 1 + fonts[0]], "utf-16-le", "replace").partition("\0")[0]
            fonts = fonts[1 + fonts[0] :]

    def _styles(self) -> Iterator[tuple[int, memoryview]]:
        sheet = self._structure(0xA2)
        header, count, fixed = unpack_from("<HHH", sheet)
        rest = sheet[2 + header :]
        for number in range(count):
            length = _number(rest[:2])
            style, rest = rest[2 : 2 + length], rest[2 + length :]
            if style and (kind := style[2] & 0xF) in (1, 2):
                at = fixed + 4 + 2 * _number(style[fixed : fixed + 2])
                if kind == 1:  # A paragraph's own settings come first.
                    at += 2 + (_number(style[at : at + 2]) + 1) // 2 * 2
                yield number, style[at + 2 : at + 2 + _number(style[at : at + 2])]

    def _runs(self) -> Iterator[tuple[int, int, _Settings]]:
        index = self._structure(0xFA)
        pages = max(0, len(index) - 4) // 8
        for number in unpack_from(f"<{pages}I", index, 4 + 4 * pages) if pages else ():
            page = self._word[(number & 0x3FFFFF) * _PAGE_BYTES :][:_PAGE_BYTES]
            count = page[-1]
            edges = unpack_from(f"<{count + 1}I", page)
            places = [2 * place for place in page[4 + 4 * count :][:count]]
            # Runs share their settings, which must be patched only once.
            settings = {at: _retag(page[at + 1 :][: page[at]]) for at in set(places) - {0}}
            for n, at in enumerate(places):
                yield edges[n], edges[n + 1], settings.get(at, {})


def _retag(codes: memoryview) -> _Settings:
    """Patch a list of settings, and return them as they were."""
    settings, at = {}, 0
    while at + 2 < len(codes):
        code = _number(codes[at : at + 2])
        end = at + 2 + (_OPERAND_BYTES[code >> 13] or 1 + codes[at + 2])
        settings[code] = value = bytes(codes[at + 2 : end])
        if code in (_BOLD, _ITALIC):
            pack_into("<H", codes, at, _SHADOW)
        elif code == _SCRIPT:
            pack_into("<HB", codes, at, _ITALIC if value == b"\2" else _BOLD, value != b"\0")
        elif code == _DOUBLE_STRIKE and value != b"\0":
            pack_into("<H", codes, at, _STRIKE)
        at = end
    return settings


def _result(field: re.Match[str]) -> str:
    return headers.PAGE if headers.COUNTS_PAGES.match(field[1]) else field[2] or ""


def _has_own_words(text: str) -> bool:
    return any(map(str.isalnum, text)) and "EMBED" not in text


def _number(codes: bytes | memoryview) -> int:
    return int.from_bytes(codes, "little")


def _encoding(wide: bool) -> str:
    return "utf-16-le" if wide else "latin-1"
