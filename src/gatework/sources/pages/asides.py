"""The author's sentences in an <aside> or a <footer> of the article itself."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from lxml.html import HtmlElement

from gatework.sources.pages import boilerplate
from gatework.sources.pages.blocks import Block, totals

_TAGS = ("aside", "footer")


def of_article(doubtful: list[Block], kept: list[Block]) -> Iterator[Block]:
    """Yield those of `doubtful` against which nothing speaks but that tag."""
    prose = totals((block, block.size) for block in kept if block.is_prose)
    most = max(prose.values(), default=0)
    frames = {e for e, size in prose.items() if e.tag == "article" and size * 2 > most}
    parts: defaultdict[HtmlElement, list[Block]] = defaultdict(list)
    for block in doubtful if frames else ():
        around = (block.element, *block.holders)
        within = list(takewhile(lambda element: element.tag != "article", around))
        if frames.isdisjoint(around[len(within) :][:1]):
            continue
        apart = [element for element in within if element.tag in _TAGS]
        if apart and not any(map(boilerplate.is_named, within)):
            parts[apart[-1]].append(block)
    for part in parts.values():
        said = sum(block.size - block.linked for block in part if block.is_sentence)
        if said > sum(block.size for block in part) * 0.6 and not any(map(_leads_on, part)):
            yield from (block for block in part if not boilerplate.is_credit(block))


def _leads_on(block: Block) -> bool:
    return block.is_link or boilerplate.is_sign_off(block) or boilerplate.opens_more(block)
