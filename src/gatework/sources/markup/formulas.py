"""Formulas as TeX between dollars, whichever program drew them."""

import json
import re
from itertools import chain
from urllib.parse import unquote, unquote_plus

from lxml.html import HtmlElement

from gatework.sources import inline_notation
from gatework.sources.markup import mathml
from gatework.sources.markup.elements import BLOCKS, FORMULA, UNREAD, remove, replace_content

# Each of these draws one formula, often twice: for the eye, and for a screen reader.
_FRAME = re.compile(
    r"(?<!\S)(katex(-display)?|mwe-math-element|MathJax(_(SVG|CHTML))?(_Display)?|MJXc-display"
    r"|latex-rendered|ztext-math|hurmet-tex|ltx_Math|katex--(inline|display))(?!\S)"
)
_MATHJAX_2 = re.compile(r"MathJax|MJX|mjx-chtml")
_SIGNS = ("math", "MathJax", "<MATH", "atex", "-tex=", '"tex"', "formula", "equation", "cht=tx")
_CANDIDATES = (
    "//*[self::math or self::d-math or self::mjx-container or self::img or contains(@class, 'atex')"
    " or contains(@class, 'ath') or contains(@class, '-tex') or contains(@class, 'MJX')"
    " or @data-tex or @data-latex or @data-formula or @data-math]"
)
_SOURCES = ("data-tex", "data-latex", "data-formula", "data-math", "data-entry", "alttext")
# Substack's.
_IN_JSON = re.compile(r'"persistentExpression"\s*:\s*("(?:[^"\\]|\\["\\/nrt]|\\u[0-9a-f]{4})*")')
_IS_TEX = re.compile("tex$", re.IGNORECASE)
_DISPLAY = re.compile(r"(?i)[-_]display|math-(element-)?block|block-equation")
_PICTURE_CLASS = re.compile(
    r"(?<!\S)(latex|tex|math|equation|mwe-math-fallback\S*|ql-img\S*)(?!\S)"
)
_PICTURE_ADDRESS = re.compile(
    r"(?:/latex\.php\?latex=|/equation\?tex=|/math\?formula=|[?&]cht=tx\b.*?&chl=)([^&]+)"
    r"|codecogs\.com/\w+\.(?:latex|image)\?(.+)"
)
_FENCED = re.compile(r"\s*(?:\$\$(.*)\$\$|\\\[(.*)\\\]|\$(.*)\$|\\\((.*)\\\))\s*", re.DOTALL)
_TYPED = re.compile(
    r"\\\((?P<inline>(?:(?!\\[()]).){1,2000})\\\)|\\\[(?P<display>(?:(?!\\[\[\]]).){1,5000})\\\]",
    re.DOTALL,
)
_HOLDS_TYPED = r"//body//text()[contains(., '\(') or contains(., '\[')]"
_LITERAL = {"pre", "code", "kbd", "samp", "script", "textarea"}


def rewrite(root: HtmlElement, markup: str) -> None:
    # Looking for words in the markup is far quicker than searching the tree.
    if any(word in markup for word in _SIGNS):
        _from_elements(root)
    for text in root.xpath(_HOLDS_TYPED) if "\\(" in markup or "\\[" in markup else ():
        _from_text(text.getparent(), is_tail=text.is_tail)


def _from_elements(root: HtmlElement) -> None:
    for script in root.xpath("//script[starts-with(@type, 'math/')]"):
        _from_script(script)
    done: set[HtmlElement] = set()
    for element in root.xpath(_CANDIDATES):
        if element not in done and _is_formula(element):
            done.update(element.iter())
            _write(element, _tex_of(element), display=_is_display(element))


