"""Rewrites DrawingML, in which slides, charts and SmartArt keep their text."""

from collections.abc import Iterator

from lxml import etree

from gatework.sources import symbol_fonts
from gatework.sources.formats.office import style_markers
from gatework.sources.formats.office.elements import (
    Element,
    attribute,
    integer,
    local,
    prefix,
    relation_id,
)
from gatework.sources.formats.office.findings import Findings
from gatework.sources.formats.office.packages import Package


def prepare(package: Package, owner: str, root: Element, found: Findings) -> None:
    """Rewrite the charts and SmartArt that `root` shows."""
    related = package.related(owner)
    # Newer kinds of chart, such as waterfalls, which come with a picture for older programs.
    found.unknown.update(link.kind for link in related.values() if link.kind == "chartEx")
    for element in root.iter("{*}chart", "{*}relIds"):
        link = related.get(attribute(element, "dm") or relation_id(element))
        if link is None or link.kind == "chartEx" or link.name in package.changed:
            continue
        with package.edited(link.name) as part:
            for paragraph in part.iter("{*}p"):
                flag_runs(paragraph, [], found)
                # The parser joins a box's paragraphs and lines with nothing between them.
                for end in (*paragraph.iterfind("{*}br"), paragraph):
                    etree.SubElement(end, f"{prefix(paragraph)}t").text = " "
            if local(element) == "chart":
                _tabulate(part, found)


def flag_runs(paragraph: Element, inherited: list[Element], found: Findings) -> None:
    """Flag a paragraph's runs. `inherited` are the settings that they fall back on, in order."""
    for run in paragraph.iterchildren("{*}r", "{*}fld"):
        if (text := run.find("{*}t")) is None or not text.text:
            continue
        layers = [*run.iterchildren("{*}rPr"), *inherited]
        words = symbol_fonts.read(text.text, _font(layers, "latin"))
        if not words.isascii():
            words = style_markers.private_signs(words, _font(layers, "sym"))
        # Any offset makes PowerPoint set the text small.
        look = style_markers.script(integer(_setting(layers, "baseline").removesuffix("%")))
        if _setting(layers, "strike") in ("sngStrike", "dblStrike"):
            look |= style_markers.STRUCK
        if _setting(layers, "u") not in ("", "none"):
            look |= style_markers.UNDERLINED
        found.pieces.append(words)
        text.text = style_markers.flagged(words, look)


def _setting(layers: list[Element], name: str) -> str:
    return next(filter(None, (layer.get(name) for layer in layers)), "")


def _font(layers: list[Element], kind: str) -> str:
    return _setting([f for layer in layers for f in layer.iterchildren(f"{{*}}{kind}")], "typeface")


def _tabulate(chart: Element, found: Findings) -> None:
    """Restate a chart as the parser expects: one title, and series with the same categories.

    It would skip other titles and scatter plots, and move figures up into empty cells.
    """
    c = prefix(chart)
    axis = chart.find(f".//{c}catAx/{c}title")
    series = [
        (ser.findtext(f"{c}tx//{c}v") or "", dict(_points(ser))) for ser in chart.iter(f"{c}ser")
    ]
    rows = sorted({row for _, points in series for row in points})
    texts = [t for t in chart.iter(f"{c}title", f"{c}dLbl", f"{c}dispUnits") if t is not axis]
    corner = _label(axis) if axis is not None else ""
    labels = [*map(_label, texts), "" if rows else corner]
    chart.clear()
    etree.SubElement(chart, f"{c}title").text = "; ".join(filter(None, labels))
    etree.SubElement(etree.SubElement(chart, f"{c}catAx"), f"{c}title").text = corner
    for name, points in series:
        ser = etree.SubElement(chart, f"{c}ser")
        for kind, values in (
            ("tx", [name]),
            ("cat", [category for _, category in rows]),
            ("val", [points.get(row, "") for row in rows]),
        ):
            holder = etree.SubElement(ser, c + kind)
            for value in values:
                etree.SubElement(holder, f"{c}v").text = value
        found.pieces += points.values()


def _label(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter("{*}t", "{*}v")).strip()


def _points(series: Element) -> Iterator[tuple[tuple[int, str], str]]:
    """Yield each figure with its place and category."""
    categories: dict[int, str] = {}
    for index, name in _values(series, "{*}cat", "{*}xVal"):
        # Of categories on several levels, the innermost come first.
        categories[index] = f"{name} {categories.get(index, '')}".strip()
    values = dict(_values(series, "{*}val", "{*}yVal"))
    for index, size in _values(series, "{*}bubbleSize"):
        values[index] = f"{values.get(index, '')} ({size})"
    for index in categories.keys() | values.keys():
        category = categories.get(index, "") if categories else str(index + 1)
        yield (index, category), values.get(index, "")


def _values(series: Element, *kinds: str) -> Iterator[tuple[int, str]]:
    for holder in series.iterchildren(*kinds):
        for place, point in enumerate(holder.iter("{*}pt")):
            yield integer(point.get("idx"), place), point.findtext("{*}v") or ""
