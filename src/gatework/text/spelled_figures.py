"""One key for the spellings of a figure: 30%, thirty per cent, 百分之三十 and 三成."""

import re
import unicodedata
from decimal import Decimal

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_ONES.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_HAN = {char: n for n, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_POWERS = {"十": 1, "百": 2, "千": 3, "万": 4, "亿": 8, "hundred": 2, "thousand": 3, "k": 3}
_POWERS |= {"million": 6, "mn": 6, "m": 6, "billion": 9, "bn": 9, "trillion": 12}

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,8}(?!\d)|\d{1,30})(?:\.\d{1,30})?"
_WORD = rf"(?:{'|'.join(_WORDS)})\b"
_SCALE = r"(?:hundred|thousand|million|billion|trillion)\b"
_PERCENT = r" ?(?:[%％]|per ?cent\b)"
FIGURE = (
    rf"(?<=[$€£¥]){_DIGITS}m\b"
    rf"|(?:百分之)?(?:(?:(?<![\w%-])[-−])?(?:(?:{_DIGITS} ?[×x] ?10|{_DIGITS})\^-?\d{{1,3}}"
    rf"|{_DIGITS}(?:e-?\d{{1,3}}\b| ?{_SCALE}| ?[百千万亿]{{1,2}}|(?:k|mn|bn)\b)?)"
    rf"|\b(?:{_WORD}|a(?= {_SCALE}))(?:[- ](?:{_WORD}|{_SCALE})){{0,8}}"
    rf"|[{''.join(_HAN)}十][{''.join(_HAN)}十百千万亿]{{0,20}}(?:点[{''.join(_HAN)}]{{1,8}}[万亿]?)?)"
    rf"(?:{_PERCENT}|成(?![员本功为立长果绩交]))?"
)
_POWER = re.compile(r"(?:([\d.]+) ?[×x] ?)?10\^(-?\d+)|([\d.]+)e(-?\d+)")
_PIECE = re.compile(r"[\d.]+|[a-z]+|[^\s-]")


def figure_key(figure: str) -> str:
    """Return the same text for lower-case matches of `FIGURE` that are worth the same."""
    figure = unicodedata.normalize("NFKC", figure).replace(",", "").replace("−", "-")
    bare = re.sub(rf"^百分之|(?:{_PERCENT}|成)$", "", figure)
    sign, number = "-" * bare.startswith("-"), bare.lstrip("-")
    if power := _POWER.fullmatch(number):
        value = Decimal(power[1] or power[3] or 1).scaleb(int(power[2] or power[4]))
    elif "^" in number:
        return figure
    else:
        value = _value(number) * (10 if figure.endswith("成") else 1)
    return f"{sign}{value.normalize()}{'%' * (bare != figure)}"


def _value(number: str) -> Decimal:
    # 二〇二〇 and the 五 of 三点五 are read digit by digit.
    whole, _, decimals = number.partition("点")
    if all(char in _HAN for char in whole) and not decimals:
        return Decimal(_digits(whole))
    pieces = _PIECE.findall(whole) + ([f".{_digits(decimals)}"] if decimals else [])
    groups: list[Decimal] = []
    current = Decimal()
    for piece in pieces + [char for char in decimals if char in _POWERS]:
        if piece in _POWERS:
            scale = 10 ** _POWERS[piece]
            while groups and groups[-1] < scale:
                current += groups.pop()
            groups.append((current or Decimal(1)) * scale)
            current = Decimal()
        else:
            current += Decimal(piece if piece[-1].isdecimal() else (_WORDS | _HAN).get(piece, 0))
    return sum(groups, current)


def _digits(han: str) -> str:
    return "".join(str(_HAN[char]) for char in han if char in _HAN)
