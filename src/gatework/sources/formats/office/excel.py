"""Rewrites an XLSX file so that the parser gives what Excel shows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

import anydoc
from lxml import etree

from gatework.sources import symbol_fonts
from gatework.sources.formats.office import findings, style_markers
from gatework.sources.formats.office.elements import (
    Element,
    attribute,
    integer,
    is_true,
    local,
    prefix,
    relation_id,
)
from gatework.sources.formats.office.findings import Findings
from gatework.sources.formats.office.packages import Package

_SCRIPTS = {"superscript": style_markers.RAISED, "subscript": style_markers.LOWERED}
_DRAWN = re.compile(r"xl/(charts/chart|media/|diagrams/)[^/]+")
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F)_")
_PLACE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")
_MAX_COLUMNS = 16_384


class _Font(NamedTuple):
    look: int = 0
    symbols: str = ""


_PLAIN = _Font()


def prepare(package: Package, found: Findings) -> None:
    main = package.part("", "officeDocument", "xl/workbook.xml")
    if any(map(_DRAWN.fullmatch, package.names)):
        found.others.append(findings.DRAWINGS)
    if main.endswith(".bin"):
        found.others.append(findings.FLATTENED.fill(format="XLSX"))
    elif main:
        _Workbook(package, main, found).rewrite()


class _Workbook:
    def __init__(self, package: Package, main: str, found: Findings) -> None:
        self._package, self._main, self._found = package, main, found
        styles = package.xml(package.part(main, "styles", "styles.xml"))
        fonts = dict(enumerate(map(_font, styles.iterfind("{*}fonts/{*}font"))))
        self._fonts = {
            str(number): font
            for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
            if (font := fonts.get(integer(style.get("fontId")), _PLAIN)) != _PLAIN
        }
        self._striking = {
            str(number)
            for number, change in enumerate(styles.iterfind("{*}dxfs/{*}dxf"))
            if _strikes(change)
        }
        self._strings: dict[str, Element] = {}
        self._texts: dict[str, str] = {}

    def rewrite(self) -> None:
        package, found = self._package, self._found
        if name := package.part(self._main, "sharedStrings", "sharedStrings.xml"):
            with package.edited(name) as strings:
                for number, string in enumerate(strings.iterchildren("{*}si")):
                    # Cells in a font of their own need the runs again.
                    if self._fonts:
                        self._strings[str(number)] = copy(string)
                    self._texts[str(number)] = _flatten(string, _PLAIN)
        related = package.related(self._main)
        for sheet in package.xml(self._main).iterfind("{*}sheets/{*}sheet"):
            if sheet.get("state", "visible") != "visible":
                found.hidden_sheets.append(sheet.get("name", ""))
                continue
            found.sheets.append(sheet.get("name", ""))
            if (link := related.get(relation_id(sheet))) and link.kind == "worksheet":
                with package.edited(link.name) as root:
                    self._cells(root, link.name, sheet)
                self._attachments(link.name)

    def _cells(self, root: Element, name: str, sheet: Element) -> None:
        x, found = prefix(root), self._found
        found.uncalculated += sum(map(_lacks_value, root.iter(f"{x}f")))
        rules = root.iter("{*}cfRule")
        if any(rule.get("dxfId") in self._striking or _strikes(rule) for rule in rules):
            found.others.append(findings.SOMETIMES_STRUCK.fill(sheet=sheet.get("name", "")))
        figures = []
        for cell in self._visible(root):
            kind, font = cell.get("t"), self._fonts.get(cell.get("s", "0"), _PLAIN)
            if kind == "s":
                number = (cell.findtext(f"{x}v") or "").strip()
                if font is not _PLAIN and number in self._strings:
                    found.pieces.append(_put(cell, _flatten(copy(self._strings[number]), font)))
                elif number in self._texts:
                    found.pieces.append(self._texts[number])
                elif number:
                    found.damaged.add("sharedStrings.xml")
            elif kind == "inlineStr":
                found.pieces += [_flatten(string, font) for string in cell.iterchildren(f"{x}is")]
            elif font is not _PLAIN:
                figures.append((cell, font))
        shown = self._displayed([cell for cell, _ in figures], name, sheet) if figures else []
        for (cell, font), text in zip(figures, shown, strict=True):
            _put(cell, _in_font(text, font))
        for embedded in {o.get("shapeId"): o for o in root.iter(f"{x}oleObject")}.values():
            found.embedded(embedded.get("progId", ""))

    def _visible(self, root: Element) -> Iterator[Element]:
        """Yield the cells that hold something, and are neither hidden nor merged away."""
        x = prefix(root)
        hidden: set[int] = set()
        for span in root.iterfind(f"{x}cols/{x}col"):
            if is_true(span.get("hidden")):
                last = min(integer(span.get("max")), _MAX_COLUMNS)
                hidden.update(range(max(1, integer(span.get("min"))), last + 1))
        merged = _covered(root)
        for row in root.iterfind(f"{x}sheetData/{x}row"):
            column, is_hidden = 0, is_true(row.get("hidden"))
            for cell in row:
                if hidden:
                    column = _place(cell.get("r", ""))[1] or column + 1
                if not len(cell) or cell in merged:
                    continue
                if not (is_hidden or column in hidden):
                    yield cell
                elif findings.HIDDEN_CELLS not in self._found.others:
                    self._found.others.append(findings.HIDDEN_CELLS)

    def _displayed(self, cells: list[Element], name: str, sheet: Element) -> list[str]:
        """Have the parser apply these cells' number formats, in a workbook of them alone."""
        x = prefix(cells[0])
        root = etree.Element(f"{x}worksheet")
        rows = etree.SubElement(root, f"{x}sheetData")
        for cell in map(copy, cells):
            cell.attrib.pop("r", None)
            # Its first cell keeps a row in place when the second shows nothing.
            row = etree.SubElement(rows, f"{x}row")
            etree.SubElement(etree.SubElement(row, f"{x}c"), f"{x}v").text = "0"
            row.append(cell)
        workbook = etree.Element(f"{x}workbook")
        workbook.extend(map(copy, sheet.getroottree().iterfind(f"{x}workbookPr")))
        etree.SubElement(workbook, f"{x}sheets").append(copy(sheet))
        unneeded = (n for n in self._package.names if re.search("sheets/|sharedStrings", n))
        parts = dict.fromkeys(unneeded, b"<none/>")
        parts |= {name: etree.tostring(root), self._main: etree.tostring(workbook)}
        table = anydoc.to_document(self._package.copy(parts), "xlsx").blocks[0].table
        return [
            "".join(
                part.text or ""
                for slot in row[1:]
                for block in (slot.cell.blocks if slot.cell else ())
                for part in block.content or ()
            )
            for row in (table.grid if table else ())
        ]

    def _attachments(self, sheet: str) -> None:
        for kind, name in self._package.related(sheet).values():
            if kind == "comments":
                self._found.comments += len(self._package.xml(name).findall(".//{*}comment"))
            elif kind == "threadedComment":
                # A thread's first comment is among the plain ones too.
                self._found.comments += len(self._package.xml(name).findall("*[@parentId]"))
            elif kind == "drawing":
                # Text boxes are not read, which the count of text then shows.
                boxes = self._package.xml(name).iterfind("*/{*}sp//{*}t")
                self._found.pieces += [text.text or "" for text in boxes]


