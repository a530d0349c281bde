"""The four categories of a note, and how to choose one without a model."""

import re
from dataclasses import dataclass

from gatework import Document, Phrase
from gatework.text import estimate_tokens
from gatework.text.extractive_summary import has_key_sentence

CATEGORIES: dict[str, Phrase] = {
    "learn": Phrase("Learn", "学习"),
    "borrow": Phrase("Borrow", "借鉴"),
    "supplement": Phrase("Supplement", "内容补充"),
    "archive": Phrase("Archive", "可归档"),
}


@dataclass(frozen=True)
class _Signal:
    category: str
    name: Phrase
    # In lower case. `words` are whole words, and `signs` count anywhere.
    words: str
    signs: str
    # Wording with which a title announces this kind of text. It is enough alone.
    in_title: str


_SIGNALS = (
    _Signal(
        "learn",
        Phrase("explanations", "概念解释"),
        in_title=r"\b(?:what (?:is|are)|definition|explained|introduction to|understanding)\b"
        r"|什么是|原理|详解|解析|浅谈|为何|赏析",
        words=r"refers to|defined as|known as|is called|in other words|for example|consists of"
        r"|the difference between|principles?|concepts?|theory|mechanisms?|explained",
        signs=r"是指|指的是|称为|叫做|换句话说|也就是说|原理|概念|本质|区别|理论|详解|解析|什么是|为什么|意味着|原因在于|效应|涵义|赏析",
    ),
    _Signal(
        "learn",
        Phrase("research", "研究论述"),
        in_title=r"\b(?:an? (?:study|analysis|survey) of|meta-analysis)\b|综述|实证",
        words=r"abstract|experiments?|researchers|hypothesis|the study|we propose|et al"
        r"|participants|findings|evidence|scientists|evaluation|this paper|related work",
        signs=r"研究表明|研究发现|研究人员|实验(?![室区小中学])|对照组|样本|论文|假设|参考文献",
    ),
    _Signal(
        "borrow",
        Phrase("steps to follow", "操作步骤"),
        in_title=r"\b(?:how to|tutorial|step.by.step|getting started)\b|教程|步骤|手把手|入门",
        words=r"step \d|how to|tutorial|make sure|you can|you should|you need to|install"
        r"|configure|ingredients|set up|try to|be sure|for loop|syntax|command line",
        signs=r"第[一二三四五\d]步|步骤|教程|安装|配置|设置|命令|用法|代码|函数|运行|点击|输入",
    ),
    _Signal(
        "borrow",
        Phrase("practical advice", "经验做法"),
        in_title=r"\b(?:tips|checklist|ways to|guide to|recipe)\b|技巧|指南|攻略|实战|复盘",
        words=r"checklist|template|tips|best practices?|lessons learned|recipe|playbook"
        r"|rule of thumb|we recommend",
        signs=r"清单|模板|技巧|最佳实践|实战|复盘|做法|踩坑|攻略|指南|解决办法|解决方法|心得",
    ),
    _Signal(
        "supplement",
        Phrase("reporting", "新闻报道"),
        in_title=r"\b(?:breaking|announces)\b|快讯|发布会",
        words=r"said|announced|according to|reported|told|says|spokes\w+|statement|survey",
        signs=r"记者|报道|宣布|表示，|据悉|新华社|告诉|采访|举行|据了解|近日|日前|发布|消息|介绍，|指出|调查",
    ),
    _Signal(
        "supplement",
        Phrase("statistics", "统计数据"),
        in_title=r"\b(?:statistics|annual report)\b|同比|年报",
        words=r"per ?cent|million|billion|year on year|quarterly",
        signs=r"同比|环比|亿元|万元|百分点|季度",
    ),
    _Signal(
        "supplement",
        Phrase("terms to look up", "条款规定"),
        in_title=r"\b(?:terms of (?:use|service)|privacy (?:notice|policy))\b|条款|隐私",
        words=r"these terms|privacy (?:notice|policy)|liability|you agree|pursuant to",
        signs=r"条款|隐私(?:声明|政策)|您同意|本办法|本协议",
    ),
    _Signal(
        "archive",
        Phrase("a passing notice", "时效性通知"),
        in_title=r"\b(?:reminder|closure notice|invitation)\b|(?:闭馆|放假|停水|停电|会议)通知",
        words=r"will be closed|will reopen|reminder|rsvp|register by|any inconvenience"
        r"|scheduled maintenance|tickets|livestream|live stream",
        signs=r"通知|特此|敬请谅解|暂停|报名|截止|放假|请相互转告|闭馆",
    ),
    _Signal(
        "archive",
        Phrase("promotion", "促销信息"),
        in_title=r"\b(?:best deals|on sale|coupons?|giveaway)\b|半价|促销|秒杀|大礼包",
        words=r"coupon|promo code|discounts?|on sale|buy now|free shipping|giveaway"
        r"|limited time|black friday|best deals",
        signs=r"% off\b|优惠|促销|限时|抢购|秒杀|包邮|抽奖|折扣|半价|到手价",
    ),
)
_SAMPLE_CHARS = 60_000
# One word, however often it is repeated, is a topic and not yet a kind of writing.
_MOST_PER_WORD = 3
_TITLE_POINTS = 10
_POINTS_PER_LISTING = 2
_LEAST_SCORE = 4
_TOKENS_PER_POINT = 1000
_THIN_TOKENS = 100

