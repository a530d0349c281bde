"""Rewrites an ODT, ODP or ODS file so that the parser gives what LibreOffice shows."""

import posixpath
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import anydoc
from lxml import etree

from gatework.sources import symbol_fonts
from gatework.sources.formats.office import field_codes, findings, headers, style_markers
from gatework.sources.formats.office.elements import Element, attribute, integer, local, remove
from gatework.sources.formats.office.findings import Findings
from gatework.sources.formats.office.opendocument_styles import Format, Styles
from gatework.sources.formats.office.packages import Package

_OFFICE, _TEXT, _TABLE, _DRAW, _SLIDES = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "drawing", "presentation")
)
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
# Readings, an index's template, and numbers that the parser works out again.
_UNSEEN = [_TEXT + name for name in ("ruby-text", "number", "index-title-template", "script")]
# Containers that the parser skips, though they hold paragraphs as a section does.
_SECTIONS = [
    _TEXT + name for name in ("table-index", "user-index", "object-index", "numbered-paragraph")
]
_BLOCKS = ("text", "section", "text-box")
_RUNNING = ("page-number", "date-time", "footer", "header")
_STYLE_NAMES = {
    f"{_TEXT}style-name": "paragraph",
    f"{_TABLE}style-name": "table-cell",
    f"{_DRAW}style-name": "graphic",
    f"{_SLIDES}style-name": "presentation",
}


def prepare(package: Package, found: Findings) -> None:
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise anydoc.EncryptedError
    with package.edited("content.xml") as root:
        styles = Styles(package.xml("styles.xml"), root)
        for body in root.iterfind("{*}body/*"):
            found.comments += sum(1 for _ in body.iter("{*}annotation"))
            for unseen in list(_unseen(body)):
                remove(unseen)
            for section in body.iter(_SECTIONS):
                section.tag = f"{_TEXT}section"
            _keep_marks(body)
            if local(body) == "spreadsheet":
                for sheet in body.findall(f"{_TABLE}table"):
                    _sheet(sheet, styles, found)
            else:
                _controls(body)
                _objects(package, body, found)
            _shapes(body)
            _flag(body, Format(), styles, found)
        if root.find("{*}body/{*}text") is not None:
            found.running += _running(package.xml("styles.xml"), root)


