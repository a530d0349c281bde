"""The words that icons, controls, drawings and embedded frames stand for."""

import re

from lxml.html import HtmlElement

from gatework.sources.markup.elements import CHOSEN, UNREAD, names, replace_content

TAGS = frozenset({"img", "input", "select", "textarea", "svg", "i", "iframe", "embed", "object"})

_EMBEDDED = re.compile(
    r"\.(pdf|docx?|xlsx?|pptx?)(?:$|[?#])"
    r"|//[\w.]*?(datawrapper|flourish|flo\.uri|infogram|tableau|gist\.github|codepen|docs\.google)\.",
    re.IGNORECASE,
)
_EMOJI = re.compile(r"[^\w\s\x00-\x7f]{1,8}")
_TICK = re.compile(r"[ -](check|checkmark|tick|yes)[ -]")
_CROSS = re.compile(r"[ -](x|xmark|times|cross|close|no)[ -]")
# A box that opens a menu, a tab or a side note answers nothing.
_SWITCH = re.compile(r"toggle|switch|menu|nav|collaps|expand|spoiler|(?<![a-z])tab(?!le)", re.I)
_TYPED = ("text", "number", "date", "time", "datetime-local", "month", "week", "tel", "url", "")
_MIN_LABELS = 2


def write(element: HtmlElement) -> None:
    """Put its words in the element's place. A picture that has none stays as it is."""
    tag = element.tag
    if tag in ("iframe", "embed", "object"):
        embedded = _EMBEDDED.search(element.get("src") or element.get("data") or "")
        replace_content(element, "span", "")
        if embedded:
            element.set(UNREAD, (embedded[1] or "").upper() or embedded[2])
    elif tag == "textarea":
        # Sites keep templates in these, and hide them by a style sheet.
        is_shown = element.get("readonly") is not None or "<" not in (element.text or "")
        replace_content(element, "pre", (element.text or "") * is_shown)
    elif tag in ("input", "select"):
        value = element.get(CHOSEN) or _value(element)
        replace_content(element, "label" if value else "span", value)
    elif tag == "svg" and len(labels := _labels(element)) >= _MIN_LABELS:
        replace_content(element, "pre", "\n".join(labels))
    elif _fills_a_cell(element):
        _write_cell(element)
    elif tag == "svg" or _EMOJI.fullmatch(element.get("alt", "")):
        replace_content(element, "span", element.get("alt", ""))


def _value(field: HtmlElement) -> str:
    kind = field.get("type", "").lower()
    if kind not in ("checkbox", "radio"):
        return field.get("value", "") if kind in _TYPED else ""
    if any(_SWITCH.search(field.get(name, "")) for name in ("class", "id", "name")):
        return ""
    return "☐ " if field.get("checked") is None else "☑ "


def _labels(drawing: HtmlElement) -> list[str]:
    parts = drawing.iter("text", "foreignobject", "foreignObject")
    return [label for part in parts if (label := " ".join(" ".join(part.itertext()).split()))]


def _fills_a_cell(icon: HtmlElement) -> bool:
    """Whether it is all of a value, under a column's heading."""
    cell = next(icon.iterancestors("td"), None)
    if cell is None or cell.text_content().strip() != icon.text_content().strip():
        return False
    return bool(cell.xpath("ancestor::table[1]/*/tr/th"))


def _write_cell(icon: HtmlElement) -> None:
    given = (icon.get(name, "") for name in ("alt", "aria-label", "title"))
    text = next(filter(str.strip, (*given, icon.findtext("title") or "")), "")
    text = text or ("✓" if _TICK.search(names(icon)) else "✗" if _CROSS.search(names(icon)) else "")
    if text:
        replace_content(icon, "span", text)
    elif icon.tag == "svg":
        replace_content(icon, "span", "\ufffd")
        icon.set(UNREAD, "SVG")
