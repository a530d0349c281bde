"""Footnotes in one shape: [3] in the text, and [3] at the start of the note."""

import re
from itertools import takewhile
from urllib.parse import unquote

from lxml.html import Element, HtmlElement

from gatework.sources import inline_notation
from gatework.sources.markup.elements import (
    BLOCKS,
    HEADINGS,
    NOTE,
    NOTE_MARK,
    REVEALED,
    block_of,
    names,
    remove,
    replace_content,
)
from gatework.sources.markup.styles import look_of

_LABEL = re.compile(
    r"\s*[\[(［（【]?\s*((?:note |nb |注 ?)?\d{1,4}|[a-z]{1,2}|[ivx]+|[*†‡§]+)\W{0,2}"
)
_NOTE_NAME = re.compile(r"(foot|end|side)-?note|noteref|\b(fn|ftn|fnref|ftnt|cite)(?![a-z])")
# The last two are the link beside a heading.
_WAY_BACK = re.compile(r"[\s\ufe0e\ufe0f]*[↩↵⤴↑^#¶][\s\ufe0e\ufe0f]*|\s*↩\W*\d+\s*")
_WAY_BACK_NAME = re.compile("back-?(ref|link)|reversefootnote|footnote-(back|return)")
_SIDENOTE = re.compile(
    r" (side-?note|margin-?note|(inline-)?footnote|\S*footnote-(content|note|text)|refbody"
    r"|ltx-note-outer) "
)


def rewrite(root: HtmlElement) -> None:
    links = root.xpath("//a[contains(@href, '#')] | //sup//a[@href] | //a[@href][sup]")
    marks = [(link, label) for link in links if (label := _label(link))]
    for element in root.xpath("//a[contains(@href, '#')] | //span[contains(@class, 'backlink')]"):
        if _is_way_back(element):
            remove(element)
    targets = _targets(root) if marks else {}
    for link, label in marks:
        if link.get(NOTE_MARK) is None and link.getparent() is not None:
            key = unquote(link.get("href", "").partition("#")[2])
            _write_mark(link, label, key)
            if (target := targets.get(key)) is not None:
                _write_note(target, link, label, key)
    for note in list(root.iter("span", "small", "d-footnote")):
        if note.tag == "d-footnote" or (note.get("class") and _SIDENOTE.search(names(note))):
            _move_out(note)


def _label(link: HtmlElement) -> str:
    found = _LABEL.fullmatch(text := link.text_content().strip())
    if not found:
        return ""
    parent = link.getparent()
    around = [link, *link, *([] if parent is None else [parent])]
    said = f"{names(link)} {link.get('role')} {link.get('epub:type')} {link.get('href')}".lower()
    is_raised = any(look_of(e).script == "sup" for e in around)
    is_named = found[1][-1:].isdigit() and _NOTE_NAME.search(said)
    return found[1] if is_raised or is_named or text.startswith("[") else ""


def _is_way_back(element: HtmlElement) -> bool:
    text = element.text_content()
    if _WAY_BACK.fullmatch(text):
        return True
    named = _WAY_BACK_NAME.search(f"{names(element)} {element.get('role')}")
    # Some programs make the note's own number the link back.
    return bool(named) and len(text) < 40 and not _LABEL.fullmatch(text)


def _targets(root: HtmlElement) -> dict[str, HtmlElement]:
    found = reversed(root.xpath("//body//*[@id] | //a[@name]"))
    return {key: element for element in found for key in map(element.get, ("id", "name")) if key}


def _write_mark(link: HtmlElement, label: str, key: str) -> None:
    parent = link.getparent()
    if parent is not None and look_of(parent).script:
        if len(parent) == 1 and not re.search(r"\w", f"{parent.text or ''}{link.tail or ''}"):
            parent.text = link.tail = None
        parent.tag = "span"
        parent.attrib.clear()
    replace_content(link, "span", inline_notation.note_mark(label))
    link.set(NOTE_MARK, key)


