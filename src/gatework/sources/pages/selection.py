"""Which of a page's paragraphs are its article.

A vote finds the article's container. Inside it a paragraph stays unless something speaks against
it, so that what an extractor would overlook is not lost.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice, pairwise, takewhile

from lxml.html import HtmlElement

from gatework.sources.markup.elements import NOTE, NOTE_MARK
from gatework.sources.pages import article_location, asides, boilerplate
from gatework.sources.pages.blocks import Block, site_of, totals
from gatework.sources.pages.boilerplate import LIKELY, OTHERS, SURE

# More prose than this is no notice.
_MAX_NOTICE_SIZE = 900
_MIN_STATEMENT_SIZE = 200
_MAX_TEASER_SIZE = 450
_MIN_TEASERS = 3
_FEW_LINKS = 0.25
_MAX_LEAD_LINKS = 20
_MAX_CLOSING_BLOCKS = 6


def choose(body: HtmlElement, blocks: list[Block], title: str, host: str) -> list[Block]:
    """`host` is the page's own, if known."""
    headline = _headline(blocks, title)
    ranks = _ranks(body, blocks, headline)
    clean = _without_teasers([block for block in blocks if not ranks[block]])
    known = set(clean)
    root = article_location.container(
        body, clean, [block for block in blocks if block not in known]
    )
    inside = {part for section in _sections(root, blocks, headline) for part in section.iter()}
    inside -= _other_stories(root, clean, headline)
    known.update(_misnamed([block for block in blocks if block.element in inside], known, ranks))
    kept = [block for block in blocks if block in known and block.element in inside]
    kept = [b for b in kept if not (boilerplate.is_appeal(b) or boilerplate.is_credit(b))]
    kept = _trimmed(_without_link_lists(_without_closing_sections(kept), host), headline)
    wanted = {*_lead(blocks, known, kept, headline), *kept}
    wanted.update(asides.of_article([b for b in blocks if ranks[b] == LIKELY], kept))
    wanted |= _notes(blocks, wanted)
    if not wanted - {headline}:
        # On a page that has nothing else, what looked like furniture is the text.
        wanted |= {b for b in blocks if b.is_sentence and not b.is_link and ranks[b] != OTHERS}
    return [block for block in blocks if block in wanted]


def _sections(root: HtmlElement, blocks: list[Block], headline: Block | None) -> list[HtmlElement]:
    """Return the container, and what stands beside it and is the author's too.

    That is any paragraph next to it, and in the page's <article> or <main> any part with few links.
    """
    around = [root, *root.iterancestors()]
    titled = set(headline.element.iterancestors()) if headline else set(around[:3])
    frame = next((e for e in around if e in titled and _is_frame(e)), root)
    sizes = totals((block, block.size) for block in blocks)
    links = totals((block, block.linked) for block in blocks)
    kinds = (b for b in blocks if b.is_paragraph or b.is_matter or b.element.tag == "li")
    said = totals((block, 1) for block in kinds if not block.is_link)
    beside = (part for holder in around[1 : around.index(frame) + 1] for part in holder)
    parts = [part for part in beside if said[part] and links[part] < sizes[part] * _FEW_LINKS]
    near = {root.getparent()}
    paragraphs = (b.element for b in blocks if b.is_paragraph and b.element.getparent() in near)
    return [root, *(part for part in parts if part not in around), *paragraphs]


def _is_frame(element: HtmlElement) -> bool:
    return element.tag in ("article", "main") or element.get("role") == "main"


def _other_stories(
    root: HtmlElement, blocks: list[Block], headline: Block | None
) -> set[HtmlElement]:
    """Return the stories that follow the one that was asked for, in frames just like its own."""
    if headline is None or root not in headline.element.iterancestors():
        return set()
    prose = totals((block, block.size) for block in blocks if block.is_prose)
    titled = totals((b, 1) for b in blocks if b.element.tag == headline.element.tag and b.is_link)
    for own in takewhile(lambda e: e is not root, headline.element.iterancestors()):
        if prose[own] > _MAX_TEASER_SIZE:
            twins = (
                e for e in own.itersiblings(str(own.tag)) if e.get("class") == own.get("class")
            )
            return {part for e in twins if titled[e] or e.tag == "article" for part in e.iter()}
    return set()


