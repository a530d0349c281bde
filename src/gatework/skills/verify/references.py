"""Telling the entries of a list of references from sentences that assert something.

An entry that is taken for a claim is a false alarm, but a claim that is taken for an entry goes
unchecked. So without a heading or a number to say what it is, an entry must show its style.
"""

import re
from collections.abc import Container
from itertools import pairwise

from gatework.text import sentences
from gatework.text.language import HAN

from .citations import LINK, PAGES, SOURCE_LABEL, YEAR

_TITLES = (
    rf"{SOURCE_LABEL}|(?i:bibliography|(?:works|literature|sources) (?:cited|consulted)"
    r"|further reading|reference list|(?:key|selected) (?:references|sources)"
    r"|(?:sources|notes) and (?:references|sources|further reading))"
    r"|(?:主要)?参考(?:文献|书目|来源)|參考(?:文獻|資料)|引用(?:文献|来源)?|延伸阅读|相关链接"
)
_HEADING = re.compile(rf"[\W\d]{{0,8}}(?:[一二三四五六七八九十]、)?(?:{_TITLES})[\s:：\]】]*")
_LEAD = re.compile(rf"(?:{_TITLES})(?: ?[:：] ?| (?=[\[［]1[\]］]))")
_NUMBER = re.compile(r"(?:\A|(?<=[\s.。]))[\[［【]\^?(\d{1,3})[\]］】]")
_LINK = re.compile(LINK, re.IGNORECASE)
_HAN = re.compile(f"[{HAN}]")
_YEAR = re.compile(rf"(?<!\d){YEAR}")
_LOCATOR = re.compile(
    rf"{PAGES}|\d ?\(\d{{1,4}}(?:[-–]\d+)?\) ?[,，:：] ?\w*\d|{YEAR}[;,，] ?\d{{1,4}}[:(（]"
    r"|\bvol\. ?\d|arXiv:|\bISBN\b|\b[Ii]bid\b|\bop\. cit|^同上|第 ?\d+ ?期"
)
_GB_T = re.compile(
    r"\S ?[\[［](?:[JMCDRNPSZAG]|EB|DB|CP|DS|CM)(?:/(?:OL|CD|MT|DK))?[\]］] ?[.．。/]"
)
_SURNAME = r"(?:(?:van|von|de|der) ){0,2}[A-ZÀ-ÞĀ-Ž][\w'’-]{1,30}"
_AUTHORS = re.compile(
    rf"{_SURNAME}, (?:[A-Z]\.|{_SURNAME}(?: [A-Z])?(?:\. |, (?:and |et al)))"
    rf"|{_SURNAME} [A-Z]{{1,3}}(?:, (?:{_SURNAME} [A-Z]{{1,3}}\b|et al)|\. )"
    rf"|(?:[A-Z]\.[ -]?){{1,3}} ?{_SURNAME}(?:, | and [A-Z]\.| et al\.,)"
    rf"|[{HAN}]{{2,4}}(?:[,，、] ?[{HAN}]{{1,4}}){{0,8}}(?:[.．]|[:：,，] ?《)"
)
_DATED = re.compile(rf"(.{{2,400}}?)[(（]{YEAR}(?:, [^()]{{1,20}})?[)）][.。．] ?(?=\S)")
# "Smith (2020, p. 3) found…"
_NARRATES = re.compile(rf"[(（]{YEAR}[^()（）]{{0,22}}[)）](?: [a-z]{{3}}|[{HAN}])")
# The only words in lower case that names and imprints have.
_SMALL = re.compile(
    r"an?|the|of|on|in|at|to|for|from|and|with|by|et|al|van|von|de|der|pp?|vol|no|eds?|edn|edition"
    r"|ch|paras?|trans|accessed|retrieved|available|online|preprint|ibid|op|cit|[a-z]"
)
_ASSERTS = re.compile(
    r"\b(?:is|are|was|were|has|have|had|will|can|may|must|not)\b|[%％$€£¥]"
    r"|\d ?(?:[万亿元人倍]|[mb]illion)"
    r"|[了是已将不未均]|增长|下降|上涨|包[括含]|达到|超过|认为|指出|表示|显示"
)
_STOP = re.compile(r"[.。!！][”\"')）]?\Z")
_LONGEST_CHARS = 1_200


