"""Putting other people's text into Markdown so that it stays text."""

import json
import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from gatework.text import notation, tex
from gatework.text.lazy_pattern import lazy_pattern

__all__ = ["escape", "link", "scalar", "table"]

# Only what a renderer (CommonMark or Obsidian) would act on, so that the raw file stays readable.
_ACTIVE = lazy_pattern(
    r"""
      [`*] | \\(?=[^\w\s]|_|$) | <(?=[A-Za-z/!?]) | &(?=\#?\w+;)
    | \[(?=[\[^]) | (?<=\[)\[ | \](?=[(:])
    | (?<![^\W_])_ | _(?![^\W_])
    | (?<!\S)\#(?!\d) | (?<=%)% | (?<==)= | (?<=~)~ | ~(?=~)
    | \$(?=[^\s$](?:[^$]*[^\s$])?\$(?!\d))
    | ^> | ^[-+](?=[-\s]|$) | ^\[(?=!|.\])
    """,
    re.VERBOSE,
)
_ACTIVE_OR_DOLLAR = lazy_pattern(rf"\$ | {_ACTIVE.pattern}", re.VERBOSE)
_ACTIVE_IN_LABEL = lazy_pattern(rf"[\[\]$] | ^\^ | {_ACTIVE.pattern}", re.VERBOSE)
# Obsidian's plugins Templater and Dataview look for <% and :: both in the file and in the rendered
# page, where a backslash is gone. So a character of no width goes between the two signs.
_PLUGIN_SIGN = lazy_pattern("(?<=<)%|(?<=:):")
_JOINER = "&NoBreak;"
_ESCAPED_OR_TAG = lazy_pattern(rf"\\([!-/:-@\[-`{{-~])|(</?del>)|{_JOINER}")
_NOT_YAML = lazy_pattern("[\ud800-\udfff\ufffe\uffff]")
_OTHER_SCHEME = lazy_pattern("(?!https?:|file:|mailto:)[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_IPV6_HOST = re.compile(r"https?://\[[0-9a-f:.]+\]", re.IGNORECASE)
_UNSAFE_IN_ADDRESS = lazy_pattern(
    r"""[\s()<>\[\]"'`\\|\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"""
    r"|%(?![0-9A-Fa-f]{2})|(?<=:):|(?<==)="
)
_ENTITY = lazy_pattern(r"&(?=#?\w+;)")
_LIST_NUMBER = lazy_pattern(r"^(\d+)([.)])(?=\s)")
_CONTROL = lazy_pattern(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TERMINAL_COLOUR = lazy_pattern("\x1b\\[[0-9;]*m")


def printable(text: str) -> str:
    """Drop the characters that would steer a terminal or reverse the reading order."""
    return _CONTROL.sub("", text)


def without_colours(text: str) -> str:
    return _TERMINAL_COLOUR.sub("", text) if "\x1b" in text else text


def escape(text: str) -> str:
    """Return `text` as one line of Markdown that renders as those very words."""
    line = printable(" ".join(text.split()))
    escaped = _escaped(line, _ACTIVE)
    # The dollars that stayed bare may still make a formula, as in $\$x$$.
    if notation.formulas(escaped):
        escaped = _escaped(line, _ACTIVE_OR_DOLLAR)
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def escape_prose(text: str) -> str:
    """Like `escape`, but formulas are drawn and struck words are shown struck."""
    line = printable(" ".join(text.split()))
    # A dollar that stays text could otherwise pair with one of a formula's.
    drawn = "$$" in line or notation.formulas(line.replace("~~", "  "))
    active = _ACTIVE_OR_DOLLAR if drawn else _ACTIVE
    return _LIST_NUMBER.sub(r"\1\\\2", _with_notation(line, active))


def unescape_prose(markdown: str) -> str:
    """Return the words of a line that `escape` or `escape_prose` wrote."""
    shown = notation.masked(markdown, notation.formulas(markdown.replace("~~", "  ")), "$")
    pieces, at = [], 0
    for found in _ESCAPED_OR_TAG.finditer(shown):
        pieces += [markdown[at : found.start()], found[1] or ("~~" if found[2] else "")]
        at = found.end()
    return "".join([*pieces, markdown[at:]])


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a table whose cells are plain text."""
    lines = [[escape(str(cell)).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def link(label: str, address: str) -> str:
    """Return a link whose label is plain text.

    An address that would run something, such as `javascript:` or `obsidian:`, gives only the label.
    """
    address = address.strip()
    words = label if printable(label).strip() else address
    if not address or _OTHER_SCHEME.match(address):
        return escape(words)
    # A host cannot be percent-encoded.
    host = found[0] if (found := _IPV6_HOST.match(address)) else ""
    rest = _UNSAFE_IN_ADDRESS.sub(
        lambda sign: quote(sign[0], safe="", errors="replace"), address[len(host) :]
    )
    target = host.replace("::", r":\:") + _ENTITY.sub("&amp;", rest)
    return f"[{_escaped(printable(' '.join(words.split())), _ACTIVE_IN_LABEL)}]({target})"


def scalar(text: str) -> str:
    """Return `text` as a value for front matter: one printable line of YAML, or "" for no text."""
    line = _NOT_YAML.sub("", printable(" ".join(text.splitlines())))
    # A JSON string is a YAML string, whatever it holds.
    quoted = json.dumps(line, ensure_ascii=False) if text else ""
    return _PLUGIN_SIGN.sub(lambda sign: f"\\u{ord(sign[0]):04x}", quoted)


def _escaped(line: str, active: re.Pattern[str]) -> str:
    return _PLUGIN_SIGN.sub(rf"{_JOINER}\g<0>", active.sub(r"\\\g<0>", line))


def _with_notation(line: str, active: re.Pattern[str]) -> str:
    pieces, at = [], 0
    for start, end in sorted([*notation.struck(line), *notation.formulas(line)]):
        written = _struck(line, start, end) if line[start] == "~" else _formula(line, start, end)
        if written:
            pieces += [_escaped(line[at:start], active), written]
            at = end
    return "".join([*pieces, _escaped(line[at:], active)])


def _struck(line: str, start: int, end: int) -> str:
    words = line[start + 2 : end - 2]
    inner = _with_notation(words, _ACTIVE_OR_DOLLAR)
    edges = (line[start - 1 : start], words[0]), (line[end : end + 1], words[-1])
    # Tildes take no effect between a letter and punctuation, as is common in Chinese.
    stuck = any(
        "~" in (outside, inside) or (outside.isalnum() and not inside.isalnum())
        for outside, inside in edges
    )
    return f"<del>{inner}</del>" if stuck else f"~~{inner}~~"


def _formula(line: str, start: int, end: int) -> str | None:
    fence = "$$" if line.startswith("$$", start) else "$"
    safe = tex.inert(line[start + len(fence) : end - len(fence)])
    # Obsidian takes a dollar before a digit for a price.
    return safe and f"{fence}{safe}{fence}" + " " * line[end : end + 1].isdecimal()
