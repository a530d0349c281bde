"""A request's clauses, and the words in them that ask for nothing."""

import re
from collections.abc import Iterator

from gatework.router.paths_and_links import QUOTED
from gatework.text.language import HAN

Span = tuple[int, int]

# Verbs that open a job of their own, whichever skills are installed.
ACTION = (
    r"(?:e-?mail|mail|send|forward|print|delete|upload|deploy|publish|post|tweet|share|translate"
    r"|fix|correct|rewrite|notify|remind|book|order|call|text|message|ping|archive|move|rename"
    r"|schedule|commit|push|merge|open|run|write|draft|make(?! it| them| sure)|build|create|turn"
    r"|export|convert|sync|update|add|compare|summari[sz]e|verify|check|score|rate)\b"
    r"|发|转发|寄|打印|删|上传|部署|分享|翻译|改|修|通知|告诉(?!我)|提醒|订|归档|移|提交|推送|合并"
    r"|写|做|生成|导出|同步|更新|对比|总结|核[对实查]"
)
_OTHER_VERB = (
    r"(?:tell|show|give|let|save|put|store|keep|make|take|use|focus|answer|reply|don['’]?t)\b"
)
JOINS = (
    r"(?i)(?:[\s,，]|(?:and|then|also|but|plus|afterwards)\b"
    r"|然后|接着|顺便|并且?|同时|另外|再|但是?)*"
)
_BREAK = (
    rf"(?i)(?P<quoted>{QUOTED})|[;!?。，；：！？\n]+|[,:](?!\d)|\.(?= |$)| [-–—]+ "
    rf"|(?<!and) (?=(?:and )?(?:then|also|but)\b|and (?:please )?(?:{ACTION}|{_OTHER_VERB}))"
    rf"|(?=然后|接着|顺便|并且|但是|(?<![合后])[并再](?:把|给|帮|保存|{ACTION}))"
)
POLITE = (
    r"(?i)\b(?:please|pls|plz|kindly|thanks?(?: you)?(?: a lot| so much| in advance)?|thx|cheers|hi"
    r"|hey|hello|ok(?:ay)?|sorry|gatework|good (?:morning|afternoon|evening)"
    r"|(?:can|could|would|will)"
    r" you(?: mind)?|(?:i['’]d|i would) (?:like|love|appreciate)(?: it)?(?: if)?|for me|no (?:rush"
    r"|hurry)|(?:if|when) (?:you (?:can|could|don['’]t mind|(?:have|get) (?:a \w+|time))|possible)"
    r"|(?:don['’]t|do not) forget to|go ahead|(?:that|it) would be (?:great|nice)|help me|asap"
    r"|be so kind as)\b"
    r"|请问|请你?|麻烦[你您]?|劳驾|拜托了?|辛苦你?了?|(?:十分|非常)?[谢多感]谢[你您啦了]?|[你您]好|[帮给替]我们?|帮忙"
    r"|能不能|可不可以|能否|[好行]吗|可以吗|别忘了|不着?急|有空的?话?|方便的话"
)
# Words that any request may hold: for asking, for doing, and for what is read or made.
# English only: it is a word list.
PLAIN_WORDS = """
s t d m ve ll re give take put turn write create generate produce prepare build run start show tell
look read check go find see help try let want need like use keep save store send pull grab based
using according called named following attached quick quickly real little bit kind sort something
anything everything whole entire new latest current today morning now right away immediately two
both three file folder directory document doc pdf link url page article text content material stuff
item copy version report result output answer source time together
"""
PLAIN_HAN = (
    "[这那]?几?[段句](?:话|文字)|[这那]几?[段句]|下面|以下|如下|"
    "一下|一期|东西|一份|一篇|一个|一条|一些|这个|那个|这些|那些|看看|看下|想要|需要|可以|根据|按照|基于|依据|参考"
    "|使用|进行|生成|输出|整理|处理|保存|文件夹?|目录|文档|文章|链接|网页|内容|材料|素材|资料|报告|结果"
    "|版本|今天|今日|现在|马上|立即|立刻|最新|里面|所有|全部|什么|怎么|哪些|有没有|是不是|是否|然后|以及"
    "|自动|之间|我们|出来|起来|就行|就好|即可"
    "|[啥的地得了着吧吗呢啊呀哈哦嘛把将给在从到至向对和与跟及或并再就都也还是有要想能我你它这那里中下上"
    "个份篇条些两成为用拿做写出来去看读弄搞存放进入]"
)
HAN_RUN = f"[{HAN}]+"


def clauses(text: str) -> Iterator[Span]:
    """Each clause keeps the word that joins it on, and its question mark."""
    start = 0
    for gap in re.finditer(_BREAK, text):
        if not gap["quoted"]:
            if text[start : gap.start()].strip():
                yield start, gap.start() + (gap[0][:1] in ("?", "？"))
            start = gap.end()
    if text[start:].strip():
        yield start, len(text)


def blanked(text: str, spans: list[Span], blank: str = " ") -> str:
    """Positions stay as they are."""
    for start, end in spans:
        text = text[:start] + blank * (end - start) + text[end:]
    return text


def without(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda found: " " * len(found[0]), text)


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