_NO_PROSE = Phrase("No statement worth quoting was found.", "没有找到值得摘录的完整陈述。")
_THIN = Phrase(
    "Very short ({count} characters), with no clear sign of a method, a study or news.",
    "篇幅很短（{count} 个字符），也没有方法、研究或报道的明显特征。",
)
_UNCLEAR = Phrase(
    "No clear sign of a method, a study or a passing notice, so it is kept as background.",
    "没有方法、研究或时效性通知的明显特征，先作为背景资料保留。",
)


def classify_by_rules(document: Document) -> tuple[str, Phrase]:
    """Return a key of `CATEGORIES`, and a reason that quotes the wording it rests on."""
    listings = sum(block.kind == "code" for block in document.blocks)
    if not listings and not has_key_sentence(document):
        return "archive", _NO_PROSE
    text = document.text[:_SAMPLE_CHARS]
    lowered = f" {text.lower()}"
    seen = {signal: _points(signal, document.title, lowered) for signal in _SIGNALS}
    scores = dict.fromkeys(CATEGORIES, 0)
    scores["borrow"] = _POINTS_PER_LISTING * min(listings, _MOST_PER_WORD)
    for signal, points in seen.items():
        scores[signal.category] += sum(points.values())
    tokens = estimate_tokens(text)
    # A long text holds a few of any kind of word by chance. Background needs less of a case.
    least = _LEAST_SCORE + min(tokens // _TOKENS_PER_POINT, 6)
    likely = [
        name
        for name in CATEGORIES
        if scores[name] >= (_LEAST_SCORE if name == "supplement" else least)
    ]
    if likely:
        category = max(likely, key=scores.__getitem__)
        grounds = {s: p for s, p in seen.items() if p and s.category == category}
        return category, _reason(grounds, listings if category == "borrow" else 0)
    if tokens < _THIN_TOKENS:
        return "archive", _THIN.fill(count=len(document.text))
    return "supplement", _UNCLEAR


def _points(signal: _Signal, title: str, lowered: str) -> dict[str, int]:
    # In two patterns that need not ignore case, `re` finds them several times as fast.
    patterns = rf"\W({signal.words})\b", f"({signal.signs})"
    matches = (match for pattern in patterns for match in re.finditer(pattern, lowered))
    points: dict[str, int] = {}
    for found in sorted(matches, key=lambda match: match.start(1)):
        points[found[1]] = min(_MOST_PER_WORD, points.get(found[1], 0) + 1)
    if announced := re.search(signal.in_title, title, re.IGNORECASE):
        points[announced[0].lower()] = _TITLE_POINTS
    return points


def _reason(seen: dict[_Signal, dict[str, int]], listings: int) -> Phrase:
    english, chinese = [], []
    for signal, points in sorted(seen.items(), key=lambda item: -sum(item[1].values()))[:2]:
        distinct = [w for w in points if not any(w != other and w in other for other in points)]
        top = [word.rstrip("，") for word in sorted(distinct, key=lambda word: -points[word])[:3]]
        english.append(f"{signal.name.say('en')} ({', '.join(f'“{word}”' for word in top)})")
        chinese.append(f"{signal.name.say('zh')}（{''.join(f'「{word}」' for word in top)}）")
    if listings:
        english.append(f"code (listings: {listings})")
        chinese.append(f"{listings} 段代码")
    return Phrase(
        f"It shows signs of {' and '.join(english)}.", f"判断依据：{'、'.join(chinese)}。"
    )
