"""A run's report as HTML. Of its own HTML only `<del>` and `<ins>` count, and the rest is text."""

import re
from functools import cache, lru_cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from gatework.web.upload_folder import by_name

_CHANGE = re.compile(r"<(del|ins)>((?:\\.|(?!</?(?:del|ins)>)[^\\])*+)</\1>", re.S)


# An open page asks for it again whenever its run moves.
@lru_cache(maxsize=8)
def report_html(text: str, uploads: Path) -> Markup:
    tokens = _parser().parse(text)
    for token in tokens:
        # The content security policy refuses the style that would align a table's cell.
        token.attrs.pop("style", None)
        for inline in token.children or ():
            inline.content = by_name(inline.content, uploads)
    return Markup(_parser().renderer.render(tokens, _parser().options, {}))


def _change(state: StateInline, silent: bool) -> bool:
    if not (found := _CHANGE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        most = state.posMax
        state.push("change_open", found[1], 1)
        state.pos, state.posMax = found.span(2)
        state.md.inline.tokenize(state)
        state.posMax = most
        state.push("change_close", found[1], -1)
    state.pos = found.end()
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False})
    parser.inline.ruler.before("autolink", "change", _change)
    return parser.enable(["table", "strikethrough"]).disable("image")
