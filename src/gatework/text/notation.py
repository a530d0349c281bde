"""Where a text has struck words, formulas and footnote marks, as the readers write them.

Every function takes time in proportion to the text, and gives offsets into that same text.
"""

import re
from collections.abc import Iterable, Iterator

from gatework.text.language import HAN
from gatework.text.lazy_pattern import lazy_pattern

Span = tuple[int, int]

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ"
LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"

_DISPLAY = r"(?<![\\$])\$\$(?![\s$])(?:(?!\$\$).)++(?<=\S)\$\$"
_INLINE = r"(?<!\\)\$(?!\s)(?P<tex>(?:\\.|[^$\\\n])++)(?<=\S)\$"
# In one pattern, since tildes are spaces inside a formula and a price may be struck.
_STRUCK_OR_FORMULA = lazy_pattern(rf"~~(?!\s)(?:(?!~~).)++(?<=\S)~~|{_DISPLAY}|{_INLINE}")
_TEX_SIGN = lazy_pattern(r"\\[A-Za-z]|\^|^_|_\{")
_PROSE = lazy_pattern(rf"[{HAN}，。、；]|[A-Za-z]{{3}},? [A-Za-z]{{3}}|^\d\S*+ \(?[A-Za-z]{{2}}")
_LATIN = lazy_pattern("[A-Za-z0-9]")

_NUMBERS = r"[1-9]\d{0,2}(?: ?[,，、;‑–-] ?[1-9]\d{0,2}){0,30}"
_LABEL = (
    rf"\^?{_NUMBERS}|[a-wyzA-WYZ](?:, ?[a-z]){{0,9}}|[ivx]{{2,5}}|[*∗†‡§¶]{{1,4}}"
    r"|(?:[Nn]ote|nb|fn|[注註][释釋]?) ?(?:\d{1,3}|[a-z])|[注註]|citation needed|来源请求"
)
_BRACKET = rf"[\[［【](?:{_LABEL})[\]］】]"
_RAISED_NUMBER = "[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}"
_CARET = rf"\^\{{(?:{_NUMBERS}|[a-z](?:, ?[a-z]){{0,9}}|[ivx]{{2,5}})\}}|\^[1-9]\d{{0,2}}+"
_MARK = lazy_pattern(
    rf"(?P<bracket>{_BRACKET}(?:[,，–-]? ?{_BRACKET})*)"
    rf"|(?<![{RAISED}])(?:{_RAISED_NUMBER}(?:[,˒⁻–]{_RAISED_NUMBER})*+|ⁱ{{1,3}})(?![{RAISED}])"
    rf"|\$(?:{_CARET})\$|{_CARET}"
)
_ANY_MARK = lazy_pattern(r"[\[［【^¹²³⁴-⁹ⁱ]")
# `re` finds one of a few characters far sooner than it fails to match a long pattern.
_MARK_START = lazy_pattern(r"[\[［【^¹²³⁴-⁹ⁱ$]")
_TILDE_OR_DOLLAR = lazy_pattern("[~$]")
_REACH_CHARS = 40
# What comes before brackets that hold an index, or an interval.
_INDEXED = lazy_pattern(r"(?:(?<![A-Za-z\d'’.])(?<!\d )[a-z]|\d\])\Z")
_BEFORE_INTERVAL = lazy_pattern(
    r"(?:\b(?:in|on|over|within|interval|range|is|are|of|to|from|between) |[=∈] ?"
    r"|(?:区间|范围|取值)[为是在]? ?|[属位]于 ?)\Z"
)
_AFTER_INTERVAL = lazy_pattern(" ?(?:之间|区间|范围|内(?![容部地]))")
# What comes before raised digits that are a power.
_VARIABLE = lazy_pattern(
    r"(?<![A-Za-z'’.])(?:[A-Za-z]|[a-z][A-Za-z]|sin|cos|tan|log|chi)\Z|(?<![α-ωΑ-Ω])[α-ωΑ-Ω]\Z"
)
_NO_VARIABLE = lazy_pattern(
    r"\b(?:it|so|us|up|on|to|be|do|go|no|me|of|is|al"
    r"|(?i:vitamin|hepatitis|type|phase|plan|group|grade|stage|war) [A-Z])\Z"
)
_MEASURE = lazy_pattern(
    r"(?:\b(?:mol|sec|inch|f[eo]{2}t|(?:kilo|centi|milli)?met(?:re|er))"
    r"|[\d/每][ 万亿]?[千厘毫分公英]?[米里尺寸秒])\Z"
)
_WITH_UNIT = lazy_pattern(r"\d (?:[kmμµ]?g|[kcm]m|m[lL])\Z")
_TERMS = lazy_pattern(r"[(\[](?:[^()\[\]A-Za-z=%\u3000-\uffff]|[A-Za-z](?![A-Za-z]{2}))+[)\]]\Z")
_NO_TERMS = lazy_pattern(r"\((?:[12]\d{3}|[A-Z]{2})\)\Z")
_NO_BASE = lazy_pattern(
    r"(?:(?<![\d.])(?:1[5-9]|20)\d\d|[$€£¥][\d.,]+|\d,\d{3}|[A-Z]{2}-?\d+|\d\.\d+\.\d+)\Z"
)
_ISOTOPE = lazy_pattern("[A-Z][a-z]?(?![a-z])")
_CLOSED = lazy_pattern(r"[.,;:!?%‰°”’\"'~。，、；：！？％）」』》】)\]］…]\Z")