def _font(settings: Element) -> _Font:
    values = {local(setting): attribute(setting, "val", "1") for setting in settings}
    look = _SCRIPTS.get(values.get("vertAlign", ""), 0)
    name = values.get("rFont") or values.get("name", "")
    struck = style_markers.STRUCK if is_true(values.get("strike")) else 0
    look |= style_markers.UNDERLINED if values.get("u", "none") != "none" else 0
    return _Font(look | struck, name if symbol_fonts.is_symbolic(name) else "")


def _strikes(change: Element) -> bool:
    return any(_font(font).look & style_markers.STRUCK for font in change.iter("{*}font"))


def _lacks_value(formula: Element) -> bool:
    value = formula.getnext()
    if value is None or value.text or len(value):
        return value is None
    # A formula whose result is text may rightly give none.
    return attribute(formula.getparent(), "t") != "str"


def _in_font(text: str, font: _Font) -> str:
    if "_x" in text:
        text = _ESCAPED.sub(lambda code: "_" if code[1] == "005F" else " ", text)
    if font.symbols:
        text = symbol_fonts.read(text, font.symbols)
    return style_markers.flagged(text, font.look)


def _flatten(string: Element, font: _Font) -> str:
    """Flag a string's runs in place, and return its text. `font` is the cell's."""
    text = ""
    for part in string:
        if (name := local(part)) == "t":
            holder, own = part, font
        elif name == "r" and (inner := part.find("{*}t")) is not None:
            holder, own = inner, next(map(_font, part.iterchildren("{*}rPr")), font)
        else:
            continue
        words = holder.text or ""
        if (shown := _in_font(words, own)) != words:
            holder.text = shown
        text += shown
    return text


def _put(cell: Element, text: str) -> str:
    cell[:] = []
    cell.set("t", "inlineStr")
    etree.SubElement(etree.SubElement(cell, f"{prefix(cell)}is"), f"{prefix(cell)}t").text = text
    return text


def _place(reference: str) -> tuple[int, int]:
    """Return the row and column of a reference such as B3, or noughts."""
    if not (match := _PLACE.fullmatch(reference)):
        return 0, 0
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]), column


def _covered(root: Element) -> set[Element]:
    """Return the cells whose content a merged cell hides."""
    merges = root.findall("{*}mergeCells/{*}mergeCell")
    rows: dict[int, dict[int, Element]] = {}
    for cell in root.iterfind("{*}sheetData/*/*") if merges else ():
        if len(cell):
            row, column = _place(cell.get("r", ""))
            rows.setdefault(row, {})[column] = cell
    numbers, covered = sorted(rows), set()
    for merge in merges:
        first, _, last = merge.get("ref", "").partition(":")
        (top, left), (bottom, right) = _place(first), _place(last)
        for row in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
            cells = rows[row]
            for column in range(left, right + 1) if right - left < len(cells) else cells:
                if column in cells and left <= column <= right and (row, column) != (top, left):
                    covered.add(cells[column])
    return covered
