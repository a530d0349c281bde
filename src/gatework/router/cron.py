"""Words of time to the cron expression that means just what they say."""

import re
from collections.abc import Sequence
from itertools import groupby

from gatework.router.time_words import THROUGH, Word
from gatework.types import Phrase

_IRREGULAR = Phrase("cron cannot count that way", "cron 无法这样计数")
_LIMITED = Phrase(
    "times are local, and take no time zone, span or holidays",
    "时间按本机时区计算，不能附带时区、起止范围或节假日",
)
_UNEVEN = Phrase("the interval must divide an hour or a day evenly", "间隔必须能整除一小时或一天")
_NO_SUCH = Phrase("there is no such time or day", "没有这个时间或日期")
_MINUTES = Phrase("the times differ in their minutes", "几个时间的分钟数不同")
_MIXED = Phrase("that is more than one schedule", "这不止一个时间安排")
_WHEN = Phrase("it does not say when", "没有说明具体时间")
_WHICH_DAY = Phrase("from midnight on, it is unclear which day is meant", "午夜之后算哪一天不明确")

_USUAL_HOUR = 8
# Each part of the day: its words, the hour that it stands for, and the hours that it may hold.
# Those from 24 on are of the next day.
_PARTS = (
    ("凌晨", 5, range(7)),
    ("morning|before work|breakfast|[早晨]|上午|上班|起床", _USUAL_HOUR, range(1, 13)),
    ("lunchtime|中午", 12, range(11, 15)),
    ("afternoon|after lunch|下午|下班前", 15, range(12, 20)),
    ("[半午]夜", 24, range(22, 29)),
    ("night|bed|[夜睡]", 22, range(18, 30)),
    ("evening|after work|dinner|晚|下班后", 19, range(16, 28)),
)
_NAMES = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_NUMBERS = dict(zip("日一二三四五六天1234567", [*range(7), 0, *range(1, 7), 0], strict=True))


class Inexpressible(Exception):
    def __init__(self, why: Phrase) -> None:
        self.why = why


def cron_of(words: Sequence[Word]) -> str:
    """Raises `Inexpressible`. A week begins on Monday, a month on the 1st, and a day at 8."""
    kinds = {word.kind for word in words}
    if "irregular" in kinds or "limit" in kinds:
        raise Inexpressible(_IRREGULAR if "irregular" in kinds else _LIMITED)
    if not kinds & {"interval", "days", "part", "daily", "weekly", "monthly", "clock"}:
        raise Inexpressible(_WHEN)
    dates, days, times = _dates(words), _days(words), _times(words)
    is_some_days = bool(dates) or len(days) < len(_NAMES)
    if (dates and len(days) < len(_NAMES)) or (times[1:] and _alternates(words)):
        raise Inexpressible(_MIXED)
    if is_some_days and any(hour >= 24 for hour, _ in times):
        raise Inexpressible(_WHICH_DAY)
    often = dates or (days if "weekly" in kinds else times)
    if any(max(len(often), 1) != _count(word.text) for word in _of(words, "count")):
        raise Inexpressible(_WHEN)
    week = "*" if len(days) == len(_NAMES) else _field(days)
    return f"{_time_fields(_of(words, 'interval'), times)} {_field(dates) or '*'} * {week}"


def _of(words: Sequence[Word], *kinds: str) -> list[Word]:
    return [word for word in words if word.kind in kinds]


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]+", text)]


def _count(text: str) -> int:
    return 1 if text == "once" or "各" in text else 2 if text == "twice" else _numbers(text)[0]


def _field(values: Sequence[int]) -> str:
    is_range = len(values) > 2 and values[-1] - values[0] == len(values) - 1
    return f"{values[0]}-{values[-1]}" if is_range else ",".join(map(str, values))


def _alternates(words: Sequence[Word]) -> bool:
    """As "weekdays at 8 and weekends at 10" does."""
    said = _of(words, "days", "date", "daily", "part", "clock", "number")
    return len([*groupby(word.kind in ("days", "date", "daily") for word in said)]) > 3


def _time_fields(intervals: Sequence[Word], times: Sequence[tuple[int, int]]) -> str:
    if intervals:
        if times or intervals[1:]:
            raise Inexpressible(_MIXED)
        return _interval(intervals[0].text)
    hours, minutes = zip(*times or [(_USUAL_HOUR, 0)], strict=True)
    if len(set(minutes)) > 1:
        raise Inexpressible(_MINUTES)
    return f"{minutes[0]} {_field(sorted({hour % 24 for hour in hours}))}"


