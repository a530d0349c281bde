"""Arabic and Hebrew: from the order in which glyphs stand to that in which they are read. Pure.

PDFium turns such words round by itself, but not always, so only the glyphs' places are believed.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from gatework.sources.formats.pdf.runs import WORD_GAP_EMS, Heights, Run

_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_LETTERS}]")
_PRESENTATION_FORM = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_LAM_ALEF = re.compile("^([اأإآ])(ل)$")
# A glyph's class is R (right to left), L (other letters), D (digit), or its own sign.
_LATIN = r"D*L(?:[^R]*[LD])?"
# After Arabic letters, a hyphen or a per cent sign is no part of the figure beside it.
_FORWARDS_IN_ARABIC = re.compile(rf"{_LATIN}|D+(?:[.,:/٫٬]D+)*")
_FORWARDS_IN_HEBREW = re.compile(rf"{_LATIN}|[$€£₪#]?D+(?:[.,:/+-]D+)*(?:[%°$€£₪]|-(?= ))?")
_BACKWARDS = re.compile(r"(?:D[^RL]*)?R(?:[^L]*R)?")
_BRACKETS = {sign: pair for pair in ("()", "[]", "{}", "«»") for sign in pair}


def is_leftwards(text: str) -> bool:
    found = len(_RIGHT_TO_LEFT.findall(text))
    return found > 0 and found > len(_OTHER_LETTER.findall(text))


def taken_apart(
    runs: list[Run], glyphs: Callable[[Run], list[Run]], is_spelled_out: Callable[[Run], bool]
) -> list[Run]:
    """Return `runs`, glyph by glyph in the lines that have right-to-left letters."""
    heights = Heights(run for run in runs if _RIGHT_TO_LEFT.search(run.text))
    if not heights:
        return runs
    parts = []
    for run in runs:
        if not heights.any_between(run.baseline - run.size * 0.7, run.baseline + run.size * 0.7):
            parts.append(run)
            continue
        for glyph in [run] if run.stop - run.start == 1 else glyphs(run):
            if len(glyph.text) > 1 and _RIGHT_TO_LEFT.search(glyph.text):
                glyph.text = _ligature(glyph.text, turned=not is_spelled_out(glyph))
            glyph.text = _PRESENTATION_FORM.sub(_plain, glyph.text)
            glyph.unordered = True
            parts.append(glyph)
    return parts


def ordered(row: list[Run], *, page_is_leftwards: bool) -> list[Run]:
    """Return a line's glyphs as they are read, each with the space that comes before it."""
    glyphs = _with_vowels(row)
    standing: list[Run | None] = [glyphs[0]]
    for before, glyph in pairwise(glyphs):
        spaced = glyph.left - before.right > max(before.size, glyph.size) * WORD_GAP_EMS
        standing += [None, glyph] if spaced or before.filled or glyph.filled else [glyph]
    text = "".join(glyph.text for glyph in glyphs)
    leftwards = is_leftwards(text) or (page_is_leftwards and bool(_RIGHT_TO_LEFT.search(text)))
    read = _read(standing, leftwards=leftwards)
    for earlier, this, later in zip([None, *read], read, [*read[1:], None], strict=False):
        if this:
            this.spacing = "none" if earlier else "space"
            if this.text in _BRACKETS:
                _face(this, earlier, later)
    return [glyph for glyph in read if glyph]


def _read(standing: list[Run | None], *, leftwards: bool) -> list[Run | None]:
    classes = "".join(_class(glyph.text) if glyph else " " for glyph in standing)
    if not leftwards:
        read = list(standing)
        for found in _BACKWARDS.finditer(classes):
            span = slice(*found.span())
            read[span] = _read(standing[span], leftwards=True)
        return read
    arabic = any(glyph and "\u0600" <= glyph.text <= "\u06ff" for glyph in standing)
    read = list(standing)
    for found in (_FORWARDS_IN_ARABIC if arabic else _FORWARDS_IN_HEBREW).finditer(classes):
        span = slice(*found.span())
        read[span] = standing[span][::-1]
    return read[::-1]


def _class(text: str) -> str:
    if _RIGHT_TO_LEFT.search(text):
        return "R"
    return "L" if text[0].isalpha() else "D" if text[0].isdigit() else text[0]


def _with_vowels(row: list[Run]) -> list[Run]:
    """Return the glyphs from left to right, each with the marks that stand over or under it."""
    marks = {glyph: None for glyph in row if all(map(unicodedata.combining, glyph.text))}
    letters = sorted((glyph for glyph in row if glyph not in marks), key=lambda glyph: glyph.left)
    for mark in marks if letters else ():
        middle = (mark.left + mark.right) / 2
        base = min(letters, key=lambda glyph: max(glyph.left - middle, middle - glyph.right))
        base.text += mark.text
    return letters or row


def _face(bracket: Run, before: Run | None, after: Run | None) -> None:
    """Programs differ on whether a mirrored bracket is named by its look, so its place decides."""
    opens, closes = (bool(glyph and glyph.text[0].isalnum()) for glyph in (after, before))
    if opens != closes or bool(after) != bool(before):
        opening = opens if opens != closes else bool(after)
        bracket.text = _BRACKETS[bracket.text][0 if opening else 1]


def _ligature(text: str, *, turned: bool) -> str:
    # PDFium turns a glyph's letters round with the word, unless it took them from one code.
    text = text[::-1] if turned and text != "الله" else text
    letters = "".join(c for c in text if not unicodedata.combining(c))
    return _LAM_ALEF.sub(r"\2\1", letters) + "".join(filter(unicodedata.combining, text))


def _plain(forms: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", forms[0]).strip() or forms[0]