def is_heading(line: str) -> bool:
    """Say whether a line announces references."""
    return len(line) < 60 and bool(_HEADING.fullmatch(line))


def lead_of(line: str) -> int:
    """Return the length of the "Sources:" that a line opens with, or 0."""
    lead = _LEAD.match(line)
    return lead.end() if lead else 0


def entries(line: str) -> list[tuple[int, int]]:
    """Part "[1] … [2] …", since Markdown joins the lines of such a list."""
    starts, expected = [0], None
    for number in _NUMBER.finditer(line):
        if number.start() == 0 or int(number[1]) == expected:
            starts += [number.start()] * bool(number.start())
            expected = int(number[1]) + 1
    return list(pairwise([*starts, len(line)]))


def reference_length(entry: str, *, expected: bool, links: Container[str] = ()) -> int:
    """Return how much of `entry` is a reference: all, none, or what comes before a remark.

    One is `expected` under a heading that says so, and after a footnote's number.
    """
    if len(entry) > _LONGEST_CHARS:
        return 0
    if entry in links and not _STOP.search(entry):
        return len(entry)
    if _has_style(entry) or (expected and _is_loose_entry(entry)):
        return _before_remark(entry)
    return len(entry) if _is_titled_link(entry, expected) else 0


def is_pointer(sentence: str) -> bool:
    """Say whether a sentence only sends the reader elsewhere: "See Smith 2020, p. 3."."""
    opening = re.match(r"See (?:also )?|Cf\. |[参详]见|转引自", sentence)
    rest = sentence[opening.end() :] if opening else ""
    return _is_located(rest) and _is_names(rest) and not _ASSERTS.search(_unquoted(rest))


def _has_style(entry: str) -> bool:
    if _GB_T.search(entry) and _is_located(entry):
        return True
    if (dated := _DATED.match(entry)) and _is_names(dated[1]) and not _ASSERTS.search(dated[1]):
        if _HAN.search(dated[1]):
            published = _LOCATOR.search(entry) or _LINK.search(entry) or "出版社" in entry
            return bool(published) and _is_imprint(_parts(entry)[-1])
        return bool(_AUTHORS.match(entry) or dated[1].endswith(". ") or _has_imprint(entry))
    if _AUTHORS.match(entry) and _is_located(entry):
        return _has_imprint(entry)
    return bool(_LOCATOR.search(entry)) and _is_imprint(entry) and not _NARRATES.search(entry)


def _is_loose_entry(entry: str) -> bool:
    if _is_names(entry) and not _HAN.search(entry):
        return not re.search(r"[%$€£¥]", _LINK.sub("", entry))
    if not _STOP.search(entry) and not _LINK.search(entry):
        figures = re.search(r"\d", _YEAR.sub("", entry)) and not _is_located(entry)
        return not (figures or _ASSERTS.search(_unquoted(entry)) or len(sentences(entry)) > 1)
    first, *others = _parts(entry)
    # "Northern Homes, Annual report 2024, Leeds." has its title between commas.
    fields = entry.rstrip(". ").split(", ")
    if fields[2:] and not _HAN.search(entry) and _is_names(fields[0]) and _is_names(fields[-1]):
        is_title = all(field[:1].isupper() and len(field.split()) < 7 for field in fields[1:-1])
        if is_title and _is_located(entry) and not _ASSERTS.search(entry):
            return True
    by_author = bool(others) and not _HAN.search(first) and _is_names(first)
    return _is_located(entry) and (by_author or _is_imprint(entry))


