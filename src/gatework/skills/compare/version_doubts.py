"""Signs that two documents are not an older and a newer version of one text."""

import re

from gatework import Document, Phrase

from .figures_and_obligations import DATE, MONTHS
from .version_names import named_backwards, short_names

_REVERSED = Phrase(
    "The inputs may be reversed: the old version says {old} and the new one says {new}. "
    "If so, swap them.",
    "两个版本可能放反了：旧版写的是 {old}，新版写的是 {new}。如果是，请对调后重试。",
)
_NAMED_BACKWARDS = Phrase(
    "The inputs may be reversed: {old} was given as the old version and {new} as the new one, "
    "but their names suggest the opposite. If so, swap them.",
    "两个版本可能放反了：{old} 被当作旧版，{new} 被当作新版，"
    "但从名称看恰好相反。如果是，请对调后重试。",
)
UNRELATED = Phrase(
    "The two documents seem unrelated: they share almost no passage. "
    "Check that they are versions of one document.",
    "两份文档似乎无关：几乎没有相同的内容。请确认它们是同一文档的两个版本。",
)
_VERSION = re.compile(
    # The test of the first character only saves time.
    r"""(?=[ver版第])(?:(?<![a-z])(?:version|revision|edition|release)[\s:="]{0,4}v?
    |(?<![a-z])v|版本号?[\s：:]{0,3}v?|第\s?(?=[\d.]+\s?版))(\d{1,4}(?:\.\d{1,4})*)""",
    re.VERBOSE | re.IGNORECASE,
)
_ISSUED = re.compile(
    r"effective|updated|revised|published|modified|\bdated|date:|生效|更新|修订|发布|施行|签订|签署|日期：",
    re.I,
)
_COPIED = re.compile(
    r"(?:print|sav|download|export|retriev|access|copi)ed|打印|下载|导出|保存", re.I
)
_NEAR_CHARS = 30
_OPENING_CHARS = 300
_Stamp = tuple[tuple[int, ...], str]


def reversal(old: Document, new: Document) -> list[Phrase]:
    """Warn if the texts' version or date of issue goes backwards, or the files' names do.

    The times of the files are never asked: copying changes them.
    """
    forwards = False
    # Further down, a version may be that of something else.
    for stamp in (_opening_version, _issued, _version):
        before, after = stamp(old), stamp(new)
        if before and after and (sign := _order(before[0], after[0], stamp is _issued)):
            if sign < 0:
                return [_REVERSED.fill(old=before[1], new=after[1])]
            forwards = True
            break
    # Where the texts say otherwise, a date in a name is the day on which it was saved.
    if named_backwards(old.location, new.location, trust_dates=not forwards):
        was, now = short_names(old.location, new.location)
        return [_NAMED_BACKWARDS.fill(old=was, new=now)]
    return []


def is_stamp(text: str) -> bool:
    """Whether a passage says little besides the document's own date or version."""
    rest = _VERSION.sub("", DATE.sub("", text))
    says_so = _ISSUED.search(text) or _VERSION.search(text)
    return bool(says_so) and len(rest.encode()) <= _NEAR_CHARS


def _order(was: tuple[int, ...], now: tuple[int, ...], dates: bool) -> int:
    if dates:
        was, now = was[: len(now)], now[: len(was)]
    return (was < now) - (was > now)


def _opening_version(document: Document) -> _Stamp | None:
    found = _VERSION.search(text := f"{document.title}\n{document.text[: 2 * _OPENING_CHARS]}")
    return _numbered(text) if found and found.start() < _OPENING_CHARS else None


def _version(document: Document) -> _Stamp | None:
    return _numbered(document.text)


def _numbered(text: str) -> _Stamp | None:
    found = _VERSION.search(text)
    return (tuple(map(int, found[1].split("."))), found[1]) if found else None


def _issued(document: Document) -> _Stamp | None:
    # A deadline may well move earlier; only the date of the text itself tells its age.
    text = f"{document.text}\n{' ' * _NEAR_CHARS}dated {document.date}"
    for date in DATE.finditer(text):
        near = max(0, date.start() - _NEAR_CHARS), date.end() + _NEAR_CHARS // 3
        copied = _COPIED.search(text[near[0] : date.start()].rpartition("\n")[2])
        if _ISSUED.search(text, *near) and not copied and (day := _day(date[0])):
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
