"""Sentences that a reader of extracts would miss, or that need their neighbours."""

import re
from collections.abc import Iterator
from itertools import islice

from gatework import Document
from gatework.text import key_sentences, sentences
from gatework.text.body_sentences import each_statement, length_in_words
from gatework.text.extractive_summary import stands_alone
from gatework.text.pieces import in_pieces
from gatework.text.wordings import Wordings

from .distilled import Span
from .listed_items import NUMBERED
from .opening import part_of

CONCLUDES = re.compile(
    r"\b(?:summary|conclusions?|key (?:findings|takeaways)|bottom line|tl;dr)\b"
    r"|概要|结论|结语|总结|小结",
    re.I,
)
_STRESSED = Wordings(
    words=(
        r"the (?:main|key|most important) (?:thing|point|idea|lesson)\b",
        r"in (?:short|summary|sum),|the bottom line\b|to sum up\b",
        r"we (?:conclude|found|find) that\b|is called\b",
    ),
    signs=("也就是说|一句话|最重要的是|关键(?:是|在于)|总而言之|总的来说|简而言之|归根结底",),
)
_QUALIFIES = re.compile(r"(?:But|However|Yet)\b|但|不过|然而|可是")
_BULLET = re.compile(r" *[-*•·] ")
_LINE, _REACH_CHARS = re.compile(".+"), 2000
_MOST_STRESSED, _MOST_ANSWERS = 2, 2
_LONGEST_WORDS, _LONGEST_LIST_WORDS = 60, 130


def stressed(document: Document) -> list[Span]:
    """Return the author's own summing up, and the gist of the first other answers."""
    text = document.text
    headings = [mark for mark in document.marks if mark.kind == "heading"]
    ends = [*(mark.offset for mark in headings[1:]), len(text)]
    closing = [
        (m.offset, end)
        for m, end in zip(headings, ends, strict=False)
        if m.offset and CONCLUDES.search(m.label)
    ]
    found = [span for part in closing[-1:] for span in _best_of(document, *part, _MOST_STRESSED)]
    has_cue = any(map(_STRESSED.found_in, in_pieces(text)))
    cued = each_statement(document, only=_is_stressed) if has_cue else ()
    found += islice((span for span in cued if span not in found), _MOST_STRESSED - len(found))
    answers = [block for block in document.blocks if block.kind == "answer"][:_MOST_ANSWERS]
    gists = (span for one in answers for span in _best_of(document, one.start, one.end, 1))
    return [*found, *gists]


def completed(document: Document, spans: list[Span]) -> list[Span]:
    """Give an item the rest of its short list, and a sentence the one that qualifies it."""
    merged: list[Span] = []
    for start, end in sorted(_completed(document.text, *span) for span in spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _is_stressed(sentence: str) -> bool:
    return (
        _STRESSED.found_in(sentence)
        and length_in_words(sentence) <= _LONGEST_WORDS
        and stands_alone(sentence.removeprefix("也就是说，"))
    )


def _best_of(document: Document, start: int, end: int, count: int) -> Iterator[Span]:
    part = part_of(document, start, end)
    return ((start + a, start + b) for a, b in key_sentences(part, count))


def _completed(text: str, start: int, end: int) -> Span:
    near = _LINE.finditer(text, max(0, start - _REACH_CHARS), end + _REACH_CHARS)
    lines = [line.span() for line in near]
    own = next(n for n, line in enumerate(lines) if line[1] > start)
    for form in (_BULLET, NUMBERED):
        items = [bool(form.match(text, line[0])) for line in lines]
        first = last = own
        while items[own] and first and items[first - 1]:
            first -= 1
        while items[own] and last + 1 < len(lines) and items[last + 1]:
            last += 1
        whole = lines[first][0], lines[last][1]
        if first < last and length_in_words(text[whole[0] : whole[1]]) <= _LONGEST_LIST_WORDS:
            return whole
    return with_its_caveat(text, start, end)


def with_its_caveat(text: str, start: int, end: int) -> Span:
    for a, b in sentences(text[end : end + _REACH_CHARS].partition("\n")[0])[:1]:
        following = text[end + a : end + b]
        if _QUALIFIES.match(following) and length_in_words(following) <= _LONGEST_WORDS:
            return start, end + b
    return start, end
