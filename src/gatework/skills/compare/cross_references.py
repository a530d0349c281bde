"""Where a sentence points at other clauses of its own document: "clauses 3 to 5", 第三条第二款."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .labels import ATTACHED, number_of, word_of
from .numerals import CHINESE_NUMBER, PERIOD

_WORD = (
    r"(?:\b(?i:(?:sub-?)?(?:clause|section|paragraph)s?|(?:article|part|chapter|item)s?"
    r"|(?:schedule|exhibit|attachment|annexure)s?|annex(?:es)?|appendi(?:x|ces)"
    r"|(?:art|sec|cl|para)s?\.)(?![a-z])|§§?)"
)
_DOTTED = r"\d{1,4}(?:\.\d{1,3})*"
_SUB = r"(?:\((?:\d{1,2}|[A-Za-z]|[ivx]{1,4})\))"
_NUMBER = rf"(?P<number>{_DOTTED}|[IVX]+|[A-Z])(?!\w|\.\d)"
_ENGLISH = re.compile(
    rf"(?P<word>{_WORD})\s*(?:{_NUMBER}|(?={_SUB}))(?P<subs>(?:\s?{_SUB})*)", re.ASCII
)
# In "clause 3 and 30 days later", the list has ended.
_UNIT = rf"\s*(?:%|{PERIOD}|,\d{{3}})"
_ENGLISH_MORE = re.compile(
    r"(?:(?P<range>\s*[-–—]\s*|\s+(?:to|through)\s+)|,?\s+(?:and/or|and|or|&)\s+|,\s*)"
    rf"(?:(?P<word>{_WORD})\s*)?(?:{_NUMBER}(?!{_UNIT})|(?={_SUB}))(?P<subs>{_SUB}*)",
    re.ASCII,
)
_OF = re.compile(rf"\s+(?:of|to|in)\s+(?={_WORD})")
_FIGURE = rf"(?:{_DOTTED}|{CHINESE_NUMBER})"
_UNITS = "部分|[编章节条條款项項]"
_LOWER = re.compile(
    rf"\s?(?:第\s?[(（]?({_FIGURE}|[a-z])[)）]?\s?([款项項])|[(（]({_FIGURE})[)）]项?)"
)
_JOINT = r"\s?(?:(?P<range>[至到~～–—-])|[、和及与或]|以及|或者)\s?"
_CHINESE = re.compile(
    rf"第\s?[(（]?(?P<number>{_FIGURE})[)）]?\s?"
    rf"(?:(?P<word>{_UNITS})|(?=(?:[、至到和及与或~～–—-]\s?第?\s?{_FIGURE}\s?){{1,20}}(?P<last>{_UNITS})))"
    rf"|(?P<attached>附[件录表])\s?(?P<name>\d{{1,2}}(?!\d)|[A-Z](?![A-Za-z])|{CHINESE_NUMBER})"
    r"(?![份式并律致般经旦起样])"
)
_CHINESE_MORE = re.compile(
    rf"{_JOINT}(?:(?P<attached>附[件录表])|第)?\s?[(（]?(?P<number>{_FIGURE}|[A-Z](?![A-Za-z]))[)）]?"
    rf"(?![\d.]|\s?[方个份天日年月%])(?:\s?(?P<word>{_UNITS}))?"
)
_WITHIN = re.compile(r"\s?[的中之]?\s?(?=第)")
_OWN = "Agreement|Contract|Terms|Conditions|Policy|Lease|Licen[cs]e|Deed"
_FOREIGN_AFTER = re.compile(
    rf"\s+of\s+(?!(?i:this|these)\b|(?:the|our)\s+(?i:{_OWN})\b)(?:the\s+)?[A-Z]"
    r"|,?\s+\(?(?:GDPR|[A-Z]{2,5}[AB])\b"
)
_FOREIGN_BEFORE = re.compile(
    r"(?:(?:U\.?S\.?C|C\.?F\.?R)\.?|\b(?:Act|Code|Regulation|Directive|GDPR)(?: \d{4})?,?"
    r"|》[的中]?|(?<![本依])(?<!本办)(?:法|法典|条例)(?<!本条例)的?|[原主]合同)\s?$"
)
_ANY = re.compile(rf"[第附]|{_WORD}")
# Far quicker to look for, and most sentences have none.
_HINT = re.compile("[第附§]|cl|sec|art|para|chapter|item|schedule|exhibit|attach|annex|appendi")


@dataclass(frozen=True)
class Address:
    """A clause as a reference names it. `steps` lead on down, each a word (or "") and a number."""

    word: str
    number: tuple[str, ...]
    steps: tuple[tuple[str, str], ...] = ()
    within: "Address | None" = None


@dataclass(frozen=True)
class CrossReference:
    """A list of references. Each of its `ranges` has a first and a last, which may be the same."""

    start: int
    end: int
    ranges: tuple[tuple[Address, Address], ...]


def cross_references(text: str) -> list[CrossReference]:
    """Return the references in one sentence, without those to a law or another document."""
    if not _HINT.search(text.lower()):
        return []
    return [
        one
        for one in _scan(text)
        if not _FOREIGN_AFTER.match(text, one.end)
        and not _FOREIGN_BEFORE.search(text[max(0, one.start - 24) : one.start])
    ]


def _scan(text: str) -> Iterator[CrossReference]:
    at = 0
    while opening := _ANY.search(text, at):
        found = (_chinese if opening[0] in "第附" else _english)(text, opening.start())
        at = found.end if found else opening.end()
        if found:
            yield found


def _english(text: str, start: int) -> CrossReference | None:
    if not (found := _ENGLISH.match(text, start)):
        return None
    word = word_of(found["word"])
    last = Address(word, number_of(found["number"], word) if found["number"] else (), _subs(found))
    ranges, end = [(last, last)], found.end()
    while more := _ENGLISH_MORE.match(text, end):
        steps = _subs(more)
        if more["word"] and word_of(more["word"]) != word:
            break
        if more["number"]:
            # "Schedule 1, I think" names no second schedule.
            if not more["word"] and more["number"].isalpha() != (found["number"] or "").isalpha():
                break
            last = Address(word, number_of(more["number"], word), steps)
        elif last.steps:
            last = replace(last, steps=last.steps[: -len(steps)] + steps)
        else:
            break
        ranges.append((ranges.pop()[0] if more["range"] else last, last))
        end = more.end()
    own = CrossReference(start, end, tuple(ranges))
    if (of := _OF.match(text, end)) and (outer := _ENGLISH.match(text, of.end())):
        word = word_of(outer["word"])
        if outer["number"] and word != last.word and (word in ATTACHED or "of" in of[0]):
            around = Address(word, number_of(outer["number"], word), _subs(outer))
            return _inside(around, replace(own, end=outer.end()))
    return own


def _subs(found: re.Match[str]) -> tuple[tuple[str, str], ...]:
    return tuple(("", sub.lower()) for sub in re.findall(r"\w+", found["subs"]))


def _chinese(text: str, start: int) -> CrossReference | None:
    if not (found := _CHINESE.match(text, start)):
        return None
    word = word_of(found["attached"] or found["word"] or found["last"])
    last, end = _lowered(Address(word, number_of(found["name"] or found["number"])), text, found)
    if word in (*ATTACHED, "part", "chapter") and (glue := _WITHIN.match(text, end)):
        inner = _CHINESE.match(text, glue.end())
        if inner and inner["word"] in ("条", "节", "款") and (rest := _chinese(text, glue.end())):
            return _inside(last, replace(rest, start=start))
    ranges = [(last, last)]
    while more := _CHINESE_MORE.match(text, end):
        own, number = word_of(more["attached"] or more["word"] or ""), number_of(more["number"])
        if last.steps and own == last.steps[-1][0]:
            last = replace(last, steps=(*last.steps[:-1], (own, number[0])))
        elif own in ("", word) or {own, word} == {"条", "款"}:
            last = Address(own or word, number)
        else:
            break
        last, end = _lowered(last, text, more)
        ranges.append((ranges.pop()[0] if more["range"] else last, last))
    return CrossReference(start, end, tuple(ranges))


def _lowered(address: Address, text: str, found: re.Match[str]) -> tuple[Address, int]:
    """Go on from 第三条 to its 第二款 and 第（一）项."""
    end = found.end()
    while address.word not in ATTACHED and (lower := _LOWER.match(text, end)):
        step = (word_of(lower[2] or "项"), number_of(lower[1] or lower[3])[-1])
        address, end = replace(address, steps=(*address.steps, step)), lower.end()
    return address, end


def _inside(outer: Address, inner: CrossReference) -> CrossReference:
    ranges = tuple((replace(a, within=outer), replace(b, within=outer)) for a, b in inner.ranges)
    return replace(inner, ranges=ranges)
