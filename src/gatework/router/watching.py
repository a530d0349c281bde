"""The words that ask for a folder or a bookmarks file to be watched."""

import re

from gatework.router.output_language import ASKS_FOR_LANGUAGE
from gatework.router.paths_and_links import MARK, Place, marked

_FOLDER = r"(?:folder|directory|dir|bookmarks(?: file)?|文件夹|资料夹|目录|书签(?:文件)?|收藏夹)"
_WATCH = (
    r"(?:\b(?:(?:(?:keep|start) )?(?:watch|monitor)(?:ing)?(?: over)?|keep an eye on)\b"
    r"|监[控视听测看]|盯[着住紧]?|留意|守着)"
)
_WHENEVER = (
    r"(?:\b(?:when(?:ever)?|(?:every|each|any) ?time|as soon as)"
    rf"(?= (?:(?:i|we|an?|any\w*|some\w*|new|there|files|the|my)\b|{MARK}))"
    r"|每当|每次|只要|1旦|(?<!\w)当(?![前天时]))"
)
# What comes before the verb when it is an order, and not the noun of "summarise the monitor".
_ORDERS = (
    r"(?:^|[,;.:。!]|\b(?:and|then|please|pls|you|you to|gatework|now|just|always|stop|don't)"
    r"|[请我你并再续动时直止消]|然后|麻烦|帮忙|开始|以后) ?$"
)
_ARRIVES = (
    r"(?:\b(?:sav(?:e[sd]?)|add(?:s|ed)?|drop(?:s|ped)?|puts?|download(?:s|ed)?|clip(?:s|ped)?"
    r"|lands?|arrives?|appears?|shows? up|change[sd]|updated|new)\b"
    r"|保存|存|放|丢|扔|下载|添加|新增|有新|出现|变[化动]|更新)"
)
_IN_CLAUSE = rf"[^,;。!?{MARK[1:-1]}]"
_INSIDE = rf" ?(?:这个)?{_FOLDER}?(?:[里中下内]面?)?"
_THINGS = "新?的?(?:文件|文章|东西|内容|资料|网页|书签|档案)?(?:的?时候?|后)?"
_PLACE = f"(?P<place>{MARK})"
_NAMED = (
    rf"{_WATCH}(?:1下)? ?(?:(?:the|my|this|我的|这个) ?)?(?:\w+ (?={_FOLDER}))?(?:{_FOLDER} ?)?"
    rf"(?:(?:at|in|for new \w+ in) )?:? ?{_PLACE}{_INSIDE}"
    rf"|把 ?(?P<first>{MARK}){_INSIDE}{_WATCH}"
)
_EVENTS = (
    rf"{_WHENEVER}{_IN_CLAUSE}{{0,40}}?{_ARRIVES}{_IN_CLAUSE}{{0,30}}?"
    rf"(?:\b(?:in|into|to|under)(?: the| my)?(?: {_FOLDER})?|[到进入在]) ?"
    rf"{_PLACE}{_INSIDE}{_THINGS}",
    rf"{_WHENEVER}{_IN_CLAUSE}{{0,12}}?{_PLACE}{_INSIDE} ?(?:is |gets |has )?(?:a )?{_ARRIVES}"
    rf"(?: files?)?了?{_THINGS}",
    rf"{_PLACE}{_INSIDE},?(?:1|只要|每次|如果)?(?:有新|有更新|有变[化动]|出现新|新增){_THINGS}"
    r"(?:(?<=[时候])|(?=,? ?就))",
    rf"{_PLACE}{_INSIDE} ?(?:whenever|(?:every|each) time) (?:\w+ ){{1,4}}?{_ARRIVES}",
    rf"(?:以后|今后|凡是?)我?{_ARRIVES}[到进入在] ?{_PLACE}{_INSIDE}(?=的){_THINGS}都?(?:自动)?",
    rf"{_PLACE}{_INSIDE} ?as (?:they|it) (?:arrives?|comes? in|appears?|lands?)",
)
_NO_PLACE = (
    rf"{_WATCH}(?:1下)?(?: (?:\w+ ){{0,3}}?|[^,;。 的]{{0,6}}|我的[^,;。 的]{{0,4}})"
    rf"{_FOLDER}(?![a-z的])"
    rf"|{_WHENEVER} i (?:save|bookmark|clip|download)\b|每当我?(?:保存|收藏|下载)"
)
# What is said of the watching itself, and names no job.
_NEWS = (
    r"\bfor (?:any(?:thing)? )?(?:new(?: \w+)?|changes|updates)\b"
    r"|\b(?:anything|whatever is|what's) new\b"
    r"|(?:1|如果|只要)?有(?:新的?(?:文件|文章|东西|内容|档案)?|变[化动]|更新)(?:的?时候?|的话)?就?"
    r"|的?(?:新文件|变[化动])"
)
_ONLY_NEW = (
    r"\b(?:(?:only|just)(?: (?:for|on|of|the|process|handle|take|do))* new(?:ly \w+)?"
    r"(?: (?:files?|ones|items|articles|pages|bookmarks|documents|pdfs|stuff))?|new \w+ only"
    r"|(?:skip|ignore|not|leave)(?: the| any)? (?:(?:existing|old)(?: files| ones)?"
    r"|what(?:'s| is) (?:already there|there (?:already|now)))(?: alone)?)\b"
    r"|[只仅](?:处理|要|看|管|做|对|限|针对)?新(?:增|加|来|存)?的?(?:文件|文章|内容|书签)?"
    r"|(?:已有|现有|旧|以前)的(?:文件)?(?:不用管?|不要|不管|不处理|跳过)"
    r"|(?:跳过|忽略|不管)(?:已有|现有|旧)的?(?:文件)?"
)
_FILLER = (
    rf"{_NEWS}|{ASKS_FOR_LANGUAGE.removeprefix('(?i)')}|{MARK}|\W|\b(?:please|pls|can|could|you|for|me|and|but|to|into|save|from|now|on)\b"
    r"|请|麻烦|[帮给替]我|1下|起来|[保]?存[到进入]|[吧了啊]"
)
_FILE = r"[^/\\]\.[a-z][a-z0-9]{1,7}$"
_BOOKMARKS = r"bookmark|favou?rites|places\.sqlite|书签|收藏"
_LISTS = r"\.(?:html?|json|plist|sqlite)$"


