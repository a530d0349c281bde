"""Finds what in the user's notes is meant for them alone: to-dos, and what not to mention."""

import re
from collections.abc import Iterator, Sequence

from gatework import Document

from .removals import names

Span = tuple[int, int]

_LABELS = (
    r"to[- ]?dos?(?: list)?|fixme|tbd|(?:note|memo|reminder) to (?:my)?self|reminders?"
    r"|private(?: notes?)?|confidential|off the record"
    r"|待办(?:事项|清单)?|待确认|待核实|待补充?|备忘录?|提醒自己|给自己的话|私密|保密"
)
_BULLET = r"(?:[-*+•]\s+|\d+[.)]\s+|\d+、)"
_OPENING = rf"^{_BULLET}?[\s*_#]*|[(\[（【]"
# A label covers the rest of its line.
_LABELLED = re.compile(
    rf"(?:{_OPENING})(?:{_LABELS})[*_]*\s*(?:[:：)\]）】,，]|[-–—]\s)"
    rf"|(?-i:(?<![A-Za-z])(?:TODO|FIXME))(?![a-z]| (?:list|app|comment))|#todo\b|#待办"
    rf"|^{_BULLET}?(?:\[ \]|☐|(?:todo|note to self|待办) )",
    re.I,
)
_HEADING = re.compile(rf"[\W_]*(?:{_LABELS})[\W_]*", re.I)
_ITEM = re.compile(_BULLET)
_CLAUSE = rf"(?:{_OPENING}|[,;:，；：—–]\s*| - )"
_FORBIDS = re.compile(
    rf"{_CLAUSE}(?:(?:but|and|please|also|remember) |请|但是?|不过|记得|千万|先|暂时|注意)*"
    r"(?:(?:do not|don['’]?t|never|(?:I )?(?:must|should)(?: not|n['’]t)|better not|not to"
    r"|no need to) (?:mention|reveal|disclose|bring up|write about"
    r"|(?:say|name|publish|post|share|include|put|tell)(?= (?:that|this|it|the|my|his|her|our"
    r"|any\w+|(?-i:[A-Z]))|\W*$))\b|avoid mentioning\b"
    r"|(?:leave|keep) (?=(?:this|that|it) (?:\w+ )?(?:out|private)\b)"
    r"|not for (?:publication|publishing|the post)\b"
    r"|(?P<before>[^，。；：（]{0,20}?)(?<![特分个区告级类性差])(?:别|不要|不许|勿|不用|先不)再?"
    r"(?:提(?!多|有多|前|高|升|供|交|醒|问)[到起及]?|写(?:进去|出来|上去?)?|透露|公开|外传"
    r"|说出去|发出去|放进去))(?P<what>[^)）]*)",
    re.I,
)
_REMINDS = re.compile(
    rf"(?:{_OPENING})(?:(?:I )?(?:need|remember|don['’]t forget) to (?:ask|double-check|confirm)\b"
    r"|(?:ask|check with) \w+ (?:if|whether) (?:I|we)\b"
    r"|(?:记得|别忘了|回头)(?:先|去)?(?:问|确认|核实))",
    re.I,
)
_POINTS_BACK = re.compile(
    r"\W*(?:(?:this|that|it|the above|[这那](?:个|句|段|点|事|件事)?|上面的?)"
    r"(?: (?:bit|part|out|private|in the post|publicly|though))*)?\W*",
    re.I,
)


def asides(document: Document, spans: Sequence[Span]) -> list[Span]:
    """Return the sentences that must not be published, with those that they forbid."""
    text = document.text
    found: set[Span] = set()
    sections = list(_private_sections(document))
    private_until, labelled = 0, False
    for last, span in zip([None, *spans], spans, strict=False):
        start, end = span
        sentence = text[start:end]
        if _HEADING.fullmatch(sentence):
            labelled = True
        elif last and text.count("\n", last[1], start) > 1 and not _ITEM.match(sentence):
            # A label on a line of its own covers only its list or its paragraph.
            labelled = False
        if labelled or _LABELLED.search(sentence) or any(start in one for one in sections):
            private_until = end + len(text[end:].partition("\n")[0])
        if start < private_until or _REMINDS.search(sentence):
            found.add(span)
        if forbidden := _FORBIDS.search(sentence):
            found.add(span)
            what = (forbidden["before"] or "") + forbidden["what"]
            if not _POINTS_BACK.fullmatch(what):
                found.update(one for one in spans if names(what, text[one[0] : one[1]]))
            elif last and forbidden.start() == 0:
                found.add(last)
    return sorted(found)


def forbids(sentence: str) -> bool:
    return bool(_FORBIDS.search(sentence))


def _private_sections(document: Document) -> Iterator[range]:
    headings = [mark for mark in document.marks if mark.kind == "heading"]
    for at, heading in enumerate(headings):
        if _HEADING.fullmatch(heading.label):
            ends = (one.offset for one in headings[at + 1 :] if one.level <= heading.level)
            yield range(heading.offset, next(ends, len(document.text)))
