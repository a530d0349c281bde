"""Which of a page's paragraphs are its article.

A vote finds the article's container. Inside it a paragraph stays unless something speaks against
it, so that what an extractor would overlook is not lost.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from lxml.html import HtmlElement

from gatework.sources.markup.elements import NOTE, NOTE_MARK
from gatework.sources.pages import furniture, votes
from gatework.sources.pages.blocks import Block, totals
from gatework.sources.pages.furniture import LIKELY, OTHERS, SURE

# More prose than this is no notice.
_MAX_NOTICE_SIZE = 900
_MAX_TEASER_SIZE = 450
_MIN_TEASERS = 3
_MAX_LEAD_BLOCKS = 25
_MAX_CLOSING_BLOCKS = 6


def choose(body: HtmlElement, blocks: list[Block], title: str) -> list[Block]:
    headline = _headline(blocks, title)
    ranks = _ranks(body, blocks, headline)
    clean = _without_teasers([block for block in blocks if not ranks[block]])
    known = set(clean)
    root = votes.container(body, clean, [block for block in blocks if block not in known])
    inside = set(root.iter())
    known.update(_misnamed([block for block in blocks if block.element in inside], known, ranks))
    clean = [block for block in blocks if block in known]
    kept = [block for block in clean if block.element in inside]
    kept = [b for b in kept if not (furniture.is_appeal(b) or furniture.is_credit(b))]
    kept = _trimmed(_without_link_lists(kept), headline)
    wanted = {*_lead(clean, kept, headline), *kept}
    wanted |= _notes(blocks, wanted)
    return [block for block in blocks if block in wanted]


def _size(blocks: Sequence[Block]) -> int:
    return sum(block.size - block.linked for block in blocks)


def _headline(blocks: list[Block], title: str) -> Block | None:
    same = [block for block in blocks if block.text == title]
    titled = [b for b in same if b.is_heading] or [b for b in same if not b.is_link]
    return next(iter(titled or (b for b in blocks if b.element.tag == "h1" and not b.is_link)), None)


def _ranks(body: HtmlElement, blocks: list[Block], headline: Block | None) -> dict[Block, int]:
    """Give each block the highest rank, as furniture, of the elements that hold it."""
    frames = {body, *(headline.element.iterancestors() if headline else ())}
    voiced = _inherited(frames, lambda e: OTHERS * (furniture.rank(e) == OTHERS))
    own = [b for b in blocks if b.is_prose and not voiced(b.element)]
    prose = totals((b, b.size) for b in own or blocks)

    def rank(element: HtmlElement) -> int:
        found = furniture.rank(element)
        # The frame around a whole article may be called `sidebar-layout`.
        if not found or prose[element] > prose[body] * (0.5 if found == LIKELY else 0.7):
            return 0
        return LIKELY if found == SURE and prose[element] > _MAX_NOTICE_SIZE else found

    ranked = _inherited(frames, rank)
    return {block: ranked(block.element) for block in blocks}


def _inherited(
    frames: set[HtmlElement], rank: Callable[[HtmlElement], int]
) -> Callable[[HtmlElement], int]:
    known = dict.fromkeys(frames, 0)

    def highest(element: HtmlElement) -> int:
        if (found := known.get(element)) is None:
            parent = element.getparent()
            above = 0 if parent is None else highest(parent)
            found = known[element] = above if above >= SURE else max(above, rank(element))
        return found

    return highest


def _misnamed(blocks: list[Block], clean: set[Block], ranks: dict[Block, int]) -> Iterator[Block]:
    """Yield prose that only a vague name speaks against, where the article goes on around it."""
    places = [index for index, block in enumerate(blocks) if block in clean and block.is_prose]
    between = blocks[places[0] : places[-1]] if places else []
    for is_doubted, alike in groupby(between, lambda block: ranks[block] == LIKELY):
        run = list(alike)
        size = sum(block.size for block in run)
        if is_doubted and _size([b for b in run if b.is_prose or b.is_matter]) > size * 0.7:
            yield from run


def _without_teasers(blocks: list[Block]) -> list[Block]:
    """Drop siblings of one shape that are each a linked headline and a few lines."""
    sizes = totals((block, block.size) for block in blocks)
    headlines = totals((b, b.size) for b in blocks if b.is_link and _leads_away(b))
    groups: defaultdict[object, list[HtmlElement]] = defaultdict(list)
    for element, size in headlines.items():
        if size < sizes[element] <= _MAX_TEASER_SIZE and element.tag != "tr":
            shape = element.tag, tuple(element.get("class", "").split()[:1])
            groups[element.getparent(), shape].append(element)
    teasers = [card for group in groups.values() if len(group) >= _MIN_TEASERS for card in group]
    inside = {element for card in teasers for element in card.iter()}
    rest = [block for block in blocks if block.element not in inside]
    # An index page has nothing else.
    return rest if any(block.is_prose for block in rest) else blocks


def _leads_away(block: Block) -> bool:
    if block.size <= 15:
        return False
    links = (*block.element.iter("a"), *block.element.iterancestors("a"))
    return any(not link.get("href", "#").startswith("#") for link in links)


def _without_link_lists(blocks: list[Block]) -> list[Block]:
    """Drop runs of links, unless a sentence leads up to them or they are all that there is."""
    if _size(blocks) < sum(block.linked for block in blocks) and not any(b.is_prose for b in blocks):
        return blocks
    kept: list[Block] = []
    for is_link, alike in groupby(blocks, lambda b: b.is_link and not b.is_matter):
        run = list(alike)
        if is_link and not (kept and kept[-1].text.endswith((":", "：")) and kept[-1].is_prose):
            is_list = len(run) > 1
            run = [block for block in run if _is_own_link(block, alone=not is_list)]
            if is_list and not run and kept and kept[-1].is_heading and len(kept) > 1:
                kept.pop()
        kept += run
    return kept


def _is_own_link(block: Block, *, alone: bool) -> bool:
    tag = block.element.tag
    if tag in ("td", "th") or (block.is_heading and (alone or not _leads_away(block))):
        return True
    return alone and (tag == "li" or (tag == "p" and block.is_sentence))


def _trimmed(blocks: list[Block], headline: Block | None) -> list[Block]:
    """Cut what stands before the article's first words, and after its last."""
    if headline in blocks and _size(blocks[: blocks.index(headline)]) < _size(blocks) * 0.2:
        blocks = blocks[blocks.index(headline) :]
    total, seen = _size(blocks), 0
    for index, block in enumerate(blocks):
        if seen > total * 0.6 and furniture.opens_more(block):
            blocks = blocks[:index]
            break
        seen += block.size - block.linked
    homes = {block.element.getparent() for block in blocks if block.is_prose}
    if not homes:
        return blocks

    def belongs(block: Block) -> bool:
        element = block.element
        if block.is_prose or block.is_matter or element.tag in ("td", "th"):
            return True
        near = list(element.iterancestors())[: 1 if element.tag == "div" else 2]
        return not block.is_link and not homes.isdisjoint(near)

    start = next((i for i, b in enumerate(blocks) if belongs(b) or b.is_heading), 0)
    end = len(blocks)
    while end > start + 1 and (not belongs(blocks[end - 1]) or blocks[end - 1].is_heading):
        end -= 1
    closing = max(start + 1, end - _MAX_CLOSING_BLOCKS)
    return [*blocks[start:closing], *(b for b in blocks[closing:end] if not furniture.is_sign_off(b))]


def _lead(blocks: list[Block], kept: list[Block], headline: Block | None) -> list[Block]:
    """Return the summary that many sites set between the headline and the article's container."""
    if not kept or headline not in blocks:
        return []
    between = blocks[blocks.index(headline) + 1 : blocks.index(kept[0])]
    if len(between) > _MAX_LEAD_BLOCKS:
        return []
    subtitle = [block for block in between[:1] if block.is_heading and not block.is_link]
    return [*subtitle, *(b for b in between if b.is_prose and not furniture.is_credit(b))]


def _notes(blocks: list[Block], kept: set[Block]) -> set[Block]:
    """Return the footnotes that the article points to, wherever the page puts them."""
    notes = blocks[0].element.xpath(f"//*[@{NOTE}]")
    keys = {key for block in kept for key in block.element.xpath(f".//@{NOTE_MARK}")} if notes else ()
    inside = {part for note in notes if note.get(NOTE) in keys for part in note.iter()}
    return {block for block in blocks if block.element in inside}
