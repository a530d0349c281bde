"""Code as highlighters lay it out, made a plain <pre>: with its lines, and without its gutter."""

import re

from lxml.html import HtmlElement

from gatework.sources.markup.elements import names, remove

_GUTTER = re.compile(
    r"[ -](gutter|gutters|gl|lnt?|linenos?|linenodiv|line-?nums?|line-?numbers?(-rows)?|numbering"
    r"|blob-num|ln-numbers?|crayon-nums|line-index|code-line-no|nums)[ -]"
)
_LINE = re.compile(r" (line|code-line|token-line|ec-line|cm-line|view-line|line-wrapper) ")
_CONTROL = re.compile(r"[ -](copy|copy-(button|code|btn)|hljs-button|toolbar|lang(uage)?-label) ")
# Highlighters that use no <pre>, or one for each line.
_FRAMES = (
    *("syntaxhighlighter", "dp-highlighter", "cm-content", "CodeMirror-code", "view-lines"),
    *("crayon-pre", "urvanov-syntax-highlighter-pre", "js-file-line-container", "ltx_listing"),
)
_PRESERVED = re.compile(r"white-space\s*:\s*pre(?![\w-])")
_TYPED_AS_CODE = "//div[contains(@style, 'white-space')]"
_DIFFERENCE = re.compile(r" (?:diff (add|remove)|highlight (ins|del)) ")
_NUMBERS = re.compile(r"[\d\s.:|]*")


def rewrite(root: HtmlElement, markup: str) -> None:
    for table in list(root.iter("table")):
        _without_gutter_column(table)
    if frames := {frame for frame in _FRAMES if frame in markup}:
        for element in root.iter("div", "table"):
            if not frames.isdisjoint(element.get("class", "").split()):
                element.tag = "pre"
    for element in root.xpath(_TYPED_AS_CODE) if "white-space" in markup else ():
        is_lines = "\n" in element.text_content().strip() or "mono" in element.get("style", "")
        if is_lines and _PRESERVED.search(element.get("style", "")):
            element.tag = "pre"
    for gutter in root.find_class("cm-gutters") if "cm-gutters" in markup else ():
        remove(gutter)
    for code in list(root.iter("code")):
        if _is_listing(code) and next(code.iterancestors("pre"), None) is None:
            code.tag = "pre"
    for listing in root.xpath("//pre[not(ancestor::pre)][*]"):
        _tidy(listing)


def _is_listing(code: HtmlElement) -> bool:
    parent = code.getparent()
    if parent is None or (parent.text or "").strip() or (code.tail or "").strip():
        return False
    if parent.tag in ("p", "li", "td", "a") and not _PRESERVED.search(code.get("style", "")):
        return False
    return "\n" in code.text_content().strip() or code.find(".//br") is not None


def _without_gutter_column(table: HtmlElement) -> None:
    rows = [row.findall("td") for row in table.xpath("tr | tbody/tr")]
    if not rows or not all(len(row) == 2 and _is_gutter_cell(*row) for row in rows):
        return
    for gutter, _ in rows:
        remove(gutter)
    table.tag = "pre"
    for part in table.xpath(". | tbody | tr | tbody/tr | tr/td[pre] | tbody/tr/td[pre]"):
        # The white space that lays out the table's own markup is none of the code's.
        part.text = None
        for child in part:
            child.tail = None


def _is_gutter_cell(cell: HtmlElement, beside: HtmlElement) -> bool:
    if not _NUMBERS.fullmatch(text := cell.text_content()):
        return False
    if any(_GUTTER.search(names(part)) for part in cell.iter()):
        return True
    return bool(text.strip()) and all(c.find(".//pre") is not None for c in (cell, beside))


def _tidy(listing: HtmlElement) -> None:
    for element in list(listing.iterdescendants()):
        spelled = names(element)
        if element.tag == "button" or _CONTROL.search(spelled) or _is_gutter(element, spelled):
            remove(element)
        elif _LINE.search(spelled) or element.get("data-line") is not None:
            element.tag = "div"
            if changed := _DIFFERENCE.search(spelled):
                first = next((e for e in element.iter() if e.text), element)
                first.text = ("+ " if changed[0].endswith(("add ", "ins ")) else "- ") + (
                    first.text or ""
                )
    # WeChat puts each line of a listing in a <code> of its own.
    if len(lines := listing.findall("code")) > 1 and not any(line.tail for line in lines[:-1]):
        for line in lines:
            line.tag = "div"


def _is_gutter(element: HtmlElement, spelled: str) -> bool:
    unselectable = "select-none" in spelled or "user-select" in element.get("style", "")
    if not (unselectable or _GUTTER.search(spelled)):
        return False
    # The frame of a numbered listing often has the gutter's name.
    return bool(_NUMBERS.fullmatch(element.text_content())) and element.tag != "code"
