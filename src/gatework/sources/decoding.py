"""A source's bytes as text, without control characters and with one kind of line end."""

import re

from gatework.sources import failures
from gatework.text import charset
from gatework.text.markdown import without_colours
from gatework.types import Refused

_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_LINE_ENDS = "\r\u2028\u2029\x85"


def decode(data: bytes, declared: str = "") -> str:
    """`declared` is the charset that a page or its container states. Raises `NotRead`."""
    try:
        return _tidy(charset.decode(data, "", declared))
    except Refused:
        raise failures.NOT_TEXT() from None


def _tidy(text: str) -> str:
    text = _CONTROL.sub("", without_colours(text).lstrip("\ufeff"))
    # Most files have none of these, and looking is far quicker than the pattern.
    if any(end in text for end in _LINE_ENDS):
        return re.sub(f"\r+\n|[{_LINE_ENDS}]", "\n", text)
    return text
