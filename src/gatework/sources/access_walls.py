"""What stands between a reader and an article: the whole of it, or a part."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from gatework.sources.failures import FailureKind, NotRead
from gatework.sources.line_wraps import width
from gatework.sources.pages.page import Page, select
from gatework.types import Phrase

# In columns, so that a Chinese character counts as two letters.
_MAX_WALL_COLUMNS = 900
_MAX_NOTICE_COLUMNS = 240
_MAX_PROMPT_COLUMNS = 160
_MIN_PROSE_COLUMNS = 40
_MAX_LINES_TO_PROMPT = 12
_MIN_PICTURES = 3
_MAX_ERROR_CHARS = 20_000
_MIN_COLUMNS_PER_PICTURE = 60

_REMOVED = FailureKind(
    "blocked",
    "The page says that the article was removed or not found. Look for another copy of it.",
    "页面提示文章已删除或不存在。请另找一份原文。",
)
_VERIFY = FailureKind(
    "blocked",
    "This is a verification page, not the article. Pass the check in your browser, and save again.",
    "这是验证页面，不是文章。请在浏览器中通过验证后重新保存。",
)
_LOGIN = FailureKind(
    "blocked",
    "This is a login page, not the article. Log in with your browser, and save the page again.",
    "这是登录页面，不是文章。请在浏览器中登录后重新保存。",
)
_PAYWALL = FailureKind(
    "blocked",
    "The article is behind a paywall. Open it with an account that may read it, and save it again.",
    "文章需要付费才能阅读。请用有权限的账号打开后重新保存。",
)
_SITE_ERROR = FailureKind(
    "blocked",
    "This is the site's error message, not the article: {said}. Open the page and save it again.",
    "这是网站的错误信息，不是文章：{said}。请重新打开网页并保存。",
)
# Zhihu's codes, and its words, for a visit that it takes for a robot's.
_BLOCKED = r"\b403[56]2\b|请求存在异常|暂时限制本次访问"
_ONLY_PICTURES = FailureKind(
    "blocked",
    "The article is pictures, with next to no text. Save the pictures, and give those files.",
    "文章几乎全是图片，没有可读的文字。请保存这些图片，再提供图片文件。",
)
_MOSTLY_PICTURES = Phrase(
    "The article is mostly pictures ({count}), and what they show was not read.",
    "文章以图片为主（{count} 张），图片里的内容没有读取。",
)
_CUT_SHORT = Phrase(
    "The site hid the rest of the article. Log in, expand it, and save the page again.",
    "网站隐藏了文章的其余部分。请登录并展开全文后重新保存。",
)
_PAID_PART = Phrase(
    "The rest of the article is behind a paywall. Save it from an account that may read it.",
    "文章的其余部分需要付费阅读。请用有权限的账号打开后重新保存。",
)
_READ_ON = (
    r"to (continue|keep) reading|to (read|unlock|view) (the (full|rest|whole|entire)|this "
    r"(article|story|post))|to read (more|on)\W*$"
)
_REST = ".{0,8}(阅读|查看|解锁|浏览).{0,4}(全文|全部内容|剩余|完整|余下|隐藏内容)"
# A prompt in place of the rest of an article; the gap that it leaves; the failure if that is all.
_PROMPTS = (
    (
        rf"(subscribe|upgrade|become a (member|subscriber)).{{0,40}}({_READ_ON})"
        rf"|({_READ_ON}|^to read more).{{0,40}}subscri"
        r"|this (post|article|story|content) is (only )?(available |reserved )?(for|to) "
        r"(paid |paying |premium )?(subscribers|members)"
        rf"|(付费|订阅|购买|会员|vip){_REST}|(付费|订阅|购买)后.{{0,3}}(继续)?阅读|试读(已)?结束",
        _PAID_PART,
        _PAYWALL,
    ),
    (
        rf"((log|sign) ?in|register|create (a free|an) account).{{0,40}}({_READ_ON})"
        rf"|({_READ_ON}).{{0,30}}(log|sign) ?in|(登录|关注博主|回复){_REST}|登录后.{{0,3}}继续阅读",
        _CUT_SHORT,
        _LOGIN,
    ),
)
# Few lines have any of these, which spares the rest the patterns above.
_PROMPT_WORD = re.compile(
    "to (?:read|unlock|view|keep|continue)|subscribers|members|读|查看|解锁|浏览"
)
_QUOTED = re.compile('["“「]')
_FOLDED = "//div[{hide-article-box}]"
_SHOWN = "body/descendant::text()[normalize-space()]"
_UNSEEN = "ancestor-or-self::*[@hidden or contains(translate(@style, ' ', ''), 'display:none')]"
_SENTENCE = re.compile(r"\n|(?<=[。！？])|(?<=[.!?]) ")
# What a wall says; and what it shows in its title, its address or its fields.
_WALLS = (
    (
        _REMOVED,
        "已被(发布者|作者)?删除|内容因违规无法查看|(页面|文章|内容)(不存在|已删除)|没有知识存在的荒原"
        "|(page|post|article) (was |has been |is )?(not found|removed|deleted|no longer available)",
        "^404( |$)",
    ),
    (
        _VERIFY,
        "请求存在异常|暂时限制本次访问|"
        "环境异常|安全验证|完成验证|安全风控策略|请输入验证码|访问过于频繁|请在微信客户端打开链接"
        "|verify(ing)? (that )?you are (a )?human|checking your browser|are you a robot"
        "|enable javascript and cookies|unusual traffic|complete the (captcha|security check)",
        "^just a moment|^attention required|^access denied|/account/unhuman|^#js_verify$",
    ),
    (
        _LOGIN,
        "请先?登录|登录后(才能|即可|可)?(查看|继续|阅读)|(扫码|密码|验证码)登录"
        "|(log|sign) ?in to (continue|read|view|see|your account)|please (log|sign) ?in",
        r"^(log ?in|sign ?in|登录)(\s*[-|–·_]|$| to )|/(signin|login)\b|^#password$",
    ),
)


@dataclass(frozen=True)
class PageSigns:
    """What a page showed before its article was taken out.

    `lines` are its runs of text, and `prompts` the places in them that ask to pay or log in.
    """

    title: str
    signs: tuple[str, ...]
    lines: tuple[str, ...]
    prompts: tuple[tuple[int, Phrase, FailureKind], ...]
    has_password: bool
    is_folded: bool


def clearable(failure: NotRead) -> bool:
    """Say whether a person at the browser can clear this, by logging in or passing a check."""
    return failure.reason.en in (_VERIFY.en, _LOGIN.en)


def refuse_error(page: Page) -> None:
    """Raise `NotRead` if a site answered with an error as JSON, which a browser shows as text."""
    if len(page.markup) > _MAX_ERROR_CHARS:
        return
    with suppress(ValueError, RecursionError):
        text = page.tree.text_content()
        answer = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
        # Browsers put a label of their own before it.
        if text.index("{") < _MIN_PROSE_COLUMNS and (error := answer.get("error")):
            said = json.dumps(error, ensure_ascii=False)
            raise _VERIFY() if re.search(_BLOCKED, said) else _SITE_ERROR(said=said[:100])


def look_at(page: Page) -> PageSigns:
    tree = page.tree
    title = (tree.findtext(".//title") or "").strip()
    verify = "js_verify" in page.markup and tree.xpath("//*[@id='js_verify']")
    lines: list[str] = []
    prompts = []
    for node in tree.xpath(_SHOWN):
        holder = node.getparent().getparent() if node.is_tail else node.getparent()
        if holder.tag == "script":
            continue
        lines.append(line := node.strip())
        if len(line) <= _MAX_PROMPT_COLUMNS and _PROMPT_WORD.search(line.lower()):
            # The words of a prompt are often split between a link and the text beside it.
            whole = (holder.getparent() if holder.tag == "a" else holder).text_content()
            said = " ".join((whole if len(whole) <= _MAX_PROMPT_COLUMNS else line).lower().split())
            if width(said) <= _MAX_PROMPT_COLUMNS and not _QUOTED.search(said):
                prompts += [
                    (len(lines) - 1, gap, failure)
                    for words, gap, failure in _PROMPTS
                    if re.search(words, said) and not holder.xpath(_UNSEEN)
                ]
    return PageSigns(
        title=title,
        signs=(title, page.link, page.url, "#js_verify" if verify else ""),
        lines=tuple(lines),
        prompts=tuple(prompts),
        has_password=any(field.get("type") == "password" for field in tree.iter("input")),
        is_folded="hide-article-box" in page.markup and bool(select(tree, _FOLDED)),
    )


def refuse_wall(front: PageSigns, body: str) -> None:
    """Raise `NotRead` if the page is a wall. `body` is the text that was extracted from it."""
    if len(body) > _MAX_WALL_COLUMNS or width(body) > _MAX_WALL_COLUMNS:
        return
    signs, shown = list(front.signs), body
    if width(body) <= _MAX_NOTICE_COLUMNS:
        if front.prompts:
            raise front.prompts[0][2]()
        # A short post may have a login box beside it; a page with next to no text is the box.
        shown = " ".join(front.lines)
        signs += ["#password"] if front.has_password else []
    for failure, words, sign in _WALLS:
        said = re.compile(words, re.IGNORECASE)
        rest = "".join(sentence for sentence in _SENTENCE.split(body) if not said.search(sentence))
        if any(re.search(sign, text, re.IGNORECASE) for text in signs) or (
            said.search(f"{front.title} {shown}") and width(rest) <= _MAX_NOTICE_COLUMNS
        ):
            raise failure()


def gaps(front: PageSigns, body: str, pictures: int) -> tuple[Phrase, ...]:
    """Say what of the article is not in `body`. Raise `NotRead` if that is nearly all of it."""
    columns = width(body[: _MAX_WALL_COLUMNS + pictures * _MIN_COLUMNS_PER_PICTURE])
    found = [_CUT_SHORT] if front.is_folded else []
    for index, gap, failure in front.prompts:
        if columns <= _MIN_PROSE_COLUMNS * 2:
            raise failure()
        # The prompt must stand where the text breaks off, not in a menu or a footer.
        before = front.lines[max(0, index - _MAX_LINES_TO_PROMPT) : index]
        after = front.lines[index + 1 :]
        if _prose_in(before, body) and _prose_in(after, body) < _MAX_NOTICE_COLUMNS * 2:
            found.append(gap)
            break
    if pictures and columns < _MIN_PROSE_COLUMNS:
        raise _ONLY_PICTURES()
    if pictures >= _MIN_PICTURES and columns < pictures * _MIN_COLUMNS_PER_PICTURE:
        found.append(_MOSTLY_PICTURES.fill(count=pictures))
    return tuple(dict.fromkeys(found))


def _prose_in(lines: tuple[str, ...], body: str) -> int:
    """Count the columns of those longer lines that are part of `body`."""
    long = (line for line in lines if width(line) >= _MIN_PROSE_COLUMNS)
    return sum(width(line) for line in long if " ".join(line.split())[:30] in body)
