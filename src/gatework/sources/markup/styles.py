"""The little of CSS that changes what text says: raised, lowered, struck, or in a symbol font."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from lxml.html import HtmlElement

from gatework.sources import symbol_fonts
from gatework.sources.markup.elements import BLOCKS, SHEET_STYLE

_DECLARATION = re.compile(r"(?<![\w-])([\w-]+)\s*:\s*([^;!]*[^;!\s])")
_LENGTH = re.compile(r"(-?\d*\.?\d+)(%|[a-z]+)")
_TRANSLATED = re.compile(r"translatey\(([^()]*)\)")
# How many of each unit make an em, in text of the usual size.
_PER_EM = {"em": 1, "rem": 1, "ex": 2, "%": 100, "px": 16, "pt": 12}
_SMALL = re.compile(r"smaller|xx?-small|[4-8]\d(?:\.\d+)?%|0?\.[4-8]\d*r?em")
_FIGURE = re.compile(r"[-−–+]?\d{1,3}[-−+]?|[oO]")
# A saved page seldom has its style sheets, so the usual names stand in for them.
_CLASS_SCRIPTS = dict.fromkeys(("sup", "super", "superscript", "align-super"), "sup")
_CLASS_SCRIPTS |= dict.fromkeys(("subscript", "align-sub"), "sub")
_STRUCK_CLASSES = {"line-through", "strikethrough", "strike", "text-decoration-line-through"}
_APART = re.compile(r"display\s*:\s*(block|table-cell|list-item)")
_APART_CLASSES = {"block", "d-block", "frac", "sfrac", "tion", "fraction"}
_SPREADS = re.compile(r"display\s*:\s*(inline-)?(flex|grid)")
_SPREADING_CLASSES = {"flex", "inline-flex", "d-flex", "grid"}


class Look(NamedTuple):
    script: Literal["sup", "sub", ""] = ""
    struck: bool = False
    font: str = ""
    underlined: bool = False
    # Whether it is set apart from its neighbours, and whether its children are from each other.
    apart: bool = False
    spreads: bool = False

    def within(self, outer: "Look") -> "Look":
        """Return what its text looks like inside `outer`, but for being raised or lowered."""
        underlined = self.underlined or outer.underlined
        return Look("", self.struck or outer.struck, self.font or outer.font, underlined)


PLAIN = Look()


def look_of(element: HtmlElement) -> Look:
    if not element.keys():
        return _look(str(element.tag), "", "", "", False)
    style = f"{element.get(SHEET_STYLE, '')};{element.get('style', '')}"
    is_figure = len(style) > 1 and bool(_FIGURE.fullmatch(element.text or ""))
    classes, face = element.get("class", ""), element.get("face", "")
    return _look(str(element.tag), style, classes, face, is_figure)


@lru_cache(maxsize=4096)
def _look(tag: str, style: str, classes: str, face: str, is_figure: bool) -> Look:
    style, named = style.lower(), classes.split()
    declared = {"font-size": "smaller"} if tag == "small" else {}
    declared.update(_DECLARATION.findall(style))
    font = face or declared.get("font-family", "")
    lines = " ".join(value for name, value in declared.items() if "text-decoration" in name)
    script = tag if tag in ("sup", "sub") else ""
    if not script and tag not in BLOCKS:
        by_class = (_CLASS_SCRIPTS[name] for name in named if name in _CLASS_SCRIPTS)
        script = _script(declared, is_figure) or next(by_class, "")
    return Look(
        "sup" if script == "sup" else "sub" if script else "",
        tag in ("del", "s", "strike")
        or "line-through" in lines
        or not _STRUCK_CLASSES.isdisjoint(named),
        font.strip() and (font if symbol_fonts.is_symbolic(font) else "other"),
        tag == "u" or (tag != "a" and ("underline" in lines or "underline" in named)),
        tag == "label" or bool(_APART.search(style) or _APART_CLASSES.intersection(named)),
        bool(_SPREADS.search(style) or _SPREADING_CLASSES.intersection(named)),
    )


def _script(declared: dict[str, str], is_figure: bool) -> str:
    aligned = declared.get("vertical-align", "")
    for keyword in (aligned, declared.get("font-variant-position")):
        if keyword in ("super", "sub"):
            return keyword[:3]
    size = declared.get("font-size", "")
    is_small = bool(_SMALL.fullmatch(size))
    rise = _ems(aligned) - _ems("".join(_TRANSLATED.findall(declared.get("transform", ""))))
    if declared.get("position") == "relative":
        rise += -_ems(declared.get("top", "")) or _ems(declared.get("bottom", ""))
    if is_figure and aligned in ("top", "text-top") and (is_small or 0 < _ems(size) < 0.7):
        return "sup"
    # Icons and badges are nudged too, so it takes smaller letters, or a figure that is far moved.
    if (is_small and rise) or (is_figure and 0.24 < abs(rise) < 1):
        return "sup" if rise > 0 else "sub"
    return ""


def _ems(length: str) -> float:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) / _PER_EM.get(found[2], 1) if found else 0.0
