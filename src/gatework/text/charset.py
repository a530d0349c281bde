"""Bytes of an unknown encoding as text."""

from gatework.types import Phrase, Refused

# What people's systems save. Given every code page there is, detection picks odd ones.
_ORDINARY = ("utf-8", "utf-8-sig", "gb18030", "big5hkscs", "cp1252", "cp932", "utf-16", "utf-32")
_NOT_TEXT = Phrase(
    "{name} holds binary data, or text in an unknown encoding. Save it again as UTF-8 text.",
    "{name} 是二进制数据，或编码无法识别。请重新保存为 UTF-8 文本。",
)


def decode(data: bytes, name: object) -> str:
    """Return the text, or refuse it. `name` says in the refusal what was read."""
    import chardet

    if encoding := chardet.detect(data, include_encodings=_ORDINARY)["encoding"]:
        return data.decode(encoding, "replace")
    raise Refused(_NOT_TEXT.fill(name=name), code="not-text")
