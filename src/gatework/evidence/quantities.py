"""The quantities that a text states, however it spells them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

from gatework.evidence.folded_text import flatten
from gatework.evidence.numerals import (
    DIGITS,
    NUMBER_CHARACTERS,
    NUMBER_WORDS,
    NUMERAL,
    ORDINALS,
    POWER,
    scale_of,
    value_of,
)
from gatework.evidence.units import UNIT, UNITS
from gatework.text.normal_form import INDEX, SCRIPT, Rewritten

Bound = Literal["exact", "about", "over", "under"]
FRACTION_SLACK = 0.03


class Measure(NamedTuple):
    """`kind` is count, percent, points, ratio, month, day, or the dimension of a unit.

    A power that has no value to compare, such as 2^n, is a kind of its own.
    """

    kind: str
    value: float


@dataclass(frozen=True)
class Quantity:
    """A stated amount and the ways to read it, the most literal first.

    `firm` is false for words that are often no number at all ("one", 一, "both"). They can back
    a claim's number, and need no backing themselves. `slack` is the rounding that its form implies.
    """

    start: int
    end: int
    readings: tuple[Measure, ...]
    firm: bool = True
    bound: Bound = "exact"
    slack: float = 0


_MONTH_NAMES = (
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? "
    "sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?"
)
_MONTHS = [name[:3] for name in _MONTH_NAMES.split()]
_PARTS = {word: n for word, n in ORDINALS.items() if 2 < n <= 10} | {"quarter": 4}
_RATIOS = {
    r"doubl(?:ed|es|ing)|(?:to|will|would|could|may|than|nearly|almost) double(?!-)": 2.0,
    r"double(?= (?:the|that|what|its|their)\b)|翻了?一?[倍番]|加倍|倍增|双倍": 2.0,
    r"tripl(?:ed|es|ing)|trebled|(?:to|will|would|could|than|nearly) triple(?!-)": 3.0,
    r"quadrupl(?:e|ed|es|ing)|翻了?[两二]番": 4.0,
    r"翻了?三番": 8.0,
    r"halv(?:e|ed|ing)|减半|腰斩": 0.5,
}
_LOOSE = {"both": 2, "couple": 2, "pair": 2, "double": 2, "single": 1, "once": 1, "trio": 3}
_LOOSE |= {"双": 2, "俩": 2, "首": 1, "a": 1, "an": 1, "per": 1, "每": 1, "半": 0}
_TO = re.compile(" ?(?:-|~|—{1,2}|to|and|or|到|至) ?")
_DECIMAL = re.compile(r"\d+\.(\d{1,30})\D")
_SUFFIX = (
    r"(?P<points>[- ]?(?:percent(?:age)?[- ]points?|pp\b|ppts?\b|个?百分点))"
    r"|(?P<basis>[- ]?(?:basis[- ]points?|bps?\b|个?基点))"
    r"|(?P<percent>[- ]?(?:%|per ?cent\b|pct\b))|(?P<mille> ?‰)"
    r"|(?P<tenths>成(?![员本功为立长果绩交品熟分都年人])(?P<odd>[一二三四五六七八九半](?![年个月]))?)"
    r"|(?P<times> ?倍|[- ]?fold\b| times\b|[x×](?![a-z\d]))"
    r"|(?P<month> ?月)|(?P<day> ?[日号](?!元)|(?:st|nd|rd|th)\b)"
    rf"|[- ]?[多余]?(?P<halfway>个半|and a half )?(?P<unit>{UNIT})(?:s?(?![a-z])|(?<![a-z]))"
    r"(?P<odd_half>(?<=[天年岁斤里米])半(?![导岛径年天个月]))?"
)
_FORMS = (
    r"(?P<date>(?<![\d.])(?P<y>[12]\d{3})(?P<by>[-/.])(?P<m>1[0-2]|0?[1-9])(?P=by)"
    r"(?P<d>[0-3]?\d)(?!\d))"
    rf"|(?P<power>(?=[\d^])(?:(?!{POWER})(?P<base>{DIGITS})|(?<=[^\W\d]|\)))\^{SCRIPT})"
    rf"|(?P<share>(?P<whole>{NUMERAL})分之(?P<part>{NUMERAL}))"
    r"|(?P<mixed>(?<![\d/.])(?P<units>\d{1,3})[ +](?P<over>[1-7])/(?P<under>[2348])(?![\d/]))"
    r"|(?P<slash>(?<![\d/])(?P<above>\d{1,2})/(?P<below>[1-9]\d?)(?![\d/^]))"
    r"|(?<![a-z])(?:"
    rf"(?P<ratio>{'|'.join(_RATIOS)})(?![a-z])|(?P<twice>twice\b|two-?fold\b)"
    rf"|(?P<fraction>(?P<some>a|one|two|three|four|nine)[- ](?P<nth>{'|'.join(_PARTS)})s?\b"
    r"(?![- ]part(?:y|ies)))"
    rf"|(?P<odds>(?P<few>\d{{1,2}}|one|two|three|four|seven|eight|nine) (?:in|out of) (?:every )?"
    r"(?P<many>100|10|[2-9]|three|four|five|six|ten)(?![\w%^]|[.,]\d))"
    r"|(?P<half>half\b(?! a (?:dozen|[a-z]+illion))|一半|半数|过半)"
    rf"|(?P<name>{_MONTH_NAMES.replace(' ', '|')})(?![a-z]))"
    r"|(?P<sign>(?<![a-z\d%)\-年月日万亿])(?<![\d%] )-(?=[$€£¥]?\d)"
    r"|minus |negative |零下|负(?=\d))?"
    rf"(?P<money>[$€£¥] ?)?(?P<numeral>{NUMERAL}|(?<![a-z])(?:two|three|four|five|ten)(?=fold))"
    rf"(?P<short>[mb](?![a-z]|\^?[23]))?(?:{_SUFFIX})?"
    rf"|(?P<loose>(?<![a-z])(?:{'|'.join(_LOOSE)})(?![a-z]))"
    rf"(?: ?(?P<each>{UNIT})(?![a-z]))?"
)
# Every form begins with one of these. To rule a place out by them is ten times as quick.
_OPENING_WORDS = {word[:3] for word in (*NUMBER_WORDS, *_MONTHS, "twice", "half")} | {
    rf"{word}(?![a-z])" for word in _LOOSE if word.isascii()
}
_OPENING = (
    rf"[-.^\d$€£¥{NUMBER_CHARACTERS}翻加倍双减腰半过负俩首每]|minus |negative "
    rf"|(?<![a-z])(?=[a-z])(?:{'|'.join([*sorted(_OPENING_WORDS), *_RATIOS])})"
)
_BOUNDS: dict[Bound, tuple[str, str]] = {
    "under": (
        r"under|below|(?<!no )(?<!not )(?:less|fewer) than|not? more than|up to|at most|within"
        r"|not (?:to )?exceed\w*|不到|不足|不[得能可]?(?:超过|[高多大]于)"
        r"|最[多高]|至多|(?<![不得])[低少小]于|[<≤]=?",
        "以[下内]",
    ),
    "over": (
        r"over|above|more than|not? (?:less|fewer) than|at least|exceed\w*"
        r"|超过?|逾|至少|不得?[低少小]于|[高多大]于|突破|[>≥]=?",
        r"以上|多|余|\+",
    ),
    "about": (
        r"about|around|roughly|approximately|nearly|almost|some|close to|estimated|约为?|近|大概|~",
        "左右|上下| or so",
    ),
}
_RISE = r"(?:\b(?:up|rose|grew)|increase[ds]?|growth|jumped|[增涨升提][长加高了]|上[涨升])"
_FALL = r"(?:\b(?:down|fell|cut)|decreased?|dropped|declined?|reduced|[减降下][少低降跌])"
_ABSOLUTE = r"(?: ?(?:-|to) ?[\d.]+%)? ?\(?(?:absolute|abs\b|in absolute|绝对|points?\b)"
_HEDGE = r"(?: by| of|了)? ?(?:about |nearly |over |约|近|超过?)?$"
_MEASURE = "[个位名人次条项种家件台辆本篇张座所只份场届例款层类部门轮期步章页度]|季度|世纪"
_IDIOM = (
    r"十分(?!钟)|十[足字]|万一|千万(?=[不别要记注小])|一五一十|三三两两|七七八八|千千万万|百[分度]"
)


def quantities(text: str) -> list[Quantity]:
    """Return the quantities in `text`, in order. A range gives one for each end."""
    plain = flatten(text)
    return [finished(one, plain) for one in unfinished_quantities(text, plain)]


def unfinished_quantities(text: str, plain: Rewritten) -> list[Quantity]:
    """The same, given the text flattened: with offsets into that, and no bound from their words."""
    found: list[Quantity] = []
    previous = None
    for whole in _forms().finditer(plain.text):
        match = whole
        # 16G and 5 M are neither grams nor metres.
        if whole["unit"] in ("g", "m") and text[plain.start_of(whole.start("unit"))].isupper():
            match = whole.re.match(plain.text, whole.start(), whole.end("numeral")) or whole
        if not match["numeral"]:
            found += _read(match, text[plain.start_of(match.start())].isupper())
            previous = None
            continue
        if previous and _TO.fullmatch(plain.text, previous.end(), match.start()):
            found[-1] = _range_start(found[-1], previous, match)
        readings = tuple(_readings(match, _value(match)))
        found.append(Quantity(*match.span(), readings, _is_firm(match), slack=_slack(match)))
        previous = match
    return found


def finished(quantity: Quantity, plain: Rewritten) -> Quantity:
    start, end = plain.span(quantity.start, quantity.end)
    return replace(quantity, start=start, end=end, bound=_bound(quantity, plain.text))


@cache
def _forms() -> re.Pattern[str]:
    return re.compile(f"(?={_OPENING})(?:{_FORMS})")


_compiled = cache(re.compile)


def _between(first: re.Match[str], second: re.Match[str]) -> str:
    return first.string[first.end() : second.start()]


def _from_start(match: re.Match[str], chars: int) -> str:
    return match.string[match.start() : match.start() + chars]


def _before(match: re.Match[str], pattern: str) -> bool:
    return bool(_compiled(pattern).search(match.string[max(0, match.start() - 24) : match.start()]))


def _after(match: re.Match[str], pattern: str) -> bool:
    return bool(_compiled(pattern).match(match.string[match.end() : match.end() + 24]))


def _read(match: re.Match[str], capital: bool) -> Iterator[Quantity]:
    def stated(*readings: Measure, firm: bool = True, slack: float = 0) -> Quantity:
        return Quantity(*match.span(), readings, firm, slack=slack)

    if match["power"]:
        # The exponent of a letter counts nothing.
        yield from [stated(Measure(match[0], 1))] if match["base"] else []
    elif match["date"]:
        for kind, group in (("count", "y"), ("month", "m"), ("day", "d")):
            yield stated(Measure(kind, int(match[group])))
    elif match["mixed"]:
        yield stated(
            Measure("count", int(match["units"]) + int(match["over"]) / int(match["under"]))
        )
    elif match["ratio"]:
        ratio = next(n for form, n in _RATIOS.items() if re.match(form, _from_start(match, 40)))
        yield stated(
            Measure("ratio", ratio),
            firm=not _after(match, " (?:down|as|back)\\b|努力"),
            slack=0.025,
        )
    elif match["twice"]:
        counts = [] if _after(match, r" (?:as|the)\b") else [Measure("count", 2)]
        yield stated(Measure("ratio", 2), *counts, slack=0.025)
    elif match["name"]:
        month = Measure("month", _MONTHS.index(match[0][:3]) + 1)
        yield stated(month, firm=capital and _is_month(match))
    elif not match["loose"]:
        yield _fraction(match)
    elif match["each"] or match["loose"] not in ("a", "an", "per", "每"):
        yield stated(*_measured(match["each"], _LOOSE[match["loose"]] or 0.5), firm=False)


def _is_month(match: re.Match[str]) -> bool:
    """May and Jan are also a verb and a name."""
    is_word = match[0] == "march" or len(match[0]) == 3
    dated = r"(?:\d|\dth|\b(?:in|of|since|to|by|from|last|until)) $"
    return not is_word or _after(match, r"\.? \d") or _before(match, dated)


def _fraction(match: re.Match[str]) -> Quantity:
    part, whole, firm = 1.0, 2.0, True
    others: list[Measure] = []
    if match["half"]:
        firm = not _before(match, r"(?:first|second|1st|2nd|latter|back|other|[上下前后另])[- ]?$")
        firm = firm and not _after(match, r"-|[ ](?:time|of (?:the year|\d{4}))")
        if unit := re.match(rf" an? ({UNIT})\b", match.string[match.end() : match.end() + 20]):
            return Quantity(*match.span(), tuple(_measured(unit[1], 0.5)))
    elif match["fraction"]:
        part, whole = value_of(match["some"]) or 1, _PARTS[match["nth"]]
        # "A third attempt" and "three quarters in a row" count things.
        others = [Measure("count", whole if match["some"] == "a" else part)]
        if _after(match, r" of\b") or _before(match, r"\bby $"):
            others = []
        elif match["some"] == "a":
            firm = not _after(match, " [a-z]")
    else:
        above = match["part"] or match["above"] or match["few"]
        below = match["whole"] or match["below"] or match["many"]
        part, whole = value_of(above), value_of(below) or 1
        others = [] if match["share"] else [Measure("count", part), Measure("count", whole)]
        if match["slash"]:
            others += [Measure("month", part), Measure("day", whole)]
    percent = 100 * part / whole
    if _after(match, r"(?: of)?(?: an?)?[- ](?:percentage[- ])?point"):
        return Quantity(*match.span(), (Measure("points", part / whole),))
    readings = (Measure("percent", percent), *_changes(match, percent), *others)
    bound: Bound = "over" if match[0] == "过半" else "exact"
    return Quantity(
        *match.span(), readings, firm, bound, slack=0 if whole >= 100 else FRACTION_SLACK
    )


def _value(match: re.Match[str]) -> float:
    value = value_of(match["numeral"]) + 0.5 * bool(match["halfway"] or match["odd_half"])
    if match["short"] and match["money"]:
        value *= 1e6 if match["short"] == "m" else 1e9
    return -value if match["sign"] else value


def _readings(match: re.Match[str], value: float) -> list[Measure]:
    if match["points"] or match["basis"]:
        return [Measure("points", value / 100 if match["basis"] else value)]
    if match["percent"] or match["mille"] or match["tenths"]:
        odd = 5 if match["odd"] == "半" else value_of(match["odd"] or "")
        percent = value * 10 + odd if match["tenths"] else value / (10 if match["mille"] else 1)
        points = [Measure("points", percent)] * _after(match, _ABSOLUTE)
        return [Measure("percent", percent), *_changes(match, percent), *points]
    if match["times"]:
        # 增长了两倍 means three times as much, though many write it for twice.
        more = [Measure("ratio", value + 1)] if _before(match, _RISE + _HEDGE) else []
        counts = [Measure("count", value)] if match["times"] == " times" else []
        return more if more and value == 1 else [Measure("ratio", value), *more, *counts]
    if match["month"] and 1 <= value <= 12:
        return [Measure("month", value)]
    readings = _measured((match["money"] or match["unit"] or "").strip(), value)
    if match["short"] and not match["money"]:
        readings.append(Measure("count", value * (1e6 if match["short"] == "m" else 1e9)))
        readings += [Measure("length", value)] * (match["short"] == "m")
    return readings + ([Measure("day", value)] if len(readings) == 1 and value <= 31 else [])


def _measured(unit: str | None, value: float) -> list[Measure]:
    if not unit:
        return [Measure("count", value)]
    dimension, factor = UNITS[unit]
    return [Measure(dimension, value * factor), Measure("count", value)]


def _changes(match: re.Match[str], percent: float) -> list[Measure]:
    """A rise of 100% is also a doubling."""
    if _before(match, _RISE + _HEDGE) or _after(match, " (?:increase|growth|rise|more|higher)"):
        return [Measure("ratio", 1 + percent / 100)]
    is_fall = _after(match, " (?:drop|less|lower|cut|reduction|fall|decrease)")
    if is_fall or _before(match, _FALL + _HEDGE + r"|\b(?:by|in) $"):
        return [Measure("ratio", 1 - percent / 100)]
    return []


def _slack(match: re.Match[str]) -> float:
    """A figure such as 1.2 million is rounded even with no "about" before it."""
    digits = _DECIMAL.match(match["numeral"])
    return 0.5 / 10 ** len(digits[1]) / (float(digits[0][:-1]) or 1) if digits else 0


def _is_firm(match: re.Match[str]) -> bool:
    numeral = match["numeral"]
    if numeral[0].isdecimal() or numeral[0] == ".":
        marker = len(match[0]) <= 2 and _after(match, r"[\])、]|\. ")
        marker = marker and _before(match, r"(?:^|[\[:;。\n])\s*$")
        # 4K is a kind of screen, and a decade no count.
        if numeral in ("2k", "4k", "8k") or _after(match, r"'?s\b"):
            return False
        name = _before(match, r"covid[- ]?$" if numeral[1:] else r"[a-pr-uw-z]$")
        return not marker and not name and not _before(match, rf"{INDEX}\(?$")
    if _after(match, "季度"):
        return not _before(match, "[上下这每前后同]$")
    if any(match[group] for group in ("points", "basis", "percent", "tenths", "times", "month")):
        return not _after(match, "不变")
    if numeral.isascii():
        vague = numeral in (
            "one",
            "zero",
            "first",
            "second",
            "dozen",
            "hundred",
            "thousand",
            "million",
            "billion",
        )
        return not vague and not _after(match, r"[- ]part(?:y|ies)\b")
    if (
        (numeral in "一百千万零" and not match[0].endswith("半"))
        or _before(match, "[数几上周期]$")
        or re.match(_IDIOM, _from_start(match, 6))
    ):
        return False
    # 三四个 is a guess, and 五一 a holiday.
    if re.match("[一二两三四五六七八九]{2}(?![〇零一二三四五六七八九])", numeral):
        return False
    return bool(
        match["unit"]
        or _after(match, f"[多余]?(?:{_MEASURE})")
        or re.match("[^百千万].*[十百千万亿]|十.", numeral)
    )


def _range_start(quantity: Quantity, first: re.Match[str], last: re.Match[str]) -> Quantity:
    """In "3 to 5 million dollars" the 3 takes the scale and unit of the 5."""
    if first.end() > first.end("numeral"):
        return quantity
    value, scale = _value(first), scale_of(last["numeral"])
    shares = scale != 1 and scale_of(first["numeral"]) == 1 and value * scale < _value(last)
    shared = _readings(last if not first["money"] else first, value * scale if shares else value)
    # "In 2020 and 5% after" is no range, so a loose join keeps the plain reading too.
    loose = "and" in _between(first, last) or value > _value(last)
    return replace(quantity, readings=(*shared, *(quantity.readings if loose else ())))


def _bound(quantity: Quantity, text: str) -> Bound:
    before = text[max(0, quantity.start - 20) : quantity.start]
    words, after = text[quantity.start : quantity.end], text[quantity.end : quantity.end + 8]
    if re.search("[多余]|^than ", words):
        return "over"
    if words.startswith(("nearly ", "almost ")):
        return "about"
    for bound, (leading, trailing) in _BOUNDS.items():
        if re.search(f"(?<![a-z])(?:{leading}) ?$", before) or re.match(
            f"(?:{_MEASURE})?(?:{trailing})", after
        ):
            return bound
    return quantity.bound
