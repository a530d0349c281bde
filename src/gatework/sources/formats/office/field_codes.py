"""Word's fields that save no result, because Word draws them from their instruction."""

import re

from gatework.sources import symbol_fonts
from gatework.sources.formats.office import style_markers
from gatework.sources.formats.office.findings import Findings

_SYMBOL = re.compile(r'\s*SYMBOL\s+(0x[0-9a-f]{1,4}|\d{1,4})(?:.*?\\f\s*"([^"]*)")?', re.I)
_EQ = re.compile(r"\s*EQ\s", re.I)
_RUBY = re.compile(
    r"\\o(?:\s*\\a\w)?\s*\(\s*\\s\s*\\(?:up|do)\s*\d+\s*\([^()]*\)[,;]([^()]*)\)", re.I
)
_CIRCLED = re.compile(r"\\o\s*\\ac\s*\([○□△◇][,;]([^()]*)\)", re.I)


def box(checked: bool) -> str:
    return "☒" if checked else "☐"


def drawn(instruction: str, found: Findings) -> str | None:
    """Return what such a field shows, or None for a field of any other kind."""
    if symbol := _SYMBOL.match(instruction):
        code = int(symbol[1], 16 if "x" in symbol[1].lower() else 10)
        return sign(code, symbol[2] or "")
    if not _EQ.match(instruction):
        return None
    if ruby := _RUBY.search(instruction):
        return ruby[1]
    if circled := _CIRCLED.search(instruction):
        return f"({circled[1]})"
    found.equations += 1
    return ""


def sign(code: int, font: str) -> str:
    """Return the character that was picked from a font by its code."""
    if not 0x20 <= code < 0xFFFE or 0xD800 <= code < 0xE000 or style_markers.has_flags(chr(code)):
        return symbol_fonts.UNKNOWN
    return symbol_fonts.read(chr(code), font)