def _from_script(script: HtmlElement) -> None:
    """MathJax 2 keeps the source in a script, after its preview and its drawing."""
    drawn = []
    for before in script.itersiblings(preceding=True):
        if (before.tail or "").strip() or not _MATHJAX_2.search(before.get("class", "")):
            break
        drawn.append(before)
    kind, tex = script.get("type", ""), script.text or ""
    # Where the source is MathML or AsciiMath, or was not saved, the drawing has MathML.
    if not (kind.startswith("math/tex") and tex.strip()):
        if not drawn:
            _write(script, None, display=False)
        return
    for before in drawn:
        remove(before)
    # Kramdown wraps it so.
    _write(script, re.sub(r"%\s*<!\[CDATA\[|%\s*\]\]>", "", tex), display="display" in kind)


def _is_formula(element: HtmlElement) -> bool:
    classes = element.get("class", "")
    if element.tag == "img":
        pictured = _PICTURE_CLASS.search(classes) or element.get("eeimg")
        return bool((pictured and element.get("alt")) or _in_address(element))
    if element.tag in ("math", "mjx-container", "d-math") or _FRAME.search(classes):
        return True
    # Such an attribute on a whole section is a site's own switch.
    stated = any(element.get(name) for name in _SOURCES[:4])
    return stated and element.find(".//p") is None


def _tex_of(element: HtmlElement) -> str | None:
    """Return the author's own TeX if the page has it, or else TeX made from the MathML."""
    annotations = (e for e in element.iter("annotation") if _IS_TEX.search(e.get("encoding", "")))
    sources = chain(
        (annotation.text_content() for annotation in annotations),
        (part.get(name, "") for part in element.iter() for name in _SOURCES),
        (json.loads(s, strict=False) for s in _IN_JSON.findall(element.get("data-attrs", ""))),
        (_in_address(image) or image.get("alt", "") for image in element.iter("img")),
    )
    if tex := next(filter(str.strip, sources), ""):
        return tex
    if (math := next(element.iter("math"), None)) is not None:
        try:
            return mathml.to_tex(math)
        except mathml.Unknown:
            return None
    # KaTeX as some blogs save it: the MathML's tags are gone, and the TeX is its last line.
    for flattened in element.find_class("katex-mathml"):
        if lines := re.split(r"\s{2,}|\n", flattened.text_content().strip())[1:]:
            return lines[-1]
    return (element.text or "") if len(element) == 0 else None


def _in_address(image: HtmlElement) -> str:
    found = _PICTURE_ADDRESS.search(image.get("src", ""))
    if not found:
        return ""
    return unquote_plus(found[1]) if found[1] else unquote(found[2]).replace("&space;", " ")


def _is_display(element: HtmlElement) -> bool:
    if element.tag in BLOCKS or _DISPLAY.search(element.get("class", "")):
        return True
    shown = (e.get("display") for e in element.iter("math", "mjx-container"))
    return any(way in ("block", "true") for way in shown)


def _write(element: HtmlElement, tex: str | None, *, display: bool) -> None:
    if tex is None:
        replace_content(element, "span", "\ufffd")
        element.set(UNREAD, "formula")
        return
    if fenced := _FENCED.fullmatch(tex):
        tex, display = fenced[fenced.lastindex or 0], display or (fenced.lastindex or 0) < 3
    printable = "".join(
        c for c in tex if c.isprintable() or c == "\n" or (c.isspace() and c > "\x1f")
    )
    tag = element.tag if element.tag in ("td", "th", "li") else "p" if display else "span"
    replace_content(
        element, tag, inline_notation.formula(printable, display=display and tag == "p")
    )
    element.set(FORMULA, "")


def _from_text(element: HtmlElement, *, is_tail: bool) -> None:
    """TeX that was saved before a script drew it."""
    around = [*([] if is_tail else [element]), *element.iterancestors()]
    if not any(e.tag in _LITERAL or e.get(FORMULA) is not None for e in around):
        side = "tail" if is_tail else "text"
        setattr(element, side, _TYPED.sub(_in_dollars, getattr(element, side)))


def _in_dollars(found: re.Match[str]) -> str:
    return inline_notation.formula(
        found["inline"] or found["display"], display=bool(found["display"])
    )
