"""How a run of a DOCX file looks, by its own settings and those of its styles."""

import re
from typing import NamedTuple

from gatework.sources import symbol_fonts
from gatework.sources.formats.office import style_markers
from gatework.sources.formats.office.elements import Element, attribute, is_true, local

_TOGGLES = ("strike", "dstrike", "vanish")
_OTHERS = ("vertAlign", "position", "u", "rStyle", "rFonts")
_SCRIPTS = {"superscript": style_markers.RAISED, "subscript": style_markers.LOWERED}
_POINTS = re.compile(r"(-?\d+(?:\.\d+)?)(pt)?")

_Settings = dict[str, str]


class Format(NamedTuple):
    look: int
    hidden: bool
    font: str
    """The font's name if it is a symbol font."""


class Styles:
    def __init__(self, root: Element, w: str) -> None:
        self._w = w
        self._read = [w + name for name in (*_TOGGLES, *_OTHERS)]
        self._by_id = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        self._usual = next(
            (
                name
                for name, style in self._by_id.items()
                if is_true(attribute(style, "default")) and attribute(style, "type") == "paragraph"
            ),
            "",
        )
        self._defaults = self._settings(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        self._known: dict[tuple[object, ...], Format] = {}

    def format(self, paragraph_style: str, properties: Element | None) -> Format:
        own = self._settings(properties)
        key = (paragraph_style, *own.items())
        if key not in self._known:
            outer = self._inherited(paragraph_style or self._usual)
            inner = self._inherited(own.get("rStyle", ""))
            # Set by both styles, a toggle is off again.
            undone = {t: "0" for t in _TOGGLES if is_true(outer.get(t)) and is_true(inner.get(t))}
            self._known[key] = _format(self._defaults | outer | inner | undone | own)
        return self._known[key]

    def _inherited(self, name: str) -> _Settings:
        settings: _Settings = {}
        seen = set()
        while name in self._by_id and name not in seen:
            seen.add(name)
            settings = self._settings(self._by_id[name].find("{*}rPr")) | settings
            name = attribute(self._by_id[name].find("{*}basedOn"), "val")
        return settings

    def _settings(self, properties: Element | None) -> _Settings:
        settings, w = {}, self._w
        for setting in properties.iterchildren(self._read) if properties is not None else ():
            if (name := local(setting)) != "rFonts":
                settings[name] = setting.get(f"{w}val", "1")
            elif font := setting.get(f"{w}asciiTheme") or setting.get(f"{w}ascii"):
                settings["font"] = font
        return settings


def _format(settings: _Settings) -> Format:
    look = _SCRIPTS.get(settings.get("vertAlign", ""), 0)
    if not look and (offset := _POINTS.fullmatch(settings.get("position", ""))):
        half_points = float(offset[1]) * (2 if offset[2] else 1)
        look = style_markers.by_position(half_points, style_markers.MIN_HALF_POINTS)
    if is_true(settings.get("strike")) or is_true(settings.get("dstrike")):
        look |= style_markers.STRUCK
    # Without a kind of line, the setting only gives a colour.
    if settings.get("u", "none") not in ("none", "1"):
        look |= style_markers.UNDERLINED
    font = settings.get("font", "")
    return Format(look, is_true(settings.get("vanish")), font * symbol_fonts.is_symbolic(font))
