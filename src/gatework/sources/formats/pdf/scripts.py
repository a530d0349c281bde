"""A printed line as text, with what is raised, lowered or struck in `inline_notation`. Pure."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from gatework.sources import inline_notation
from gatework.sources.formats.pdf.runs import WORD_GAP_EMS, Run, is_spaced, text_of

Level = Literal["line", "raised", "lowered"]

_SMALLER = 0.9
_AS_MEANT = {"∗": "*", "◦": "°", "∘": "°"}
_LABEL = re.compile(r"\d{1,3}|[*∗†‡§¶]{1,3}|[a-z]")
_FIGURE = re.compile(r"[-−+]?\d{1,3}")
# No exponent follows these.
_BEFORE_NOTE = re.compile(
    r"""(?:(?<![\d.,])(?:1[5-9]|20)\d\d|[%％‰.,;:!?”’"。，、；：！？」』》])$"""
)
# A figure, a bracket, a variable or a unit may well take one.
_BEFORE_EXPONENT = re.compile(r"(?:[\d)\]]|(?<![A-Za-z])(?:[A-Za-zα-ωµ𝐀-𝟋]{1,2}|sin|cos|tan|log))$")
_TEN = re.compile(r"(?<![\d.,])10$")
_TIMES_TEN = re.compile(r"[×x·⋅*] ?10$")
_COUNT = re.compile(r"\d[.,]?\d$")
# Two letters may be the element of an isotope.
_OPENS_NOTE = re.compile(r"[A-Za-z]{3}|[^\x00-\x7f]|[\"(]|(?:A|An|In|It|We|As|To|On|If|By) [a-z]")
_PLAIN_NOTE = re.compile(r"(\d{1,3}|[*∗†‡§¶]{1,3})(?:[.)]? |(?=[A-Z][a-z]|[\u4e00-\u9fff]))")


@dataclass(eq=False)
class _Span:
    text: str
    level: Level
    spaced: bool
    struck: bool
    left: float
    right: float
    baseline: float
    is_note: bool = False


# The raised spans of each text, with what stands before them.
_Marks = dict[str, list[tuple[_Span, str]]]


def main_run(row: list[Run]) -> Run:
    """Return a run that has the line's own size and baseline."""
    if len(row) == 1:
        return row[0]
    levelled = [run for run, level in zip(row, _levels(row), strict=True) if level == "line"]
    weights: Counter[float] = Counter()
    for run in levelled:
        weights[run.size] += len(run.text)
    size = max(weights, key=weights.__getitem__)
    return max((run for run in levelled if run.size == size), key=lambda run: len(run.text))


def formula(runs: list[Run]) -> str:
    """Return the text of runs among which there is no footnote's mark."""
    return _text(_spans(runs))


def written(rows: list[list[Run]], body: float, cells: Container[int] = ()) -> list[str]:
    """Return the text of each line of a page. `cells` are the numbers of those in a table."""
    lines = [_spans(row) for row in rows]
    marks: _Marks = {}
    for spans in lines:
        for at, span in enumerate(spans):
            if span.level == "raised" and at and (not span.spaced or _ends(spans, at)):
                marks.setdefault(span.text, []).append((span, spans[at - 1].text[-12:]))
    raised = {label for spans in lines for label in _raised_notes(spans, marks)}
    prose = [at for at in range(len(rows)) if at not in cells]
    notes = raised | _plain_notes([rows[n] for n in prose], [lines[n] for n in prose], marks, body)
    listed = {label.strip() for mark in marks if "," in mark for label in mark.split(",")}
    for label, found in marks.items():
        for span, before in found:
            matched = label in notes and not _BEFORE_EXPONENT.search(before)
            span.is_note |= matched or (label.isdigit() and bool(_BEFORE_NOTE.search(before)))
        if label in notes - listed and not any(span.is_note for span, _ in found):
            _claim(found, is_sure=label in raised)
    return [_text(spans) for spans in lines]


def _claim(found: list[tuple[_Span, str]], *, is_sure: bool) -> None:
    """A note has a mark, so of those that might be exponents the one least like an exponent is it.

    Unless it `is_sure` to be a note, it does not take a power of ten.
    """
    others = [(span, before) for span, before in found if not _TEN.search(before)]
    counts = [span for span, before in others if _COUNT.search(before)]
    tens = [span for span, before in found if is_sure and not _TIMES_TEN.search(before)]
    likeliest = counts or [span for span, _ in others] or tens
    if len(likeliest) == 1:
        likeliest[0].is_note = True


def _levels(row: list[Run]) -> list[Level]:
    levels: list[Level] = ["line"] * len(row)
    if len({run.baseline for run in row}) == 1:
        return levels
    # Forwards for what follows its word, and backwards for what leads it, as a note's number does.
    for order, reach in ((range(len(row)), 0.9), (range(len(row) - 1, -1, -1), 1.5)):
        base = last = None
        for at in order:
            run = row[at]
            if base and last and levels[at] == "line":
                gap = max(run.left - last.right, last.left - run.right)
                # A note's number may have a tab after it, and a fraction a wide space before it.
                loose = at == 0 or (order.step > 0 and run.size < base.size * 0.75)
                if gap < base.size * (reach if loose else 0.4):
                    levels[at] = _level(run, base, gap, follows=order.step > 0)
            if levels[at] == "line":
                base = run
            last = run
    return levels


def _level(run: Run, base: Run, gap: float, *, follows: bool) -> Level:
    shift = (run.baseline - base.baseline) / base.size
    if run.filled or base.filled or run.size < base.size * 0.4:
        return "line"
    if run.size > base.size * _SMALLER:
        # Typewriters and plain programs raise a figure without making it smaller.
        shifted = follows and abs(shift) > 0.2 and run.size < base.size * 1.1
        if not (shifted and gap < base.size * WORD_GAP_EMS and _FIGURE.fullmatch(run.text)):
            return "line"
    if run.text == "A" and gap < -base.size * 0.1:
        return "line"  # The logo of LaTeX.
    return "raised" if shift > 0.15 else "lowered" if shift < -0.07 else "line"


def _spans(row: list[Run]) -> list[_Span]:
    if len(row) == 1:
        run = row[0]
        return [_Span(run.text, "line", False, run.struck, run.left, run.right, run.baseline)]
    spans: list[_Span] = []
    before = None
    levelled = zip(row, _levels(row), strict=True)
    for (level, struck), group in groupby(levelled, lambda pair: (pair[1], pair[0].struck)):
        runs = [run for run, _ in group]
        first = runs[0]
        if before is None or first.unordered:
            spaced = before is not None and first.spacing == "space"
        elif first.spacing == "space" or level == spans[-1].level:
            spaced = is_spaced(before, first)
        else:
            reached = max(span.right for span in spans[-2:])
            spaced = first.left - reached > max(before.size, first.size) * WORD_GAP_EMS
        text = text_of(runs) if level == "line" else _script(runs)
        spans.append(_Span(text, level, spaced, struck, first.left, runs[-1].right, first.baseline))
        before = runs[-1]
    return spans


def _script(runs: list[Run]) -> str:
    """An index may have indices of its own."""
    if len(runs) == 1 or all(level == "line" for level in _levels(runs)):
        return text_of(runs)
    return _text(_spans(runs))


def _ends(spans: list[_Span], at: int) -> bool:
    return at + 1 == len(spans) or spans[at + 1].spaced or not spans[at + 1].text[0].isalnum()


def _raised_notes(spans: list[_Span], marks: _Marks) -> list[str]:
    """Mark and return the labels that open a note or an affiliation in this line."""
    labels = []
    for at, span in enumerate(spans[:-1]):
        rest = spans[at + 1]
        if span.level != "raised" or rest.level != "line" or not _LABEL.fullmatch(span.text):
            continue
        leads = at == 0 or (span.spaced and not _ends(spans, at))
        if leads and (span.text in marks or rest.spaced or _OPENS_NOTE.match(rest.text)):
            span.is_note = rest.spaced = True
            labels.append(span.text)
    return labels


def _plain_notes(
    rows: list[list[Run]],
    lines: list[list[_Span]],
    marks: _Marks,
    body: float,
) -> set[str]:
    """Mark and return the labels of notes in small type at the foot, which are not raised."""
    labels: set[str] = set()
    if not marks:
        return labels
    in_body = [row[0].baseline for row in rows if max(r.size for r in row) > body * 0.95]
    # The page's number may stand lower still.
    foot = sorted(in_body)[:2][-1] if in_body else 0
    for row, (span, *_) in zip(rows, lines, strict=True):
        found = _PLAIN_NOTE.match(span.text)
        if found and found[1] in marks and row[0].size <= body * 0.95 and row[0].baseline < foot:
            span.text = f"{inline_notation.note_mark(found[1])} {span.text[found.end() :]}"
            labels.add(found[1])
    return labels


def _text(spans: list[_Span]) -> str:
    pieces = []
    before = ""
    following = {span: after.text for span, after in pairwise(spans)}
    for struck, group in groupby(spans, lambda span: span.struck):
        words = []
        for span in group:
            text = inline_notation.unstruck(span.text)
            text = text if span.level == "line" else _AS_MEANT.get(text, text)
            if span.is_note:
                text = inline_notation.note_mark(text)
            elif span.level == "raised":
                text = inline_notation.raised(
                    text, before + " " * span.spaced, following.get(span, "")
                )
            elif span.level == "lowered":
                text = inline_notation.lowered(text)
            words.append(" " * span.spaced + text)
            before = span.text
        pieces.append(inline_notation.struck("".join(words)) if struck else "".join(words))
    return "".join(pieces).strip()
