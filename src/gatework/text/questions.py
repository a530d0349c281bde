"""A question's language, and what is shown beside it."""

import re
from collections.abc import Sequence
from itertools import accumulate

from gatework.text.language import estimate_tokens, language_of
from gatework.types import Document, Language, Passage

_CHINESE = re.compile("什么|什麼|怎么|怎麼|如何|多少|是否|有没有|[哪谁誰吗嗎呢啥]")
_ENGLISH = re.compile(
    r"\s*(?:wh(?:at|ich|om?|ose|en|ere|y)|how|is|are|was|were|do|does|did) [a-z]", re.I
)


def language_asked_in(question: str) -> Language:
    """Most of a question may be the name of a thing in the other language."""
    if _CHINESE.search(question):
        return "zh"
    return "en" if _ENGLISH.match(question) else language_of(question)


def fitting(passages: Sequence[Passage], max_tokens: int) -> list[Passage]:
    """Return the first passages that fit, and at least one."""
    totals = accumulate(estimate_tokens(passage.labelled) for passage in passages)
    return list(passages[: max(1, sum(total <= max_tokens for total in totals))])


def columns_at(document: Document, offset: int) -> str:
    """Return the first row of the table that `offset` is in, unless it is in that row."""
    for block in document.blocks:
        if block.kind == "table" and block.start < offset < block.end:
            head, has_more, _ = document.text[block.start : offset].partition("\n")
            return head if has_more else ""
    return ""
