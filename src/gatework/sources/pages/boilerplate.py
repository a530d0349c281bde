"""What sites put around and inside an article, told by its tags, its names and its words."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from gatework.sources.coverage import letters
from gatework.sources.markup.elements import HEADINGS, names, spelled
from gatework.sources.pages.blocks import Block

# How sure it is that an element is no part of the article. Comments may outweigh the article.
LIKELY, SURE, OTHERS = 1, 2, 3

_TAGS = {"nav": SURE, "footer": LIKELY, "aside": LIKELY, "form": LIKELY, "address": LIKELY}
_ROLES = dict.fromkeys(("navigation", "search", "dialog", "alertdialog", "menu", "toolbar"), SURE)
_ROLES |= dict.fromkeys(("banner", "contentinfo", "complementary"), LIKELY)
_SURE_NAME = re.compile(
    r"[ -](disclosure|disclaimer|cta|call-to-action|newsletters?|subscribe|subscription|sign-?up"
    r"|copy-?right|shar(e|ing)|sharedaddy|shariff|social|bread-?crumbs?|cookies?|consent|gdpr"
    r"|(recent|popular|similar|latest|more|other)-?(posts|entries|articles|stories|news)"
    r"|related\w*|recommend(ed|ations?)?|read-(next|also)|more-on|most-(read|popular)|trending"
    r"|outbrain|taboola|advert\w*|ad|sponsor(ed)?|promo|paywall|donat(e|ion)"
    r"|author-?(box|bio|info|card|profile|description|details)|about-(the-)?author|bio|byline"
    r"|(post|entry|article)-?(meta|tags|nav|navigation|footer|info|date|categories|utility)"
    r"|tag-?(list|cloud|links)|tags|pagination|pager|prev-?next|next-?prev|nav-links|navbox"
    r"|toc|table-of-contents|credits?|no-?print|noprint|skip-link|read(ing)?-time|eyebrow|kicker"
    r"|catlinks|printfooter|hatnote|ambox|mw-jump-link)[ -]"
)
_OTHERS_NAME = re.compile(
    r" (\w+-)?(comments?|comment-?(list|form|respond|area|section|box|wrap|container)|respond"
    r"|disqus|webmentions?|kommentare?)(-(list|area|section|box|wrap|wrapper|container|thread))? "
)
_LIKELY_NAME = re.compile(
    r"[ -](aside|side-?bar|footer|foot|nav|navbar|navigation|menu|widget|meta|metadata|author"
    r"|comments?|banner|teasers?|toolbar|tools|actions|modal|popup|overlay|login|search|rating"
    r"|feedback|contact|date|timestamp|button|btn|slider|carousel|hot|rank(ing)?)[ -]"
)
# Words that describe an article or a page's layout, and name no part of it: `tag-social`.
_NO_PART = re.compile(r" ((tag|category|has|with|no|is|format|type|status|elementor)-\S+)")
_OWN_PART = re.compile(
    r"[ -](callout|admonition|foot-?notes?|end-?notes"
    r"|side-?note|infobox|warning|caution|correction)[ -]"
)

_INVITATION = re.compile(
    r"\W*(click here|subscribe|sign up|follow (us|me|\S+ on)|read (more|also|next)|see also"
    r"|related\b|also read|watch:|more:"
    r"|download (the|our)|share (this|on)|back to|join (our|us)|like us"
    r"|lesen sie (auch|mehr)|(auch|mehr) (interessant|zum thema|dazu)|weiterlesen|mehr lesen"
    r"|continue reading|阅读全文|查看详情|zurück zu"
    r"|folgen sie uns|abonnier|(à )?lire aussi|lee también|mira( también)?:|leia (também|mais)"
    r"|点击(这里|此处|进入|查看|关注)|(相关|推荐|延伸)阅读|返回.{0,6}(首页|查看更多))",
    re.IGNORECASE,
)
_APPEAL = re.compile(
    r"\b(subscribe|sign up|register) (now|today|here|to|for)\b|\bfollow (us|me) on\b"
    r"|\b(our|my) (free |daily |weekly )?newsletter\b|\bdownload (the|our) .{0,30}\bapps?\b"
    r"|^(\S+ ){2,3}is an? ([\w-]+ ){0,3}(writer|reporter|editor|correspondent|journalist)\b"
    r"|\b(enter your e-?mail|letter to the editor|(earn|receive) (a )?(commission|compensation))"
    r"|all rights reserved|\bshare this\b|newsletter (abonnieren|anmelden)|folgen sie uns"
    r"|alle rechte vorbehalten|^(©|copyright ©?\s*\d)"
    r"|(扫描|长按).{0,8}二维码|未经.{0,10}(不得|禁止)转载",
    re.IGNORECASE,
)
# What phone pages tell a reader who taps "share", and what marks the place of an advertisement.
_LABEL = re.compile(
    r".{0,6}(点击右上角|使用浏览器).{0,15}(分享|发送给朋友|朋友圈).{0,6}"
    r"|\W*(advertisement|anzeige|werbung|广告|share|teilen|分享到?|\d+ min(ute)?s? read)\W*",
    re.IGNORECASE,
)
_MORE_HEADING = re.compile(
    r"\W*(related( (?!work)\w+)?|you (may|might) (also )?(like|enjoy).*|(read|see) (more|next)"
    r"|recommended( for you| stories| articles| posts)?"
    r"|more (from|on|in|like|stories|articles|news|posts).*|(table of )?contents|on this page"
    r"|(ähnliche|weitere|verwandte|weiterführende) \w+"
    r"|mehr zum thema|das könnte .{0,20}(interessieren|gefallen)|猜你喜欢"
    r"|(相关|推荐|热门|最新|精彩|更多|热点|往期)(阅读|文章|新闻|推荐|资讯|内容|报道|回顾))\W*",
    re.IGNORECASE,
)
_CLOSING_HEADING = re.compile(
    r"\W*((\d+|one|no) (comments?|responses?|thoughts?)( (on|to) .*)?|leave a (reply|comment).*"
    r"|share this.*|about the authors?|(media|press) contacts?|(\d+|keine|ein) kommentare?( zu .*)?"
    r"|(schreibe|hinterlasse) einen kommentar.*|pressekontakt|über (den|die) autor(in)?"
    r"|(热门|最新|精彩|全部|网友)评论)\W*",
    re.IGNORECASE,
)
_CAPTION_NAME = re.compile(r"[ -](caption|caption-text|bildunterschrift)[ -]")
_CREDIT_NAME = re.compile(r"[ -](credits?|copy-?right|source|photographer|author)[ -]")
_FIGURE = re.compile(r"(fig(ure)?|table|chart|listing|abb(ildung)?|图|表)\.? ?\d", re.IGNORECASE)
_CREDIT = re.compile(
    r"©|\b(photo(graph)?|image|picture|foto|bild|illustration)s?( credit)?( by\b|:)|\bcredits?:"
    r"|\b(getty|reuters|shutterstock|unsplash|pixabay|dpa|imago|afp|istock|adobe stock)\b"
    r"|图片来源|供图|摄\W*$",
    re.IGNORECASE,
)
_ID_PREFIX = re.compile(r"^(user-content|h|heading|s|sec|section|toc)[-_:]")
_ID_WORD = re.compile(r"[^\W\d_]+")
_MAX_APPEAL_SIZE = 250
_MAX_CREDIT_SIZE = 80


def rank(element: HtmlElement) -> int:
    """Say how sure its tag, role and names make it that the element is no part of an article."""
    tag, role = str(element.tag), element.get("role", "")
    if element.get("itemprop") in ("review", "comment"):
        return OTHERS
    found = _rank(tag, role, names(element))
    # A section's id is often made from its heading, which may say anything.
    if found and element.get("id") and _is_named_for_heading(element):
        return _rank(tag, role, spelled(element.get("class"), None))
    return found


def is_named(element: HtmlElement) -> bool:
    """Whether its names speak against it by saying more than that it is an aside or a footer."""
    return bool(_rank("", "", re.sub("aside|footer", "", names(element))))


def is_appeal(block: Block) -> bool:
    """Whether it asks the reader to go elsewhere or to sign up, or only labels a control."""
    if block.size > _MAX_APPEAL_SIZE or block.is_matter:
        return False
    if block.linked > block.size * 0.6 and _INVITATION.match(block.text):
        return True
    return bool(_LABEL.fullmatch(block.text)) and block.element.tag in ("p", "div")


def is_sign_off(block: Block) -> bool:
    """Whether it is what sites close every article with. In the middle, it may be the subject."""
    return block.size <= _MAX_APPEAL_SIZE and bool(_APPEAL.search(block.text))


def opens_more(block: Block) -> bool:
    """Whether it may be the heading of other stories, or of the closing parts of a page."""
    is_short = block.size < _MAX_CREDIT_SIZE
    return is_short and bool(_MORE_HEADING.fullmatch(block.text) or opens_closing(block))


def opens_closing(block: Block) -> bool:
    """Whether it is the heading of comments, of the author's life or of a box of contacts."""
    return block.size < _MAX_CREDIT_SIZE and bool(_CLOSING_HEADING.fullmatch(block.text))


