"""Units of measure in both languages."""

import re
from collections.abc import Iterable

# For each dimension, the names of each multiple of its base unit.
_NAMES: dict[str, dict[float, str]] = {
    "dollar": {1: "$ dollar usd 美元 美金 港元 港币 澳元 加元", 0.01: "cent 美分"},
    "yuan": {1: "¥ yuan rmb cny yen 元 人民币 日元"},
    "euro": {1: "€ euro eur 欧元"},
    "sterling": {1: "£ gbp 英镑"},
    "time": {
        1e-6: "μs microsecond 微秒",
        0.001: "ms millisecond 毫秒",
        1: "second sec 秒",
        60: "minute min 分钟",
        3600: "hour hr 小时 个小时",
        86_400: "day 天",
        604_800: "week 周 星期 个星期",
        2_628_000: "month 个月",
        31_536_000: "year 年 岁 周年 周岁",
        315_360_000: "decade",
    },
    "length": {
        1e-9: "nm nanometer nanometre 纳米",
        1e-6: "μm um micrometer micrometre micron 微米",
        0.001: "mm millimeter millimetre 毫米",
        0.01: "cm centimeter centimetre 厘米",
        0.0254: "inch inches 英寸",
        0.3048: "foot feet ft 英尺",
        1: "m meter metre 米",
        1000: "km kilometer kilometre 公里 千米",
        1609.344: "mile 英里",
    },
    "area": {2000 / 3: "亩", 4046.8564224: "acre 英亩", 1e4: "hectare 公顷"},
    "mass": {
        1e-9: "ng nanogram 纳克",
        1e-6: "μg ug mcg microgram 微克",
        0.001: "mg milligram 毫克",
        1: "g gram 克",
        500: "斤",
        1000: "kg kilo kilogram 公斤 千克",
        1e6: "ton tonne 吨",
    },
    "volume": {
        1e-6: "μl microliter microlitre 微升",
        0.001: "ml milliliter millilitre 毫升",
        1: "liter litre 升",
    },
    "data": {1: "kb kilobyte", 1e3: "mb megabyte", 1e6: "gb gigabyte", 1e9: "tb terabyte"},
}
_SIMPLE = {
    name: (dimension, factor)
    for dimension, multiples in _NAMES.items()
    for factor, names in multiples.items()
    for name in names.split()
}
_LENGTHS = {name: factor for name, (kind, factor) in _SIMPLE.items() if kind == "length"}
# The ways to write a power of a length, its dimension, and that power of a metre in the base unit.
_POWERS = (
    (("{}^2", "{}2", "square {}", "square-{}", "sq {}", "平方{}"), 2, "area", 1),
    (("{}^3", "{}3", "cubic {}", "cubic-{}", "立方{}"), 3, "volume", 1000),
)
UNITS = _SIMPLE | {
    form.format(name): (dimension, base * factor**power)
    for forms, power, dimension, base in _POWERS
    for form in forms
    for name, factor in _LENGTHS.items()
}


def _any(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


# In 100米2分钟 the 2 is no exponent.
UNIT = (
    rf"(?:square[- ]|sq |cubic[- ]|[平立]方)(?:{_any(_LENGTHS)})"
    rf"|(?:{_any(_LENGTHS)})(?:\^|(?<=[mt]))[23](?!\.?\d)|{_any(_SIMPLE)}"
)
