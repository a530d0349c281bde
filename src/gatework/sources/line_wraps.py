"""Rules for joining lines that were broken only to fit a width."""

import re
import unicodedata
from collections.abc import Iterable, Set

_WIDE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_SENTENCE_END = re.compile(
    r"""[.!?:。！？：…؟](?:[”’"')）」』\]~⁰¹²³⁴-⁹]|\[(?:[\d,–-]+|[*∗†‡§¶]+)\])*$"""
)
_ITEM = re.compile(
    r"[•●○◦▪■◆·\uf0a7\uf0b7]|[-*+–] |\(?\d{1,2}[.)] |\[(?:\d{1,3}|[*∗†‡§¶]{1,3})\] "
    r"|\d{1,2}[、．]|[一二三四五六七八九十]{1,3}、|[（(][\d一二三四五六七八九十]{1,3}[)）]"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-$")
_COMPOUND_STARTS = {"self", "well", "non", "long", "short", "high", "low", "open", "cross", "real"}


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-16:]))


def starts_item(line: str) -> bool:
    return bool(_ITEM.match(line))


def is_wide(character: str) -> bool:
    """Whether it belongs to a script that puts no spaces between words."""
    return bool(_WIDE.match(character))


def width(line: str) -> int:
    if line.isascii():
        return len(line)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def first_word(line: str) -> str:
    """Return the least of `line` that could have moved up to the line before."""
    return re.split(f"\\s|(?<={_WIDE.pattern})", line, maxsplit=1)[0]


def glue(before: str, after: str) -> str:
    """Return what belongs between two lines of one paragraph."""
    left, right = before[-1:], after[:1]
    if is_wide(left) or is_wide(right) or (left in "“”" and right > "\x7f"):
        return ""
    return "" if left in "-‐‑–—/" and before[-2:-1].strip() else " "


def join(lines: Iterable[str]) -> str:
    pieces: list[str] = []
    for line in filter(None, (line.strip() for line in lines)):
        pieces += [glue(pieces[-1], line), line] if pieces else [line]
    return "".join(pieces)


def vocabulary(text: str) -> set[str]:
    """Return the words of `text`, leaving out the halves of those broken at a line's end."""
    return set(_WORD.findall(re.sub(r"(?<!\S)\S+-\n\s*\S+", " ", text.lower())))


def hyphen_is_a_break(before: str, after: str, known: Set[str]) -> bool:
    """Tell exam-/ple from well-/known, by how the rest of the document spells its words."""
    broken, rest = _BROKEN_WORD.search(before[-60:]), _WORD.match(after)
    if not broken or not rest or not rest[0][0].islower():
        return False
    head, tail = broken[1].lower(), rest[0].lower()
    if head + tail in known:
        return True
    compound = f"{head}-{tail}" in known or "-" in tail or head in _COMPOUND_STARTS
    # Typesetters leave no letter alone on a line, so the hyphen of d-/dimensional is its own.
    return (
        len(head) > 1 and not compound and not (len(head) > 2 and head in known and tail in known)
    )