def watched(text: str, places: list[Place]) -> tuple[list[Place], list[tuple[int, int]]]:
    """Return the places to watch in a `plain` text, and the spans that ask for it.

    Spans without a place ask to watch something that is no path.
    """
    for pattern in (_NAMED, *_EVENTS):
        for match in re.finditer(pattern, text):
            place = marked(match["place"] or match["first"], places)[0]
            if place.key or (pattern == _NAMED and not _is_watchable(place, match, text)):
                continue
            more = re.match(rf" ?(?:and|[,、和与]) ?{MARK}", text[match.end() :])
            others = [one for one in marked(more[0] if more else "", places) if not one.key]
            spans = [match.span(), *(one.span() for one in re.finditer(_NEWS, text))]
            return [one for one in (place, *others) if "link" not in one.kinds()], spans
    return [], [one.span() for one in re.finditer(_NO_PLACE, text) if _is_ordered(one)]


def _is_ordered(match: re.Match[str]) -> bool:
    before = match.string[: match.start()]
    return not re.match(_WATCH, match[0]) or bool(re.search(_ORDERS, before))


def _is_watchable(place: Place, match: re.Match[str], text: str) -> bool:
    """One also watches a video, and that only once."""
    name = place.value.lower()
    if "link" in place.kinds() or not _is_ordered(match):
        return False
    if not re.search(_FILE, name) or re.search(_FOLDER, match[0]) or re.search(_NEWS, text):
        return True
    return bool(re.search(rf"(?:{_BOOKMARKS})[^/\\]*$", name) and re.search(_LISTS, name))


def only_new(text: str) -> list[tuple[int, int]]:
    """Return the spans that ask for what is there already to be left alone."""
    return [one.span() for one in re.finditer(_ONLY_NEW, text)]


def names_no_job(text: str) -> bool:
    return not re.sub(_FILLER, "", text)