def _is_titled_link(entry: str, expected: bool) -> bool:
    link = _LINK.search(entry)
    if not link or not _is_names(entry[link.end() :]) or _ASSERTS.search(entry[link.end() :]):
        return False
    title = entry[: link.start()].rstrip()
    if _STOP.search(title):
        return False
    if expected:
        runs_on = _STOP.search(entry) or re.search(r"\b(?:at|on|in|from|see)\Z", title)
        return not (runs_on and _ASSERTS.search(title))
    if not re.search(r"[-–—:：|(（<]\Z", title) or _ASSERTS.search(_unquoted(title)):
        return False
    return _is_names(title) or bool(re.match(r"(?:Why|How|What|When|Who)\b", title))


def _has_imprint(entry: str) -> bool:
    """Say whether a publisher or a journal follows the authors."""
    first, *others = _parts(entry)
    named = bool(others) and (_is_names(first) or _is_imprint(first))
    # In "Smith, J. Night buses." the title shares a part with its author.
    named = named or bool(re.search(r"\b[A-Z]\. [A-Z“\"]", first) and _is_located("".join(others)))
    return _is_imprint(entry) or (named and (_is_dated(first) or any(map(_is_imprint, others))))


def _is_dated(part: str) -> bool:
    return bool(_AUTHORS.match(part) and re.search(rf"[(（]{YEAR}[^()]{{0,22}}[)）][.。]\Z", part))


def _is_imprint(part: str) -> bool:
    """Say whether `part` holds only names, titles in quotes, dates and places in a work."""
    words = _unquoted(_LINK.sub("", part))
    if _ASSERTS.search(words):
        return False
    if not _HAN.search(words):
        return _is_names(words) or bool(_LOCATOR.search(words) and len(words.split()) < 9)
    pieces = re.split(r"[,，.．。:：;；(（)）]", _LOCATOR.sub("", words))
    short = all(len(_HAN.findall(piece)) <= 14 for piece in pieces)
    published = re.search(rf"《|出版社|[,，] ?{YEAR}(?:年版?|[-\d]*)(?:[,，.。:(（]|\Z)", part)
    verbs = re.search(r"[于在]|年\d*月?\d*日?(?![\d版月日第])\w", words)
    return short and bool(published or _LOCATOR.search(part)) and not verbs


def _before_remark(entry: str) -> int:
    """An annotated entry goes on in prose after its imprint."""
    spans = _part_spans(entry)
    parts = [entry[start:end] for start, end in spans]
    closing = [n for n, part in enumerate(parts) if _is_imprint(part) and not _is_dated(part)]
    if not closing or closing[-1] == 0 or not _is_located(entry[: spans[closing[-1]][1]]):
        return len(entry)
    end = spans[closing[-1]][1]
    rest = entry[end:]
    prose = len(rest.split()) > 3 or len(_HAN.findall(rest)) > 7
    return end if prose and _STOP.search(rest) and not _is_located(rest) else len(entry)


def _part_spans(entry: str) -> list[tuple[int, int]]:
    stops = re.finditer(r"(?<!\b[A-Z])(?<!\bp)(?<!\bpp)(?<!\bvol)(?<!\bno)\.[”\"]? |[。．]", entry)
    cuts = [0, *(stop.start() + len(stop[0].rstrip()) for stop in stops), len(entry)]
    return [(start, end) for start, end in pairwise(cuts) if entry[start:end].strip()] or [(0, 0)]


def _parts(entry: str) -> list[str]:
    return [entry[start:end].strip() for start, end in _part_spans(entry)]


def _is_located(entry: str) -> bool:
    return any(pattern.search(entry) for pattern in (_YEAR, _LINK, _LOCATOR))


def _is_names(words: str) -> bool:
    bare = _unquoted(_LINK.sub("", words))
    lower = re.findall(r"(?<![\w'’.-])[a-z]+\b(?![.\w]\w)", bare)
    return all(map(_SMALL.fullmatch, lower)) and not re.search(f"[{HAN}]{{21}}", bare)


def _unquoted(words: str) -> str:
    return re.sub(r"“[^“”]*”|\"[^\"]*\"|《[^《》]*》|‘[^‘’]*’", "", words)
