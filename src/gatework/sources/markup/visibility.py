"""What a page does not show as text: scripts, controls, hidden parts and ruby readings."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from gatework.sources.markup.elements import (
    HEADINGS,
    REVEALED,
    UNREAD,
    names,
    remove,
    replace_content,
)

_SILENT = {
    *("script", "head", "title", "select", "textarea", "datalist", "rt", "rp", "rtc"),
    *("video", "audio", "canvas", "map", "noembed", "noframes"),
}
_HIDDEN_STYLE = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_HIDDEN_CLASS = re.compile(
    r"(?<!\S)(hidden|invisible|d-none|is-hidden|sr-only|visually-?hidden|screen-reader-(text|only)"
    r"|mw-editsection|headerlink)(?!\S)"
)
_SHOWN_WHEN_WIDE = re.compile(r"(sm|md|lg|xl)[:-](block|flex|inline|grid|table)")
# What a click opens is part of the text. React sends the late parts of a page hidden, as S:1.
_FOLDED = re.compile(
    r"[ -](callout-content|accordion|collaps(e|ible)|spoiler|tab-?(pane|panel|content)|faq|toggle"
    r"|(read|show)-?more|more-(text|content))[ -]"
)
_STREAMED = re.compile(r"S:[0-9a-f]+")
_EMBEDDED_DOCUMENT = re.compile(r"\.(pdf|docx?|xlsx?|pptx?)(?:$|[?#])", re.IGNORECASE)
_EMOJI = re.compile(r"[^\w\s\x00-\x7f]{1,8}")


def prune(root: HtmlElement) -> None:
    """Take out all under `root` that is not shown, and write the signs that controls show."""
    waiting = list(root)
    while waiting:
        element = waiting.pop()
        tag = element.tag
        if tag in _SILENT or is_hidden(element):
            remove(element)
        elif tag in ("img", "input", "svg", "iframe", "embed", "object"):
            _stand_in(element)
        elif tag in ("noscript", "dialog", "button") and not _is_shown(element):
            remove(element)
        else:
            waiting.extend(element)


def is_hidden(element: HtmlElement) -> bool:
    if not _hides(element.get("class"), element.get("style"), element.get("hidden")):
        return False
    return not (
        element.get(REVEALED) is not None
        # The hidden plus of 1½ keeps the two figures apart.
        or element.text == "+"
        or element.get("role") in ("tabpanel", "region")
        or _FOLDED.search(names(element))
        or _STREAMED.fullmatch(element.get("id", ""))
    )


@lru_cache(maxsize=4096)
def _hides(classes: str | None, style: str | None, hidden: str | None) -> bool:
    if classes and _HIDDEN_CLASS.search(classes) and not _SHOWN_WHEN_WIDE.search(classes):
        return True
    return hidden not in (None, "until-found") or bool(style and _HIDDEN_STYLE.search(style))


def _is_shown(element: HtmlElement) -> bool:
    if element.get(REVEALED) is not None:
        return True
    parent = element.getparent()
    if element.tag != "button" or parent is None:
        return False
    # A button may be a word of its sentence, or the question that opens an answer.
    if parent.tag in HEADINGS:
        return parent.text_content().strip() == element.text_content().strip()
    return bool((element.tail or "").strip()) or element.text_content().strip().endswith(
        ("?", "？")
    )


def _stand_in(element: HtmlElement) -> None:
    tag, text = element.tag, ""
    address = element.get("src") or element.get("data") or ""
    embedded = tag in ("iframe", "embed", "object") and _EMBEDDED_DOCUMENT.search(address)
    if tag == "img" and _EMOJI.fullmatch(alt := element.get("alt", "")):
        text = alt
    elif tag == "img":
        return
    elif (
        tag == "input" and element.get("type") == "checkbox" and element.get("disabled") is not None
    ):
        text = "☐ " if element.get("checked") is None else "☑ "
    replace_content(element, "span", text)
    if embedded:
        element.set(UNREAD, embedded[1].upper())
