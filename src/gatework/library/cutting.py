"""Cuts a text into the passages by which it is indexed."""

import re
from collections.abc import Iterator

from gatework.text import estimate_tokens, parts
from gatework.types import Document

_MOST_TOKENS = 300
# A shorter paragraph, such as a heading or a line of a diary, stays with the next.
_LEAST_TOKENS = 50
_PARAGRAPH_END = re.compile(r"\n\n|\Z")


def cut(document: Document) -> Iterator[tuple[int, int]]:
    """Yield spans that cover all of the text. A heading or a new voice always begins one."""
    text, start = document.text, 0
    headings = {mark.offset for mark in document.marks if mark.kind == "heading"}
    voices = {block.start for block in document.blocks if block.kind in ("comment", "answer")}
    has_body, paragraph = False, 0
    for found in _PARAGRAPH_END.finditer(text):
        end = found.end()
        has_body, paragraph = has_body or paragraph not in headings, end
        is_parted = has_body and (end in headings or end in voices)
        is_full = has_body and estimate_tokens(text[start:end]) >= _LEAST_TOKENS
        if end > start and (is_parted or is_full or end == len(text)):
            yield from ((start + a, start + b) for a, b in parts(text[start:end], _MOST_TOKENS))
            start, has_body = end, False
