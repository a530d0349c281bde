"""The values of numerals, in digits and in English and Chinese words."""

import re
from decimal import Decimal
from functools import lru_cache

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
ORDINALS = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_SMALL = (
    {word: n for n, word in enumerate(_ONES.split())}
    | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
    | ORDINALS
)
_HAN_DIGITS = {char: n for n, char in enumerate("零一二三四五六七八九")}
_HAN_DIGITS |= {"〇": 0, "两": 2, "兩": 2}
# The numerals of contracts and cheques. Most are also in ordinary words, so only sums count.
_HAN_DIGITS |= {char: n for n, char in enumerate("壹贰叁肆伍陆柒捌玖", 1)}
_FORMAL = "(?:[壹贰叁肆伍陆柒捌玖][拾佰仟万亿]+零?)+[壹贰叁肆伍陆柒捌玖]?"
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 1e3,
    "million": 1e6,
    "billion": 1e9,
    "trillion": 1e12,
    "十": 10,
    "百": 100,
    "千": 1e3,
    "拾": 10,
    "佰": 100,
    "仟": 1e3,
    "万": 1e4,
    "萬": 1e4,
    "亿": 1e8,
    "億": 1e8,
}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}

DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.)\]%])\.\d+)"
# Bounded, so that every such power is a float.
POWER = (
    r"(?=[\d.][\d.,]{0,24}+ ?[e^×x*·⋅])"
    rf"(?:(?<![a-z\d.])\d+(?:\.\d+)?e[-+]?[12]?\d?\d(?![a-z\d]|\.\d)"
    rf"|(?:{DIGITS} ?[×x*·⋅] ?(?=10\^))?"
    r"(?:10\^-?[12]\d\d|[1-9]\d{0,2}(?:\.\d{1,9})?\^-?\d\d?(?:\.\d{1,9})?)(?!\.?\d))"
)
_POWER = re.compile(r"(?:([\d.,]+)(?:e|\D{1,3}10\^)|([\d.]+)\^)([-+]?[\d.]+)")
_BIG = r"(?:dozen|hundred|thousand|million|billion|trillion)\b"
_NINE = "|".join([*_ONES.split()[1:10], *_ORDINALS.split()[:9]])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_NINE}))?|{'|'.join(_SMALL)})\b"
_ENGLISH = (
    rf"(?<![a-z])(?=[a-z])(?:{_BELOW_100}(?: point(?: (?:{_NINE}|zero)\b)+|[- ]and[- ]a[- ]half)?"
    rf"|(?:half )?a(?= {_BIG})|{_BIG})"
    rf"(?:[- ]{_BIG}(?:(?: and)? {_BELOW_100}(?<!first)(?<!second))?){{0,6}}"
)
_HAN = "零〇一二两兩三四五六七八九"
CHINESE = (
    rf"[{_HAN}十百千万萬][{_HAN}十百千万萬亿億]{{0,20}}"
    rf"(?:点[{_HAN}]{{1,8}}(?![十刻{_HAN}])[万萬亿億]{{0,2}}|[多余][万萬亿億]{{1,2}})?"
)
NUMERAL = (
    rf"(?:{POWER}|{DIGITS}(?:[- ]?{_BIG}| ?[多余]?[十百千万萬亿億]{{1,3}}(?<!千(?=[米克瓦卡]))"
    rf"(?<!百(?=分))(?:\d{{1,4}}[千万]|\d{{4}}(?![\d年]))?|(?:k|mn|bn|tn)\b)?|{_ENGLISH}"
    rf"|{_FORMAL}|{CHINESE})"
)
NUMBER_WORDS = [word for word in (*_SMALL, *_SCALES) if word.isascii()]
NUMBER_CHARACTERS = "".join(char for char in (*_HAN_DIGITS, *_SCALES) if not char.isascii())
_PIECE = re.compile(rf"{DIGITS}|[a-z]+|\S")


@lru_cache(maxsize=4096)
def value_of(numeral: str) -> float:
    """Return the value of flattened text that matches `NUMERAL`."""
    if (power := power_of(numeral)) is not None:
        return float(power)
    if len(numeral) > 2 and all(char in _HAN_DIGITS for char in numeral):
        return float("".join(str(_HAN_DIGITS[char]) for char in numeral))
    groups: list[float] = []
    current = place = scale = 0.0
    pieces = _PIECE.findall(numeral)
    for piece in pieces:
        digit = _SMALL.get(piece, _HAN_DIGITS.get(piece))
        if piece in _SCALES or piece in _SHORT_SCALES:
            scale = _SCALES.get(piece) or _SHORT_SCALES[piece]
            while groups and groups[-1] < scale:
                current += groups.pop()
            groups.append((current or 1) * scale)
            current = place = 0
        elif piece in ("point", "点"):
            place = 0.1
        elif piece == "half":
            current += 0.5
        elif digit is not None:
            current += digit * (place or 1)
            place /= 10
        elif piece[-1].isdecimal():
            current += float(piece.replace(",", ""))
    # 三万五 is 35,000: a last digit takes the next place down.
    if len(pieces) > 2 and pieces[-1] in _HAN_DIGITS and pieces[-2] in _SCALES:
        current *= scale / 10
    return sum(groups) + current


def power_of(numeral: str) -> Decimal | None:
    """Return the value of 3×10^8, 3e8 or 2^10, and None for a numeral that is no power."""
    if not (power := _POWER.fullmatch(numeral)):
        return None
    factor = Decimal((power[1] or "1").replace(",", ""))
    return factor * Decimal(power[2] or 10) ** Decimal(power[3])


def scale_of(numeral: str) -> float:
    """Return what the numeral's closing word multiplies by, as in "3 to 5 million"."""
    if power := _POWER.fullmatch(numeral):
        return 10 ** float(power[3]) if power[1] else 1
    pieces = _PIECE.findall(numeral)
    scale = 1.0
    while len(pieces) > 1 and (factor := (_SCALES | _SHORT_SCALES).get(pieces.pop())):
        scale *= factor
    return scale