def _running(common: Element, content: Element) -> Iterator[str]:
    """Yield the lines of the headers and footers of the kinds of page that are used."""
    pages = {attribute(page, "name"): page for page in common.iter("{*}master-page")}
    named = {name for element in content.iter(*_PARAGRAPHS) for name in element.values()}
    own = list(content.iterfind("*/{*}style"))
    named.update(attribute(style, "parent-style-name") for style in own)
    own += [style for style in common.iterfind("*/{*}style") if attribute(style, "name") in named]
    used = {"Standard", *list(pages)[:1], *(attribute(s, "master-page-name") for s in own)}
    used.update([attribute(pages.get(name), "next-style-name") for name in used])
    styles = Styles(common)
    for part in (part for name, page in pages.items() if name in used for part in page):
        if local(part).startswith(("header", "footer")) and attribute(part, "display") != "false":
            for unseen in list(_unseen(part)):
                remove(unseen)
            for field in part.iter(f"{_TEXT}page-number", f"{_TEXT}page-count"):
                field.text = headers.PAGE
            for space in part.iter(f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
                space.text = " "
            _flag(part, Format(), styles, Findings())
            yield from headers.lines(
                part, lambda paragraph: "".join(map(str, paragraph.itertext()))
            )


def _unseen(body: Element) -> Iterator[Element]:
    yield from body.iter("{*}annotation", "{*}tracked-changes", "{*}content-validations", *_UNSEEN)
    yield from body.iterfind(f".//{_TABLE}covered-table-cell/*")
    yield from body.iterfind(f".//{_TEXT}section[@{_TEXT}display='none']")
    yield from body.iterfind(f".//{_TEXT}hidden-text[@{_TEXT}is-hidden='true']")
    for field in body.iterfind(f".//{_TEXT}hidden-paragraph[@{_TEXT}is-hidden='true']"):
        yield next(field.iterancestors(*_PARAGRAPHS), field)
    for shape in body.iter(f"{_DRAW}*"):
        if shape.get(f"{_SLIDES}class") in _RUNNING or shape.get(f"{_DRAW}display") == "none":
            yield shape
        elif local(shape) != "frame":
            yield from shape.iterchildren("{*}title", "{*}desc")


def _keep_marks(body: Element) -> None:
    for number, note in enumerate(body.iter(f"{_TEXT}note")):
        label = attribute(note.find(f"{_TEXT}note-citation"), "label")
        note.set(f"{_TEXT}id", f"{number}{style_markers.OWN_MARK}{label}")
    etree.strip_elements(body, f"{_TEXT}note-citation", with_tail=False)


def _sheet(sheet: Element, styles: Styles, found: Findings) -> None:
    """Take out what is hidden, as the parser does of an XLSX file, and give cells their styles."""
    if styles.hides(sheet):
        found.hidden_sheets.append(attribute(sheet, "name"))
        remove(sheet)
        return
    found.sheets.append(attribute(sheet, "name"))
    if sheet.find(f".//{_DRAW}frame/{_DRAW}image") is not None:
        found.others.append(findings.DRAWINGS)
    repeated, usual = f"{_TABLE}number-columns-repeated", f"{_TABLE}default-cell-style-name"
    columns = list(sheet.iter(f"{_TABLE}table-column"))
    ends = list(accumulate(integer(column.get(repeated), 1) for column in columns))
    settings = [(c.get(usual, ""), _is_folded(c)) for c in columns] + [("", False)]
    for row in sheet.iter(f"{_TABLE}table-row"):
        at, row_style, row_folded = 0, row.get(usual), _is_folded(row)
        for cell in row:
            count = integer(cell.get(repeated), 1)
            style, folded = settings[bisect_right(ends, at)]
            at += count
            if not len(cell):
                found.uncalculated += _lacks_value(cell)
            elif row_folded or (folded and count == 1):
                cell[:] = []
                cell.attrib.pop(f"{_OFFICE}value-type", None)
                found.others[:] = dict.fromkeys([*found.others, findings.HIDDEN_CELLS])
            elif f"{_TABLE}style-name" not in cell.attrib:
                cell.set(f"{_TABLE}style-name", row_style or style)
    used = {
        cell.get(f"{_TABLE}style-name", "")
        for cell in sheet.iter(f"{_TABLE}table-cell")
        if len(cell)
    }
    if any(map(styles.strikes_sometimes, used)):
        found.others.append(findings.SOMETIMES_STRUCK.fill(sheet=attribute(sheet, "name")))


def _lacks_value(cell: Element) -> bool:
    names = [name.rpartition("}")[2] for name in cell.attrib]
    return "formula" in names and not any(name.endswith("value") for name in names)


def _is_folded(line: Element) -> bool:
    return line.get(f"{_TABLE}visibility", "visible") != "visible"


def _controls(body: Element) -> None:
    """Put a form's values where its controls stand."""
    controls = {attribute(c, "id"): c for c in body.iterfind(".//{*}forms//*")}
    for place in body.iter(f"{_DRAW}control"):
        if (control := controls.get(attribute(place, "control"))) is None:
            continue
        text = attribute(control, "current-value")
        if local(control) in ("checkbox", "radio"):
            state = attribute(control, "current-state") or attribute(control, "current-selected")
            text = f"{field_codes.box(state in ('checked', 'true'))} {attribute(control, 'label')}"
        _say(place, text.strip())
    for mark in body.iter("{*}fieldmark"):
        values = [(attribute(p, "name"), attribute(p, "value")) for p in mark]
        if attribute(mark, "type").endswith("FORMCHECKBOX"):
            _say(mark, field_codes.box(("Checkbox_Checked", "true") in values))
        elif entries := [value for name, value in values if name == "Dropdown_ListEntry"]:
            _say(mark, "".join(entries[integer(dict(values).get("Dropdown_Selected")) :][:1]))


def _say(element: Element, text: str) -> None:
    element[:] = []
    if next(element.iterancestors(*_PARAGRAPHS), None) is None:
        etree.SubElement(element, f"{_TEXT}p").text = text
    else:
        element.tag, element.text = f"{_TEXT}span", text


def _objects(package: Package, body: Element, found: Findings) -> None:
    """Put a chart's titles and figures in its place. The parser reads formulas itself."""
    for embedded in list(body.iter(f"{_DRAW}object", f"{_DRAW}object-ole")):
        name = posixpath.normpath(posixpath.join(attribute(embedded, "href"), "content.xml"))
        content = package.xml(name) if attribute(embedded, "href") else embedded
        if (chart := content.find(".//{*}chart/{*}chart")) is not None:
            embedded.tag = f"{_DRAW}text-box"
            titles = chart.iter("{*}title", "{*}subtitle")
            embedded[:] = [*(p for t in titles for p in t), *chart.iterfind(f"{_TABLE}table")]
            etree.strip_elements(embedded, f"{_DRAW}g")
            for picture in list(embedded.itersiblings(f"{_DRAW}image")):
                remove(picture)
        elif next(content.iter("{*}math"), None) is None:
            found.embedded("")


def _shapes(body: Element) -> None:
    """Make a text box of each shape with text, and anchor it where the parser looks for one."""
    etree.strip_tags(body, f"{_DRAW}a", f"{_DRAW}g")
    for shape in list(body.iter(f"{_DRAW}*")):
        if local(shape) not in ("text-box", "image", "frame", "page", "object"):
            text = list(shape.iterchildren(*_PARAGRAPHS, f"{_TEXT}list", "{*}table"))
            if not text:
                continue
            shape.tag, shape[:] = f"{_DRAW}frame", []
            etree.SubElement(shape, f"{_DRAW}text-box").extend(text)
        holder = shape.getparent()
        if local(shape) == "frame" and holder is not None and local(holder) in _BLOCKS:
            anchor = etree.Element(f"{_TEXT}p")
            shape.addprevious(anchor)
            anchor.append(shape)


def _flag(
    element: Element, outer: Format, styles: Styles, found: Findings, in_text: bool = False
) -> None:
    tag, own = element.tag, outer
    if tag in (f"{_TEXT}note", f"{_DRAW}frame"):
        own, in_text = Format(hidden=outer.hidden), False
    for key, name in element.items():
        if family := _STYLE_NAMES.get(key):
            is_span = family == "paragraph" and tag not in _PARAGRAPHS
            own = styles.over(own, "text" if is_span else family, name)
    in_text = in_text or tag in _PARAGRAPHS
    if tag == f"{_TEXT}note-ref":
        own = own._replace(script=own.script | style_markers.NOTE)
    if in_text and element.text:
        element.text = _flagged(element.text, own, found)
    for child in element:
        if len(child) or child.text:
            _flag(child, own, styles, found, in_text)
        if in_text and child.tail:
            child.tail = _flagged(child.tail, own, found)
    if own.hidden and tag == f"{_TEXT}note":
        element.tag, element[:] = f"{_TEXT}span", []


def _flagged(text: str, own: Format, found: Findings) -> str:
    if own.hidden:
        return ""
    if own.font:
        text = symbol_fonts.read(text, own.font)
    found.pieces.append(text)
    return style_markers.flagged(text, own.script | own.struck | own.underlined)
