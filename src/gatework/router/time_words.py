"""The words of time in a request, each with its kind, in runs that belong together."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from gatework.text.language import HAN
from gatework.text.normal_form import Rewritten
from gatework.text.spelled_figures import figure_key

_SIMPLIFIED = str.maketrans(
    "週點鐘鍾時個兩號禮間後當監視蹤資夾檔裡裏與幫給請動東變書籤會從這沒來現關檢載進內別報總們’",
    "周点钟钟时个两号礼间后当监视踪资夹档里里与帮给请动东变书签会从这没来现关检载进内别报总们'",
)
_ONES = "one|two|three|four|five|six|seven|eight|nine"
_SPELLED = (
    rf"\b(?:(?:twenty|thirty|forty|fifty)(?:[- ](?:{_ONES}))?|{_ONES}|ten|eleven|twelve|fifteen)\b"
    "|[零〇一二两三四五六七八九十]{1,3}"
)
THROUGH = r" ?(?:[-–~到至]|to|through|thru|till|until) ?"
_AND = r"(?: ?[,、/&和与及跟] ?(?:and )?| and )"
_WEEK = "(?:周|星期|礼拜)"
# In 周五六点 the second numeral is the hour, and in 每周三次 it is a count.
_DAY_NUMBER = r"(?:[一二三四五六日天](?![点次:])|(?<!\d)[1-7](?![\d点次:]))"
_CHINESE_DAYS = (
    rf"{_WEEK}{_DAY_NUMBER}"
    rf"(?:(?:{_AND}|{THROUGH})?{_WEEK}{_DAY_NUMBER}|(?:{_AND}|{THROUGH}){_DAY_NUMBER}"
    r"|[一二三四五六日](?![点次:起下份遍])){0,6}"
)
WEEKDAY = (
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b"
)
_DAYS = (
    rf"{WEEKDAY}(?:(?:{_AND}|{THROUGH}| ){WEEKDAY}){{0,6}}|{_CHINESE_DAYS}"
    r"|\b(?:week ?|work(?:ing)? ?|business )days?\b|\bweekends?\b|工作日|周末|双休日"
)
_EVERY = r"(?:\b(?:every|each)(?: single)? |每(?:逢|到|1?个)? ?)"
_PER = r"(?:\b(?:every|each) |每隔? ?)"
_ORDINAL = r"(?:\d{1,2}(?:st|nd|rd|th)|first)"
_LONG = r"(?:days?|nights?|weeks?|months?|years?|quarters?|sec(?:ond)?s?)\b"
_ZONES = (
    "beijing|china|tokyo|japan|london|uk|paris|berlin|new york|india|sydney|singapore|hong kong"
    "|eastern|central|mountain|pacific|us|european|standard"
)
MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
CLOCK = (
    r"\b(?:half past|(?:a )?quarter (?:past|to)|\d\d? past) \d\d?(?: ?[ap]\.?m\b\.?)?"
    r"|(?<![\d.:])\d\d?(?:[:. ]\d\d)? ?(?:[ap]\.?m\b\.?|o'?clock)"
    r"|(?<![\d.:])\d\d?[:.h]\d\d(?!\d)|(?<=at )\d\d? [0-5]\d\b|\b(?:noon|midday|midnight)\b"
    r"|(?<!\d)\d{1,3} ?[点时](?:钟|整|半|[13]刻|[过差]? ?\d\d?(?![\d次份个下篇条遍起])分?)?"
)
PART = (
    rf"{_EVERY}?(?:\b(?:morning|afternoon|evening|night|lunchtime)s?\b"
    "|凌晨|清晨|早[上晨间]|1?早(?![报餐])|上午|中午|下午|傍晚|晚[上间]|晚(?![报餐])|[深半午]夜"
    r"|夜[里间晚]?)|\bnightly\b|\b(?:before|after) (?:work|breakfast|dinner|bed)\b"
    r"|\bafter lunch\b|上班前|起床后|下班[前后]|睡觉?前"
)
ZONE = (
    r"\b(?:utc|gmt)(?: ?[+-]\d{1,2})?\b|\b(?:[ecmp][sd]?t|ces?t|[bijk]st|aest)\b"
    rf"|\b(?:{_ZONES}) time\b|\b(?:asia|europe|america|australia|africa)/\w+"
    r"|(?:北京|东京|纽约|伦敦|美东|美西|美国|日本|香港|台北|太平洋)时间|[东西]\d{1,2}区"
)
# Of two that begin at the same place, the earlier counts.
_KINDS = {
    "irregular": (
        rf"\bevery (?:other|second|third|few|couple of|alternate) \w+|\bon alternate \w+"
        rf"|\b(?:every|each) (?:(?!1 )\d+(?:st|nd|rd|th)? (?:{_LONG}|{WEEKDAY})|(?:year|quarter)\b"
        r"(?! (?:of an )?hour)|fortnight|\d+\.\d+ \w+|hour and a half)"
        rf"|\bevery (?:{MONTHS})\b"
        r"|\b(?:bi-?(?:week|month)ly|fortnightly|quarterly|yearly|annually)\b"
        rf"|\b(?:(?:{_ORDINAL}|second|third|fourth|last) (?:{_DAYS})|last day|end) "
        r"of (?:every|each|the) month"
        r"|每隔 ?(?:\d+|几)? ?个?(?:天|日|周|星期|礼拜|月|年|秒)|隔周|[单双]周|每个?(?:年|季度?)"
        r"|每 ?(?:(?!1\D)\d+|几|半) ?个?(?:天|日|周|星期|礼拜|月|年|秒)"
        r"|每隔? ?(?:\d+个半|\d+\.\d+个?|几个?)(?:小时|分钟)"
        rf"|每个?月的?(?:最后1?个?(?:天|{_DAYS})|月?[底末中]|第\d个(?:{_DAYS}))"
    ),
    "limit": (
        rf"{ZONE}"
        r"|\b(?:from|between) \d[\d:]*(?: ?[ap]m)? ?(?:to|and|-|till|until) ?\d[\d:]*(?: ?[ap]m)?"
        r"|从?\d[\d:]{0,4}[点时]?半?[-~到至](?:[上下]午|晚上)?\d{1,2}(?:[点时]|:\d\d)"
        r"|\b(?:until|till|starting|beginning) (?:on |from |next |the )?\w+"
        rf"|\bfor (?:the next )?(?:\d+|a) {_LONG}|\b(?:this|next) (?:week|month)\b(?!')"
        rf"|\b(?:in|during) (?:{MONTHS}|\w+ hours)\b|\b(?:public |bank )?holidays\b"
        r"|(?:法定)?节假日(?:除外|[以之]?外|不.)?"
        r"|直到|(?:连续|持续|接下来|未来)\d+个?[天周月]|从[^,。 ]{1,6}(?:开始|起)"
        r"|\b(?:before|after) \d[\d:]*|\d[\d:]{0,4}点?半?[之以]?[前后]"
        r"|(?<=at ):\d\d|\b\d+ (?:minutes )?past(?! \d)|\bhalf past(?! \d)|(?<![\d点])\d+分(?!钟)"
    ),
    "interval": (
        rf"{_PER}(?:\d{{1,4}} ?个?|half(?: an)?[ -]|quarter (?:of an )?|半个?|个)?"
        r"(?:(?:hours?|hrs?|h|min(?:ute)?s?)\b|小时|钟头|分钟|刻钟|整点)"
        r"|\b(?:half-)?hourly\b|\bonce (?:an|per|every) hour\b"
    ),
    "count": (
        r"\b(?:once|twice|\d+ times)(?= (?:a|per|every|each) (?:day|week|month)| daily| weekly)"
        r"|各?\d+[次遍回]"
    ),
    "but": rf"(?:\b(?:except|excluding|but not|but)(?: on| for)? |除了?)(?:{_DAYS})(?:[以之]?外)?"
    rf"|(?:{_DAYS})除外",
    "days": rf"{_EVERY}?(?:{_DAYS})",
    "part": PART,
    "daily": rf"{_EVERY}(?:1 ?)?(?:day\b|天|日)|\b(?:daily|everyday)\b|天天"
    r"|(?:(?<=ce )|(?<=times ))(?:a|per) day\b|1天(?=\d[次遍])",
    "weekly": rf"{_EVERY}(?:1 ?)?(?:week\b|{_WEEK})|\bweekly\b"
    r"|(?:(?<=ce )|(?<=times ))(?:a|per) week\b|1周(?=\d[次遍])",
    "monthly": rf"{_EVERY}(?:1 ?)?(?:month\b|月初?)|\bmonthly\b|\bof the month\b"
    r"|(?:(?<=ce )|(?<=times ))(?:a|per) month\b",
    "vague": r"\b(?:regularly|periodically|on a schedule)\b|定期|定时",
    "date": rf"\b(?:every )?{_ORDINAL}\b(?! thing)(?: day\b)?"
    r"|(?:\d\d?[、和]){0,9}\d\d? ?[号日]|第1天",
    "clock": CLOCK,
    "number": r"(?<![\d.:a-z])\d{1,4}(?![\d:a-z])",
}
_BETWEEN = (
    r"(?:[\s,、&@()]|\b(?:and|at|on|in|the|of|around|about|by|again|also|only)\b"
    r"|[的和与及跟在于都]|以及|还有|大约|左右|分别){0,12}+"
)
AT = r"(?:\b(?:at|around|by)(?: about)?|@) ?$"
# 点 is also "a bit" and "a point", 一时 "for now", and 十分 "very".
_COUNTS_BEFORE = r"(?:[这那哪第有出成给写列提讲说]|总结|概括|归纳) ?$"
_COUNTS_AFTER = (
    r"(?:小|核心|主要|关键|具体|个人)?(?:建议|理由|原因|要求|意见|[看想]法|心得|体会|启[示发]|收获|结论"
    r"|要点|好处|区别)|[点儿倍万亿%]|[都也][不别没]|就[好行够]|即可"
)


@dataclass(frozen=True)
class Word:
    kind: str
    text: str
    start: int
    end: int


def plain(request: str) -> Rewritten:
    """Return it in lower case, narrow and simplified characters, and with numbers in digits."""
    narrow = "".join(map(_narrow, request))
    whole = Rewritten(narrow.translate(_SIMPLIFIED))
    whole = whole.then((*gap.span(), " ") for gap in re.finditer(r"\s+", whole.text))
    numbers = re.finditer(f"{_CHINESE_DAYS}|({_SPELLED})", whole.text)
    return whole.then((*one.span(), _digits(one[1])) for one in numbers if one[1])


@lru_cache(maxsize=4096)
def _narrow(char: str) -> str:
    return unicodedata.normalize("NFKC", char).lower()[0]


def _digits(spelled: str) -> str:
    return str(int(Decimal(figure_key(spelled))))


@cache
def _pattern() -> re.Pattern[str]:
    # A Chinese character ends an English word, as a space does.
    return re.compile("|".join(f"(?P<{kind}>{one})" for kind, one in _KINDS.items()), re.ASCII)


def words_of_time(pattern: re.Pattern[str], text: str) -> Iterator[Word]:
    """Yield the matches in a `plain` text, but for amounts that only look like times."""
    last = None
    for match in pattern.finditer(text):
        word = Word(match.lastgroup or "", match[0], *match.span())
        follows = last and re.fullmatch(" ?[的在和、]? ?", text[last.end : word.start])
        if not _is_amount(word, last if follows else None, text):
            yield word
            last = word


def _is_amount(word: Word, last: Word | None, text: str) -> bool:
    """`last` is the word of time that it directly follows, if there is one."""
    before, after = text[: word.start], text[word.end :]
    if word.text == "10分":
        return bool(re.match(f"(?!的时|左右)[{HAN}]", after)) and not before.endswith(("第", "的"))
    if word.text == "1时半" and after.startswith(("会", "刻")):
        return True
    if not (hour := re.fullmatch(r"(\d+) ?[点时] ?\d*", word.text)):
        return False
    if last and last.kind == "part":
        # 早一点 is "a bit earlier".
        is_alone = last.text in ("早", "晚") and not re.search("[今明昨].$", before)
        return is_alone and hour[1] == "1"
    if re.search(_COUNTS_BEFORE, before) or re.match(_COUNTS_AFTER, after):
        return True
    # Any adjective may come before 一点, so that is an hour only where something says so.
    opens = re.search(r"(?:^|[^\w ]) ?$", before) and re.match(r"再?发|准时|左右|\W|$", after)
    return hour[1] == "1" and not (last or opens or re.search("(?<![实自])在$", before))


def runs_of_words(text: str) -> Iterator[list[Word]]:
    """Yield the words of time in a `plain` text. Only small words part those of one run."""
    run: list[Word] = []
    for word in words_of_time(_pattern(), text):
        if run and not re.fullmatch(_BETWEEN, text[run[-1].end : word.start]):
            yield run
            run = []
        if word.kind != "number" or _is_hour(word, text, run):
            run.append(word)
    if run:
        yield run


def _is_hour(number: Word, text: str, run: list[Word]) -> bool:
    """The 8 of "at 8" and the 18 of "8 and 18" are hours, and the 5 of "5 stories" is none."""
    before, after = text[: number.start][-20:], text[number.end :]
    if re.search(AT, before) or re.match(r" (?:in the|at night|every|each)\b|[、和]\d", after):
        return True
    if run and run[-1].kind == "part":
        return not re.match(r" [a-z]|[个篇条份起下些]", after)
    is_listed = before.endswith(("and ", "& ")) or re.match(r",| and\b|$", after)
    return bool(run and run[-1].kind in ("clock", "number") and is_listed)
