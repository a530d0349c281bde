"""Links that were typed or pasted: text, Markdown and the share text of phone apps."""

import re

from gatework.sources.lists.entries import ListEntry, Listing, field_of, length
from gatework.text import split_front_matter

# The bound, longer than servers accept, keeps a line without spaces from costing quadratic time.
_ADDRESS = r"https?://[^\s<>\"`\u200b-\u200d\u2018-\u201f…\u3000-\u303f\uff00-\uff65]{1,16384}"
_LINK = re.compile(
    r"(?P<image>!)?\[(?P<title>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"\(<?(?P<target>https?://(?:[^\s()<>]|\([^\s()]*\))+)>?(?: +\"[^\"]*\")?\)"
    rf"|(?P<bare>{_ADDRESS})",
    re.IGNORECASE,
)
_NOT_WEB = re.compile(r"(\w+://|javascript:|place:|www\.|[a-z\d-]+(\.[a-z\d-]+)+/)\S+")
_JOINED = re.compile(r"(?<=[,;|])(?=https?://)")
# Chinese has no spaces, so words may follow an address directly. They may also be part of one.
_RUNS_ON = re.compile(r"(?<=[A-Za-z0-9]{4})[\u4e00-\u9fff]|复制|[\U0001f000-\U0001faff]")
_NAMED_PAGE = re.compile("/(wiki|item|tags?)/")
_SHARE = re.compile(
    r"复制(本条|此|这段|该)?(信息|链接|内容|打开)[^【\n]{0,30}(【小红书】.*)?|打开(Dou音|抖音).*"
    r"|[-_ ]{0,3}哔哩哔哩(_bilibili)?|[-|] ?(知乎|小红书).*"
)
_CITATION = re.compile(
    r"\((19|20)\d\d[a-z]?\)[.,]|\bet al\b|\[(J|M|C|D|N|R|EB)(/OL)?\]|\bdoi:|\bpp\. ?\d"
    r"|\b(Retrieved|Accessed|Available at)\b|^\[\^\w+\]|[.,] (19|20)\d\d[.,;] "
)
# Addresses that serve a document's markup: tags, and the targets of references and directives.
_MARKUP = re.compile(r"\b(href|src)=|^\.\. |^:\w+: |^\[[^\]]+\]: |>`_")
_BULLET = re.compile(r"^([-*+•>]\s+|\d+[.)]\s+|\d+、)+(\[[ xX]\] )?")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_SENTENCE_END = re.compile(r"[.。]\W{0,2}$")
_AROUND = " \t-–—:：|,，;；、。<>\"'*`"
_LONGEST_ITEM = 300


def links_in(line: str) -> list[ListEntry]:
    """Return the links in one line, cell or piece of share text, titled by the words at hand."""
    return _split(line)[0]


def read(text: str, *, force: bool) -> Listing | None:
    """Return the links, unless the text is mostly prose or citations."""
    entries: list[ListEntry] = []
    headings: dict[int, str] = {}
    above = ""
    items = others = listed = prose = 0
    fenced = False
    for raw in filter(None, map(str.strip, split_front_matter(text)[1].split("\n"))):
        line = _BULLET.sub("", raw)
        links, words = _split(line)
        fenced ^= line.startswith(("```", "~~~"))
        if not links and _NOT_WEB.fullmatch(line):
            entries.append(ListEntry(line, above))  # To be reported, not silently lost.
            continue
        if not links and not fenced and (heading := _HEADING.match(line)):
            level = len(heading[1])
            headings = {n: name for n, name in headings.items() if n < level} | {level: heading[2]}
            above = ""
            continue
        # A long line that turns out not to be a link's title is a line of wrapped prose.
        if length(above) > _LONGEST_ITEM / 5 and not (links and not links[0].title):
            prose += length(above)
        if links and not (fenced and words) and _is_item(line, words, len(links)):
            items += 1
            listed += length(line)
        else:
            others += 1
            if links or fenced or length(line) > _LONGEST_ITEM / 2 or _SENTENCE_END.search(line):
                prose += length(line)
        # The first level is the file's own title.
        folders = tuple(name for level, name in headings.items() if level > 1)
        entries += [ListEntry(link.address, link.title or above, folders) for link in links]
        above = "" if links or length(line) > _LONGEST_ITEM else _title(line)
    # Each link may have a title and a remark on lines of their own, and the list an introduction.
    mostly_links = items > 0 and others <= 3 * items - 1 and prose * 2 <= listed
    if items == 1 and prose:
        mostly_links = False
    return Listing(entries) if force or mostly_links else None


def _is_item(line: str, words: str, links: int) -> bool:
    if _MARKUP.search(line):
        return False
    if _SHARE.search(line):
        return length(words) <= 2 * _LONGEST_ITEM
    if length(words) > _LONGEST_ITEM or _CITATION.search(line):
        return False
    # Linked words that continue a sentence, or come late in a line, are not a title.
    first = _LINK.search(line)
    if first and first["title"]:
        before = line[: first.start()]
        if length(before) > 20 + length(first["title"]) or re.search(r"\b[a-z]+ $", before):
            return False
    in_a_sentence = _SENTENCE_END.search(line) and not _LINK.match(line.lstrip("*_<"))
    return not in_a_sentence or length(words) < 25 * links


def _split(line: str) -> tuple[list[ListEntry], str]:
    """Return a line's links and its other words."""
    found: list[tuple[str, str, str]] = []
    line = _JOINED.sub(" ", line)
    end, whole = 0, line.strip()
    while match := _LINK.search(line, end):
        before, end = line[end : match.start()], match.end()
        address = match["target"] or _trim(match["bare"], alone=match[0] == whole)
        if match["bare"]:
            end = match.start() + len(address)
        if not match["image"] and not (match["title"] or "").startswith("!["):
            address = address.replace("&amp;", "&")
            found.append((address, match["title"] or "", before))
    after = line[end:]
    last = _title(after) if len(found) == 1 else ""
    links = [
        ListEntry(address, title or _title(before) or last) for address, title, before in found
    ]
    return links, "".join(before for _, _, before in found) + after


def _trim(address: str, *, alone: bool) -> str:
    if not alone and not _NAMED_PAGE.search(address) and (words := _RUNS_ON.search(address)):
        address = address[: words.start()]
    while True:
        address = address.rstrip(".,;:!?'*|")
        opening = {")": "(", "]": "["}.get(address[-1])
        if not opening or address.count(opening) >= address.count(address[-1]):
            return address
        address = address[:-1]


def _title(words: str) -> str:
    title = " ".join(_SHARE.sub("", words).split()).strip(_AROUND + "(（")
    if title.count("【") == 1 and title.startswith("【") and "】" not in title[:-1]:
        title = title.strip("【】")
    return title if re.search(r"\w", title) and field_of(title) != "address" else ""
