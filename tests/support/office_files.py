"""Writes one description of a document as DOCX, PPTX, XLSX, ODT, ODP, ODS and RTF.

A document is a list of blocks. A block is a paragraph, which is a list of `Run`, or is `Nested`.
"""

import io
import zipfile
from itertools import count
from typing import NamedTuple
from xml.sax.saxutils import escape

from support.files import make_zip

_OOXML = "http://schemas.openxmlformats.org"
_RELATED = f"{_OOXML}/officeDocument/2006/relationships"
NAMESPACES = " ".join(
    f'xmlns:{prefix}="{name}"'
    for prefix, name in {
        "w": f"{_OOXML}/wordprocessingml/2006/main",
        "p": f"{_OOXML}/presentationml/2006/main",
        "a": f"{_OOXML}/drawingml/2006/main",
        "c": f"{_OOXML}/drawingml/2006/chart",
        "dgm": f"{_OOXML}/drawingml/2006/diagram",
        "m": f"{_OOXML}/officeDocument/2006/math",
        "mc": f"{_OOXML}/markup-compatibility/2006",
        "r": _RELATED,
        "a14": "http://schemas.microsoft.com/office/drawing/2010/main",
        "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
        "v": "urn:schemas-microsoft-com:vml",
        "o": "urn:schemas-microsoft-com:office:office",
        "xlink": "http://www.w3.org/1999/xlink",
        "draw": "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0",
        **{
            name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
            for name in ("office", "text", "table", "style", "form")
        },
    }.items()
)
_ODF_LOOKS = {
    "raised": 'style:text-position="super 58%"',
    "lowered": 'style:text-position="-33% 58%"',
    "struck": 'style:text-line-through-style="solid"',
    "double": 'style:text-line-through-type="double"',
    "underlined": 'style:text-underline-style="solid"',
    "symbol": 'style:font-name="Symbol"',
    "wingdings": 'style:font-name="Wingdings"',
    "hidden": 'text:display="none"',
}


class Run(NamedTuple):
    text: str
    look: str = ""
    """Any of the looks in `_ODF_LOOKS`, or else note."""


class Nested(NamedTuple):
    kind: str
    """Either list or table."""
    depth: int
    runs: list


def part(tag, content=""):
    default = f' xmlns="{_OOXML}/spreadsheetml/2006/main"' * (":" not in tag)
    return f"<{tag} {NAMESPACES}{default}>{content}</{tag}>"


def _package(main, parts):
    """`parts` maps a name to its XML, and to a mapping of the kinds of part that it refers to."""
    files = {}
    for name, (xml, related) in {"": ("", {"officeDocument": main}), **parts}.items():
        folder, slash, file = name.rpartition("/")
        links = "".join(
            f'<Relationship Id="{kind}" Type="{_RELATED}/{kind.rstrip("2")}" Target="/{target}"/>'
            for kind, target in related.items()
        )
        files[f"{folder}{slash}_rels/{file}.rels"] = (
            f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{links}</Relationships>'
        )
        files |= {name: xml} if name else {}
    return make_zip(io.BytesIO(), files).getvalue()


def _owning(folder, name, xml, related, more=None):
    links = {kind: f"{folder}/{kind}.xml" for kind in related}
    parts = {links[kind]: (content, {}) for kind, content in related.items()}
    return {name: (xml, links | (more or {})), **parts}


def docx_of(body, **related):
    """Each keyword is a kind of part, such as styles. That is also the id of the reference."""
    xml = part("w:document", f"<w:body>{body}</w:body>")
    return _package("word/document.xml", _owning("word", "word/document.xml", xml, related))


