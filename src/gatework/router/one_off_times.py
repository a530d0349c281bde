"""A one-off time, such as "tomorrow at 9am". What could be two times is never guessed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache

from gatework.router.cron import Inexpressible, clock_time, days_named, part_of_day
from gatework.router.time_words import (
    CLOCK,
    MONTHS,
    PART,
    WEEKDAY,
    ZONE,
    Word,
    plain,
    words_of_time,
)
from gatework.types import Phrase

_PAST = Phrase("that time has passed", "这个时间已经过去")
_NO_HOUR = Phrase("it names no hour", "没有说几点")
_HALF = Phrase("it could be morning or evening", "分不清是上午还是晚上")
_WHICH_DAY = Phrase("it is unclear which day is meant", "不清楚是哪一天")
_SEVERAL = Phrase("that is more than one time", "这不止一个时间")
_NO_SUCH = Phrase("there is no such time or day", "没有这个时间或日期")
_ZONED = Phrase("times in words are local, and take no zone", "文字表述的时间按本机时区计算")
_CLOCKS_CHANGE = Phrase("the clocks change at that hour", "那个钟点正值夏令时切换")
_UNREAD = Phrase("it was not understood as a time", "无法理解为时间")

_MONTH = rf"\b(?:{MONTHS}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?"
_NTH = r"\d\d?(?:st|nd|rd|th)?\b"
_DAYS_AHEAD = {
    "大后": 3,
    "after|后": 2,
    "tomorrow|tmr|明": 1,
    "前": -2,
    "yester|last|昨": -1,
    "": 0,
}
_KINDS = {
    "exact": r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d)?(?:z|[+-]\d\d:\d\d)"
    r"|\d{4}-\d\d-\d\dt[\d:]{5,8}",
    "wait": (
        r"\bin (?:\d{1,4}(?:\.\d)?|an?|half an?) ?(?:hours?|hrs?|h|min(?:ute)?s?)\b(?: from now)?"
        r"|\b(?:\d{1,4}|an?) (?:hours?|minutes?) from now"
        r"|(?:\d{1,4}(?:\.\d)?个?半?|半)个?(?:小时|钟头|分钟)[以之]?后"
    ),
    "days": r"\bin \d{1,3} days?\b|\d{1,3}天[以之]?后",
    "date": (
        rf"\d{{4}}[-/]\d\d?[-/]\d\d?|{_MONTH} (?:the )?{_NTH}(?![:.]\d| ?[ap]m)(?:,? \d{{4}})?"
        rf"|\b{_NTH} (?:of )?{_MONTH}(?:,? \d{{4}})?|(?:\d{{4}}年)?\d\d?月\d\d?[日号]?"
    ),
    "some_date": r"\b\d\d?/\d\d?(?:/\d+)?\b|(?<=on )the \d\d?(?:st|nd|rd|th)\b(?! [^a])"
    r"|(?<![第\d])\d\d?号",
    "near": (
        r"\b(?:(?:the )?day after tomorrow|tomorrow|tmrw?|today|yesterday|to(?=night\b)"
        r"|(?:this|last)(?= (?:morning|afternoon|evening|night)))"
        r"|(?:大后|[今明后昨前])[天日]|[今明昨](?=[早晚夜])"
    ),
    "weekday": rf"(?:\b(?:this coming|this|next|last|coming) )?{WEEKDAY}(?: next week)?"
    r"|(?:下下|[下上这本])?个?(?:周|星期|礼拜)[一二三四五六日天]",
    "vague": (
        r"\b(?:later|soon|next (?:week|month|year)|(?:this|next|the) weekend|end of (?:the )?\w+"
        r"|in (?:a|\d+|a few|a couple of) (?:while|bit|minutes|hours|days?|weeks?|months?))\b"
        r"|稍后|晚些|(?<![今明])(?:晚1?|早1)点|待会儿?|1会儿|过[几\d]天|改天|下个?(?:周末?|星期|礼拜|月)|周末|月[底初]"
    ),
    "delay": r"\bschedule\b|定时|预约",
    "now": r"\b(?:right now|now|right away|immediately|at once)\b|现在|马上|立[刻即]",
    "zone": ZONE,
    "part": rf"(?<=to)night\b|{PART}",
    "clock": rf"{CLOCK}|(?<=\bat )\d\d?\b(?!%| (?!(?:on|in|to|and|or|this|next|please)\b|to)[a-z])",
}
_BETWEEN = r"(?:[\s,的在]|\b(?:at|on|in|the|around|about|or)\b){0,8}+"
_LEAD = r"(?:\b(?:at|on|for|by|around|in the) |[在于到]){0,2}$"
# "Tomorrow's launch", "the Friday meeting" and 明天的发布会 say which thing, and not when.
_OF_A_THING = r"'s|的(?!时候)|[日简早晨]报|报"
_BEFORE_A_THING = r"(?:\b(?:from|of|since|about|my|our|a|(?<!in )the) |关于|[第成])$"


@dataclass(frozen=True)
class Moment:
    """The words at `spans` mean the time `at`, or have a `problem`. With neither, they mean now."""

    spans: list[tuple[int, int]]
    at: datetime | None = None
    problem: Phrase | None = None


def find_time(text: str, now: datetime) -> Moment | None:
    """`now` carries the zone in which the words are read."""
    said = plain(text)
    runs = [run for run in _runs(said.text) if _says_when(run, said.text)]
    if not runs:
        return None
    spans = []
    for run in runs:
        lead = re.search(_LEAD, said.text[: run[0].start])
        spans.append(said.span(lead.start() if lead else run[0].start, run[-1].end))
    try:
        return Moment(spans, _resolved([word for run in runs for word in run], now))
    except Inexpressible as error:
        return Moment(spans, problem=error.why)
    except (ValueError, OverflowError):
        return Moment(spans, problem=_NO_SUCH)


def stated_time(words: str, now: datetime) -> Moment:
    """Read words that are given as a time, and hold nothing else."""
    moment = find_time(words, now)
    if moment and not re.search(r"\w", words[: moment.spans[0][0]] + words[moment.spans[0][1] :]):
        return moment
    return Moment([], problem=_UNREAD)


def day_named(words: str, today: date) -> str:
    """Return "yesterday", 前天 or a date in ISO form."""
    return words if words[0].isdigit() else (today + _ahead(words.lower())).isoformat()


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{one})" for kind, one in _KINDS.items()), re.ASCII)


def _runs(text: str) -> Iterator[list[Word]]:
    run: list[Word] = []
    for word in words_of_time(_pattern(), text):
        if run and not re.fullmatch(_BETWEEN, text[run[-1].end : word.start]):
            yield run
            run = []
        run.append(word)
        # The 9 of "tomorrow 9" is an hour.
        hour = re.compile(r" (\d\d?)(?=$|[,;!?。]|\.(?!\d))").match(text, word.end)
        if hour and word.kind in ("near", "weekday", "part"):
            run.append(Word("clock", hour[1], *hour.span(1)))
    if run:
        yield run


def _says_when(run: list[Word], text: str) -> bool:
    before, after = text[: run[0].start], text[run[-1].end :]
    kinds = {word.kind for word in run}
    if re.match(_OF_A_THING, after) or re.search(_BEFORE_A_THING, before) or kinds == {"zone"}:
        return False
    if kinds == {"part"}:
        return before.endswith(("in the ", "at ")) or bool(run[0].text[1:] and after[:1] in "再发")
    if kinds == {"clock"} and re.fullmatch(r"\d+(?:\.\d+|点|时)", run[0].text):
        # "Python 3.11" and 3点建议 are no times.
        return before.endswith("at ") or ("." not in run[0].text and after[:1] in "再发把帮,")
    # What happened yesterday is a subject, unless it has an hour.
    return "clock" in kinds or not re.match("yester|last|[昨前]|上.?[周星礼]", run[0].text)


def _resolved(words: Sequence[Word], now: datetime) -> datetime | None:
    def of(*kinds: str) -> list[Word]:
        return [word for word in words if word.kind in kinds]

    clocks, parts, whole = of("clock"), of("part"), of("exact", "wait")
    days = {_day(word, now.date()) for word in of("near", "weekday", "date", "days", "some_date")}
    if of("zone"):
        raise Inexpressible(_ZONED)
    if len(days) > 1 or len(clocks + whole) > 1 or parts[1:]:
        raise Inexpressible(_SEVERAL)
    day = next(iter(days), now.date())
    if whole and day == now.date():
        at = _whole(whole[0], now)
    elif clocks:
        if any(word.text not in ("later", "稍后") for word in of("vague")):
            raise Inexpressible(_WHICH_DAY)
        at = _on_the_clock(day, clocks[0].text, parts[0] if parts else None, now)
    elif day == now.date() and not (parts or of("vague", "delay")):
        return None
    else:
        raise Inexpressible(_NO_HOUR if day >= now.date() else _PAST)
    if at.timestamp() <= now.timestamp():
        raise Inexpressible(_PAST)
    return at


def _whole(word: Word, now: datetime) -> datetime:
    if word.kind == "exact":
        at = datetime.fromisoformat(word.text.upper())
        return at if at.tzinfo else at.replace(tzinfo=now.tzinfo)
    half, number = re.search("half|半", word.text), re.search(r"[\d.]+", word.text)
    count = (float(number[0]) if number else 0 if half else 1) + (0.5 if half else 0)
    wait = timedelta(minutes=count if re.search("min|分", word.text) else 60 * count)
    # In UTC, since an hour is an hour even while the clocks change.
    return (now.astimezone(UTC) + wait).astimezone(now.tzinfo).replace(microsecond=0)


def _on_the_clock(day: date, clock: str, part: Word | None, now: datetime) -> datetime:
    hour, minute = clock_time(clock, part_of_day(part)[1] if part else range(25))
    if clock == "midnight" and not part and day != now.date():
        raise Inexpressible(_WHICH_DAY)
    at = datetime.combine(day, time(), now.tzinfo) + timedelta(hours=hour, minutes=minute)
    # 09:00 and 9:30 are read on the 24-hour clock, but 3:00 and a bare 9 may be after noon.
    is_plain = part or re.search(r"^0|[ap]\.?m", clock) or (":" in clock and hour >= 7)
    if not is_plain and 0 < hour < 12:
        if at > now:
            raise Inexpressible(_HALF)
        at += timedelta(hours=12)
    if at.utcoffset() != at.replace(fold=1).utcoffset():
        raise Inexpressible(_CLOCKS_CHANGE)
    return at


def _ahead(words: str) -> timedelta:
    return timedelta(next(days for name, days in _DAYS_AHEAD.items() if re.search(name, words)))


def _day(word: Word, today: date) -> date:
    if word.kind == "near":
        return today + _ahead(word.text)
    if word.kind == "weekday":
        return _weekday(word.text, today)
    numbers = [int(digits) for digits in re.findall("[0-9]+", word.text)]
    if word.kind == "days":
        return today + timedelta(numbers[0])
    if word.kind == "date":
        return _date(word.text, numbers, today)
    # 3/4 is March in one country and April in another.
    if numbers[1:] or numbers[0] < today.day:
        raise Inexpressible(_WHICH_DAY)
    return today.replace(day=numbers[0])


def _weekday(text: str, today: date) -> date:
    name = re.search(f"{WEEKDAY}|.$", text.removesuffix(" next week"))
    weekday = (days_named(name[0] if name else text)[0] - 1) % 7
    this_week = today + timedelta(weekday - today.weekday())
    if text.startswith("next") and this_week > today:
        # On a Wednesday, "next Friday" is in two days to some, and in nine to others.
        raise Inexpressible(_WHICH_DAY)
    if re.search("next|last|[下上这本]", text):
        weeks = len(re.findall("next|下", text)) - len(re.findall("last|上", text))
        return this_week + timedelta(weeks=weeks)
    return today + timedelta((weekday - today.weekday()) % 7)


def _date(text: str, numbers: list[int], today: date) -> date:
    years, rest = [n for n in numbers if n > 99], [n for n in numbers if n <= 99]
    if name := re.search(_MONTH, text):
        rest.insert(0, [month[:3] for month in MONTHS.split("|")].index(name[0][:3]) + 1)
    month, day = rest
    found = date(years[0] if years else today.year, month, day)
    # In December, 5 January is next year's. Last week's date is more likely a slip.
    is_next_year = not years and (today - found).days > 180
    return found.replace(year=today.year + 1) if is_next_year else found
