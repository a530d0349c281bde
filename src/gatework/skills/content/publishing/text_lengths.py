"""The ways in which platforms measure a text."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal, TypeAlias

Counting: TypeAlias = Literal["x", "mastodon", "graphemes", "characters", "utf16", "fullwidth"]

_LINK_LENGTH = 23
# The code points that weigh 1 in version 3 of twitter-text's configuration. All others weigh 2.
_LIGHT = ((0, 0x10FF), (0x2000, 0x200D), (0x2010, 0x201F), (0x2032, 0x2037))
_EMOJI = r"\p{Emoji_Presentation}|\p{Extended_Pictographic}[\ufe0f\u200d\p{EMod}]|.\ufe0f?\u20e3"
_ACCENTED = r"\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u036f\u1e00-\u1eff"
_LETTER = rf"a-z0-9\u0400-\u04ff{_ACCENTED}"
_PATH = re.compile(rf"(:\d+)?(?P<path>/[{_LETTER}!#-/:;=@\[\]_|~\u2013]*)?", re.IGNORECASE)
_QUERY = re.compile(r"\?[a-z0-9!#-/:;=?@\[\]_|~]*[a-z0-9_&=#/-]", re.IGNORECASE | re.ASCII)
_SHORTENED = re.compile(r"https?://t\.co/[a-z0-9]+", re.IGNORECASE | re.ASCII)
_MENTION = re.compile(r"(?<![=/\w])(@[a-z0-9_]+(?:[.-]+[a-z0-9_]+)*)@[\w.-]*\w", re.IGNORECASE)


def count(counting: Counting, text: str) -> int:
    return _COUNTERS[counting](text)


def links(text: str, *, bare: bool) -> Iterator[tuple[int, int]]:
    """Yield where each link starts and ends. With `bare`, `example.com` is one too."""
    position = 0
    while found := _host().search(text, position):
        position, host = found.end(), found[0]
        while "." in host and not _is_top_level(host.rpartition(".")[2].lower()):
            host = host.rpartition(".")[0]
        if "." in host and (bare or found["scheme"]):
            short = _SHORTENED.match(text, found.start())
            after = found.start() + len(host)
            position = short.end() if short else _end(text, after, bare=not found["scheme"])
            yield found.start(), position


def short_mentions(text: str) -> str:
    """Turn `@name@server` into `@name`, as Mastodon counts and shows it."""
    return _MENTION.sub(r"\1", text)


def _end(text: str, start: int, *, bare: bool) -> int:
    """Return where a link ends whose host ends at `start`."""
    rest = _PATH.match(text, start)
    if not rest or (bare and not rest["path"]):
        return start
    end, depth = rest.start("path") if rest["path"] else rest.end(), 0
    # Closing punctuation belongs to the sentence, unless it closes a bracket of the link.
    for at in range(end, rest.end()):
        depth += (text[at] == "(") - (text[at] == ")")
        if depth < 0:
            break
        if depth == 0 and text[at] not in "!$%&'*,.:;@[]|~\u2013":
            end = at + 1
    query = _QUERY.match(text, end)
    return query.end() if query else end


@cache
def _host() -> re.Pattern[str]:
    # No space need follow these, so only the list can say where they end.
    others = sorted(
        (name for name in _top_level_domains() if not name.isascii()), key=len, reverse=True
    )
    return re.compile(
        r"(?<![a-z0-9@＠$#＃])(?:(?P<scheme>https?://)(?:[\w-]{1,63}\.){1,8}"
        rf"|(?<![_./-])(?:[a-z0-9{_ACCENTED}][a-z0-9{_ACCENTED}-]{{0,62}}\.){{1,8}})"
        rf"(?:[a-z][a-z0-9-]{{1,62}}|{'|'.join(others)})(?![a-z0-9@+-])",
        re.IGNORECASE,
    )


def _is_top_level(name: str) -> bool:
    return name in _top_level_domains() or name.startswith("xn--")


@cache
def _top_level_domains() -> frozenset[str]:
    from linkify_it.tlds import TLDS

    return frozenset(name.lower().encode().decode("idna") for name in TLDS)


def _graphemes(text: str) -> list[str]:
    import regex

    return regex.findall(r"\X", text)


def _mask_links(text: str, *, bare: bool) -> str:
    for start, end in reversed(list(links(text, bare=bare))):
        text = text[:start] + "x" * _LINK_LENGTH + text[end:]
    return text


def _x(text: str) -> int:
    import regex

    return sum(
        2
        if regex.match(_EMOJI, one)
        else sum(1 if any(low <= ord(c) <= high for low, high in _LIGHT) else 2 for c in one)
        for one in _graphemes(_mask_links(unicodedata.normalize("NFC", text), bare=True))
    )


def _utf16(text: str) -> int:
    return len(text) + sum(ord(c) > 0xFFFF for c in text)


_COUNTERS: dict[Counting, Callable[[str], int]] = {
    "x": _x,
    "mastodon": lambda text: len(_graphemes(short_mentions(_mask_links(text, bare=False)))),
    "graphemes": lambda text: len(_graphemes(text)),
    "characters": len,
    "utf16": _utf16,
    "fullwidth": lambda text: _utf16(text) - sum(c.isascii() for c in text) // 2,
}
