"""Changes that leave an input well enough formed to get past a parser's first check."""

import re
from collections.abc import Sequence
from random import Random

SIGNS = (
    *" \t\n\r.,;:!?'\"`*_~^=+-#>|\\/$%&@<([{}])a1A",
    *"一十。，、（“第²\u3000\u0301",
    *("a ", "1 ", "1.", "1,", "a.", "A. ", ". ", ", ", " \n", "a\n", "> ", ">\n", "- ", "* ", "| "),
    *(
        "[1]",
        "[a](",
        "[[",
        "![",
        "$a ",
        "~~a ",
        "==a ",
        "%%a ",
        "^{",
        "\\a{",
        '{"a":',
        "<a ",
        "<b>",
    ),
    *("<!--", "a@", "a/", "a-", "a:", "*a*\n", "# a\n", "http://a", "and ", "every ", "每天", "的"),
)
_ODD = (
    "\0",
    "\ufeff",
    "\u2028",
    "\x85",
    "İ",
    "ß",
    "ﬁ",
    "½",
    "①",
    "٣",
    "𝟗",
    "😀",
    "㍿",
    "万亿",
    "零",
)
_NUMBERS = ("", "0", "-1", "13", "24", "32", "60", "99", "9999", "65536", "2147483648", "1e999")
_NUMBERS += ("0.0001", "1.2.3", "²", "NaN", "9" * 25, "9" * 5000)
_UNITS = [
    re.compile(pattern, re.S)
    for pattern in (
        rb"[^\n]*\n",
        rb"<([\w:]+)[^<>]{0,300}(?:/>|>.{0,600}?</\1>)",
        rb' [\w:-]+="[^"]*"',
        rb'(?<==")[^"]*',
        rb"(?<=>)[^<>]+",
        rb"\\?[A-Za-z]+ ?|(?:[\xe0-\xef]..){1,3}",
        rb'"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|\([^()]*\)',
    )
]
_NUMBER = re.compile(rb"\d+(?:\.\d+)?")
_NAMESPACES = re.compile(rb'(?: xmlns[\w:]*="[^"]*")+')


def mutated(data: bytes, seeds: Sequence[bytes], random: Random) -> bytes:
    """Drop, repeat or replace a line, an element, a word or a number."""
    unit = random.choice([*_UNITS, _NUMBER, _NUMBER])
    start, end = _span(unit, data, random)
    other = random.choice(seeds)
    own, foreign = data[start:end], other[slice(*_span(unit, other, random))]
    sign = random.choice(random.choice([SIGNS, _ODD])).encode()
    choices = [b"", own * random.choice([2, 3, 30]), foreign, own + foreign, own + sign, sign]
    if unit is _NUMBER:
        choices = [foreign, str(random.randrange(800)).encode(), random.choice(_NUMBERS).encode()]
    elif len(other) < 300:
        choices += [own + b" " + other, b"null", b"[]"]
    return data[:start] + random.choice(choices) + data[end:]


def overwritten(data: bytes, random: Random) -> bytes:
    """Change a few bytes in place. A binary file is mostly padding, and full of offsets."""
    places = (random.randrange(len(data)) for _ in range(50))
    at = next((at for at in places if data[at] not in (0, 255)), 0) + random.randrange(3)
    new = random.choice([b"\0", b"\xff", b"\xff\xff\xff\x7f", b"\0" * 4, random.randbytes(1)])
    return (data[:at] + new + data[at + len(new) :])[: len(data)]


def _span(unit: re.Pattern[bytes], data: bytes, random: Random) -> tuple[int, int]:
    # Most of a small Office file declares namespaces.
    shown = _NAMESPACES.sub(lambda found: b"\0" * len(found[0]), data)
    spans = [found.span() for found in unit.finditer(shown)]
    return random.choice(spans) if spans else (len(data), len(data))