def _write_note(target: HtmlElement, mark: HtmlElement, label: str, key: str) -> None:
    note = block_of(target)
    # A link from a note back to its mark, or to a section, leads to no note.
    if target.get(NOTE_MARK) is not None or note.tag in HEADINGS or note in mark.iterancestors():
        return
    if note.tag == "body" or (note.get(NOTE) is not None and note is target):
        return
    if note is target or not target.text_content().strip():
        _start_with(note, label, key)
    elif _is_own_label(target.text_content(), label):
        _make_label(target, label)
        _join_next(target, note)
    elif target.tag == "a" or not _starts(note, target):
        return
    else:
        _start_with(note, label, key)
    note.set(NOTE, key)
    for element in (note, *note.iterancestors()):
        if element is note or _NOTE_NAME.search(names(element)):
            element.set(REVEALED, "")


def _is_own_label(text: str, label: str) -> bool:
    found = _LABEL.fullmatch(text.strip())
    return bool(found and found[1] == label)


def _starts(note: HtmlElement, part: HtmlElement) -> bool:
    return note.text_content().strip().startswith(part.text_content().strip())


def _make_label(element: HtmlElement, label: str) -> None:
    replace_content(element, "span", f"{inline_notation.note_mark(label)} ")
    element.set(NOTE_MARK, "")
    element.tail = re.sub(r"^\s*[.:)](?!\d)", "", element.tail or "")
    parent = element.getparent()
    if parent is not None and parent.tag == "sup":
        parent.tag = "span"


def _start_with(note: HtmlElement, label: str, key: str) -> None:
    first = next(iter(note.xpath(".//text()[normalize-space()]")), None)
    if first is None:
        return
    holder = first.getparent()
    around = takewhile(lambda e: e is not note, (holder, *holder.iterancestors()))
    labels = [e for e in around if _is_own_label(e.text_content(), label)]
    if labels and not first.is_tail:
        _make_label(labels[-1], label)
        _join_next(labels[-1], note)
        return
    rest = re.sub(rf"^\s*(\[{re.escape(label)}\]|{re.escape(label)}[.:)](?!\d))", "", first)
    if not first.is_tail and holder is not note and holder.tag not in BLOCKS:
        holder.addprevious(start := Element("span"))
        start.text, holder.text = f"{inline_notation.note_mark(label)} ", rest
    else:
        setattr(
            holder,
            "tail" if first.is_tail else "text",
            f"{inline_notation.note_mark(label)} {rest}",
        )


def _join_next(label: HtmlElement, note: HtmlElement) -> None:
    """A label that stands before the note's first paragraph moves into it."""
    following = label.getnext()
    if following is not None and following.tag in BLOCKS and not (label.tail or "").strip():
        while len(following) and following[0].tag in BLOCKS and not (following.text or "").strip():
            following = following[0]
        following.text = (label.text or "") + (following.text or "")
        label.text = None


def _move_out(note: HtmlElement) -> None:
    """A note that is written inside its sentence goes after that paragraph."""
    paragraph = block_of(note)
    text = note.text_content().strip()
    if not text or _LABEL.fullmatch(text) or paragraph.text_content().strip().startswith(text):
        return
    mark = note.getprevious()
    if mark is not None and not mark.tail and mark.tag == "sup":
        replace_content(mark, "span", inline_notation.note_mark(mark.text_content()))
    last = paragraph
    while (following := last.getnext()) is not None and following.get(NOTE) == "":
        last = following
    remove(note)
    note.tail = None
    for number in note.find_class("ltx_tag_note"):
        remove(number)
    if len(marks := note.find_class("ltx_note_mark")) == 1:
        _make_label(marks[0], marks[0].text_content())
    note.tag = "p"
    note.attrib.clear()
    note.set(NOTE, "")
    if paragraph.tag == "p":
        last.addnext(note)
    else:
        paragraph.append(note)
