"""Rewrites a PPTX file so that the parser gives what PowerPoint shows."""

import functools
from collections.abc import Callable, Iterator

from gatework.sources.formats.office import drawings
from gatework.sources.formats.office.elements import (
    Element,
    choose_alternatives,
    integer,
    is_true,
    local,
    relation_id,
    remove,
)
from gatework.sources.formats.office.findings import Findings
from gatework.sources.formats.office.packages import Package

_RUNNING = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_SHAPES = ("{*}sp", "{*}cxnSp", "{*}grpSp", "{*}graphicFrame", "{*}pic")
_MASTER_STYLES = {"title": "titleStyle", "ctrTitle": "titleStyle"}


def prepare(package: Package, found: Findings) -> None:
    main = package.part("", "officeDocument", "ppt/presentation.xml")
    related = package.related(main)

    @functools.cache
    def templates(layout: str) -> list[Element]:
        return [package.xml(layout), package.xml(package.part(layout, "slideMaster"))]

    for listed in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        if (slide := related.get(relation_id(listed))) is None:
            continue
        _rewrite(package, slide.name, templates, found)
        for kind, name in package.related(slide.name).values():
            if kind == "notesSlide":
                _rewrite(package, name, templates, found)
            elif kind == "comments":
                found.comments += sum(1 for _ in package.xml(name).iter("{*}cm", "{*}reply"))


def _rewrite(
    package: Package, name: str, templates: Callable[[str], list[Element]], found: Findings
) -> None:
    if name in package.changed:
        return
    with package.edited(name) as slide:
        # Equations come as a choice that requires a14.
        choose_alternatives(slide, {"a14"})
        for unseen in list(_unseen(slide)):
            remove(unseen)
        above = templates(package.part(name, "slideLayout"))
        for body in slide.iter("{*}txBody"):
            styles = [*body.iterfind("{*}lstStyle"), *_inherited(body.getparent(), above)]
            for paragraph in body.iterfind("{*}p"):
                level = next((integer(p.get("lvl")) for p in paragraph.iterfind("{*}pPr")), 0)
                path = f"{{*}}lvl{abs(level) + 1}pPr/{{*}}defRPr"
                inherited = [settings for style in styles for settings in style.iterfind(path)]
                drawings.flag_runs(paragraph, inherited, found)
        for embedded in slide.iter("{*}oleObj"):
            found.embedded(embedded.get("progId", ""))
        drawings.prepare(package, name, slide, found)


def _unseen(slide: Element) -> Iterator[Element]:
    for shape in slide.iter(*_SHAPES):
        if any(is_true(own.get("hidden")) for own in shape.iterfind("*/{*}cNvPr")) or any(
            place.get("type") in _RUNNING for place in shape.iterfind("*/*/{*}ph")
        ):
            yield shape
    for cell in slide.iter("{*}tc"):
        if is_true(cell.get("hMerge")) or is_true(cell.get("vMerge")):
            yield from cell.iterfind("{*}txBody")


def _inherited(shape: Element | None, templates: list[Element]) -> Iterator[Element]:
    """Yield the styles that a placeholder takes from its layout and master, nearest first."""
    if shape is None or local(shape) != "sp" or (own := shape.find("*/*/{*}ph")) is None:
        return
    for template, key, usual in zip(templates, ("idx", "type"), ("0", "body"), strict=True):
        for other in template.iter("{*}ph"):
            if other.get(key, usual) == own.get(key, usual):
                yield from next(other.iterancestors("{*}sp"), other).iterfind("*/{*}lstStyle")
    style = _MASTER_STYLES.get(own.get("type", ""), "bodyStyle")
    yield from templates[-1].iterfind(f"{{*}}txStyles/{{*}}{style}")
