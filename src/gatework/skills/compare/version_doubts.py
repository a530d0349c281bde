"""Signs that two documents are not an older and a newer version of one text."""

import re
from pathlib import PurePath

from gatework import Document, Phrase

from .figures_and_obligations import DATE, MONTHS

_REVERSED = Phrase(
    "The inputs may be reversed: the old version says {old} and the new one says {new}. "
    "If so, swap them.",
    "两个版本可能放反了：旧版写的是 {old}，新版写的是 {new}。如果是，请对调后重试。",
)
UNRELATED = Phrase(
    "The two documents seem unrelated: they share almost no passage. "
    "Check that they are versions of one document.",
    "两份文档似乎无关：几乎没有相同的内容。请确认它们是同一文档的两个版本。",
)
_VERSION = re.compile(
    r"""(?:(?<![a-z])(?:version|revision|edition|release)[\s:="]{0,4}v?|(?<![a-z])v|版本号?[\s：:]{0,3}v?
    |第\s?(?=[\d.]+\s?版))(\d{1,4}(?:\.\d{1,4})*)""",
    re.VERBOSE | re.IGNORECASE,
)
_ISSUED = re.compile(
    r"effective|updated|revised|published|modified|\bdated|date:|生效|更新|修订|发布|施行", re.I
)
_NEAR_CHARS = 30
_Stamp = tuple[tuple[int, ...], str]


def reversal(old: Document, new: Document) -> list[Phrase]:
    """Warn if the version number, or failing that the date of issue, goes backwards."""
    for stamp in (_version, _issued, _named):
        before, after = stamp(old), stamp(new)
        if before and after and before[0] != after[0]:
            return [_REVERSED.fill(old=before[1], new=after[1])] if before > after else []
    return []


def _version(document: Document) -> _Stamp | None:
    return _numbered(f"{document.title}\n{document.text}")


def _named(document: Document) -> _Stamp | None:
    return _numbered(PurePath(document.location).name)


def _numbered(text: str) -> _Stamp | None:
    found = _VERSION.search(text)
    return (tuple(map(int, found[1].split("."))), found[1]) if found else None


def _issued(document: Document) -> _Stamp | None:
    # A deadline may well move earlier; only the date of the text itself tells its age.
    text = f"{document.text}\n{' ' * _NEAR_CHARS}dated {document.date}"
    for date in DATE.finditer(text):
        near = max(0, date.start() - _NEAR_CHARS), date.end() + _NEAR_CHARS // 3
        if _ISSUED.search(text, *near) and (day := _day(date[0])):
            return day, date[0]
    return None


def _day(date: str) -> tuple[int, ...]:
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    if not numbers or max(numbers) < 1000:
        return ()
    year = max(numbers)
    month = [n for n, name in enumerate(MONTHS, 1) if name in date.lower()]
    rest = [number for number in numbers if number != year]
    # In 03/04/2025 nothing says which is the month.
    return (year, *month, *rest) if month or numbers[0] == year else (year,)
