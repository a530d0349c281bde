"""Markup to an element tree. Lexbor parses it as browsers do, and lxml holds it for XPath."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import cast

from lxml.etree import ElementDefaultClassLookup, SubElement
from lxml.html import HtmlElement, HTMLParser
from selectolax.lexbor import LexborHTMLParser, LexborNode

from gatework.sources import limits
from gatework.sources.markup import style_sheets
from gatework.sources.markup.elements import BLOCKS, CHOSEN, TOO_DEEP, append_text, replace_content

# Below this, an element that only repeats an open one is left out, and its content moves up.
_FOLD_DEPTH = 100
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_SELF_CLOSED = re.compile(rf"<(?!(?:{_VOID})\b)([a-z][\w:-]*+)([^<>]*)/>", re.IGNORECASE)
# Left open, these would take the rest of the page for their own text.
_SELF_CLOSED_RAW = re.compile(r"<(title|script|style|iframe|textarea)\b([^<>]*)/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_SHADOW_ROOT = re.compile(r"<template\b[^<>]*shadowroot")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NAME = re.compile(r"[a-z_][\w:.-]*")

_Kind = tuple[str, str | None]


def build(markup: str, css: str = "", *, xml: bool = False, without: str = "") -> HtmlElement:
    xml = xml or markup.startswith("<?xml")
    if xml:
        markup = _CDATA.sub(lambda m: m[1].replace("&", "&amp;").replace("<", "&lt;"), markup)
    markup = (_SELF_CLOSED if xml else _SELF_CLOSED_RAW).sub(r"<\1\2></\1>", markup)
    if _SHADOW_ROOT.search(markup):
        markup = "".join(_with_shadows_opened(markup))
    parsed = LexborHTMLParser(markup)
    style_sheets.apply(parsed, markup, css)
    for option in parsed.css("select option[selected]") if "selected" in markup else ():
        _choose(option)
    parsed.strip_tags(["style", "template", "option", "path", "use", "defs", "symbol"])
    for unwanted in reversed(parsed.css(without)) if without else ():
        unwanted.decompose()
    maker = HTMLParser()
    # lxml's own choice of a class runs Python code each time that an element is touched.
    maker.set_element_class_lookup(ElementDefaultClassLookup(element=HtmlElement))
    root = maker.makeelement("html")
    if parsed.root is not None:
        root.attrib.update(_safe(parsed.root.attributes))
        _copy(parsed.root, root)
    # SingleFile keeps a frame's page in an attribute.
    for frame in root.xpath("//iframe[contains(@srcdoc, '<p')]") if "srcdoc" in markup else ():
        inner = build(frame.get("srcdoc")).findall("body")
        replace_content(frame, "div", "")
        frame.extend(inner)
    return root


def _choose(option: LexborNode) -> None:
    """Options are many, and are dropped. The list keeps the one that was chosen as its value."""
    menu = option.parent
    while menu is not None and menu.tag != "select":
        menu = menu.parent
    if menu is not None and option.attributes.get("value", "given"):
        chosen = filter(None, (menu.attrs.get(CHOSEN), option.text().strip()))
        menu.attrs[CHOSEN] = ", ".join(chosen)


def _with_shadows_opened(markup: str) -> Iterator[str]:
    """A browser shows a template that declares a shadow root, and no other."""
    opened: list[bool] = []
    for piece in re.split(r"(</?template\b[^<>]*>)", markup):
        if piece.startswith("<template"):
            opened.append("shadowroot" in piece)
            yield "<shadow-root>" if opened[-1] else piece
        elif piece.startswith("</template") and opened and opened.pop():
            yield "</shadow-root>"
        else:
            yield piece


def _copy(source: LexborNode, root: HtmlElement) -> None:
    # A loop, since a page that never closes its tags is as deep as it is long.
    stack: list[tuple[LexborNode, HtmlElement, _Kind | None]] = []
    folding: Counter[_Kind] = Counter()
    parent, depth, node = root, 0, source.first_child
    last: HtmlElement | None = None
    while node is not None or stack:
        if node is None:
            node, above, kind = stack.pop()
            if above is not parent:
                parent, last, depth = above, parent, depth - 1
            elif node.tag in BLOCKS:
                last = SubElement(parent, "div")
            if kind:
                folding[kind] -= 1
        elif (tag := node.tag) == "-text":
            _add_text(parent, last, node.text_content or "")
        elif tag and tag[0] != "-":
            kind = (tag, node.attributes.get("style")) if depth >= _FOLD_DEPTH else None
            stack.append((node, parent, kind))
            if kind is None or not _folds(kind, folding, depth, parent):
                parent, last, depth = _element(parent, tag, node.attributes), None, depth + 1
            elif tag in BLOCKS:
                last = SubElement(parent, "div")
            node = node.first_child
            continue
        node = node.next


def _folds(kind: _Kind, folding: Counter[_Kind], depth: int, parent: HtmlElement) -> bool:
    folding[kind] += 1
    if folding[kind] == 1 and depth >= limits.MAX_NESTING:
        parent.set(TOO_DEEP, "")
        return True
    return folding[kind] > 1


def _add_text(parent: HtmlElement, last: HtmlElement | None, text: str) -> None:
    try:
        append_text(parent, last, text)
    except ValueError:
        append_text(parent, last, _NOT_XML.sub(" ", text))


def _element(parent: HtmlElement, tag: str, attributes: dict[str, str | None]) -> HtmlElement:
    if tag.startswith(("m:", "mml:")):
        tag = tag.partition(":")[2]
    if None in attributes.values():
        attributes = {name: value or "" for name, value in attributes.items()}
    try:
        return SubElement(parent, tag, cast(dict[str, str], attributes))
    except ValueError:
        return SubElement(parent, tag if _NAME.fullmatch(tag) else "span", _safe(attributes))


def _safe(attributes: dict[str, str | None]) -> dict[str, str]:
    return {k: _NOT_XML.sub("", v or "") for k, v in attributes.items() if _NAME.fullmatch(k)}
