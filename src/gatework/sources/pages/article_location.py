"""Where the article is: three cheap opinions, and trafilatura's when they disagree."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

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
_NEARLY_ALL = 0.92
_MIN_SURE_SIZE = 400
_KEY_CHARS = 24
_SAMPLE_CHARS = 120
_PARTS = ("ul", "ol", "dl", "table", "tbody", "tr", "blockquote", "figure")


def container(body: HtmlElement, blocks: Sequence[Block], others: Sequence[Block]) -> HtmlElement:
    """Return the element that holds the article. `others` are known to be no part of it."""
    gains = totals([*((b, _gain(b)) for b in blocks), *((b, -min(b.size, 10)) for b in others)])
    leaves = {block.element for block in blocks}
    holders = [element for element in gains if element not in leaves] or [body]
    best = max(holders, key=lambda element: gains[element])
    said = {b.element for b in blocks if b.is_paragraph}
    named = [e for e in holders if gains[e] > gains[best] * 0.4 and is_named_container(e)]
    densest = _densest(blocks) if gains[best] >= _MIN_SURE_SIZE else None
    if any(e is not None and gains[e] >= gains[best] * _AGREEMENT for e in (densest, *named)):
        return _smallest(best, gains, said, named)
    held = totals((block, max(_gain(block), 0)) for block in _by_trafilatura(body, blocks))
    # It takes the first likely container that it meets, which may be a teaser's.
    if held[body] > max(gains[best] * 0.25, 0):
        return _smallest(body, held, {e for e in said if held[e]}, named)
    return _smallest(max(named, key=lambda e: gains[e], default=best), gains, said, named)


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


def is_named_container(element: HtmlElement) -> bool:
    if element.tag == "article" or element.get("itemprop") == "articleBody":
        return True
    return bool(_CONTAINER_NAME.search(names(element)))


def _smallest(
    root: HtmlElement,
    weights: Counter[HtmlElement],
    paragraphs: set[HtmlElement],
    named: list[HtmlElement],
) -> HtmlElement:
    """Go down while one child holds nearly all the weight, and no paragraph stands beside it."""
    path = [root]
    while len(root) and paragraphs.isdisjoint(root):
        root = max(root, key=weights.__getitem__)
        if weights[root] < weights[path[0]] * _NEARLY_ALL or not any(map(weights.get, root)):
            break
        path.append(root)
    # A list or a table may be most of an article, but is not all of it.
    whole = (e for e in (*reversed(path), *path[0].iterancestors()) if e.tag not in _PARTS)
    return next(chain((e for e in reversed(path) if e in named), whole))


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
