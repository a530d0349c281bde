"""Reads, by rule, which sentences feedback such as "take out the bit about the rain" names."""

import re
from collections.abc import Iterator

from gatework.text import content_words, language_of

from .pieces import bare

_CLAUSE_BREAK = re.compile(
    r"[\"“「][^\"”」]*[\"”」]|(?P<cut>[,;] (?:and )?|[，；]| (?:and|but) )", re.I
)
_REMOVES = re.compile(
    r"(?:(?:please|also|just|then|(?:can|could) you) |请|麻烦|帮我|另外|再|也)*"
    r"(?:(?:remove|delete|drop|omit|lose|get rid of|(?:take|leave|cut) out"
    r"|(?:do not|don['’]t) (?:mention|say|include)) (?P<a>.+)"
    r"|(?:take|leave|cut) (?P<b>.+) out\W*|cut (?P<c>.+)"
    r"|(?:删[掉去除]|去掉|拿掉|(?:别|不要)再?[提写])(?P<d>.*\w.*)"
    r"|把?(?P<e>.+?)[都也]?(?:删[掉去除]?|去掉|拿掉)[了吧]?\W*)",
    re.I,
)
_ANOTHER = re.compile(r"(?:the|my|that) |[\"“]", re.I)
_LISTED = re.compile(r"、|和|以及|还有")
_QUOTED = re.compile(r"[\"“「]([^\"”」]+)[\"”」]")
# Words that point at a sentence without being in it.
_POINTERS = re.compile(
    r"\b(?:lines?|bits?|parts?|sentences?|paragraphs?|stuff|mention(?:s|ing)?|reference|saying"
    r"|please|post)\b|关于|有关|提到|[这那]一?[句段行条个]话?|部分|内容|句子|的事情?|的|我",
    re.I,
)
_BY_PLACE = re.compile(
    r"\b(?:first|second|third|last|final|opening) (?:\w+ )?(?:line|sentence|paragraph|part|bit)"
    r"|(?:第.|最后一?)[句段行条]",
    re.I,
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e)$")


def requests(instruction: str) -> Iterator[tuple[str, bool]]:
    """Yield each thing that an instruction asks, and whether it is something to take out."""
    removing = False
    for clause in _clauses(instruction):
        if found := _REMOVES.fullmatch(clause):
            removing, what = True, found[found.lastgroup or 0]
            listed = [what] if _QUOTED.search(what) else _LISTED.split(what)
            yield from ((one, True) for one in listed if bare(one))
        else:
            removing = removing and bool(_ANOTHER.match(clause))
            yield clause, removing


def names(what: str, sentence: str) -> bool:
    """Say whether a sentence has the words quoted in `what`, or all that describe it."""
    if quoted := _QUOTED.search(what):
        return bool(bare(quoted[1])) and bare(quoted[1]) in bare(sentence)
    if _BY_PLACE.search(what):
        return False
    what = _POINTERS.sub(" ", what)
    if language_of(what) == "zh":
        wanted = list(filter(None, map(bare, what.split())))
        return len("".join(wanted)) > 1 and all(one in bare(sentence) for one in wanted)
    return bool(_keys(what)) and _keys(what) <= _keys(sentence)


def _keys(text: str) -> set[str]:
    return {*(_ENDING.sub("", word) for word in content_words(text)), *re.findall(r"\d+", text)}


def _clauses(text: str) -> Iterator[str]:
    start = 0
    for found in _CLAUSE_BREAK.finditer(text):
        if found["cut"]:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]