def _size(blocks: Sequence[Block]) -> int:
    return sum(block.size - block.linked for block in blocks)


def _headline(blocks: list[Block], title: str) -> Block | None:
    same = [block for block in blocks if block.text == title]
    titled = [b for b in same if b.is_heading] or [b for b in same if not b.is_link]
    return next(
        iter(titled or (b for b in blocks if b.element.tag == "h1" and not b.is_link)), None
    )


def _ranks(body: HtmlElement, blocks: list[Block], headline: Block | None) -> dict[Block, int]:
    """Give each block the highest rank, as furniture, of the elements that hold it."""
    frames = {body, *(headline.element.iterancestors() if headline else ())}
    voiced = _inherited(frames, lambda e: OTHERS * (boilerplate.rank(e) == OTHERS))
    own = [b for b in blocks if b.is_prose and not voiced(b.element)]
    prose = totals((b, b.size) for b in own or blocks)
    has_own = bool(own) or any(b.is_paragraph and not voiced(b.element) for b in blocks)

    def rank(element: HtmlElement) -> int:
        found = boilerplate.rank(element)
        # The frame around a whole article may be called `sidebar-layout`.
        if found == OTHERS and has_own:
            return found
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
    """Yield what only a tag or a name speaks against, such as `share-price`, inside the article."""
    places = [n for n, b in enumerate(blocks) if b in clean and (b.is_prose or b.is_paragraph)]
    at = places[0] if places else len(blocks)
    for rank, alike in groupby(blocks[at:], ranks.__getitem__):
        run = list(alike)
        at += len(run)
        size, linked = sum(b.size for b in run), sum(b.linked for b in run)
        is_aside = next(run[0].element.iterancestors("aside"), None) is not None
        if rank not in (LIKELY, SURE) or (at > places[-1] and not (is_aside and rank == LIKELY)):
            continue
        if linked > size * _FEW_LINKS or any(map(boilerplate.is_sign_off, run)):
            continue
        said = _size([b for b in run if b.is_sentence or b.is_matter or b.element.tag == "li"])
        has_table = any(block.element.tag == "table" for block in run)
        if said > size * 0.4 and (rank == LIKELY or has_table or said > _MIN_STATEMENT_SIZE):
            yield from run


def _without_closing_sections(blocks: list[Block]) -> list[Block]:
    """Drop what stands under a heading such as "More stories"."""
    kept: list[Block] = []
    left = total = _size(blocks)
    index = 0
    while index < len(blocks):
        section, is_dropped = [blocks[index]], False
        if index and boilerplate.opens_more(section[0]):
            section += takewhile(partial(_is_under, section[0]), islice(blocks, index + 1, None))
            is_links = sum(block.linked for block in section) * 10 > _size(section)
            is_closing = left < total * 0.4 and boilerplate.opens_closing(section[0])
            is_dropped = is_links or is_closing or not any(block.is_prose for block in section)
        kept += [] if is_dropped else section
        left -= _size(section)
        index += len(section)
    return kept


def _is_under(heading: Block, block: Block) -> bool:
    level = str(heading.element.tag) if heading.is_heading else "h6"
    # A box of links in the middle of an article ends where the article's paragraphs go on.
    goes_on = block.is_paragraph and not boilerplate.opens_closing(heading)
    if goes_on and block.element.getparent() in set(heading.element.iterancestors()):
        return False
    return not (_is_title(block) and str(block.element.tag) <= level)


def _is_title(block: Block) -> bool:
    return block.is_heading and not block.is_link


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
    if block.size <= 15 and not boilerplate.is_appeal(block):
        return False
    links = (*block.element.iter("a"), *block.element.iterancestors("a"))
    return any(not link.get("href", "#").startswith("#") for link in links)


