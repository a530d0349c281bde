"""The little of CSS that changes what text says: raised, lowered, struck, or in a symbol font."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from lxml.html import HtmlElement
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from gatework.sources import symbol_fonts
from gatework.sources.markup.elements import BLOCKS, SHEET_STYLE

_MEANINGFUL = re.compile(
    r"line-through|vertical-align\s*:\s*(?:su|[-.\d])|font-family\s*:\W*(?:[Ss]ymbol|[Ww]ingd)"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through")
_ALIGNED = re.compile(r"vertical-align\s*:\s*(super|sub|-?[.\d]+(?:%|[a-z]+))")
_SHIFTED = re.compile(r"(?<![\w-])(top|bottom)\s*:\s*(-?[.\d]+[a-z]+)")
_SMALL = re.compile(r"font-size\s*:\s*(?:smaller|xx?-small|[5-8]\d(?:\.\d+)?%|0?\.[5-8]\d*em)")
_FONT = re.compile(r"font-family\s*:\s*([^;]+)")
# A saved page seldom has its style sheets, so the usual names stand in for them.
_CLASS_SCRIPTS = dict.fromkeys(("sup", "super", "superscript", "align-super"), "sup")
_CLASS_SCRIPTS |= dict.fromkeys(("subscript", "align-sub"), "sub")
_STRUCK_CLASSES = {"line-through", "strikethrough", "strike", "text-decoration-line-through"}
_APART = re.compile(r"display\s*:\s*(block|table-cell|list-item)")
_APART_CLASSES = {"block", "d-block", "frac", "sfrac", "tion", "fraction"}
_SPREADS = re.compile(r"display\s*:\s*(inline-)?(flex|grid)")
_SPREADING_CLASSES = {"flex", "inline-flex", "d-flex", "grid"}
_MAX_RULES = 300
_MAX_RULE_CHARS = 2000


class Look(NamedTuple):
    script: Literal["sup", "sub", ""] = ""
    struck: bool = False
    font: str = ""
    # Whether it is set apart from its neighbours, and whether its children are from each other.
    apart: bool = False
    spreads: bool = False


PLAIN = Look()


def apply(parsed: LexborHTMLParser, css: str) -> None:
    """Copy such rules of the page's style sheets onto the elements that they select."""
    sheets = " ".join([css, *(sheet.text() for sheet in parsed.tags("style"))])
    if not _MEANINGFUL.search(sheets):
        return
    rules = (rule.rpartition("{") for rule in _COMMENT.sub("", sheets).split("}"))
    wanted = [
        (before.rpartition("{")[2].rpartition(";")[2].strip(), declared)
        for before, _, declared in rules
        if len(declared) < _MAX_RULE_CHARS
        and any(_look("span", declared, "", "")[:3])
        and _MEANINGFUL.search(declared)
    ]
    for selector, declared in wanted[:_MAX_RULES]:
        # What Lexbor cannot select, such as `::before`, is no text of the page.
        with suppress(SelectolaxError):
            for node in parsed.css(selector) if selector else ():
                node.attrs[SHEET_STYLE] = f"{node.attrs.get(SHEET_STYLE) or ''};{declared}"


def look_of(element: HtmlElement) -> Look:
    if not element.keys():
        return _look(str(element.tag), "", "", "")
    style = f"{element.get('style', '')};{element.get(SHEET_STYLE, '')}"
    return _look(str(element.tag), style, element.get("class", ""), element.get("face", ""))


@lru_cache(maxsize=4096)
def _look(tag: str, style: str, classes: str, face: str) -> Look:
    style, named = style.lower(), classes.split()
    font = face or next(iter(_FONT.findall(style)), "")
    script = tag if tag in ("sup", "sub") else "" if tag in BLOCKS else _script(style, named)
    return Look(
        "sup" if script == "sup" else "sub" if script else "",
        tag in ("del", "s", "strike")
        or bool(_STRUCK.search(style) or _STRUCK_CLASSES.intersection(named)),
        font.strip() and (font if symbol_fonts.is_symbolic(font) else "other"),
        tag == "label" or bool(_APART.search(style) or _APART_CLASSES.intersection(named)),
        bool(_SPREADS.search(style) or _SPREADING_CLASSES.intersection(named)),
    )


def _script(style: str, classes: list[str]) -> str:
    aligned, shifted = _ALIGNED.search(style), _SHIFTED.search(style)
    if aligned and aligned[1] in ("super", "sub"):
        return aligned[1][:3]
    # Icons and badges are nudged too, so a length counts only with smaller letters.
    moved = aligned or (shifted if "relative" in style else None)
    if moved and _SMALL.search(style) and re.search("[1-9]", moved[0]):
        is_up = ("-" in moved[0].partition(":")[2]) == moved[0].startswith("top")
        return "sup" if is_up else "sub"
    return next((_CLASS_SCRIPTS[name] for name in classes if name in _CLASS_SCRIPTS), "")
