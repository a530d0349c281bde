"""The marks by which a sentence points to its source. They are no part of what it claims."""

import re
from collections.abc import Container, Iterator

from gatework.text import notation
from gatework.text.language import HAN
from gatework.text.notation import Span

YEAR = r"(?:(?:1[6-9]|20)\d\d[a-z]?|n\.d\.)"
LINK = r"(?:https?://|www\.|doi: ?)[!-~]+"
SOURCE_LABEL = (
    r"(?i:(?:data |image )?sources?|references?|refs?|citations?)"
    r"|(?:资料|数据|信息|图片|消息)?来源|出处|引自|参考(?:文献|资料|链接)?"
)
PAGES = r"(?:pp?|paras?|ch|chap|sec)\. ?\d{1,5}(?:[-–]\d{1,5})?|第 ?\d{1,5}(?:[-–—]\d{1,5})? ?页"

# What chat assistants leave in a copied answer.
_GENERATED = re.compile(
    r"【[^【】\n]{0,40}†[^【】\n]{0,200}】|:?contentReference\[oaicite:\d+\](?:\{index=\d+\})?"
    r"|\ue200[^\ue200\ue201\n]{0,400}\ue201|(?:file)?cite(?:turn\d+[a-z]+\d+)+|\[cite_start\]"
    r"|\[(?i:cite|citation|oaicite|source|ref|doc|document|web|来源|文献|资料)[:： ]{0,2}"
    r"\d[\d, ]{0,40}\]|\[\^[\w-]{1,40}\]|\[@[^\[\]\n]{1,200}\]"
)
_ASIDE = re.compile(
    r"[(（\[【]((?:[^()（）\[\]【】\n]|[(（][^()（）\n]{0,40}[)）]){2,400})[)）\]】]"
)
_NAME = r"(?:(?:van|von|de|der|da|del|la) ){0,2}[A-ZÀ-ÞĀ-Ž][^\W\d_]{0,30}(?:[-'’][^\W\d_]{1,30})?"
_NAMES = rf"{_NAME}(?:(?:,? (?:and|&)|,| of| for| ?[和与、])? ?(?<![^\W{HAN}]){_NAME}){{0,6}}"
_OTHERS = r"(?:,? et al\.?| ?等人?)"
_CITED = re.compile(
    rf"(?:(?:see(?: also)?|e\.g\.|cf\.),? |参?见)?"
    rf"(?:(?P<names>{_NAMES})(?P<others>{_OTHERS})?(?P<comma>[,，])?"
    rf"|(?P<han>[{HAN}]{{2,12}}(?:[、，,] ?[{HAN}]{{2,4}}){{0,4}})(?:[,，]|(?<=等)))"
    rf" ?{YEAR}(?:[,，] ?{YEAR}){{0,5}}(?:[,，] ?(?:{PAGES})|[:：] ?\d{{1,4}}(?:[-–]\d{{1,4}})?)?"
)
_POINTER = re.compile(
    rf"(?:(?:see|参?见) ?|\d{{1,3}}[,，] ?)?(?:{PAGES})|(?:(?:see|参?见) ?)?{LINK}"
    rf"|[Ii]bid\.?(?:, (?:{PAGES}))?|同上"
)
_LABELLED = re.compile(rf"(?:{SOURCE_LABEL})(?: ?[:：].+| \d{{1,3}})")
# These date a thing, and cite nothing: (March 2020), (Founded 1999), （截至，2020）.
_DATING = re.compile(
    r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|January|February|March|April|June|July"
    r"|August|September|October|November|December|Spring|Summer|Autumn|Fall|Winter|FY|Fiscal|Since"
    r"|From|Until|Before|After|In|By|Born|Died|Built|Est|Early|Late|[A-Z][a-z]{3,}ed)\b"
    r"|截[至止]|[于年月]$"
)
# After a single name a year may date a film or a law, unless the name is said to speak.
_DATE = rf" ?[(（]{YEAR}(?:[,，] ?(?:{PAGES}))?[)）]"
_SAYS = (
    r" (?:also )?(?:found|finds?|says?|said|(?:argu|not|stat|conclud|observ|estimat|propos)e[sd]?"
    r"|(?:report|show|suggest|claim|explain|warn)(?:s|ed)?|writes?|wrote)\b"
    r"|也?(?:说|认为|指出|发现|表示|提出|报告|称|的研究)"
)
_YEAR_OF_AUTHORS = re.compile(
    rf"(?:et al\.?|等人?|[Aa]ccording to {_NAMES}|据[{HAN}]{{2,4}}|(?={_DATE}(?:{_SAYS})))({_DATE})"
)
_BEFORE_VALUES = re.compile(
    r"(?:\b(?:returns?|list|array|shape|vector|values?|equals|gives|prints|outputs?)"
    r"|返回|输出|列表|数组|向量) ?\Z"
)


def citations(line: str, links: Container[str] = ()) -> list[Span]:
    """Return each citation with the space before it, in order. `links` are the words of links."""
    found = [match.span() for match in _GENERATED.finditer(line)]
    found += [match.span(1) for match in _YEAR_OF_AUTHORS.finditer(line)]
    found += _note_marks(line)
    for aside in _ASIDE.finditer(line):
        closes = line[aside.end() : aside.end() + 1] in ".,;:。，；"
        closes |= line.endswith(". ", 0, aside.start())
        if _cites(aside[1].strip(), links, closes):
            found.append(aside.span())
    merged: list[Span] = []
    for start, end in sorted(found):
        first = start - (line[start - 1 : start] == " ")
        if merged and first <= merged[-1][1]:
            first, last = merged.pop()
            merged.append((first, max(last, end)))
        else:
            merged.append((first, end))
    return merged


def _note_marks(line: str) -> Iterator[Span]:
    """A mark that may as well be a power, an index or a list stays, for the verifier to weigh."""
    for start, end in notation.marks(line):
        before, mark = line[max(0, start - 12) : start], line[start:end]
        attached = re.search(r"[A-Za-z)]\Z", before)
        if mark[0] not in "[［【":
            doubtful = bool(attached)
        elif "," in mark:
            doubtful = bool(_BEFORE_VALUES.search(before))
        else:
            doubtful = mark[1].isalpha() and len(mark) == 3 and before.endswith(" ")
            doubtful |= bool(attached and re.match(r" (?:is|was|holds) ", line[end : end + 7]))
        if not doubtful:
            yield start, end


def _cites(words: str, links: Container[str], closes: bool) -> bool:
    if _LABELLED.fullmatch(words) or all(one in links for one in re.split("[,，;；] ?", words)):
        return True
    return words in links or all(_is_work(one.strip(), closes) for one in re.split("[;；]", words))


def _is_work(words: str, closes: bool) -> bool:
    if _POINTER.fullmatch(words):
        return True
    cited = _CITED.fullmatch(words)
    if not cited or _DATING.search(cited["names"] or cited["han"]):
        return False
    # In mid-sentence, (Windows 2000) is more likely a name than a work.
    return bool(closes or cited["han"] or cited["others"] or cited["comma"])
