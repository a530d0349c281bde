"""How the text of an OpenDocument file looks, by its styles."""

import re
from typing import NamedTuple

from gatework.sources import symbol_fonts
from gatework.sources.formats.office import style_markers
from gatework.sources.formats.office.elements import Element, attribute, integer

# Text of full size that is moved by less than this is only being lined up.
_MIN_PERCENT = 12
_POSITION = re.compile(r"(super|sub|-?\d+(?:\.\d+)?)%?(?:\s+(\d+))?")


class Format(NamedTuple):
    script: int = 0
    struck: int = 0
    hidden: bool = False
    font: str = ""
    underlined: int = 0


class Styles:
    def __init__(self, *roots: Element) -> None:
        self._styles: dict[tuple[str, str], Element] = {}
        self._families = {}
        for root in roots:
            for face in root.iterfind("*/{*}font-face"):
                self._families[attribute(face, "name")] = attribute(face, "font-family")
            for style in root.iterfind("*/{*}style"):
                self._styles[attribute(style, "family"), attribute(style, "name")] = style
        self._known: dict[tuple[str, str, Format], Format] = {}

    def over(self, outer: Format, family: str, name: str) -> Format:
        """Return the format of text in this style, within text of the format `outer`."""
        key = (family, name, outer)
        if key not in self._known:
            chain: dict[str, Element] = {}
            while name not in chain and (family, name) in self._styles:
                chain[name] = self._styles[family, name]
                name = attribute(chain[name], "parent-style-name")
            for style in reversed(chain.values()):
                for settings in style.iterfind("{*}text-properties"):
                    outer = self._applied(settings, outer)
            self._known[key] = outer
        return self._known[key]

    def strikes_sometimes(self, name: str) -> bool:
        """Whether a cell's style turns into one that is struck, on some condition."""
        if (style := self._styles.get(("table-cell", name))) is None:
            return False
        applied = (attribute(rule, "apply-style-name") for rule in style.iterchildren("{*}map"))
        return any(self.over(Format(), "table-cell", other).struck for other in applied)

    def hides(self, sheet: Element) -> bool:
        style = self._styles.get(("table", attribute(sheet, "style-name")), sheet)
        return attribute(style.find("{*}table-properties"), "display") == "false"

    def _applied(self, settings: Element, outer: Format) -> Format:
        script, struck, hidden, font, underlined = outer
        if position := _POSITION.match(attribute(settings, "text-position")):
            offset = float({"super": 33, "sub": -33}.get(position[1], position[1]))
            script = style_markers.by_position(offset, _MIN_PERCENT)
            if position[1] in ("super", "sub") or integer(position[2], 100) < 100:
                script = style_markers.script(offset)
        if line := {attribute(settings, f"text-line-through-{n}") for n in ("style", "type")} - {
            ""
        }:
            struck = 0 if "none" in line else style_markers.STRUCK
        if under := attribute(settings, "text-underline-style"):
            underlined = 0 if under == "none" else style_markers.UNDERLINED
        if display := attribute(settings, "display"):
            hidden = display == "none"
        if name := attribute(settings, "font-name") or attribute(settings, "font-family"):
            family = self._families.get(name) or name
            font = family if symbol_fonts.is_symbolic(family) else ""
        return Format(script, struck, hidden, font, underlined)
