"""An element tree as headings, paragraphs, lists, tables and code."""

import re
from collections.abc import Iterator
from itertools import count

from lxml.html import HtmlElement

from gatework.sources import coverage, inline_notation, limits, line_wraps, symbol_fonts
from gatework.sources.document_builder import DocumentBuilder, clean
from gatework.sources.markup import marked_text, tables, visibility
from gatework.sources.markup.elements import (
    BLOCKS,
    FORMULA,
    HEADINGS,
    LEVEL,
    NOTE,
    TOO_DEEP,
    UNREAD,
)
from gatework.sources.markup.runs import APART, BREAK, EDGE, Run, written
from gatework.sources.markup.styles import PLAIN, look_of
from gatework.types import Phrase

_MAX_SPAN = 100
# A tag that was never closed may raise all the rest of a page.
_MAX_SCRIPT_CHARS = 200
_EDGES = re.compile(f"(?:{EDGE}[ \t]*(?=[{EDGE}\n]))*{EDGE}?\n{EDGE}*|{EDGE}+")
_LINE_END = re.compile(f"[\n{BREAK}{EDGE}]")
_ROMAN = (("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))
_FORMULAS = Phrase(
    "Some formulas ({count}) are only drawn, so they were not read, and � stands in their place. "
    "Look at them in the original.",
    "有 {count} 个公式只有图形，未能读取，以 � 代替。请查看原件。",
)
_TOO_DEEP = Phrase(
    "Elements are nested more than {limit} deep. Below that, marks such as exponents were not "
    "read. Print the page to PDF, and give that file.",
    "元素嵌套超过 {limit} 层，更深处的上标等标记未能读取。请把网页打印为 PDF 后再提供。",
)


def compose(root: HtmlElement, out: DocumentBuilder, below: int = 0) -> None:
    """Add the visible text under `root` to `out`, with a gap for any that could not be added.

    Its headings come under one of the level `below`.
    """
    visibility.prune(root)
    start = out.length
    walk = _Walk(out, below)
    walk.children(root)
    walk.flush()
    text = out.text(start)
    out.highlights += marked_text.find(root, text, start)
    out.gaps += coverage.shortfall(root.itertext(), text)
    unread = [*root.xpath(f".//@{UNREAD}"), *walk.unread]
    if formulas := unread.count("formula"):
        out.gaps.append(_FORMULAS.fill(count=formulas))
    out.gaps += coverage.unknown(kind for kind in unread if kind != "formula")
    if root.xpath(f".//@{TOO_DEEP}"):
        out.gaps.append(_TOO_DEEP.fill(limit=limits.MAX_NESTING))


class _Walk:
    def __init__(self, out: DocumentBuilder, below: int) -> None:
        self.unread: list[str] = []
        self._out = out
        self._below = below
        self._runs: list[Run] = []
        self._look = PLAIN
        self._marker = ""
        self._numbers: list[Iterator[str]] = []
        # Inside a heading, a cell or a listing, blocks only end lines.
        self._flat = 0
        self._literal = 0

    def children(self, element: HtmlElement) -> None:
        if element.text:
            element.text = self._text(element.text)
        is_row = len(element) > 1 and look_of(element).spreads
        for child in element:
            if is_row:
                self._runs.append(Run(APART, self._look.struck))
            self._visit(child)
            if child.tail:
                child.tail = self._text(child.tail)

    def flush(self) -> None:
        if self._flat:
            self._runs.append(Run(EDGE))
            return
        pending = written(self._runs)
        self._runs.clear()
        if not pending.strip():
            return
        lines = [line_wraps.join(piece.split("\n")) for piece in pending.split(BREAK)]
        text = "\n".join(map(clean, lines)).strip()
        if text and self._numbers:
            marked = text if line_wraps.starts_item(text) else self._marker + text
            self._out.item(marked, len(self._numbers) - 1)
            self._marker = ""
        else:
            for paragraph in text.split("\n\n"):
                self._out.paragraph(paragraph)

    def _text(self, text: str) -> str:
        """Add a text node, and return it in the letters that it shows."""
        if self._look.font:
            text = symbol_fonts.read(text, self._look.font)
            self.unread += [self._look.font] * (symbol_fonts.UNKNOWN in text)
        shown = text if self._literal else inline_notation.unstruck(text)
        self._runs.append(Run(shown, self._look.struck, "", self._look.underlined))
        return text

    def _visit(self, element: HtmlElement) -> None:
        tag, outer, own = element.tag, self._look, look_of(element)
        if own != PLAIN:
            self._look = own.within(outer)
        literal = tag in ("pre", "code") or element.get(FORMULA) is not None
        self._literal += literal
        if tag == "br":
            self._runs += [Run(BREAK)] * (not _stacks_indices(element))
        elif tag in BLOCKS:
            self.flush()
            if self._flat:
                self.children(element)
            else:
                self._block(element)
            self.flush()
        elif own.script and len(element.text_content()) <= _MAX_SCRIPT_CHARS:
            self._script(element, own.script)
        elif own.apart:
            self._runs.append(Run(APART, self._look.struck))
            self.children(element)
            self._runs.append(Run(APART, self._look.struck))
        elif tag == "q":
            self._runs.append(Run("“", self._look.struck))
            self.children(element)
            self._runs.append(Run("”", self._look.struck))
        else:
            self.children(element)
        self._literal -= literal
        self._look = outer

    def _script(self, element: HtmlElement, script: str) -> None:
        look, self._look = self._look, self._look._replace(struck=False)
        self._runs.append(Run(self._flattened(element).replace(EDGE, " "), look.struck, script))

    def _flattened(self, element: HtmlElement) -> str:
        outer, self._runs = self._runs, []
        self._flat += 1
        self.children(element)
        self._flat -= 1
        inner, self._runs = self._runs, outer
        return written(inner)

    def _line(self, element: HtmlElement) -> str:
        look = self._look
        own = look_of(element)
        self._look = look if own == PLAIN else own.within(look)
        text, self._look = self._flattened(element), look
        return line_wraps.join(_LINE_END.split(text))

    def _block(self, element: HtmlElement) -> None:
        tag = element.tag
        if tag in HEADINGS:
            level = _number(element, LEVEL) or self._below + int(tag[1])
            self._out.heading(self._line(element), level)
        elif tag == "pre":
            self._out.code(_EDGES.sub("\n", self._flattened(element).replace(BREAK, "\n")))
        elif tag == "table" and tables.holds_data(element):
            for caption in element.findall("caption"):
                self._out.paragraph(self._line(caption))
            self._out.table(self._rows(element))
        elif _is_quoted_mail(element):
            with self._out.span("comment"):
                self.children(element)
                self.flush()
        elif tag in ("ul", "ol"):
            self._numbers.append(_markers(element))
            self.children(element)
            self.flush()
            self._numbers.pop()
        else:
            if tag == "li" and self._numbers:
                self._marker = self._next_marker(element)
            self.children(element)

    def _next_marker(self, item: HtmlElement) -> str:
        parent = item.getparent()
        if parent is not None and (value := _number(item, "value")) is not None:
            self._numbers[-1] = _markers(parent, value)
        marker = next(self._numbers[-1])
        return marker if item.get(NOTE) is None else ""

    def _rows(self, table: HtmlElement) -> Iterator[list[str]]:
        """A merged cell leaves its other places empty, so that each figure keeps its column."""
        covered: dict[int, int] = {}
        look = self._look
        for number, row in enumerate(tables.rows_of(table)):
            self._look = look._replace(struck=look.struck or look_of(row).struck)
            cells: list[str] = []
            for cell in row.iterchildren("td", "th"):
                while covered.get(len(cells), 0) > number:
                    cells.append("")
                if not cell.keys():
                    cells.append(self._line(cell))
                    continue
                wide, high = (min(_number(cell, n) or 1, _MAX_SPAN) for n in ("colspan", "rowspan"))
                covered |= dict.fromkeys(range(len(cells), len(cells) + wide), number + high)
                cells += [self._line(cell), *[""] * (wide - 1)]
            yield cells
        self._look = look


def _stacks_indices(line_break: HtmlElement) -> bool:
    """Chemistry sets an ion's charge above its count with a line break."""
    following = line_break.getnext()
    if following is None or line_break.tail or (before := line_break.getprevious()) is None:
        return False
    return (before.tag, following.tag) == ("sup", "sub")


def _is_quoted_mail(element: HtmlElement) -> bool:
    return element.get("type") == "cite" or "gmail_quote" in element.get("class", "").split()


def _number(element: HtmlElement, attribute: str) -> int | None:
    value = element.get(attribute, "").strip()
    return int(value) if value and re.fullmatch(r"-?[0-9]{1,9}", value) else None


def _markers(items: HtmlElement, start: int | None = None) -> Iterator[str]:
    step = 1 if items.get("reversed") is None else -1
    if start is None and (start := _number(items, "start")) is None:
        start = 1 if step > 0 else len(items.findall("li"))
    for number in count(start, step):
        yield f"{_numeral(number, items.get('type', ''))}. " if items.tag == "ol" else "- "


def _numeral(number: int, kind: str) -> str:
    if kind in ("a", "A") and 0 < number <= 26:
        return chr(ord(kind) + number - 1)
    if kind in ("i", "I") and 0 < number < 40:
        numeral = ""
        for letters, value in _ROMAN:
            times, number = divmod(number, value)
            numeral += letters * times
        return numeral.upper() if kind == "I" else numeral
    return str(number)
