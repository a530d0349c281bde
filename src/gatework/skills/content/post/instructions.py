"""Tells what the user states, in an angle or in feedback, from what they ask of the writer.

"Shorter, and say that I quit" asks one thing and states another. No list holds every way to ask, so
what the rules cannot place goes by its kind: an angle mostly states, and feedback mostly asks.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gatework.text import sentences

from .pieces import links_in, tells_experience

_POLITE = (
    r"(?:(?:and|but|also|then|please|just|maybe|now|(?:can|could|would) you|you should|let['’]s"
    r"|I(?: want|['’]d like| would like)(?: you)? to)\b[ ,]*"
    r"|请|麻烦你?|帮我|能不能|可以|另外|还有|然后|顺便|并且?|再|也|记得|要|我想)*"
)
_SAY = (
    r"(?:add|say|mention|include|stress|emphasi[sz]e|point out|explain|tell (?:them|people)"
    r"|(?:write|talk|post)(?: a \w+)? about|focus on|(?:open|start|begin|lead|end|close) with)\b"
    r"|加上|加入|加|补充|补上|补|提一下|提到|写上|写一?[下篇条个]|写写|写|说一下|说说|说明(?!书)|讲讲|讲一下"
    r"|强调|突出|分享"
)
_INTRODUCES = re.compile(
    rf"{_POLITE}(?:在?(?:开头|结尾|最后|文末))?(?:{_SAY})(?:一下)?(?: how\b| why\b|关于)?"
    r"(?P<outright> that\b|(?: this| a (?:line|sentence))? ?[:：]"
    r"|一?句话?[:：，]?|(?= ?[\"“「]))?\s*",
    re.I,
)
_CLAUSE_BREAK = re.compile(
    rf"(?:[,;](?=\s)|[，；]|(?<=[\u4e00-\u9fff])[, ](?=[\u4e00-\u9fff])"
    rf"| (?=(?:and|but) (?:also )?(?:{_SAY})))\s*",
    re.I,
)
_PARTS = (
    r"(?:title|headline|tone|wording|opening|opener|intro|ending|hook|hashtags?|tags|emojis?|links?"
    r"|jargon|paragraphs?|sentences?|line|bit|part|thread|post|tweet|draft|version|text|opinions?"
    r"|figures?|numbers?|details?|bullets?|adjectives|question|quotes?|summary|source"
    r"|call to action)"
)
_MANNER = (
    r"(?:short|long|brief|concise|punch[yi]|simple?|plain|clear|warm|friendl[yi]|funn[yi]|tight|dry"
    r"|casual|formal|personal|serious|technical|wordy|sales?y|stiff|boring|bland|vague|generic"
    r"|robotic|cheesy|negative|positive|soft|strong|light|snapp[yi]|upbeat|professional|hype)"
)
_DEGREE = r"(?:a (?:bit|little|lot)|much|way|far|still|slightly|even|too|more|less|very|so|and)"
_IN_ENGLISH = (
    r"(?:make|keep|cut|trim|drop|remove|delete|change|turn|tone|put|move|split|fix|lose|leave|take"
    r"|tighten|soften|polish|expand|swap|replace|avoid|skip|spell|get rid of) "
    rf"(?:out )?(?:(?:it|this|that)\b|(?:[\w'’-]+ ){{0,3}}{_PARTS}\b|[\"“]|what\b|everything\b)",
    r"(?:shorten|rewrite|reword|rephrase|redo|translate|simplify|condense|summari[sz]e|omit)\b",
    r"(?:take|leave|cut) out\b|get rid of\b",
    r"(?:remove|delete|drop) (?:the|my|all|any)\b|try again|start over|sounds (?:like|too)",
    r"write (?:it|this|an?|in|like|for|more|less|something)\b",
    rf"use (?:[\w'’-]+ ){{0,3}}{_PARTS}\b",
    r"(?:do not|don['’]t|never|stop|no need to) (?:say|mention|use|add|include|write|sound|call"
    r"|name|start|open|end|talk|quote|link|make it|be so)",
    rf"(?:no|more|less|fewer|without|too many|only one) (?:\w+ )?{_PARTS}\b",
    r"(?:more|less) (?:on|about)\b|in (?:English|Chinese|the first person)\b",
    rf"(?:be |(?:I think )?(?:it|this)(?: is|['’]s) (?=(?:{_DEGREE} )*too ))?(?:{_DEGREE} )*"
    rf"{_MANNER}(?:e?r)?(?: (?:{_DEGREE} )*{_MANNER}(?:e?r)?| tone)?(?: please)?\W*$",
    r"(?:the|this|that|your) (?:\w+ )?(?:title|headline|tone|wording|opening|intro|hook|hashtags"
    r"|paragraph|sentence|draft|tweet) (?:is|are|should|needs?|could|does|feels|sounds|reads)",
    r"(?:it|this) (?:should be|needs to|sounds|reads)\b|reads? like",
    r"(?:under|at most|max) \d+ (?:words|characters)",
    r"I(?: do not| don['’]t)?(?: want| need| like|['’]d like| would like|['’]d prefer| prefer) "
    rf"(?:(?:it|this)(?: to\b| (?:{_DEGREE} )*{_MANNER})|(?:\w+ ){{0,2}}{_PARTS}\b)",
    r"(?:thanks|thank you|ok(?:ay)?|good|great|nice|no|yes)\W*$",
)
_IN_CHINESE = (
    r"重写|重来|改写|改成|改为|改得|改一?[下改]|换[个一]种?(?:说法|角度)|写得|写成|缩短|精简|压缩到",
    r"扩写|润色|翻译成|分段|删[掉去除]|去掉|侧重|重点[写说讲放]|着重|[多少](?:写|说|讲|加)",
    r"用[中英]文|读起来|让它|(?:开头|结尾)(?:太|不|要|再|改|换|加|别|用)|控制在",
    r"(?:别|不要|不用|不必)再?(?:写|提|说|加|放|带|出现|用那么|太[长短正官])",
    r"把.{1,30}(?:删[掉去除]?了?|去掉|改[短长得]|改一下|放到[开结最])",
    r"(?:我觉得)?(?:还是)?(?:太|有点)(?:长|短|平|干|硬)了?\W*$|(?:谢谢|好的?|不错|不行|不对)\W*$",
    r"更?(?:短|长|简[短洁单]|轻松|活泼|幽默|正式|专业|自然|口语|详细|具体|真诚|接地气)"
    r"(?:一?[点些]儿?)?吧?\W*$",
    # Talk of the post's own parts, unless a subject of another kind comes first.
    r"(?:我觉得|这个|那个|把|换个?|去|用|[不别]要?用?|[多少]用点?|太|更|有点)?"
    r"(?:标题|语气|口吻|措辞|文风|字数|篇幅|排版|文案|话题标签|表情|emoji|第一人称|口语化|AI ?味"
    r"|啰嗦|官方了|生硬|书面|[这那]句|[这那]段(?!时间|日子|经历)|(?:第[一二三四五\d]|最后一)[句段]"
    r"|\d+ ?字(?:以内|左右))",
)
_INSTRUCTION = re.compile(f"{_POLITE}(?:{'|'.join((*_IN_ENGLISH, *_IN_CHINESE))})", re.I)
_FIRST_PERSON = re.compile(
    r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me)\b|我|^\w{1,2}了[\d一两三半几]+个?[月年天周次]"
)
_I = re.compile(r"(?:I|[Ww]e)\b|我(?!的)")
# In Chinese the subject is often left out: 咳了2个月.
_FOR_SO_LONG = re.compile(r"(?<![超不经通])[了过][\d一二两三四五六七八九十半几](?![点些下])")
# 删掉抖音之后睡得好多了 begins like an order, and tells what came of it.
_OUTCOME = re.compile(r"[之以]后.+了")
_STATES = re.compile(
    r"^(?:(?:and|but) )?(?:I(?!['’]d)|we|my|our|the|an?|it|they|he|she|there|nobody|everyone|most"
    r"|actually|honestly|in fact)\b|\d|^我|其实|实际上|[了过很都]|特别",
    re.I,
)
_OF_THE_POST = re.compile(
    rf"\b(?:{_PARTS}|{_MANNER}(?:e?r)?|too|you|please|words|should|sounds?|reads?|this)\b"
    r"|[写字句段版太]|一?[点些]\W*$|一下|那么|不够|这篇|开头|结尾",
    re.I,
)
_QUOTED = re.compile(r"[\"“「](.+)[\"”」][.。]?")


@dataclass(frozen=True)
class Stretch:
    """Part of the user's text. A `sure` statement tells of their life, or was dictated.

    A `guessed` instruction is one only because nothing shows it to be a statement.
    """

    start: int
    end: int
    instructs: bool
    sure: bool = False
    guessed: bool = False


def stretches(text: str, *, feedback: bool = False) -> Iterator[Stretch]:
    """Cut a text into its statements and its instructions. Neither runs past a sentence."""
    for start, end in sentences(text):
        found: list[Stretch] = []
        for first, last in _clauses(text, start, end):
            one = _read(text, first, last, after_instruction=bool(found) and found[-1].instructs)
            clause = text[one.start : one.end]
            goes_on = found and not found[-1].instructs and not _OF_THE_POST.search(clause)
            if feedback and not (one.sure or goes_on or _states(clause)):
                guessed = not (one.instructs or _OF_THE_POST.search(clause))
                one = Stretch(first, last, instructs=True, guessed=guessed)
            if found and found[-1].instructs == one.instructs and one.start == first:
                found[-1] = replace(found[-1], end=last, sure=one.sure or found[-1].sure)
            else:
                found.append(one)
        yield from (_unquoted(text, one) for one in found)


def is_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def is_first_hand(text: str) -> bool:
    return is_first_person(text) or bool(_FOR_SO_LONG.search(text))


def _clauses(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for found in _CLAUSE_BREAK.finditer(text, start, end):
        if found.start() > start:
            yield start, found.start()
        start = found.end()
    if start < end:
        yield start, end


def _read(text: str, start: int, end: int, *, after_instruction: bool) -> Stretch:
    clause, asks = text[start:end], Stretch(start, end, instructs=True)
    lead = _INTRODUCES.match(clause)
    lead = lead if lead and _is_request(clause, lead) else None
    said = clause[lead.end() :] if lead else clause
    if not said or (_INSTRUCTION.match(said) and not _OUTCOME.search(said)):
        return asks
    if lead and (lead["outright"] is not None or _I.match(said) or _is_story(said)):
        return Stretch(start + lead.end(), end, instructs=False, sure=True)
    if (links := links_in(clause)) and "/" in links[0] and not _I.match(clause):
        # Of "link to …" and "put … at the end", only the address belongs in the post.
        at = text.index(links[0], start)
        return Stretch(at, at + len(links[0]), instructs=False, sure=True)
    if lead:
        # "Mention my 2 months" states something, though in no words that could stand.
        return Stretch(start + lead.end(), end, instructs=False) if _is_mine(said) else asks
    if after_instruction and (not is_first_hand(clause) or re.match(r"(?:and|or) that ", clause)):
        return asks
    return Stretch(start, end, instructs=False, sure=_is_story(clause))


def _is_request(clause: str, lead: re.Match[str]) -> bool:
    """加 and 写 also begin words and stories: 加班到十点, 写了三年代码."""
    if lead["outright"] is not None or not lead[0].endswith(("加", "补", "写", "分享")):
        return True
    return clause[lead.end() :].startswith(("我", "个", "点", "些", "几", "一个", "一点", "一些"))


def _states(clause: str) -> bool:
    return bool(_STATES.search(clause)) and not _OF_THE_POST.search(clause)


def _is_story(text: str) -> bool:
    return tells_experience(text) or bool(_FOR_SO_LONG.search(text))


def _is_mine(text: str) -> bool:
    return is_first_hand(text) and bool(re.search(r"\d|\bI\b", text))


def _unquoted(text: str, one: Stretch) -> Stretch:
    quoted = _QUOTED.fullmatch(text, one.start, one.end)
    return replace(one, start=quoted.start(1), end=quoted.end(1)) if quoted else one
