"""Finds true words in a false place: one entry's point or dates under another's name."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .restatements import Facts, holds, tokens
from .site_text import HEADINGS, Block

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


def entry_name(facts: Facts, entry: str) -> str:
    return facts.profile.text("organisation", entry) or facts.profile.text("title", entry)


def misplaced(blocks: list[Block], facts: Facts) -> Iterator[tuple[Block, str, str]]:
    """Yield a block, the entry that it belongs to, and the entry that it stands under."""
    profile = facts.profile
    named = {e.id for e in profile.entries if e.section != "skills" and entry_name(facts, e.id)}
    names = [f for f in profile.facts if f.entry in named and f.kind in ("organisation", "title")]
    anchors: dict[Element, set[str]] = {}
    points = []
    for block in _placed(blocks, facts):
        said = tokens(block.text)
        if block.element is None or facts.is_label(said):
            continue
        owners = facts.owners(said)
        if found := {f.entry for f in names if f.entry in owners and holds(said, tokens(f.text))}:
            anchors.setdefault(block.element, set()).update(found)
        elif (owners := owners or _marked(block.element, facts)) and owners <= named:
            points.append((block, block.element, owners))
    for block, element, owners in points:
        if (under := _under(element, anchors)) and not under & owners:
            yield block, min(owners), min(under)


def _placed(blocks: list[Block], facts: Facts) -> Iterator[Block]:
    for block in blocks:
        if block.parts and not facts.owners(tokens(block.text)):
            yield from _placed(list(block.parts), facts)
        else:
            yield block


def _marked(element: "Element", facts: Facts) -> set[str]:
    marks = (one.get("data-fact") for one in (element, *element.iterancestors()))
    ids = next(filter(None, marks), "").split()
    return {fact.entry for fact in facts.profile.facts if fact.id in ids}


def _under(element: "Element", anchors: "dict[Element, set[str]]") -> set[str]:
    """Return the entries named by the heading before `element`, or else in the box around it."""
    for inner in (element, *element.iterancestors()):
        if inner.tag in ("main", "body"):
            break
        if near := [anchors[one] for one in inner.iter() if one in anchors]:
            return set().union(*near)
        if inner.tag in ("section", "aside", "header", "footer"):
            break
        before = list(inner.itersiblings(preceding=True))
        heading = next((one for one in before if one.tag in HEADINGS), None)
        if heading is not None and heading in anchors:
            since = before[: before.index(heading) + 1]
            return set().union(*(anchors.get(one, ()) for box in since for one in box.iter()))
    return set()
