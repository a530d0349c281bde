"""What a page does not show as text: scripts, controls, hidden parts and ruby readings."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from gatework.sources.markup import alt_text
from gatework.sources.markup.elements import (
    HEADINGS,
    REVEALED,
    names,
    remove,
)

_SILENT = {
    *("script", "head", "title", "datalist", "rt", "rp", "rtc"),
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


def prune(root: HtmlElement) -> None:
    """Take out all under `root` that is not shown, and write the signs that controls show."""
    waiting = list(root)
    while waiting:
        element = waiting.pop()
        tag = element.tag
        if tag in _SILENT or is_hidden(element):
            remove(element)
        elif tag in alt_text.TAGS and (tag != "i" or not element.text_content()):
            alt_text.write(element)
        elif tag in ("noscript", "dialog", "button") and not _is_shown(element):
            remove(element)
        else:
            waiting.extend(element)


def is_hidden(element: HtmlElement) -> bool:
    if not _hides(element.get("class"), element.get("style"), element.get("hidden")):
        return False
    return not (
        element.get(REVEALED) is not None
        # What is drawn as a fraction has its signs only for screen readers.
        or element.text in ("+", "/", "⁄")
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
