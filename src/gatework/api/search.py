"""Searches the library, opens its files, and brings its index up to date."""

import asyncio

from gatework.library import Coverage, Hit, Library, OpenFile, Recent
from gatework.runtime.home import Home
from gatework.runtime.start.input_types import Places, converted
from gatework.types import Phrase, Refused

MOST_CHARS = 200
_MOST_HITS = 200
_TOO_LONG = Phrase(
    "A search has at most {most} characters. Give a few words.",
    "搜索内容最多 {most} 个字符。请只输入几个词。",
)


async def search(
    home: Home, text: str, *, limit: int = 20, within: Places = ()
) -> tuple[list[Hit], Coverage]:
    if len(text) > MOST_CHARS:
        raise Refused(_TOO_LONG.fill(most=MOST_CHARS))
    return await _library(home, within).find_words(text, max(0, min(limit, _MOST_HITS)))


async def search_indexed(home: Home, text: str, *, limit: int) -> list[Hit]:
    """Give the exact hits of the library as it was last indexed."""
    return await _library(home, ()).find_indexed(text, limit)


async def index(home: Home, within: Places = ()) -> Coverage:
    return await _library(home, within).update(wait=True)


async def open_file(home: Home, path: str) -> OpenFile:
    """Read a file of the library, or one that a proposal landed. Any other is refused."""
    return await asyncio.to_thread(lambda: home.services.libraries().open_file(path))


async def recent_files(home: Home, limit: int) -> list[Recent]:
    return await asyncio.to_thread(lambda: home.services.libraries().recent(limit))


def _library(home: Home, within: Places) -> Library:
    return home.services.libraries().of(converted("within", "paths", within) if within else ())
