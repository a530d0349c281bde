"""What kind of thing a location holds, judged from the location alone by `media.toml`."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePath
from typing import cast, get_args
from urllib.parse import urlsplit

from gatework.types import Media, Phrase, Refused

# Only for files: a link that ends in .html may as well be a video's page.
_ARTICLE_FILES = (
    *(".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht", ".webarchive"),
    *(".eml", ".md", ".markdown", ".txt"),
)
_LINK = re.compile("https?://", re.IGNORECASE)
_RULE = re.compile(r"\.\w+|[\w-]+(\.[\w-]+)*(/[^\s?#*]*)?|/[^\s?#*]+")
_NO_SUCH_MEDIA = Phrase(
    "The media rule {rule!r} gives {media!r}. Use one of: {kinds}.",
    "媒体规则 {rule!r} 的取值 {media!r} 无效。请改用以下之一：{kinds}。",
)
_BAD_RULE = Phrase(
    "The media rule {rule!r} is not understood. Write an extension (.djvu), a host "
    "(vimeo.com), a host and path (example.org/talks) or part of a path (/talks/).",
    "无法理解媒体规则 {rule!r}。请写扩展名（.djvu）、主机名（vimeo.com）、"
    "主机名加路径（example.org/talks）或路径的一部分（/talks/）。",
)


def is_link(location: str) -> bool:
    return bool(_LINK.match(location))


def checked_rules(rules: Mapping[str, str]) -> dict[str, Media]:
    """Return the user's rules as `detect_media` takes them, or refuse the first wrong one."""
    for rule, media in rules.items():
        if media not in get_args(Media):
            kinds = ", ".join(get_args(Media))
            raise Refused(_NO_SUCH_MEDIA.fill(rule=rule, media=media, kinds=kinds))
        if not _RULE.fullmatch(rule):
            raise Refused(_BAD_RULE.fill(rule=rule))
    return {rule.lower(): cast(Media, media) for rule, media in rules.items()}


def detect_media(location: str, rules: Mapping[str, Media] = {}) -> Media:
    """Decide by extension, then by host, then by path. What is `unknown` is still read."""
    table = {**_table(), **rules}
    if not is_link(location):
        extension = PurePath(location).suffix.lower()
        return table.get(extension, "article" if extension in _ARTICLE_FILES else "unknown")
    try:
        address = urlsplit(location.lower())
    except ValueError:
        return "unknown"
    if media := table.get(PurePath(address.path).suffix):
        return media
    labels = (address.hostname or "").split(".")
    # A rule is short, so a few labels and segments are all that can match.
    segments = address.path.split("/")[:12]
    for first in range(max(0, len(labels) - 12), len(labels)):
        for last in range(len(segments), 0, -1):
            rule = ".".join(labels[first:]) + "/".join(segments[:last])
            if not rule.startswith(".") and (media := table.get(rule + "/") or table.get(rule)):
                return media
    parts = (rule for rule in (*rules, *table) if rule[0] == "/" and rule in address.path)
    return table.get(next(parts, ""), "unknown")


@cache
def _table() -> dict[str, Media]:
    kinds = tomllib.loads(Path(__file__).with_name("media.toml").read_text(encoding="utf-8"))
    return {rule: cast(Media, media) for media, rules in kinds.items() for rule in rules}
