"""What the two files are called, and what their names say about which came first."""

import re
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from .figures_and_obligations import MONTHS
from .labels import number_of
from .numerals import CHINESE_NUMBER

_VERSION = re.compile(
    r"(?:(?<![a-z])(?:version|revision|rev|edition|release|draft|ver|v)[ ._-]?|版本)"
    rf"(\d{{1,3}}(?:[._]\d{{1,3}}(?!\d))*)(?!\d)|第?(\d{{1,2}}|{CHINESE_NUMBER})[版稿]"
)
_DATE = re.compile(
    rf"(?:(?<![a-z])(?P<month>{'|'.join(MONTHS)})[a-z]{{0,6}}[ ._-]?)?"
    r"(?<!\d)(?P<year>(?:19|20)\d\d)"
    r"(?:[-_.年 ]?(?P<number>0[1-9]|1[0-2]|(?<=\D)[1-9])"
    r"(?:[-_.月 ]?(?P<day>0[1-9]|[12]\d|3[01]|(?<=\D)[1-9]))?)?(?!\d)"
)
# Beside these, or a time of day, a date says when the copy was made.
_COPIED = re.compile(
    r"(?<![a-z])(?:copy|backup|bak|scan(?:ned)?|export(?:ed)?|download(?:ed)?|saved|print(?:ed)?|img)"
    r"(?![a-z])|副本|备份|扫描|导出|下载"
    r"|\d{8}[ _t-]?\d{4,6}|\d\d[ _t]\(?\d\d?[-_.:：]\d\d[-_.:：]\d\d"
)
_AGES = {
    0: "old|older|previous|prior|before|original|旧|舊|老版|原版|原稿|修改前|修订前",
    1: "draft|初稿|草案|草稿|征求意见稿|送审稿",
    2: "new|newer|latest|current|after|final|revised|updated|amended|signed"
    "|最新|(?<![更创重])新|终稿|終稿|定稿|终版|最终|修改后|修订[后版稿]|修改[版稿]",
}
_AGE = re.compile(
    "|".join(f"(?<![a-z])(?P<age{age}>{words})(?![a-z])[版的]?" for age, words in _AGES.items())
)
# A plain name is often the signed text, so only these say anything against one.
_TELLING_ALONE = re.compile("old|new|latest|previous|[旧舊].?|最?新版|最新")


def short_names(old: str, new: str) -> tuple[str, str]:
    """Return the files' names, with as many folders as it takes to tell them apart."""
    if "://" in old or "://" in new:
        return old, new
    before, after = PurePath(old).parts, PurePath(new).parts
    depths = range(1, max(len(before), len(after)) + 1)
    depth = next((n for n in depths if before[-n:] != after[-n:]), 1)
    return PurePath(*before[-depth:]).as_posix(), PurePath(*after[-depth:]).as_posix()


def named_backwards(old: str, new: str, *, trust_dates: bool) -> bool:
    """Whether the names, or failing those the folders', put `new` before `old`."""
    before, after = _parts(old), _parts(new)
    folders = next(((a, b) for a, b in zip(before[1:], after[1:], strict=False) if a != b), None)
    order = _order(before[0], after[0], trust_dates)
    # Folders are named for much else, so they count only if nothing else differs in them.
    if not order and folders and _rest(folders[0]) == _rest(folders[1]):
        order = _order(*folders, trust_dates and before[0] == after[0])
    return order < 0


def _parts(location: str) -> list[str]:
    """Return the name without its extension, and then each folder outwards."""
    path = PurePath(unquote(urlsplit(location).path) if "://" in location else location)
    name = re.sub(r"\.[A-Za-z]\w{1,7}$", "", path.name)
    parts = [name, *reversed(path.parent.parts)]
    return [re.sub("(?<=[a-z])(?=[A-Z])", " ", part).lower() for part in parts]


def _order(old: str, new: str, trust_dates: bool) -> int:
    """Return 1 if `old` seems the earlier, -1 if the later, and 0 if the names do not say."""
    was, now = _date(old), _date(new)
    # 2025 is neither before nor after 2025-03.
    by_date = _sign(was[: len(now)], now[: len(was)])
    if by_date > 0 or (by_date and trust_dates):
        return by_date
    was, now = _version(old), _version(new)
    return (_sign(was, now) if was and now else 0) or _order_of_words(old, new)


def _sign(was: tuple[int, ...], now: tuple[int, ...]) -> int:
    return (was < now) - (was > now)


def _order_of_words(old: str, new: str) -> int:
    before, after = ({one[0]: _age(one) for one in _AGE.finditer(name)} for name in (old, new))
    was = [age for word, age in before.items() if word not in after]
    now = [age for word, age in after.items() if word not in before]
    if not (was and now):
        telling = any(map(_TELLING_ALONE.fullmatch, before.keys() ^ after.keys()))
        lone = re.search(r"(?<![^\W_])新(?![^\W_])", f"{old} {new}")
        if not (telling or lone) or _rest(old) != _rest(new):
            return 0
    return _sign((max(was, default=1),), (max(now, default=1),))


def _age(found: re.Match[str]) -> int:
    return next(age for age in _AGES if found[f"age{age}"])


def _rest(name: str) -> str:
    for stamp in (_DATE, _VERSION, _AGE):
        name = stamp.sub("", name)
    return re.sub(r"[\W_年月日版]", "", name)


def _version(name: str) -> tuple[int, ...]:
    found = _VERSION.search(name)
    parts = number_of((found[1] or found[2]).replace("_", ".")) if found else ()
    return tuple(map(int, re.sub(r"(\.0)+$", "", ".".join(parts)).split("."))) if parts else ()


def _date(name: str) -> tuple[int, ...]:
    if _COPIED.search(name) or not (found := _DATE.search(name)):
        return ()
    month = MONTHS.index(found["month"]) + 1 if found["month"] else found["number"]
    return tuple(int(part) for part in (found["year"], month, found["day"]) if part)