def _without_link_lists(blocks: list[Block], host: str) -> list[Block]:
    """Drop runs of links, unless a sentence leads up to them or they are all that there is."""
    linked = sum(block.linked for block in blocks)
    if _size(blocks) < linked and not any(block.is_prose for block in blocks):
        return blocks
    heads = {a for a, b in pairwise(blocks) if a.is_heading and not b.is_link and _is_beside(a, b)}
    kept: list[Block] = []
    for is_link, alike in groupby(blocks, lambda b: b.is_link and not _is_values(b)):
        run = list(alike)
        if is_link and not (kept and kept[-1].text.endswith((":", "：")) and kept[-1].is_prose):
            alone = len(run) == 1
            run = [b for b in run if b in heads or _is_own_link(b, host, alone=alone)]
            if not (alone or run) and len(kept) > 1 and kept[-1].is_heading:
                kept.pop()
        kept += run
    return kept


def _is_values(block: Block) -> bool:
    element = block.element
    return block.is_matter and (element.tag != "table" or element.find(".//th") is not None)


def _is_beside(first: Block, second: Block) -> bool:
    """A linked heading over the author's own words shares their frame. A teaser has its own."""
    return first.element.getparent() in set(second.element.iterancestors())


def _is_own_link(block: Block, host: str, *, alone: bool) -> bool:
    """A site's teasers lead to its own pages, and an author's references to others'."""
    if block.is_heading:
        return not _leads_away(block)
    if alone and (block.element.tag == "li" or block.is_sentence):
        return True
    links = (*block.element.iter("a"), *block.element.iterancestors("a"))
    sites = {site_of(link.get("href", "")) for link in links}
    is_said = block.is_sentence or (block.size > 12 and block.element.tag in ("p", "li"))
    return is_said and sites.isdisjoint(("", host))


def _trimmed(blocks: list[Block], headline: Block | None) -> list[Block]:
    """Cut what stands before the article's first words, and after its last."""
    above = blocks[: blocks.index(headline)] if headline in blocks else []
    if _size(above) < _size(blocks) * 0.2:
        blocks = [*(b for b in above if b.is_paragraph), *blocks[len(above) :]]
    homes = {block.element.getparent() for block in blocks if block.is_prose}
    if not homes:
        return blocks

    def belongs(block: Block) -> bool:
        element = block.element
        if block.is_prose or block.is_matter:
            return True
        if element.tag == "p" and block.is_sentence and not block.linked:
            return True
        is_near = not homes.isdisjoint(list(element.iterancestors())[: 1 + (element.tag != "div")])
        is_item = (
            element.tag in ("li", "dd", "td")
            or next(element.iterancestors("li", "dd"), None) is not None
        )
        return is_item or (is_near and not block.is_link)

    start = next((i for i, b in enumerate(blocks) if belongs(b) or b.is_heading), 0)
    end = len(blocks)
    while end > start + 1 and (not belongs(blocks[end - 1]) or blocks[end - 1].is_heading):
        end -= 1
    closing = max(start + 1, end - _MAX_CLOSING_BLOCKS)
    return [
        *blocks[start:closing],
        *(b for b in blocks[closing:end] if not boilerplate.is_sign_off(b)),
    ]


def _lead(
    blocks: list[Block], clean: set[Block], kept: list[Block], headline: Block | None
) -> list[Block]:
    """Return the headline and the summary, which many sites set above the article's container."""
    if not kept or headline is None:
        return []
    start, end = blocks.index(headline), blocks.index(kept[0])
    between = [block for block in blocks[start + 1 : end] if block in clean]
    if start > end or sum(block.is_link for block in between) > _MAX_LEAD_LINKS:
        return []
    subtitle = filter(_is_title, between[:1])
    said = (b for b in between if b.is_prose or b.is_paragraph)
    return [headline, *subtitle, *(block for block in said if not boilerplate.is_credit(block))]


def _notes(blocks: list[Block], kept: set[Block]) -> set[Block]:
    """Return the footnotes that the article points to, wherever the page puts them."""
    notes = blocks[0].element.xpath(f"//*[@{NOTE}]")
    keys = (
        {key for block in kept for key in block.element.xpath(f".//@{NOTE_MARK}")} if notes else ()
    )
    inside = {part for note in notes if note.get(NOTE) in keys for part in note.iter()}
    return {block for block in blocks if block.element in inside}
