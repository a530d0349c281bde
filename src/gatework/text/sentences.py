"""Sentence boundaries in Chinese and English, found in time proportional to the text."""

import re
import string
from collections.abc import Iterator

from gatework.text import notation
from gatework.text.language import HAN
from gatework.text.lazy_pattern import lazy_pattern

PAIRS = {"“": "”", "「": "」", "『": "』", "（": ")", "(": ")", "《": "》", "【": "】", "[": "]"}
# Past this length an opening mark is more likely a slip, or a speech worth splitting.
_LONGEST_ASIDE = 320
# `re` skips to a character of a set, but not to a repeat of one: so [x][x]*, and not [x]+.
_LINE = lazy_pattern(r"[^\n\r\u2028\u2029][^\n\r\u2028\u2029]*")
_PAIR_MARK = lazy_pattern(r"""[“”「」『』（）()《》【】\[\]"]""")
_STOP = lazy_pattern(r"""(?P<marks>[。｡！？.!?…][。｡！？.!?…]*)(?P<closers>[”’」』）》】"')\]]*)""")
_NEXT = lazy_pattern(r"\s*(.{0,24})")
_HAN = lazy_pattern(f"[{HAN}]")
_LETTERS_AND_DOTS = string.ascii_letters + "."
_FIRST_WORD = lazy_pattern(r"""[“"‘(]?([A-Z][a-z]*)\b(?!\.)""")
_ITEM_NUMBER = lazy_pattern(r"[\s#>*-]*(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[IVXivx]{1,4}|[一-十])")
_SPEAKER = lazy_pattern(
    r"[^，。！？：“「]{0,20}(?:说|道|问|答|表示|称|介绍|回忆|坦言|补充)[。，]|的"
)
_CELL_ERROR = lazy_pattern(r"#[A-Z/0]{3,5}$")
_INITIALS = lazy_pattern(r"[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
_TITLE = lazy_pattern(
    r"Mrs?|Ms|Mx|Messrs|Drs?|Prof|Rev|Fr|Hon|Pres|Gov|Sens?|Reps?|Gen|Col|Maj|Capt|Lt|Sgt|Adm|Det"
    r"|Supt|Mt|Ft|vs?|cf|viz|[Ee]\.g|i\.e"
)
_BEFORE_NUMBER = lazy_pattern(r"nos?|figs?|eqs?|vols?|pp?|ch|sec|art|tab|refs?|ca?|ext|tel", re.I)
_ABBREVIATION = lazy_pattern(
    r"etc|al|inc|ltd|co|corp|bros|jr|sr|st|ave|blvd|rd|dept|univ|approx|est|ft|lbs?|oz|eds?"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|calif|fla|conn|mich|ariz|colo",
    re.I,
)
# After "U.S." or "Inc." only a word that is no name shows that a new sentence has begun.
_OPENER = lazy_pattern(
    r"The|An?|This|That|These|Those|There|It|Its|He|She|They|We|I|You|His|Her|Their|Our|But|And"
    r"|However|Yet|So|Then|In|On|At|For|If|When|While|As|After|Before|Since|Some|Most|Many|What"
    r"|How|Why|Although|Because|Each|All|Now|To|By|With"
)


def sentences(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence, without the white space around it.

    A line break always ends a sentence. A formula, a struck stretch, or a short quotation or
    bracket is never cut open. A footnote's mark stays with the sentence that it follows.
    """
    return list(each_sentence(text))


def each_sentence(text: str) -> Iterator[tuple[int, int]]:
    """As `sentences`, for a caller that may not need them all."""
    for line in _LINE.finditer(text):
        start = offset = line.start()
        for end in [*(offset + end for end in _ends(line[0])), line.end()]:
            piece = text[start:end]
            if piece.strip():
                yield end - len(piece.lstrip()), start + len(piece.rstrip())
            start = end


def _ends(line: str) -> Iterator[int]:
    if not (first_stop := _STOP.search(line)) or first_stop.end("marks") == len(line):
        return
    struck = notation.struck(line)
    tails = dict([*notation.marks(line), *((end - 2, end) for _, end in struck)])
    line = notation.masked(line, notation.formulas(line), "$")
    enclosed = _enclosed(line)
    for first, last in struck:
        enclosed[first + 1 : last] = b"\1" * (last - first - 1)
    start = 0
    for stop in _STOP.finditer(line):
        end = _past_tails(line, stop.end(), tails)
        if stop["closers"].startswith('"') and not enclosed[stop.end("marks")]:
            # In 他走了。"好。" the straight mark opens the next sentence.
            end = stop.end("marks") if enclosed[stop.end("marks") + 1] else end
        numbering = stop.start() - start < 16 and _ITEM_NUMBER.fullmatch(line, start, stop.start())
        if not enclosed[end] and not (numbering and stop[0] == ".") and _is_end(line, stop, end):
            yield end
            start = end


def _past_tails(line: str, end: int, tails: dict[int, int]) -> int:
    """Go on over marks and closing tildes. In ". [3] shows" the mark opens the next sentence."""
    while True:
        apart = tails.get(end + 1) if line.startswith(" ", end) else None
        if end in tails:
            end = tails[end]
        elif apart and not line[apart : apart + 2].lstrip()[:1].islower():
            end = apart
        else:
            return end


def _enclosed(line: str) -> bytearray:
    """Flag each position at which a cut would part an opening mark from its closing one."""
    flags = bytearray(len(line) + 1)
    opened: dict[str, int] = {}
    for match in _PAIR_MARK.finditer(line):
        mark, at = match[0].replace("）", ")"), match.start()
        if mark in opened:
            start = opened.pop(mark)
            if at - start <= _LONGEST_ASIDE:
                flags[start + 1 : at + 1] = b"\1" * (at - start)
        elif mark in PAIRS:
            opened[PAIRS[mark]] = at
        elif mark == '"' and not line[at - 1 : at].isdigit():
            opened[mark] = at
    return flags


def _is_end(line: str, stop: re.Match[str], end: int) -> bool:
    ahead = _NEXT.match(line, end)
    after = ahead[1] if ahead else ""
    before = line[max(0, stop.start() - 16) : stop.start()]
    marks = stop["marks"]
    if not after or after[0] in "，、；：,;:。." or (marks in "!?" and _CELL_ERROR.search(before)):
        return False
    if _is_chinese_stop(before, marks, after):
        if not stop["closers"] or end == stop.end("marks"):
            return not marks.endswith(("…", ".."))
        is_name = stop["closers"][:1] in ("》", "】", "）", ")") and marks != "。"
        return not is_name and not _SPEAKER.match(after)
    if not line[end].isspace() or after[0].islower():
        # Names such as iPhone and eBay open sentences in lower case.
        return line[end].isspace() and after[1:2].isupper() and _full_stop_ends(before, after)
    if marks.endswith(("…", "..")) or before.endswith(". "):
        return _opens_sentence(after)
    return marks != "." or bool(stop["closers"]) or _full_stop_ends(before, after)


def _is_chinese_stop(before: str, marks: str, after: str) -> bool:
    if marks.strip(".!?…"):
        return True
    if marks == ".":
        # 报告.pdf and 3.中文 are not sentence ends.
        return bool(_HAN.match(before[-1:])) and not after[0].isascii()
    return bool(_HAN.match(before[-1:]) or _HAN.match(after))


def _full_stop_ends(before: str, after: str) -> bool:
    word = before[len(before.rstrip(_LETTERS_AND_DOTS)) :].lstrip(".")
    if _TITLE.fullmatch(word) or (_BEFORE_NUMBER.fullmatch(word) and after[0].isdigit()):
        return False
    is_suffix = word and before[: -len(word)][-1:].isdigit()
    if not is_suffix and (_INITIALS.fullmatch(word) or _ABBREVIATION.fullmatch(word)):
        return _opens_sentence(after)
    return True


def _opens_sentence(text: str) -> bool:
    match = _FIRST_WORD.match(text)
    return bool(match and _OPENER.fullmatch(match[1]))
