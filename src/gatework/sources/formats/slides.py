"""Presentations, slide by slide, with the speaker's notes and the figures behind charts.

The parser runs all slides together. So it is given a copy of a PPTX file in which a divider
slide stands before each real one. Older formats have no slide numbers.
"""

import anydoc
from lxml import etree

from gatework.sources import failures, limits, place_labels
from gatework.sources.document_builder import DocumentBuilder
from gatework.sources.formats.office import packages, reader
from gatework.types import Document, Phrase

_PRESENTATION = "ppt/presentation.xml"
_RELATIONSHIPS = "ppt/_rels/presentation.xml.rels"
_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATED = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DIVIDER = "\U0010fffd" * 3
_DIVIDER_SLIDE = (
    f'<sld xmlns="{_SCHEMAS}/presentationml/2006/main" xmlns:a="{_SCHEMAS}/drawingml/2006/main">'
    f"<cSld><spTree><sp><txBody><a:p><a:r><a:t>{_DIVIDER}</a:t></a:r></a:p></txBody></sp>"
    "</spTree></cSld></sld>"
)
_PICTURE_SLIDES = Phrase(
    "These slides are mostly pictures, and what the pictures show was not read: {slides}.",
    "以下幻灯片主要是图片，图片中的内容未读取：{slides}。",
)


def read(data: bytes) -> Document:
    with packages.opened(data, "PPTX") as package:
        if _PRESENTATION in package.names:
            _divide(package)
        parsed = reader.Parsed(data, package, "pptx")
        title, author = package.property("title"), package.property("creator")
    slides: list[list[anydoc.Block]] = [[]]
    for block in parsed.blocks:
        if block.kind == "paragraph" and parsed.flat([block]) == _DIVIDER:
            slides.append([])
        else:
            slides[-1].append(block)
    out = DocumentBuilder()
    for number, slide in enumerate(slides):
        out.page(str(number or ""))
        parsed.compose(slide, out)
    parsed.compose_notes(out)
    text = out.text()
    gaps = reader.picture_gaps(parsed.blocks, text)
    if unread := [str(n) for n, slide in enumerate(slides) if n and _is_pictures(slide, parsed)]:
        gaps = (_PICTURE_SLIDES.fill(slides=", ".join(unread)),)
    document = out.document(
        parsed.method,
        title=out.opening_heading() or title,
        author=author,
        gaps=gaps + parsed.gaps(text),
    )
    return place_labels.pages_as("slide", document)


def _is_pictures(slide: list[anydoc.Block], parsed: reader.Parsed) -> bool:
    # The parser gives the speaker's notes as a quotation.
    shown = [block for block in slide if block.kind not in ("heading", "block_quote")]
    return reader.pictures(slide) > 0 and packages.outweigh(1, parsed.flat(shown))


def _divide(package: packages.Package) -> None:
    with package.edited(_PRESENTATION) as presentation, package.edited(_RELATIONSHIPS) as related:
        slides = presentation.findall("{*}sldIdLst/{*}sldId")
        if len(slides) > limits.MAX_PAGES:
            raise failures.TOO_MANY_PAGES(pages=len(slides), limit=limits.MAX_PAGES)
        for number, slide in enumerate(slides):
            name = f"divider{number}"
            slide.addprevious(etree.Element(slide.tag, {f"{{{_RELATED}}}id": name}))
            etree.SubElement(
                related,
                f"{{{_SCHEMAS}/package/2006/relationships}}Relationship",
                {"Id": name, "Type": f"{_RELATED}/slide", "Target": f"slides/{name}.xml"},
            )
            package.changed[f"ppt/slides/{name}.xml"] = _DIVIDER_SLIDE.encode()
