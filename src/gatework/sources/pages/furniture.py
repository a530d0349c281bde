"""What sites put around and inside an article, told by its tags, its names and its words."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from gatework.sources.markup.elements import names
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
    r"|disqus|kommentare?)(-(list|area|section|box|wrap|wrapper|container|thread))? "
)
_LIKELY_NAME = re.compile(
    r"[ -](aside|side-?bar|footer|foot|nav|navbar|navigation|menu|widget|meta|metadata|author"
    r"|comments?|banner|teasers?|toolbar|tools|actions|modal|popup|overlay|login|search|rating"
    r"|feedback|contact|date|timestamp|button|btn|gallery|slider|carousel|hot|rank(ing)?)[ -]"
)
# Words that describe an article or a page's layout, and name no part of it: `tag-social`.
_NO_PART = re.compile(r" ((tag|category|has|with|no|is|format|type|status|elementor)-\S+)")
_OWN_PART = re.compile(r"[ -](callout|admonition|foot-?notes?|end-?notes|side-?note|infobox)[ -]")

_INVITATION = re.compile(
    r"\W*(click here|subscribe|sign up|follow (us|me|\S+ on)|read (more|also|next)|see also|related\b"
    r"|also read|watch:|more:|download (the|our)|share (this|on)|back to|join (our|us)|like us"
    r"|lesen sie (auch|mehr)|(auch|mehr) (interessant|zum thema|dazu)|weiterlesen|zurück zu"
    r"|folgen sie uns|abonnier|(à )?lire aussi|lee también|mira( también)?:|leia (também|mais)"
    r"|点击(这里|此处|进入|查看|关注)|(相关|推荐|延伸)阅读|返回.{0,6}(首页|查看更多))",
    re.IGNORECASE,
)
_APPEAL = re.compile(
    r"\b(subscribe|sign up|register) (now|today|here|to|for)\b|\bfollow (us|me) on\b"
    r"|\b(our|my) (free |daily |weekly )?newsletter\b|\bdownload (the|our) .{0,30}\bapps?\b"
    r"|all rights reserved|\bshare this\b|newsletter (abonnieren|anmelden)|folgen sie uns"
    r"|alle rechte vorbehalten|^(©|copyright ©?\s*\d)|(扫描|长按).{0,8}二维码|未经.{0,10}(不得|禁止)转载",
    re.IGNORECASE,
)
# What phone pages tell a reader who taps "share", and what marks the place of an advertisement.
_LABEL = re.compile(
    r".{0,6}(点击右上角|使用浏览器).{0,15}(分享|发送给朋友|朋友圈).{0,6}"
    r"|\W*(advertisement|anzeige|werbung|广告|share|teilen|分享到?|\d+ min(ute)?s? read)\W*",
    re.IGNORECASE,
)
_MORE_HEADING = re.compile(
    r"\W*(related( \w+)?|you (may|might) (also )?(like|enjoy).*|(read|see) (more|next)|recommended.*"
    r"|more (from|on|in|like|stories|articles|news|posts).*|(\d+ )?(comments?|responses?)( (on|to) .*)?"
    r"|leave a (reply|comment).*|share( this.*)?|about the authors?|(media|press) contacts?"
    r"|(table of )?contents|on this page"
    r"|(ähnliche|weitere|verwandte) (artikel|beiträge|meldungen|nachrichten|themen)|mehr zum thema"
    r"|das könnte .{0,20}(interessieren|gefallen)|(\d+ |keine )?kommentare?|(presse)?kontakt"
    r"|(schreibe|hinterlasse) einen kommentar.*|über (den|die) autor(in)?"
    r"|(相关|推荐|热门|最新|精彩|更多|热点|往期)(阅读|文章|新闻|推荐|资讯|内容|报道|回顾|评论)|猜你喜欢)\W*",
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
_MAX_APPEAL_SIZE = 250
_MAX_CREDIT_SIZE = 80


def rank(element: HtmlElement) -> int:
    """Say how sure its tag, role and names make it that the element is no part of an article."""
    if not element.attrib:
        return _TAGS.get(str(element.tag), 0)
    # A section's id is often made from its heading, which may say anything.
    spelled = "" if _is_named_for_heading(element) else names(element)
    return _rank(str(element.tag), element.get("role", ""), spelled)


def is_appeal(block: Block) -> bool:
    """Whether it asks the reader to go elsewhere or to sign up, or only labels a control."""
    if block.size > _MAX_APPEAL_SIZE or block.is_matter:
        return False
    if block.linked > block.size * 0.6 and _INVITATION.match(block.text):
        return True
    return bool(_LABEL.fullmatch(block.text)) and block.element.tag not in ("td", "th", "li")


def is_sign_off(block: Block) -> bool:
    """Whether it is what sites close every article with. In the middle, it may be the subject."""
    return block.size <= _MAX_APPEAL_SIZE and bool(_APPEAL.search(block.text))


def opens_more(block: Block) -> bool:
    """Whether it is the heading of other stories, of comments or of a box of contacts."""
    return block.size < _MAX_CREDIT_SIZE and bool(_MORE_HEADING.fullmatch(block.text))


def is_credit(block: Block) -> bool:
    """Whether it goes with an agency's photograph, unlike the caption of the author's own figure."""
    if block.size <= _MAX_CREDIT_SIZE and _CREDIT.match(block.text.lstrip("(（[")):
        return True
    element = block.element
    around = (element, *list(element.iterancestors())[:2])
    is_caption = any(e.tag == "figcaption" or _CAPTION_NAME.search(names(e)) for e in around)
    if not (is_caption or _CREDIT.match(block.text)) or _FIGURE.match(block.text):
        return False
    credited = any(_CREDIT_NAME.search(names(part)) for part in element.iter())
    return credited or bool(_CREDIT.search(block.text, 0 if is_caption else 1))


def _is_named_for_heading(element: HtmlElement) -> bool:
    if element.get("class") or not (identifier := element.get("id")):
        return False
    title = element if len(element) == 0 else element[0]
    words = re.sub(r"\W+|_", "", title.text_content()[:200].lower())
    return bool(words) and words == re.sub(r"\W+|_", "", identifier.lower())


@lru_cache(maxsize=4096)
def _rank(tag: str, role: str, spelled: str) -> int:
    spelled = _NO_PART.sub("", spelled)
    if _OWN_PART.search(spelled) or role.startswith(("doc-", "note")):
        return 0
    if _OTHERS_NAME.search(spelled):
        return OTHERS
    named = SURE if _SURE_NAME.search(spelled) else LIKELY * bool(_LIKELY_NAME.search(spelled))
    return max(_TAGS.get(tag, 0), _ROLES.get(role, 0), named)
