"""Where the article is: three cheap opinions, and trafilatura's when they disagree."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import trafilatura
from lxml.etree import _Element as Element
from lxml.html import HtmlElement

from gatework.sources.coverage import letters
from gatework.sources.markup.elements import names
from gatework.sources.pages.blocks import Block, totals

_CONTAINER_NAME = re.compile(
    r"[ -]((entry|post|article|story|blog|news|art|markdown|rich)-?(content|body|text|detail)"
    r"|body-text|storytext|mw-parser-output|prose) "
)
# How much of a paragraph's size counts for its parent, its grandparent, and so on.
_SHARES = (1.0, 0.6, 0.4, 0.25, 0.15)
_AGREEMENT = 0.85
_MIN_SURE_SIZE = 400
_KEY_CHARS = 24
_SAMPLE_CHARS = 120
_PARTS = ("ul", "ol", "dl", "table", "tbody", "tr", "blockquote", "figure")


def container(body: HtmlElement, blocks: Sequence[Block], others: Sequence[Block]) -> HtmlElement:
    """Return the element that holds the article. `others` are the blocks known to be no part of it."""
    gains = totals([*((b, _gain(b)) for b in blocks), *((b, -min(b.size, 10)) for b in others)])
    leaves = {block.element for block in blocks}
    holders = [element for element in gains if element not in leaves] or [body]
    best = max(holders, key=lambda element: gains[element])
    densest = _densest(blocks)
    named = [e for e in holders if gains[e] > gains[best] * 0.4 and _is_named_container(e)]
    agreed = [e for e in (densest, *named) if e is not None and gains[e] >= gains[best] * _AGREEMENT]
    if agreed and gains[best] >= _MIN_SURE_SIZE:
        return _whole(_smallest(best, gains))
    voted = _by_trafilatura(body, blocks)
    held = totals((block, max(_gain(block), 0)) for block in voted)
    # It takes the first likely container that it meets, which may be a teaser's.
    if held[body] < gains[best] * 0.25 or not held[body]:
        return _whole(max(named, key=lambda e: gains[e], default=_smallest(best, gains)))
    return _whole(_smallest(body, held))


def _gain(block: Block) -> int:
    if block.is_prose:
        return block.size - block.linked
    if block.is_link:
        return -block.size // 2 - 5
    return block.size // (2 if block.is_matter or block.element.tag in ("td", "p", "li") else 6)


def _densest(blocks: Sequence[Block]) -> HtmlElement | None:
    scores: Counter[HtmlElement] = Counter()
    for block in blocks:
        if block.is_prose:
            for share, holder in zip(_SHARES, block.element.iterancestors(), strict=False):
                scores[holder] += int(share * (block.size - block.linked))
    return scores.most_common(1)[0][0] if scores else None


def _is_named_container(element: HtmlElement) -> bool:
    if element.tag == "article" or element.get("itemprop") == "articleBody":
        return True
    return bool(_CONTAINER_NAME.search(names(element)))


def _smallest(
    root: HtmlElement, weights: Counter[HtmlElement]
) -> HtmlElement:
    """Go down while one child holds nearly all the weight."""
    least = weights[root] * 0.92
    while len(root) and weights[child := max(root, key=weights.__getitem__)] >= least > 0:
        if not any(weights[part] for part in child):
            break
        root = child
    return root


def _whole(root: HtmlElement) -> HtmlElement:
    """A list or a table may be most of an article, but is not all of it."""
    return next(e for e in (root, *root.iterancestors()) if e.tag not in _PARTS)


def _by_trafilatura(body: HtmlElement, blocks: Sequence[Block]) -> list[Block]:
    """Only its choice is used. The words come from the page, since it drops marks and formulas."""
    tree = body.getroottree().getroot()
    result = trafilatura.bare_extraction(tree, include_comments=False, fast=True)
    if result is None or isinstance(result, dict):
        return []
    chosen = {key for text in _texts(result.body) for key in _keys(text)}
    return [b for b in blocks if not b.is_link and not chosen.isdisjoint(_keys(b.text))]


def _texts(body: Element) -> Iterator[str]:
    for element in body.iterdescendants():
        if len(element) and element.tag not in ("list", "table", "row"):
            yield "".join(element.itertext())
        yield from filter(None, (element.text, element.tail))


def _keys(text: str) -> list[str]:
    line = " ".join(text.split())
    ends = letters(line[:_SAMPLE_CHARS])[:_KEY_CHARS], letters(line[-_SAMPLE_CHARS:])[-_KEY_CHARS:]
    return list(filter(None, ends))
