"""The author's text: a known site's own container, or else the paragraphs that are chosen."""

from collections import Counter
from dataclasses import dataclass
from html import escape, unescape
from itertools import takewhile

from lxml.html import HtmlElement

from gatework.sources import coverage
from gatework.sources.markup import parse, visibility
from gatework.sources.markup.elements import REVEALED, remove
from gatework.sources.pages import blocks, boilerplate, selection
from gatework.sources.pages.page import Page, select
from gatework.text import sentences
from gatework.types import Phrase

# The site, a word that its markup must have (which is quicker to look for), and the container.
_CONTAINERS = (
    ("wechat", "js_content", "//*[@id='js_content']"),
    ("csdn", "content_views", "//*[@id='content_views']"),
    ("cnblogs", "cnblogs_post_body", "//*[@id='cnblogs_post_body']"),
    ("zhihu", "Post-RichText", "//*[{Post-RichText}]"),
)
CHOSEN = "trafilatura"
_SHOWN_TEXT = ".//text()[not(parent::script)]"
_MIN_HIDDEN_SIZE = 200
_MAX_BOX_SIZE = 300
_MIN_PICTURE_PIXELS = 200
_MIN_STATED_CHARS = 300
_MAX_STATED_CHARS = 200_000
_HIDDEN = Phrase(
    "The page hides some text inside the article, such as “{sample}”. If it is part of the "
    "article, expand it and save the page again.",
    "网页在正文中隐藏了一些文字，例如“{sample}”。如果它是文章的一部分，请展开后重新保存网页。",
)


@dataclass(frozen=True)
class Article:
    """`pictures` counts the large ones that stand in the text."""

    body: HtmlElement
    method: str
    pictures: int = 0
    gaps: tuple[Phrase, ...] = ()
    has_prose: bool = True


def find(page: Page, title: str) -> Article:
    """Find the article. All else is taken out of the page's body."""
    for site, word, path in _CONTAINERS:
        if word in page.markup and (found := select(page.tree, path)):
            return Article(found[0], site, count_pictures(found[0]))
    body = page.tree.find("body")
    if body is None:
        return Article(parse(""), CHOSEN)
    frames = list(body.iter("article")) or list(body.iter("main"))
    pictures = count_pictures(frames[0]) if len(frames) == 1 else 0
    _drop_sign_up_boxes(body)
    hidden = _hidden_prose(body)
    visibility.prune(body)
    everything = blocks.cut(body)
    kept = selection.choose(body, everything, title, _host(page)) if everything else []
    if (
        not any(block.is_prose for block in kept)
        and len(stated := _stated(page)) > _MIN_STATED_CHARS
    ):
        # A page that a script draws may still carry its text for search engines.
        return Article(parse(stated if "</p>" in stated else _as_paragraphs(stated)), CHOSEN)
    gaps = _hidden_gaps(hidden, kept)
    _keep_only(body, kept, everything)
    return Article(body, CHOSEN, pictures, gaps, any(block.is_sentence for block in kept))


def unread_part(page: Page, text: str) -> tuple[Phrase, ...]:
    """Hold `text` against the article as the page states it for search engines."""
    if not (stated := _stated(page)):
        return ()
    stated = parse(unescape(stated)).text_content()
    read = coverage.letters(text)
    said = [stated[start:end] for start, end in sentences(stated)]
    lacking = [s for s in said if coverage.letters(s)[5:30] not in read and len(s) > 40]
    # That copy has captions and notices too, so only a large part counts.
    is_large = sum(map(len, lacking)) > max(len(stated) * 0.3, _MIN_STATED_CHARS)
    return coverage.lost(lacking[0]) if is_large else ()


def _host(page: Page) -> str:
    """A browser that saves a page spells out its links, and most of them lead to its own site."""
    if page.link:
        return blocks.site_of(page.link)
    sites = Counter(map(blocks.site_of, page.tree.xpath("//a/@href")))
    return next((site for site, count in sites.most_common(1) if count > 2), "")


def _stated(page: Page) -> str:
    stated = page.described_as("Article|Posting").get("articleBody")
    return stated[:_MAX_STATED_CHARS] if isinstance(stated, str) else ""


def _as_paragraphs(text: str) -> str:
    return "".join(f"<p>{escape(unescape(line))}</p>" for line in text.split("\n"))


def count_pictures(root: HtmlElement) -> int:
    widths = (image.get("data-w") or image.get("width", "") for image in root.iter("img"))
    return sum(not (w.isdecimal() and int(w[:6]) < _MIN_PICTURE_PIXELS) for w in widths)


def _drop_sign_up_boxes(body: HtmlElement) -> None:
    """Whatever it is called, the small box around a field for an e-mail address is no article."""
    for field in body.xpath(".//input[@type='email']"):
        boxes = takewhile(_is_small_box, field.iterancestors())
        for box in list(boxes)[-1:]:
            remove(box)


def _is_small_box(element: HtmlElement) -> bool:
    if element.tag in ("body", "main", "article") or element.find(".//h1") is not None:
        return False
    return blocks.size_of("".join(element.xpath(_SHOWN_TEXT))) <= _MAX_BOX_SIZE


def _hidden_prose(body: HtmlElement) -> list[tuple[HtmlElement, str]]:
    """Return each hidden stretch of prose and its parent. If it is most of the page, show it."""
    found = []
    whole = 0
    for element in body.iter("div", "section", "p", "span", "main", "article", "form", "noscript"):
        if element.tag != "noscript" and not visibility.is_hidden(element):
            continue
        if len(element.text_content()) < _MIN_HIDDEN_SIZE // 3:
            continue
        text = " ".join("".join(element.xpath(_SHOWN_TEXT)).split())
        size = blocks.size_of(text) - sum(
            blocks.size_of(a.text_content()) for a in element.iter("a")
        )
        if boilerplate.rank(element) >= boilerplate.SURE:
            continue
        whole = whole or blocks.size_of("".join(body.xpath(_SHOWN_TEXT)))
        is_page = size > whole * 0.5 or element.xpath(".//h1 | descendant-or-self::main")
        if is_page and size >= (_MIN_HIDDEN_SIZE if element.tag == "noscript" else 1):
            element.set(REVEALED, "")
        elif (
            size >= _MIN_HIDDEN_SIZE and element.tag != "noscript" and not boilerplate.rank(element)
        ):
            found.append((next(element.iterancestors(), body), text))
    return found


def _hidden_gaps(
    hidden: list[tuple[HtmlElement, str]], kept: list[blocks.Block]
) -> tuple[Phrase, ...]:
    homes = {e for b in kept if b.is_prose for e in (b.element, b.element.getparent())}
    inside = [text for parent, text in hidden if parent in homes]
    read = coverage.letters("".join(block.text for block in kept)) if inside else ""
    unread = (text for text in inside if coverage.letters(text)[-40:] not in read)
    return tuple(_HIDDEN.fill(sample=f"{text[:60]}…") for text in unread)[:1]


def _keep_only(body: HtmlElement, kept: list[blocks.Block], everything: list[blocks.Block]) -> None:
    chosen = set(kept)
    holders = blocks.totals((block, 1) for block in kept)
    filled = blocks.totals((block, 1) for block in everything)
    for holder in [body, *(element for element in holders if len(element))]:
        if holder.tag != "tr":
            for child in list(holder):
                if filled[child] and not holders[child]:
                    remove(child)
    for block in everything:
        # An empty cell keeps the others in their columns.
        if block not in chosen and not holders[block.element]:
            block.element.clear(keep_tail=True)