def _interval(text: str) -> str:
    units = (("half|半", 30), ("quarter|刻", 15), ("min|分", 1), ("", 60))
    minutes = next(n for unit, n in units if re.search(unit, text)) * (_numbers(text) or [1])[0]
    hours, rest = divmod(minutes, 60)
    if 0 < minutes < 60 and 60 % minutes == 0:
        return f"*/{minutes} *" if minutes > 1 else "* *"
    if rest or not hours or 24 % hours:
        raise Inexpressible(_UNEVEN)
    return {1: "0 *", 24: f"0 {_USUAL_HOUR}"}.get(hours, f"0 */{hours}")


def _dates(words: Sequence[Word]) -> list[int]:
    dates = {n for word in _of(words, "date") for n in _numbers(word.text) or [1]}
    if not dates <= set(range(1, 32)):
        raise Inexpressible(_NO_SUCH)
    return sorted(dates or ([1] if _of(words, "monthly") else []))


def _days(words: Sequence[Word]) -> list[int]:
    named, but = ({d for w in _of(words, k) for d in days_named(w.text)} for k in ("days", "but"))
    days = (named or ({1} if _of(words, "weekly") else set(range(7)))) - but
    if not days:
        raise Inexpressible(_NO_SUCH)
    return sorted(days)


def days_named(text: str) -> list[int]:
    if re.search("weekend|周末|双休", text):
        return [0, 6]
    if re.search("week|work|business|工作", text):
        return [1, 2, 3, 4, 5]
    days: list[int] = []
    text = re.sub("^每[逢到1]?", "", text)
    name = rf"(?<![a-z])({'|'.join(_NAMES)})|([{''.join(_NUMBERS)}])"
    for through, english, chinese in re.findall(
        rf"({THROUGH})?[周星期礼拜]{{0,2}}(?:{name})", text
    ):
        day = _NAMES.index(english) if english else _NUMBERS[chinese]
        while through and days and (days[-1] + 1) % 7 != day:
            days.append((days[-1] + 1) % 7)
        days.append(day)
    return days


def _times(words: Sequence[Word]) -> list[tuple[int, int]]:
    """Give each clock time its part of the day, and each part that has none its usual hour."""
    said = _of(words, "part", "clock", "number")
    parts, clocks = _of(said, "part"), _of(said, "clock", "number")
    # English may put the part last: "8 in the morning and 6 in the evening".
    if parts and said[0] in clocks and parts[0].text.isascii():
        said.reverse()
    if len(clocks) == len(parts) > 1:
        pairs = list(zip(clocks, parts, strict=True))
    elif [word.kind for word in said] == ["part", "part", "clock"] and parts[1].text == "晚":
        # 早晚8点 is twice.
        pairs = [(clocks[0], part) for part in parts]
    else:
        before = ((one, _of(said[: said.index(one)], "part")) for one in clocks)
        pairs = [(clock, earlier[-1]) for clock, earlier in before if earlier]
    times = [clock_time(clock.text, part_of_day(part)[1]) for clock, part in pairs]
    for clock in (one for one in clocks if one not in dict(pairs)):
        hour, minute = clock_time(clock.text, range(25))
        # In "9 and 5", the second is later in the day.
        is_later = times and re.fullmatch("[1-9]点?", clock.text) and hour < times[-1][0] <= 12
        times.append((hour + 12 if is_later else hour, minute))
    held = {part_of_day(part) for _, part in pairs}
    return sorted(
        {*times, *((part_of_day(one)[0], 0) for one in parts if part_of_day(one) not in held)}
    )


def part_of_day(word: Word) -> tuple[int, range]:
    return next((usual, hours) for name, usual, hours in _PARTS if re.search(name, word.text))


def clock_time(text: str, hours: range) -> tuple[int, int]:
    """Return the hour and minute of a clock time that falls in `hours`, or says am or pm."""
    if not (numbers := _numbers(text)):
        return 24 if text == "midnight" else 12, 0
    hour, minute = [*(numbers[::-1] if "past" in text else numbers), 0][:2]
    if re.search("half|半", text):
        minute = 30
    elif re.search("quarter|刻", text):
        minute = 15 * (minute or 1)
    if hour > 24 or minute > 59:
        raise Inexpressible(_NO_SUCH)
    readings = [hour, hour + 12, hour + 24, hour - 12] if hour <= 12 else [hour]
    if half := re.search(r"([ap])\.?m", text):
        readings = [hour % 12 + 12 * (half[1] == "p")] if hour <= 12 or half[1] == "p" else []
    else:
        readings = [one for one in readings if one in hours and (hour, one) != (0, 12)]
    if not readings:
        raise Inexpressible(_NO_SUCH)
    is_before = " to " in text or "差" in text
    return divmod(readings[0] * 60 - minute, 60) if is_before else (readings[0], minute)
