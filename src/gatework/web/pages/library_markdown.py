"""A note as HTML, with Obsidian's callouts, highlights and links. Its own HTML stays text."""

import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlencode

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from gatework.library import OpenFile
from gatework.text import split_front_matter
from gatework.types import Phrase, say
from gatework.web.pages.library_quotes import locate

_CALLOUT = re.compile(r"^( {0,3}>[ \t]*)\[!([\w-]+)\][+-]?[ \t]*(.*)$", re.M)
_WIKILINK = re.compile(r"\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]+))?\]\]")
_HIGHLIGHT = re.compile(r"==(?=\S)")
_WEB = re.compile(r"https?://|mailto:", re.I)
_TO_SOURCE = Phrase("Show in the source", "在来源中查看")


def note_address(path: str, *, source: str = "", quote: str = "", at: int | None = None) -> str:
    """Return the address that opens a file, and lights `quote` in it or in its `source`."""
    given = {"path": path, "source": source if source != path else "", "quote": quote, "at": at}
    query = {name: value for name, value in given.items() if value}
    return f"/library/note?{urlencode(query, errors='replace')}"


def note_html(file: OpenFile, quote: str = "", at: int = 0) -> tuple[Markup, bool]:
    """Return the note, and whether `quote` is in it. The blocks that have it are lit."""
    body = split_front_matter(file.text.replace("\r\n", "\n"))[1]
    body = _CALLOUT.sub(lambda one: f"{one[1]}**{one[3].strip() or one[2].title()}**", body)
    tokens = _parser().parse(body)
    is_lit = _light(tokens, quote, at)
    for token in tokens:
        if token.type in ("th_open", "td_open"):
            # The content security policy refuses the style that would align it.
            token.attrs.pop("style", None)
        _point_links(token.children or [], file)
    _link_quotes(tokens, file)
    return Markup(_parser().renderer.render(tokens, _parser().options, {})), is_lit


def _words(token: Token) -> str:
    if token.children is None:
        return token.content
    return "".join("\n" if one.type.endswith("break") else one.content for one in token.children)


def _light(tokens: Sequence[Token], quote: str, at: int) -> bool:
    # The indexed text has a list's numbers, which here stand two tokens before an item's words.
    numerals = {
        n + 2: f"{one.info}. " for n, one in enumerate(tokens) if one.tag == "li" and one.info
    }
    blocks = [(n, numerals.get(n, "") + _words(one)) for n, one in enumerate(tokens) if one.content]
    if not (span := locate("\n\n".join(words for _, words in blocks), quote, at)):
        return False
    start = 0
    for number, words in blocks:
        if start < span[1] and start + len(words) > span[0]:
            # Inline text has no element of its own, and neither has a tight list's paragraph.
            block = tokens[number - (tokens[number].type == "inline")]
            block.hidden = tokens[min(number + 1, len(tokens) - 1)].hidden = False
            block.attrJoin("class", "lit")
        start += len(words) + 2
    return True


def _point_links(inline: Sequence[Token], file: OpenFile) -> None:
    """Lead a link to the web or to a file of the library. Any other is left as its words."""
    for number, token in enumerate(inline):
        if token.type == "image":
            token.type, token.content = "text", f"[{token.content or token.attrs['src']}]"
        if token.type != "link_open":
            continue
        target = str(token.attrs["href"])
        if _WEB.match(target):
            token.attrs |= {"rel": "noreferrer", "target": "_blank"}
        elif path := _linked(target, file, by_name=token.markup == "[["):
            token.attrs["href"] = note_address(path)
        else:
            token.hidden = next(
                one for one in inline[number:] if one.type == "link_close"
            ).hidden = True


def _linked(target: str, file: OpenFile, *, by_name: bool) -> str:
    name = target.partition("#")[0]
    if not by_name:
        path = os.path.normpath(Path(file.path).parent / unquote(name))
        return path if path in file.beside else ""
    ending = os.path.normpath(f"/{name.strip().removesuffix('.md')}.md").casefold()
    return min((one for one in file.beside if one.casefold().endswith(ending)), key=len, default="")


def _link_quotes(tokens: Sequence[Token], file: OpenFile) -> None:
    """Put a link to the source after each quote that stands in it."""
    texts = {one.document.location: " ".join(one.document.text.split()) for one in file.sources}
    depth = 0
    for token in tokens:
        depth += token.nesting if token.tag == "blockquote" else 0
        if not (depth and token.children and (quote := " ".join(_words(token).split()))):
            continue
        if source := next((name for name, text in texts.items() if quote in text), ""):
            link = Markup(' <a class="to-source" href="{}">{}</a>').format(
                note_address(file.path, source=source, quote=quote), say(_TO_SOURCE)
            )
            token.children.append(Token("html_inline", "", 0, content=str(link)))


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        opening = state.push("link_open", "a", 1)
        opening.attrs, opening.markup = {"href": found[1]}, "[["
        state.push("text", "", 0).content = found[2] or found[1]
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    end = _HIGHLIGHT.match(state.src, state.pos) and state.src.find(
        "==", state.pos + 3, state.posMax
    )
    if not end or end < 0:
        return False
    if not silent:
        state.push("highlight_open", "u", 1)
        state.pos, most, state.posMax = state.pos + 2, state.posMax, end
        state.md.inline.tokenize(state)
        state.posMax = most
        state.push("highlight_close", "u", -1)
    state.pos = end + 2
    return True


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """`_point_links` decides. Refused here, a link to a file would show as its markup."""
        return True


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False, "breaks": True})
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    parser.inline.ruler.before("emphasis", "highlight", _highlight)
    return parser.enable(["table", "strikethrough"])
