"""Numerals and units in English and Chinese, and the patterns that find a whole figure."""

import re

_DIGITS = {
    sign: value
    for signs in ("零一二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖")
    for value, sign in enumerate(signs)
} | {"两": 2, "兩": 2, "貳": 2, "參": 3, "叄": 3, "陸": 6}
_POWERS = {"十": 10, "百": 100, "千": 1000, "拾": 10, "佰": 100, "仟": 1000}
_SCALES = "万萬亿億"
# What clauses, dates and drafts are counted in. 附件两份, 附件參考 and 附件陆续 name no attachment.
_COUNTING = "".join(sign for sign in _DIGITS | _POWERS if sign not in "两兩參")
CHINESE_NUMBER = f"[{_COUNTING}]{{1,7}}(?!(?<=[陆陸])[续續])"
_NUMERALS = "".join(_DIGITS | _POWERS) + _SCALES

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_WORD = (
    rf"(?:{_ONES}|zero|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|half|twice)\b"
)
_SCALE = r"(?:hundred|thousand|[mb]illion|trillion|dozen)\b"
_FRACTION = r"(?:half|third|quarter|fifth|tenth)s?\b(?![\s-]part)"
PERIOD = r"(?:(?:business|working|calendar)\s)?(?:second|minute|hour|day|week|month|year)s?\b"
_UNIT = rf"(?:[%％‰]|[KMGT]B\b|{PERIOD}|(?:per\s?cent|(?:dollar|pound|euro|cent)s?|yuan|times)\b)"
_CHINESE_UNIT = (
    r"(?:个?(?:工作日|自然日|小时|星期)|个月|分钟|周[年岁]|(?:[美欧港日]?[元圆圓])|英镑"
    r"|平方米|公[斤里]|[天日周年倍次人岁])"
)
# After 一 these are mostly an article, as in 一个 and 一份.
_MEASURE = "[个份件台套名股吨米折成]"

_ARABIC = r"\d+(?:[.,]\d+)*"
_IN_WORDS = rf"""(?:{_WORD}|(?:a\s)?{_SCALE})
    (?:[\s-](?:{_SCALE}|{_FRACTION}) | (?<=ty)[\s-](?:{_ONES})\b | \sand\sa\s{_FRACTION}
    | (?:(?<=red)|(?<=sand)|(?<=ion))(?:\sand)?\s{_WORD}){{0,12}}"""
_ENGLISH = rf"""(?!one\b(?![\s-](?:{_UNIT}|{_SCALE}|{_FRACTION}|\(\d|and\sa\s{_FRACTION})))
    {_IN_WORDS}(?:\s\({_ARABIC}%?\))?(?:[\s-]?{_UNIT})?"""
_SMALL_CHANGE = rf"(?:(?<=[元圆圓角])零?[{_NUMERALS}\d][角分](?![期别摊配])){{0,2}}"
_WITH_DIGITS = rf"""(?:[百千万]分之)?[-+−<>≤≥$€£¥￥]?{_ARABIC}
    (?:\s?[百千{_SCALES}]{{1,2}}(?:{_ARABIC}[百千{_SCALES}]{{0,2}})? | \s{_SCALE} | (?:k|m|bn)\b)?
    (?i:[\s-]?{_UNIT} | \s?{_CHINESE_UNIT}{_SMALL_CHANGE})?"""
_RUN = f"[{_NUMERALS}]{{1,24}}"
# One numeral alone is a figure only with a unit, and not where it ends a word, as in 统一 or 队伍.
_CHINESE = rf"""(?!万一|一一|千万[不别要])(?!(?<=[统唯])一|(?<=[大登])陆|(?<=[队入退])伍|(?<=收)拾)
    (?: {_RUN}分之{_RUN}(?:点{_RUN})?
    | (?:{_RUN}点{_RUN} | [{_NUMERALS}]{{2,24}} | [{_NUMERALS}半](?=个?半?{_CHINESE_UNIT})
      | (?!一)[{_NUMERALS}](?={_MEASURE}))
      (?:(?:个半)?{_CHINESE_UNIT}{_SMALL_CHANGE}半? | {_MEASURE})?)"""
# Each branch opens with a test of one character, which most places in a text fail at once.
NUMBER = re.compile(
    rf"""(?=[-+−<>≤≥$€£¥￥\d百千万])(?:{_WITH_DIGITS})
    | \b(?=[abdefhmnostzABDEFHMNOSTZ])(?i:{_ENGLISH})
    | (?=[{_NUMERALS}半])(?:{_CHINESE})""",
    re.VERBOSE,
)


def chinese_value(written: str) -> int:
    """Return the value of a `CHINESE_NUMBER`."""
    total = digits = 0
    for sign in written:
        if sign in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[sign], 0
        else:
            digits = digits * 10 + _DIGITS[sign]
    return total + digits
