"""Which of two attached files goes to which input, where the request does not say."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import PurePath

from gatework.router.paths_and_links import Place

# Files that were copied or unpacked together differ by seconds, which tells nothing.
_APART_SECONDS = 60
_OLD = (
    r"(?<![a-z])(?:old|older|orig|original|before|prev|previous|earlier|prior|draft|bak|backup)"
    r"(?![a-z])|[旧舊]|老版|原[版稿文始件]|[初草][稿案]|修[改订]前|上一?版|去年|备份"
)
_NEW = (
    r"(?<![a-z])(?:new|newer|after|latest|later|revised|updated|edited|amended|final|current)"
    r"(?![a-z])|新(?![闻聞])|[终定]稿|最终|修[改订](?!前)|今年"
)
_DATE = r"(?<!\d)(20\d\d|19\d\d)[-_.年]?(\d\d?)[-_.月]?(\d\d?)(?!\d)"
_VERSION = r"(?<![a-z])(?:v|ver|version|rev|r)[ _.-]?(\d+(?:\.\d+)*)|第(\d+)[版稿]"
_DIGITS = str.maketrans("一二三四五六七八九", "123456789")


def are_backwards(inputs: Sequence[str], files: Sequence[Place]) -> bool:
    """Say whether two files, which were given to two inputs in order, belong the other way."""
    ages = [_age(name) for name in inputs]
    if ages[0] == ages[1]:
        fits = [named_for(name, files) for name in inputs]
        return fits[0] != fits[1] and (fits[0] == [files[1]] or fits[1] == [files[0]])
    later = _later_by_name(*map(_stem, files)) or _later_by_time(*files)
    return later * (ages[0] - ages[1]) < 0


def named_for(input: str, files: Sequence[Place]) -> list[Place]:
    """Return the file that bears an input's name, as cv.pdf does for `resume`, if only one does."""
    fitting = [one for one in files if input in {*one.kinds(), *re.findall("[a-z]+", _stem(one))}]
    return [] if fitting[1:] else fitting


def _stem(place: Place) -> str:
    """A pasted text is named by its first words, which say nothing of its part."""
    if place.attachment is None or place.attachment.pasted:
        return ""
    stem = PurePath(place.attachment.called).stem
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", stem).lower()


def _age(name: str) -> int:
    return bool(re.search(_NEW, name)) - bool(re.search(_OLD, name))


def _later_by_name(first: str, second: str) -> int:
    """Return 1 if the first is the later, -1 if the second is, and 0 if the names do not tell."""
    first, second = first.translate(_DIGITS), second.translate(_DIGITS)
    for read in (_date_in, _version_in):
        if (a := read(first)) and (b := read(second)) and a != b:
            return 1 if a > b else -1
    if _age(first) != _age(second):
        return 1 if _age(first) > _age(second) else -1
    if first and second and _without_numbers(first) == _without_numbers(second):
        a, b = (tuple(map(int, re.findall(r"\d+", name))) for name in (first, second))
        return (a > b) - (a < b)
    return 0


def _date_in(name: str) -> tuple[int, ...]:
    for found in re.findall(_DATE, name):
        try:
            return date(*map(int, found)).timetuple()[:3]
        except ValueError:
            continue
    return ()


def _version_in(name: str) -> tuple[int, ...]:
    found = re.search(_VERSION, name)
    return tuple(map(int, (found[1] or found[2]).split("."))) if found else ()


def _without_numbers(name: str) -> str:
    return re.sub(r"(?<![a-z])v(?=\d)|[\d\W_]", "", name)


def _later_by_time(first: Place, second: Place) -> int:
    """Two files that the request names stay in its order."""
    a, b = first.attachment, second.attachment
    if not (a and b and a.modified and b.modified and (a.implied or b.implied)):
        return 0
    apart = a.modified - b.modified
    return (apart > _APART_SECONDS) - (apart < -_APART_SECONDS)