def is_credit(block: Block) -> bool:
    """Whether it goes with a credited photograph, and not with the author's own figure."""
    is_short = block.size <= _MAX_CREDIT_SIZE and not block.is_prose
    if is_short and ("©" in block.text or _CREDIT.match(block.text.lstrip("(（["))):
        return True
    element = block.element
    around = (element, *list(element.iterancestors())[:2])
    is_caption = any(e.tag == "figcaption" or _CAPTION_NAME.search(names(e)) for e in around)
    if not (is_caption or (_CREDIT.match(block.text) and "©" in block.text)) or _FIGURE.match(
        block.text
    ):
        return False
    credited = any(_CREDIT_NAME.search(names(part)) for part in element.iter())
    return credited or bool(_CREDIT.search(block.text))


def _is_named_for_heading(element: HtmlElement) -> bool:
    """Whether its id is made from its heading's words, as generators and authors make them."""
    if (title := _title(element)) is None:
        return False
    text, identifier = title.text_content().strip(), element.get("id", "")
    said = letters(text)
    if said == letters(identifier):
        return True
    words = [letters(word) for word in _ID_WORD.findall(_ID_PREFIX.sub("", identifier))]
    if not words or not all(word in said for word in words):
        return False
    # Furniture is named so too, as `comments` is for "3 comments".
    if _CLOSING_HEADING.fullmatch(text) or _MORE_HEADING.fullmatch(text) or _APPEAL.search(text):
        return False
    return title is element or _is_one_of_sections(element, title)


def _title(element: HtmlElement) -> HtmlElement | None:
    if element.tag in HEADINGS:
        return element
    holders = (element, *element.iterchildren("header"))
    return next((one for holder in holders for one in holder.iterchildren(*HEADINGS)), None)


def _is_one_of_sections(element: HtmlElement, title: HtmlElement) -> bool:
    """A box beside the text has a heading too, but no neighbour that is built like it."""
    tag = str(element.tag)
    nearest = (next(element.itersiblings(tag, preceding=up), None) for up in (True, False))
    alike = (e for e in nearest if e is not None and e.get("class") == element.get("class"))
    return any((other := _title(e)) is not None and other.tag == title.tag for e in alike)


@lru_cache(maxsize=4096)
def _rank(tag: str, role: str, named: str) -> int:
    named = _NO_PART.sub("", named)
    if _OWN_PART.search(named) or role.startswith(("doc-", "note")):
        return 0
    if _OTHERS_NAME.search(named):
        return OTHERS
    by_name = SURE if _SURE_NAME.search(named) else LIKELY * bool(_LIKELY_NAME.search(named))
    return max(_TAGS.get(tag, 0), _ROLES.get(role, 0), by_name)
