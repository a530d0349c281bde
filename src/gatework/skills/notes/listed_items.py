"""Whether a source is a list, such as of fifteen tips, and where its items are."""

import re
from collections.abc import Iterator
from itertools import pairwise

from gatework import Document
from gatework.text.body_sentences import length_in_words, without_blocks
from gatework.text.words import is_longer_than

_FEWEST, _MOST = 6, 60
# Longer items are the chapters of a paper, unless the title has counted them.
_USUAL_WORDS, _MOST_WORDS = 150, 600
_HAN_DIGITS = "一二三四五六七八九"
_FIGURE = rf"\d{{1,2}}|[{_HAN_DIGITS}]?十[{_HAN_DIGITS}]?|[{_HAN_DIGITS}]"
NUMBERED = re.compile(
    rf"^(?:(?:tip|step|rule|lesson|habit|no\.) ?#?|[#（(第]|技巧|建议|方法|习惯)?({_FIGURE})"
    r"(?:[.．](?!\d)|[)）、:：]|[条招点个步][、:：，\s]|[ \t]+(?=[—–-] ))[ \t]*",
    re.I | re.M,
)
_BULLET = re.compile(r"^[-*•·] +", re.M)
# English only: it is a word list.
_SPELLED = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
_COUNT = re.compile(rf"(?<![\d.])({_FIGURE}|\b(?:{'|'.join(_SPELLED)})\b)(?![\d.])", re.I)

_Span = tuple[int, int]


def items_of(document: Document) -> list[_Span]:
    """Return the items, if they are most of the text or the title counts them."""
    text = document.text
    counted = {_value(found) for found in _COUNT.findall(document.title)}
    numbered = max(_runs(document), key=len, default=[])
    headings = [m for m in document.marks if m.kind == "heading" and m.label != document.title]
    unnumbered = [
        *(
            [m.offset for m in headings if m.level == n]
            for n in sorted({m.level for m in headings})
        ),
        [found.start() for found in _BULLET.finditer(text)],
    ]
    # After the last tip there is often one more heading, over a conclusion.
    announced = (one[:n] for one in unnumbered for n in (len(one), len(one) - 1) if n in counted)
    for starts in (numbered, *announced):
        if _FEWEST <= len(starts) <= _MOST:
            items = _spans(text, starts)
            listed = text[starts[0] : items[-1][1]]
            if is_longer_than(listed, _MOST_WORDS * len(starts)):
                continue
            words = length_in_words(listed)
            if len(starts) in counted:
                return items
            if words <= _USUAL_WORDS * len(starts) and length_in_words(text) / 2 <= words:
                return items
    return []


def _runs(document: Document) -> Iterator[list[int]]:
    """Yield the lines that count up from one or down to it, past any other numbers between."""
    prose = without_blocks(document, ("code", "table"))
    lines = [
        (found.start(), _value(found[1]))
        for found in NUMBERED.finditer(document.text)
        if prose[found.start()] != "\n"
    ]
    headings = {mark.offset for mark in document.marks if mark.kind == "heading"}
    for some in ([line for line in lines if line[0] in headings], lines):
        for ordered in (some, some[::-1]):
            run: list[int] = []
            for start, number in ordered:
                run += [start] * (number == len(run) + 1)
            yield sorted(run)


def _spans(text: str, starts: list[int]) -> list[_Span]:
    """Nothing marks the end of the last item, so it is given the length of the longest."""
    spans = list(pairwise(starts))
    longest = max(end - start for start, end in spans)
    end = text.find("\n", starts[-1] + longest - 2)
    return [*spans, (starts[-1], len(text) if end < 0 else end)]


def _value(figure: str) -> int:
    if figure.isdecimal():
        return int(figure)
    if figure.casefold() in _SPELLED:
        return _SPELLED.index(figure.casefold()) + 1
    tens, ten, units = figure.rpartition("十")
    digit = {name: value for value, name in enumerate(_HAN_DIGITS, 1)}
    return (10 * digit.get(tens, 1) if ten else 0) + digit.get(units, 0)
