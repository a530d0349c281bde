"""Bytes of an unknown encoding as text. chardet alone decides which encoding it is."""

import re

from gatework.types import Phrase, Refused, say

# What people's systems save. Given every code page there is, detection picks odd ones.
_ORDINARY = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "cp1252"),
)
# chardet's answer when nothing fits. Real ASCII comes back as its superset, Windows-1252.
_NO_MATCH = "ascii"
_CONTROLS = bytes([*range(1, 9), *range(14, 32)])
_CONTROLS_AS_TABS = bytes.maketrans(_CONTROLS, b"\t" * len(_CONTROLS))
_ASCII = bytes(range(1, 128))
_CONTEXT_BYTES = 100
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_NOT_TEXT = Phrase(
    "{name} holds binary data, or text in an unknown encoding. Save it again as UTF-8 text.",
    "{name} 是二进制数据，或编码无法识别。请重新保存为 UTF-8 文本。",
)
_LEFT_OUT = Phrase(
    "[{size:,} bytes are left out: they are binary data, or text in an unknown encoding.]",
    "[已略去 {size:,} 字节：它们是二进制数据，或编码无法识别。]",
)
_META_CHARSET = re.compile(rb"""<meta[^>]{0,200}?charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def decode(data: bytes, name: object, declared: str = "") -> str:
    """Return the text, or refuse it. `name` says in the refusal what was read.

    A `declared` charset counts only if it fits the bytes, and never against UTF-8.
    """
    import chardet
    from chardet.registry import lookup_encoding

    stated = lookup_encoding(declared) if declared else None
    shown = _for_detection(data, stated)
    encoding = chardet.detect(
        shown,
        max_bytes=len(shown),
        include_encodings=(*_ORDINARY, stated) if stated else _ORDINARY,
        prefer_superset=True,
        no_match_encoding=_NO_MATCH,
    )["encoding"]
    if encoding is None or encoding == _NO_MATCH:
        raise Refused(_NOT_TEXT.fill(name=name), code="not-text")
    # Windows and browsers have other punctuation in Big5 than Python's codec of that name.
    return data.decode("cp950" if encoding == "Big5" else encoding, "replace")


def decode_or_note(data: bytes, declared: str = "") -> str:
    """For the output of something that is done, and so must not fail for what it printed."""
    try:
        return decode(data, "", declared)
    except Refused:
        return say(_LEFT_OUT, size=len(data))


def page_charset(data: bytes) -> str:
    """Return the charset that a page's own markup declares, if any."""
    declared = _META_CHARSET.search(data)
    return declared[1].decode() if declared else ""


def _for_detection(data: bytes, stated: str | None) -> bytes:
    """Return the bytes without what is known to mislead chardet."""
    # It takes a terminal's colours for binary data. Zero bytes are left to tell that.
    shown = data.translate(_CONTROLS_AS_TABS)
    if data.startswith(_BYTE_ORDER_MARKS):
        return shown
    # It weighs only the first 16 KB, which says nothing if that is all ASCII.
    plain = len(shown) - len(shown.lstrip(_ASCII))
    # It takes a declaration only as markup, and a text that begins "BMW" for a bitmap.
    opening = f'<meta charset="{stated}">'.encode() if stated else b" "
    return opening + shown[max(0, plain - _CONTEXT_BYTES) :]
