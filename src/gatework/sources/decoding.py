"""A source's bytes as text, without control characters and with one kind of line end."""

import re

from gatework.sources import failures
from gatework.text import charset
from gatework.text.markdown import without_colours
from gatework.types import Refused

_CONTROLS = [chr(code) for code in (*range(9), *range(14, 26))]
_LINE_ENDS = "\u2028\u2029\x85"


def decode(data: bytes, declared: str = "") -> str:
    """`declared` is the charset that a page or its container states. Raises `NotRead`."""
    try:
        return _tidy(charset.decode(data, "", declared))
    except Refused:
        raise failures.NOT_TEXT() from None


def _tidy(text: str) -> str:
    text = without_colours(text).lstrip("\ufeff")
    # Most files have none of these, and looking for each is far quicker than a pattern.
    for control in _CONTROLS:
        if control in text:
            text = text.replace(control, "")
    if "\r" in text:
        text = re.sub("\r(?:\r*\n)?", "\n", text)
    for end in _LINE_ENDS:
        text = text.replace(end, "\n")
    return text
