"""A proposed Markdown file, made readable at a terminal.

No link's destination is hidden from the reviewer, but each is printed only once: a note links
every quote to its source, with an address that can be longer than the quote.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.markdown import Markdown

from gatework.text import split_front_matter

_BOOKKEEPING = re.compile(r'^(id: gw-\w+|(source_sha256|checksum): "[0-9a-f]+")\n', re.M)
_QUOTED_VALUE = re.compile(r'^\w+: "(.*)"$', re.M)
_CALLOUT = re.compile(r"\[!\w+\] (?=\S)")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        # Addresses are only printed, and a refused `file:` link would be shown as raw Markdown.
        return True


def preview_parts(text: str) -> tuple[str, Markdown]:
    """Return the front matter without its hashes, and the body."""
    front, body = split_front_matter(text)
    front = f"{front or ''}\n"
    markdown = Markdown("", hyperlinks=False)
    markdown.parsed = _Parser().enable(["strikethrough", "table"]).parse(body)
    shown = set(map(_destination, _QUOTED_VALUE.findall(front)))
    for block in markdown.parsed:
        if block.children:
            block.children = list(_without_repeated_links(block.children, shown))
            _set_callout_title_apart(block.children)
    return _BOOKKEEPING.sub("", front).strip("\n"), markdown


def _destination(address: str) -> str:
    return unquote(address.partition("#")[0]).removeprefix("file://")


def _without_repeated_links(tokens: list[Token], shown: set[str]) -> Iterator[Token]:
    is_repeated = False
    for token in tokens:
        if token.type == "link_open":
            destination = _destination(str(token.attrs["href"]))
            is_repeated = destination in shown
            shown.add(destination)
        if not (is_repeated and token.type in ("link_open", "link_close")):
            yield token


def _set_callout_title_apart(tokens: list[Token]) -> None:
    """Obsidian's `[!summary] In short` becomes a line that says `In short`."""
    if tokens and tokens[0].type == "text" and (mark := _CALLOUT.match(tokens[0].content)):
        tokens[0].content = tokens[0].content[mark.end() :]
        if end := next((one for one in tokens if one.type == "softbreak"), None):
            end.type = "hardbreak"