def struck(text: str) -> list[Span]:
    """Return each ~~struck~~ stretch, with its tildes."""
    if "~~" not in text:
        return []
    return [span for span in _scan(text) if text[span[0]] == "~"]


def formulas(text: str) -> list[Span]:
    """Return each $formula$ and $$formula$$ that is not struck, with its dollars.

    Prices and the variables of a shell are none.
    """
    if "$" not in text:
        return []
    return [span for span in _scan(text) if text[span[0]] == "$"]


def marks(text: str) -> list[Span]:
    """Return each run of footnote and citation marks: [3], [1,2], [note 1], or ³ after a word.

    What comes before tells them from the interval in [1, 2], the index x[1] and the power x².
    """
    if not _ANY_MARK.search(text):
        return []
    opaque = [span for span in formulas(text) if not _MARK.fullmatch(text, *span)]
    shown = masked(text, opaque, "_")
    found = []
    end = 0
    while match := _search(_MARK, _MARK_START, shown, end):
        start, end = match.span()
        before, after = shown[max(0, start - _REACH_CHARS) : start], shown[end : end + _REACH_CHARS]
        if (_is_bracket_mark if match["bracket"] else _is_raised_mark)(before, match[0], after):
            found.append((start, end))
    return found


def masked(text: str, spans: Iterable[Span], fill: str) -> str:
    """Overwrite `spans`, which are in order, with the character `fill`."""
    pieces, at = [], 0
    for start, end in spans:
        pieces += [text[at:start], fill * (end - start)]
        at = end
    return "".join([*pieces, text[at:]])


def without_last_marks(text: str) -> str:
    """Return `text` without the marks or the closing tildes that follow its last sign."""
    for start, end in reversed(marks(text)):
        if end == len(text):
            text = text[:start].rstrip()
    return text.removesuffix("~~")


def _search(
    pattern: re.Pattern[str], first: re.Pattern[str], text: str, at: int
) -> re.Match[str] | None:
    """As `pattern.search`, for a pattern that can only begin where `first` is."""
    for start in first.finditer(text, at):
        if match := pattern.match(text, start.start()):
            return match
    return None


def _scan(text: str) -> Iterator[Span]:
    at = 0
    while match := _search(_STRUCK_OR_FORMULA, _TILDE_OR_DOLLAR, text, at):
        start, end = match.span()
        if not match["tex"] or _is_tex(text[start - 1 : start], match["tex"], text[end : end + 1]):
            yield start, end
            at = end
        else:
            at = start + 1


def _is_tex(before: str, tex: str, after: str) -> bool:
    sure = bool(_TEX_SIGN.search(tex))
    # 5$-6$ and $HOME/$USER touch a word or figure, but so do 5$\times$10 and the $n$th.
    if _LATIN.match(after) or (after in ("{", "(", "_") and tex[-1] in "/:;"):
        return (sure and (tex[-1].isalnum() or tex[-1] == "}")) or (
            # $A$1 is a cell of a spreadsheet.
            len(tex) == 1 and (tex in "<>=" if after.isdigit() else tex.isalpha())
        )
    return sure or not (_PROSE.search(tex) or (_LATIN.match(before) and len(tex) > 1))


def _is_bracket_mark(before: str, mark: str, after: str) -> bool:
    apart = not before[-1:].strip()
    if mark[1].isascii() and mark[1].isalpha() and len(mark) == 3:
        # [T]he is an editor's, and a lone [A] is an option.
        if apart and (after[:1].islower() or (mark[1].isupper() and before.strip())):
            return False
    elif re.match(r".\d+ ?[,，–-]", mark) and (
        _BEFORE_INTERVAL.search(before) or _AFTER_INTERVAL.match(after)
    ):
        return False
    return not _INDEXED.search(before)


def _is_raised_mark(before: str, mark: str, after: str) -> bool:
    last = before[-1:]
    if not last.strip():
        return not (before.rstrip(" ")[-1:].isdecimal() or _ISOTOPE.match(after))
    if last.isdecimal():
        # In a table, a letter after a figure points to a note below.
        lettered = re.match(r"\$?\^\{[a-e]", mark) and not re.search(r"(?<![\d.])(2|10)\Z", before)
        return bool(lettered or _NO_BASE.search(before))
    if _TERMS.search(before) and not re.search(rf"{_BRACKET}\Z", before):
        return bool(_NO_TERMS.search(before))
    if not last.isalpha():
        return bool(_CLOSED.match(last)) or last in LOWERED
    if _MEASURE.search(before) or _WITH_UNIT.search(before):
        return mark.strip("$^{}") not in ("²", "³", "2", "3")
    return not _VARIABLE.search(before) or bool(_NO_VARIABLE.search(before))
