"""What every kind of list gives, and how an export's fields map onto it."""

import html
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from gatework.sources.failures import NotRead

_NAMES = {
    "address": "url href uri link address givenurl resolvedurl sourceurl links urls "
    "链接 网址 地址 文章链接 原文链接 视频链接 链接地址 連結 網址",
    "title": "title name giventitle resolvedtitle 标题 名称 文章标题 视频标题 標題",
    "folder": "folder collection category 文件夹 收藏夹 分类 資料夾",
    "tags": "tags tag documenttags labels 标签 標籤",
    "saved": "saved saveddate savedat timeadded adddate dateadded added created createdat "
    "timestamp time date datepublished 收藏时间 添加时间 创建时间 时间 日期 发布时间",
    "author": "author 作者 公众号 up主",
    "content": "content contenthtml contenttext htmlcontent fulltext html 正文 全文",
    "other": "id no note notes excerpt selection status description summary comment cover "
    "highlights favorite readingprogress location seen 序号 编号 备注 摘要 简介 状态",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
_TEASER = re.compile(
    r"(…|\.\.\.)\W*$|read more|continue reading|read the (full|rest)|appeared first on"
    r"|[阅查][读看]全文|继续阅读",
    re.IGNORECASE,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})", re.IGNORECASE | re.ASCII)
_ELIDED = re.compile(r"…\]|\.\.\.\]")


@dataclass(frozen=True)
class ListEntry:
    """One item of a list. `folders` runs from the outermost in."""

    address: str
    title: str = ""
    folders: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    saved: str = ""
    author: str = ""
    content: str = ""


@dataclass(frozen=True)
class Listing:
    """A list's entries, and the `fault` that may have cost it some."""

    entries: list[ListEntry]
    fault: NotRead | None = None


def field_of(name: str) -> str:
    """Return the field that a column or key of this name holds, or nothing."""
    return _FIELDS.get(re.sub(r"[\W_]", "", name).lower(), "")


def from_record(record: Mapping[str, object], folders: tuple[str, ...] = ()) -> ListEntry:
    """Read a row, a JSON object or a tag's attributes, whichever service named the fields."""
    fields: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, list):
            value = ",".join(item for item in value if isinstance(item, str))  # noqa: PLW2901
        if isinstance(value, str | int | float) and (text := str(value).strip()):
            fields.setdefault(field_of(name), text)
    tags = (tag.strip(" []'\"") for tag in re.split("[,|;，、；]", fields.get("tags", "")))
    inner = (name.strip() for name in fields.get("folder", "").split("/"))
    return ListEntry(
        fields.get("address", ""),
        " ".join(fields.get("title", "").split()),
        (*folders, *filter(None, inner)),
        tuple(filter(None, tags)),
        iso_date(fields.get("saved", "")),
        fields.get("author", ""),
        full_text(fields.get("content", "")),
    )


def iso_date(text: str) -> str:
    """Return the day of a timestamp or a date, or nothing if it has two readings (03/04/2024)."""
    with suppress(ValueError, OverflowError):
        if match := re.match(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)", text):
            return date(*map(int, match.groups())).isoformat()
        if match := re.match(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text):
            day, month = int(match[1]), int(match[3])
            if month > 12:
                day, month = month, day
            elif day <= 12 and day != month and match[2] != ".":
                return ""
            return date(int(match[4]), month, day).isoformat()
        if re.fullmatch(r"[3-5]\d{4}(\.\d+)?", text):  # A spreadsheet's count of days.
            return (date(1899, 12, 30) + timedelta(int(float(text)))).isoformat()
        if named := _MONTH.search(text):
            day, year = map(int, re.findall(r"\d+", text)[:2])
            month = _MONTHS.index(named[1].lower()) + 1
            return date(year, month, day).isoformat() if year > 1900 else ""
        if match := re.fullmatch(r"(\d{9,17})(\.\d+)?", text):
            digits = match[1]
            if len(digits) == 17:  # Chrome counts microseconds from 1601.
                return (date(1601, 1, 1) + timedelta(microseconds=int(digits))).isoformat()
            seconds = int(digits) // 1000 ** ((len(digits) - 8) // 3)
            return (date(1970, 1, 1) + timedelta(seconds=seconds)).isoformat()
    return ""


def length(text: str) -> int:
    """Measure text so that Chinese and English of equal substance come out about equal."""
    return len(text.encode(errors="replace"))


def full_text(content: str, *, at_least: int = 300) -> str:
    """Return `content` unless it looks like a teaser, for which the link must be opened."""
    text = " ".join(html.unescape(re.sub("<[^<>]*>", " ", content)).split())
    if length(text) < at_least or _TEASER.search(text[-120:]) or _ELIDED.search(text[-300:]):
        return ""
    return content
