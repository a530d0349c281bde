"""A page cut into paragraphs, each with the measures that tell an article from the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from lxml.html import Element, HtmlElement

from gatework.sources.markup.elements import BLOCKS, FORMULA, HEADINGS, NOTE
from gatework.sources.markup.tables import holds_data

_WIDE = re.compile("[\u2e80-\u9fff\uac00-\ud7af][\u2e80-\u9fff\uac00-\ud7af]*")
# Both begin with a plain set of characters, to which `re` can skip.
_SENTENCE = re.compile(
    r"[。！？；.!?…](?:(?<=[。！？；])|(?<=\w.)[\"'”’»“)\]]*(?:\[\w+\])?(?: |$))"
)
_HOST = re.compile(r"(?:https?:)?//([\w.-]+)")
_MIN_PROSE_SIZE = 50
_LONG_SIZE = 160


@dataclass(eq=False)
class Block:
    """An element with text and no block inside it, or else a whole listing or table of values.

    `size` counts a Chinese character as two and a half letters. `linked` is the size of its links.
    """

    element: HtmlElement
    text: str
    size: int
    linked: int

    @cached_property
    def holders(self) -> tuple[HtmlElement, ...]:
        return tuple(self.element.iterancestors())

    @property
    def is_link(self) -> bool:
        return self.linked > self.size * 0.7

    @property
    def is_heading(self) -> bool:
        return self.element.tag in HEADINGS

    @cached_property
    def is_sentence(self) -> bool:
        return bool(_SENTENCE.search(self.text))

    @cached_property
    def is_prose(self) -> bool:
        own = self.size - self.linked
        if (
            self.is_heading
            or self.element.tag == "table"
            or own < _MIN_PROSE_SIZE
            or self.linked > self.size * 0.5
        ):
            return False
        return own >= _LONG_SIZE or self.is_sentence

    @cached_property
    def is_paragraph(self) -> bool:
        """Whether the page calls it a paragraph and it reads as one, however short."""
        is_said = self.is_prose or (self.is_sentence and not self.linked and self.size > 10)
        return self.element.tag == "p" and is_said

    @property
    def is_matter(self) -> bool:
        """Whether it is code, a table, a formula or a footnote, which only articles have."""
        element = self.element
        return (
            element.tag in ("pre", "table") or FORMULA in element.attrib or NOTE in element.attrib
        )


def cut(body: HtmlElement) -> list[Block]:
    """Return the blocks in order. Text that stands loose between blocks is wrapped in one."""
    holders: set[HtmlElement] = set()
    for element in body.iterdescendants(*BLOCKS):
        for ancestor in element.iterancestors():
            if ancestor in holders:
                break
            holders.add(ancestor)
    holders.add(body)
    found = (_measured(element) for element in _leaves(body, holders))
    return [block for block in found if block.size]


def totals(weighted: Iterable[tuple[Block, int]]) -> Counter[HtmlElement]:
    """Add each block's weight to its element and to all that hold it."""
    found: defaultdict[HtmlElement, int] = defaultdict(int)
    by_holders: defaultdict[tuple[HtmlElement, ...], int] = defaultdict(int)
    for block, weight in weighted:
        found[block.element] += weight
        by_holders[block.holders] += weight
    for holders, weight in by_holders.items():
        for element in holders:
            found[element] += weight
    return Counter(found)


def site_of(address: str) -> str:
    """Return the last two parts of an address's host, or nothing for a relative one."""
    found = _HOST.match(address)
    return ".".join(found[1].lower().split(".")[-2:]) if found else ""


def size_of(text: str) -> int:
    size = len("".join(text.split()))
    return size if text.isascii() else size + sum(map(len, _WIDE.findall(text))) * 3 // 2


def _leaves(holder: HtmlElement, holders: set[HtmlElement]) -> Iterator[HtmlElement]:
    is_whole = holder.tag == "pre" or (holder.tag == "table" and holds_data(holder))
    if is_whole or holder not in holders or holder.tag in HEADINGS:
        yield holder
        return
    loose: list[HtmlElement] = []
    before: HtmlElement | None = None
    for child in [*holder, None]:
        if child is not None and child.tag not in BLOCKS and child not in holders:
            loose.append(child)
            continue
        if (wrapper := _wrapped(holder, before, loose)) is not None:
            yield wrapper
        if child is not None:
            yield from _leaves(child, holders)
        before, loose = child, []


def _wrapped(
    holder: HtmlElement, before: HtmlElement | None, loose: list[HtmlElement]
) -> HtmlElement | None:
    text = holder.text if before is None else before.tail
    if not (loose or (text and text.strip())):
        return None
    wrapper = Element("div")
    wrapper.text = text
    wrapper.extend(loose)
    if before is None:
        holder.text = None
        holder.insert(0, wrapper)
    else:
        before.tail = None
        before.addnext(wrapper)
    return wrapper


def _measured(element: HtmlElement) -> Block:
    text = " ".join(element.text_content().split())
    if not text:
        return Block(element, "", 0, 0)
    size = size_of(text)
    if (around := next(element.iterancestors("a"), None)) is not None and around.get("href"):
        return Block(element, text, size, size)
    if not len(element):
        return Block(element, text, size, 0)
    # An address that is written out is a reference, not a menu.
    labels = (link.text_content() for link in element.iter("a") if link.get("href") is not None)
    linked = sum(size_of(label) for label in labels if not label.startswith(("http", "www.")))
    return Block(element, text, size, 0 if element.tag == "pre" else linked)
