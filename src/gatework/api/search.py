"""Searches the library, and brings its index up to date."""

from gatework.library import Coverage, Hit, Library
from gatework.runtime.home import Home
from gatework.runtime.start.input_types import Places, converted
from gatework.types import Phrase, Refused

_MOST_CHARS = 200
_MOST_HITS = 200
_TOO_LONG = Phrase(
    "A search has at most {most} characters. Give a few words.",
    "搜索内容最多 {most} 个字符。请只输入几个词。",
)


async def search(
    home: Home, text: str, *, limit: int = 20, within: Places = ()
) -> tuple[list[Hit], Coverage]:
    if len(text) > _MOST_CHARS:
        raise Refused(_TOO_LONG.fill(most=_MOST_CHARS))
    return await _library(home, within).find_words(text, max(0, min(limit, _MOST_HITS)))


async def index(home: Home, within: Places = ()) -> Coverage:
    return await _library(home, within).update(wait=True)


def _library(home: Home, within: Places) -> Library:
    return home.services.libraries().of(converted("within", "paths", within) if within else ())