def pptx_of(shapes, **related):
    slide = part("p:sld", f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>")
    listed = part("p:presentation", '<p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst>')
    parts = {"ppt/presentation.xml": (listed, {"slide": "ppt/slides/a.xml"})}
    parts |= _owning("ppt", "ppt/slides/a.xml", slide, related)
    return _package("ppt/presentation.xml", parts)


def xlsx_of(sheet, *, strings="", styles="", **related):
    listed = part("workbook", '<sheets><sheet name="A" r:id="worksheet"/></sheets>')
    shared = {"sharedStrings": part("sst", strings), "styles": part("styleSheet", styles)}
    name = "xl/worksheets/a.xml"
    parts = _owning("xl", "xl/workbook.xml", listed, shared, {"worksheet": name})
    parts |= _owning("xl", name, part("worksheet", sheet), related)
    return _package("xl/workbook.xml", parts)


def odf_of(kind, body, styles="", parts=None):
    styles += "".join(odf_style(name, "text", settings) for name, settings in _ODF_LOOKS.items())
    content = (
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    )
    files = {"content.xml": part("office:document-content", content)} | (parts or {})
    file = io.BytesIO()
    # Not compressed, since the first bytes are to show the type.
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
        for name, xml in files.items():
            package.writestr(name, xml)
    return file.getvalue()


def odf_style(name, family, settings="", parent=""):
    return (
        f'<style:style style:name="{name}" style:family="{family}"'
        f' style:parent-style-name="{parent}"><style:text-properties {settings}/></style:style>'
    )


def rtf_of(body):
    fonts = r"{\f0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}{\f2 Wingdings;}"
    return rf"{{\rtf1\ansi\deff0{{\fonttbl{fonts}{{\f3\fcharset134 SimSun;}}}}{body}}}".encode()


def word_run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def _settings(run, looks):
    return "".join(looks[look] for look in run.look.split())


def _wrapped(block, paragraph, around):
    if not isinstance(block, Nested):
        return paragraph(block)
    before, after = around[block.kind]
    return before * block.depth + paragraph(block.runs) + after * block.depth


def docx(blocks):
    looks = {
        "raised": '<w:vertAlign w:val="superscript"/>',
        "lowered": '<w:vertAlign w:val="subscript"/>',
        "struck": "<w:strike/>",
        "underlined": '<w:u w:val="single"/>',
        "double": "<w:dstrike/>",
        "symbol": '<w:rFonts w:ascii="Symbol"/>',
        "wingdings": '<w:rFonts w:ascii="Wingdings"/>',
        "hidden": "<w:vanish/>",
    }
    notes, ids = [], count(900, -1)

    def run(r):
        if r.look != "note":
            return word_run(r.text, _settings(r, looks))
        number = next(ids)
        notes.insert(0, f'<w:footnote w:id="{number}"><w:p>{word_run(r.text)}</w:p></w:footnote>')
        return f'<w:r><w:footnoteReference w:id="{number}"/></w:r>'

    def paragraph(runs, settings=""):
        return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(map(run, runs))}</w:p>"

    def block(b):
        if isinstance(b, Nested) and b.kind == "list":
            level = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr>'.format
            above = "".join(paragraph([], level(n)) for n in range(b.depth - 1))
            return above + paragraph(b.runs, level(b.depth - 1))
        cell = ("<w:tbl><w:tr><w:tc><w:p/></w:tc><w:tc>", "</w:tc></w:tr></w:tbl>")
        return _wrapped(b, paragraph, {"table": cell})

    numbering = (
        '<w:abstractNum w:abstractNumId="1"/>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    )
    return docx_of(
        "".join(map(block, blocks)),
        footnotes=part("w:footnotes", "".join(notes)),
        numbering=part("w:numbering", numbering),
    )


def pptx(blocks):
    looks = {
        "raised": ' baseline="30000"',
        "lowered": ' baseline="-8000"',
        "struck": ' strike="sngStrike"',
        "underlined": ' u="sng"',
        "double": ' strike="dblStrike"',
    }

    def run(r):
        font = f'<a:latin typeface="{r.look}"/>' * (r.look in ("symbol", "wingdings"))
        settings = "" if font else _settings(r, looks)
        return f"<a:r><a:rPr{settings}>{font}</a:rPr><a:t>{escape(r.text)}</a:t></a:r>"

    def shape(b):
        kind, depth, runs = b if isinstance(b, Nested) else ("", 0, b)
        level = f'<a:pPr lvl="{depth - 1}"><a:buChar char="•"/></a:pPr>' * (kind == "list")
        text = f"<a:p>{level}{''.join(map(run, runs))}</a:p>"
        if kind != "table":
            return f"<p:sp><p:txBody>{text}</p:txBody></p:sp>"
        table = f"<a:tbl><a:tr><a:tc/><a:tc><a:txBody>{text}</a:txBody></a:tc></a:tr></a:tbl>"
        return f"{'<p:grpSp>' * depth}<p:graphicFrame>{table}</p:graphicFrame>" + (
            "</p:grpSp>" * depth
        )

    return pptx_of("".join(map(shape, blocks)))


def xlsx(blocks):
    looks = {
        "raised": '<vertAlign val="superscript"/>',
        "lowered": '<vertAlign val="subscript"/>',
        "struck": "<strike/>",
        "underlined": "<u/>",
        "double": '<strike val="1"/>',
        "symbol": '<rFont val="Symbol"/>',
        "wingdings": '<rFont val="Wingdings"/>',
    }
    strings = [
        "".join(
            f"<r><rPr>{_settings(r, looks)}</rPr><t>{escape(r.text)}</t></r>"
            for r in (b.runs if isinstance(b, Nested) else b)
        )
        for b in blocks
    ]
    rows = "".join(
        f'<row><c t="inlineStr"><is>{string}</is></c></row>'
        if n % 2
        else f'<row><c t="s"><v>{n}</v></c></row>'
        for n, string in enumerate(strings)
    )
    shared = "".join(f"<si>{string}</si>" for string in strings)
    return xlsx_of(f"<sheetData>{rows}</sheetData>", strings=shared)


def _odf_blocks(blocks):
    def run(r):
        text = escape(r.text)
        if r.look == "note":
            return (
                "<text:note><text:note-citation>7</text:note-citation>"
                f"<text:note-body><text:p>{text}</text:p></text:note-body></text:note>"
            )
        for look in r.look.split():
            text = f'<text:span text:style-name="{look}">{text}</text:span>'
        return text

    around = {
        "list": ("<text:list><text:list-item>", "</text:list-item></text:list>"),
        "table": (
            "<table:table><table:table-row><table:table-cell/><table:table-cell>",
            "</table:table-cell></table:table-row></table:table>",
        ),
    }
    return [
        _wrapped(b, lambda runs: f"<text:p>{''.join(map(run, runs))}</text:p>", around)
        for b in blocks
    ]


def odt(blocks):
    return odf_of("text", "".join(_odf_blocks(blocks)))


def odp(blocks):
    box = f"<draw:text-box>{''.join(_odf_blocks(blocks))}</draw:text-box>"
    return odf_of("presentation", f"<draw:page><draw:frame>{box}</draw:frame></draw:page>")


def ods(blocks):
    rows = "".join(
        f"<table:table-row><table:table-cell>{block}</table:table-cell></table:table-row>"
        for block in _odf_blocks(blocks)
    )
    return odf_of("spreadsheet", f'<table:table table:name="A">{rows}</table:table>')


def rtf(blocks):
    looks = {
        "raised": r"\super",
        "lowered": r"\sub",
        "underlined": r"\ul",
        "struck": r"\strike",
        "double": r"\striked1",
        "symbol": r"\f1",
        "wingdings": r"\f2",
        "hidden": r"\v",
    }

    def run(r):
        units = memoryview(r.text.encode("utf-16")[2:]).cast("h")
        text = "".join(chr(u) if 32 <= u < 123 and u != 92 else rf"\u{u}\'3f" for u in units)
        if r.look == "note":
            return rf"{{\super\chftn{{\footnote\pard\plain{{\super\chftn}} {text}}}}}"
        return rf"{{\lang9{_settings(r, looks)} {text}}}"

    def block(b):
        kind, depth, runs = b if isinstance(b, Nested) else ("", 0, b)
        text = "".join(map(run, runs))
        if kind != "table":
            return r"\pard" + rf"\ls1\ilvl{depth - 1}" * bool(depth) + rf"{text}\par"
        for level in range(depth, 1, -1):
            row = r"\nestcell{\*\nesttableprops\trowd\cellx90\nestrow}{\nonesttables\par}"
            text = rf"\pard\intbl\itap{level}{text}{row}\pard\intbl\itap{level - 1}"
        return rf"\trowd\cellx50\cellx100\pard\intbl\cell{text}\cell\row"

    return rtf_of("".join(map(block, blocks)))
