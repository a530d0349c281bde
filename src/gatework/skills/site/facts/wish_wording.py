"""The usual ways to word a wish about a site's facts, in English and Chinese."""

import re
import unicodedata
from typing import Literal, TypeAlias

from ..profile import ContactKind

Verb: TypeAlias = Literal["ok", "undo", "show", "hide", "reword", "answer", "add", "link", "other"]

CONTACTS: dict[ContactKind, str] = {
    "email": r"e-?mail(?: address)?(?:es|s)?|(?:电子)?邮[箱件](?:地址)?",
    "phone": r"(?:(?:mobile|cell) ?)?(?:tele)?phone(?: numbers?)?|(?:mobile|cell|tel)(?: number)?"
    r"|^number$|(?:联系)?电话(?:号码?)?|手机(?:号码?)?",
    "address": r"(?:(?:home|street|postal) )?address|(?:家庭|详细)?[地住]址",
    "city": r"city|location|town|where i live|(?:所在|居住)?[的 ]?城市|所在地?|现居地?",
    "link": r"links?|websites?|urls?|链接|网址",
}
EVERY_CONTACT = r"contacts?(?: (?:details|info(?:rmation)?))?|联系方式"
# Nouns that say "this is about what the site says", whatever name stands beside them.
PARTS = (
    r"\b(?:projects?|jobs?|roles?|positions?|entry|entries|sections?|internship|degree|stuff)\b"
    r"|项目|工作|经历|板块|栏目|部分|[那这]一?[段个份块]"
)
LINES = (
    r"\b(?:lines?|bullets?(?: points?)?|points?|sentences?|parts?|bit|facts?|mention)\b"
    r"|[那这]一?[条句行点]话?"
)
LOOK = re.compile(
    r"(?i)\b(?:colou?r\w*|palette|dark(?:er)?|light(?:er)?|bright(?:er)?|warmer|cooler|fonts?|serif"
    r"|typefaces?|typography|layout|structure|animat\w+|motion|hover|background|theme|style"
    r"|minimal\w*|playful|elegant|modern|spacing|margins?|bigger|smaller|larger|bolder|gradients?"
    r"|looks? like|stand out|(?:be|come|go) (?:first|last)|at the (?:top|bottom)"
    r"|first screen|hero|timeline|drawings?|decorations?|pictures?|photos?"
    r"|images?|blue|green|red|black|white|purple|pink|orange|yellow|gr[ae]y)\b"
    r"|[颜配深浅暗亮暖冷黑白红蓝绿紫粉灰黄橙]色|色调|字体|字号|[宋黑楷]体|布局|排版|版式|动[画效]|风格"
    r"|背景(?!$)|简[洁约]|留白|首屏|第一屏|时间[线轴]|突出|醒目|图[片案形]|照片|装饰|[暗亮大小]一?[点些]"
    r"|[黑白深浅]底|底色|字太[大小]"
)
ANY_CONTACT = "|".join((*CONTACTS.values(), EVERY_CONTACT))
# Words that address whoever makes the site. A statement about a career has none.
_ASKING = re.compile(
    r"(?i)\b(?:please|pls|(?:can|could|would|will) you|yourself|i(?:['’]d| would) (?:like|rather)"
    r"|i (?:also |do not |don['’]?t )?(?:want|prefer|wish)|should(?:n['’]?t)?|let['’]?s"
    r"|the rest$|that['’]?s (?:all|it)|on (?:the|this) (?:site|page))\b|[?？]\W*$"
    rf"|(?:\b(?:hide|show|remove|drop|delete) my |(?:隐藏|[删去]掉|删除)(?:我的)?)(?:{ANY_CONTACT})"
    r"|^(?:make|keep|leave|put|move|take|turn|sort|fix|use|get|cut|write|drop|remove|delete) "
    r"(?:it|this|that|these|them|me|my|out|rid|sure|everything)\b"
    r"|^(?:shorten|rewrite|reword|rephrase|translate|polish|tidy|tone|trim|hide|don['’]?t|do not"
    r"|something|anything|(?:be |sound |a (?:bit|little) )?(?:more|less) (?!than)\w+$"
    r"|(?:short|long|punchi|bett|dark|light|bright|bigg|small)er(?: \w+)?$"
    r"|(?:at|on) the (?:top|bottom|end)$|(?:in )?(?:english|chinese)$)\b"
    r"|^(?:请|麻烦|帮我|帮忙|别|不要|能不能|能否|隐藏|翻译成|润色"
    r"|其[余他它]的?[你都就])"
    r"|帮我|你(?:看|来|决定)|我(?:不想|想要|希望)|(?:网站|网页|页面)上不?要"
    r"|一[点些下]\W*$|[吧吗呢]\W*$|^[写改]得|^更.{1,4}$|^[中英]文版?$"
)
_OPENING = re.compile(
    r"(?i)^(?:(?:please|pls|kindly|also|and|but|then|just|oh|actually|now|(?:can|could|would) you"
    r"|i(?:['’]d| would) like (?:you )?to|i want (?:you )?to|let['’]?s)\b[\s,]*"
    r"|请你?|麻烦你?|帮我|帮忙|给我|另外|还有|然后|但是?|不过|[就只]是|顺便|并且|再|能不能|能否|我想要?|我希望)+"
)
_CLOSING = re.compile(
    r"(?i)(?:\b(?:please|thanks|thank you|too|as well|for me|instead|for now)"
    r"|谢谢|一下|[吧吗啊呀哦]|[\s,.!?，。！？]){1,12}$"
)
_SITE = r"(?: (?:on|from|off|to|in|of) (?:the|my|this) (?:web)?(?:site|page))?"
_ON_SITE = r"(?:在?(?:网站|页面|网页|主页)[上里中]?)?"
_DO_NOT = r"(?:i )?(?:do not|don['’]?t|never|would rather not|no need to)"
_DROP = r"(?:drop|remove|delete)"
_DISPLAY = r"(?:show|display|publish|include|mention|list|put)"
_NO = r"(?:不要|不用|不必|不想|不需要|不希望|无需|别|不)再?"
_APPEAR = r"(?:显示|公开|展示|出现|写上?|放上?|提到?)"
_SEEN = r"(?:让|给|被)(?:别?人|其他人|外人|大家)(?:看[到见]?|知道)"
_PEOPLE = r"(?:people|anyone|others|visitors|strangers)"
_REMOVE = r"(?:隐藏(?:掉|起来)?|隐去|删除|删掉|删去|去掉|去除|拿掉|移除|删)"
_ADD = r"(?:加上|加入|添加|增加|新增|补充|补上|写上|加)"
_ONE = r"(?:一下|一?[条句项个]话?)?(?:事实)?"
_ID = r"[FQ] ?\d{1,4}"
_IT, _TEXT = r"(?P<target>.+?)", r"(?P<text>\S.*)"
# The first that fits the whole clause counts, so a negation comes before what it negates.
_FORMS: tuple[tuple[Verb, str], ...] = (
    ("undo", "no"),  # It answers "Are these facts right?"
    ("hide", rf"(?P<target>F\d{{1,4}})\s*[:：]\s*(?:{_DROP}(?: it| this)?|{_REMOVE})"),
    ("answer", rf"(?P<target>Q ?\d{{1,4}})\s*(?:[:：=]|改为|改成)\s*{_TEXT}"),
    ("reword", rf"(?P<target>{_ID}|headline|summary|name|头衔|简介|姓名)\s*[:：=]\s*{_TEXT}"),
    ("add", rf"(?:add|mention|say)(?: (?:a|this) (?:fact|line))?(?: that\b|\s*[:：])\s*{_TEXT}"),
    ("add", rf"add (?:to|under) {_IT}\s*(?:[:：]|\bthat\b)\s*{_TEXT}"),
    ("add", rf"(?:under|to|in|for) {_IT},? add(?: that\b|\s*[:：])\s*{_TEXT}"),
    ("add", r"(?:add|mention|say) (?P<text>i\b.+|[\"“].+[\"”])"),
    ("add", r"add (?P<text>.+) (?:to|under) (?P<target>.+)"),
    ("add", rf"{_ADD}{_ONE}\s*(?:[:：，,]|(?=我(?!的)|[“\"]))\s*{_TEXT}"),
    ("add", rf"[在给]?{_IT}[里下中]?面?再?{_ADD}{_ONE}\s*[:：]\s*{_TEXT}"),
    ("add", rf"[在给]?(?P<target>.*技能)[里下中]?面?再?{_ADD}{_ONE}\s*{_TEXT}"),
    ("show", rf"{_DO_NOT} hide {_IT}|{_NO}隐藏(?P<also>.+)"),
    ("hide", rf"(?:{_DO_NOT}|i['’]d rather not)(?: want to)? {_DISPLAY} {_IT}{_SITE}"),
    ("hide", rf"(?:{_DO_NOT} want {_PEOPLE}|i['’]d rather {_PEOPLE} (?:didn['’]?t|did not|not))"
     rf" (?:to )?(?:see|seeing|know) {_IT}{_SITE}"),
    ("hide", rf"{_DO_NOT} (?:want|need) {_IT}(?: (?:to be )?(?:shown|public|visible))?{_SITE}"),
    ("hide", rf"(?:keep|make|set) {_IT} (?:to )?(?:private|hidden|off){_SITE}"),
    ("hide", rf"{_IT} (?:should|must)(?: not|n['’]?t) (?:be public|be shown|appear|show){_SITE}"),
    ("hide", rf"{_IT} (?:should|must|can) (?:go|(?:be|stay) (?:private|hidden|removed))"),
    ("hide", rf"(?:take|leave) {_IT} (?:out|off|down)(?: (?:of )?the (?:site|page))?"),
    ("hide", r"(?:hide|drop|remove|delete|omit|skip|lose|no|get rid of|(?:take|leave) (?:out|off))"
     rf"(?: |(?=[FC]?\d)){_IT}{_SITE}"),
    ("show", rf"(?:make|set|keep) {_IT} (?:to )?(?:public|visible)"),
    ("show", rf"{_IT} (?:should|can|may) be (?:public|shown|visible)"),
    ("show", rf"(?:you can |it['’]?s (?:fine|ok) to )?(?:{_DISPLAY}|unhide|add) {_IT}{_SITE}"),
    ("reword", rf"(?:change|rename|set|update|correct|reword) {_IT} (?:to|as)\b:? ?{_TEXT}"),
    ("reword", rf"replace {_IT} (?:with|by) {_TEXT}"),
    ("reword", rf"{_IT} should (?:be|say|read):? {_TEXT}"),
    ("reword", rf"[把将]?{_IT}\s*(?:[修更]?改[为成]|替?换[为成]|应该是|应为)[:：]?\s*{_TEXT}"),
    ("hide", rf"{_ON_SITE}我?{_NO}(?:{_ON_SITE}{_APPEAR}|{_SEEN}){_IT}"),
    ("hide", rf"{_ON_SITE}{_REMOVE}{_IT}"),
    ("hide", rf"{_IT}[都也就]?我?[都也就]?{_NO}{_SEEN}了?"),
    ("hide", rf"[把将]?{_IT}[都也就]?(?:{_REMOVE}|保密|{_NO}{_ON_SITE}{_APPEAR}(?:出来)?|不要)了?"),
    ("hide", rf"(?P<within>.+?)[里中]面?{_REMOVE}{_IT}"),
    ("hide", rf"不要{_IT}了?"),
    ("show", rf"{_ON_SITE}(?:显示|公开|展示|放上|加上|写上){_IT}"),
    ("show", rf"[把将]?{_IT}[都也]?(?:可以|要)?(?:显示|公开|展示|[放加写]上)(?:出来|去)?"),
)  # fmt: skip
FORMS = tuple((verb, re.compile(form, re.IGNORECASE)) for verb, form in _FORMS)


def evened(answer: str) -> str:
    """Pasted words may have other spaces, line ends and accents than typed ones."""
    lines = unicodedata.normalize("NFC", answer).splitlines()
    return "\n".join(re.sub(r"\s", " ", line) for line in lines)


def bare(clause: str) -> str:
    """Return a clause without the politeness around it."""
    return _CLOSING.sub("", unopened(clause))


def unopened(clause: str) -> str:
    return _OPENING.sub("", clause).strip()


def asks(text: str) -> bool:
    """Say whether words ask for something, and so must not be taken for a fact."""
    return bool(_ASKING.search(text.strip()))


def is_look(text: str) -> bool:
    return bool(LOOK.search(text))
