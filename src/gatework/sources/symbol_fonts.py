"""Fonts that draw other signs in the places of Latin letters: in Symbol, "m" is μ."""

import re

# Adobe's Symbol encoding. A space stands for the pieces of tall brackets, which are no text.
_SYMBOL = dict(
    zip(
        [*range(0x20, 0x7F), *range(0xA0, 0xE6), 0xF1, 0xF2],
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        " αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"
        "◊⟨®©™∑⟩∫",
        strict=True,
    )
)
# Of the dingbats, those that say something: ticks, crosses, boxes, arrows, faces and bullets.
_WINGDINGS = dict(
    zip(
        b" \x28\x2a\x43\x44\x46\x4a\x4b\x4c\x6c\x6d\x6e\x6f\x70\x71\x72\x73\x74\x75\x76\x77\x78"
        b"\x9e\x9f\xa0\xa1\xa7\xa8\xab\xd8\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea\xef\xf0\xf3"
        b"\xfb\xfc\xfd\xfe",
        " ☎✉👍👎☞☺😐☹●○■☐☐☐☐◆◆◆❖◆☒·•▪○▪☐★➢←→↑↓←→↑↓⇦⇨⇔✗✓☒☑",
        strict=True,
    )
)
_WINGDINGS_2 = dict(zip(b" \x4f\x50\x51\x52\x53\x54\x97\xa3", " ✗✓☒☑☒☒•☐", strict=True))
# Unicode has Zapf's dingbats in their own order, but for those that it had already.
_DINGBATS = {code: chr(code + (0x26E0 if code < 0x7F else 0x26C0)) for code in range(0x21, 0xFF)}
_DINGBATS |= dict.fromkeys((*range(0x7F, 0xA1), 0xF0), "\ufffd")
_DINGBATS |= zip(
    b" %*+Hlnstuw\xa8\xa9\xaa\xab\xac\xad\xae\xaf\xb0\xb1\xb2\xb3\xb4\xb5\xd5\xd6\xd7",
    " ☎☛☞★●■▲▼◆◗♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩→↔↕",
    strict=True,
)
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "dingbats": _DINGBATS,
}
# With the fonts that stand in where one of these is not installed.
_NAME = re.compile(
    r"(?:[a-z]{6}\+)?(?:(?P<symbol>symbol(?:neu|ps|std)?|standardsym(?:bols)?(?:l|ps)|s050000l)"
    r"|(?P<dingbats>(?:itc)?(?:zapf)?dingbats(?:itc|std)?|d050000l)|(wingdings[23]?|webdings))"
    r"(?:mt|regular|medium)?(?:identityh)?"
)
UNKNOWN = "\ufffd"


def is_symbolic(font: str) -> bool:
    return _family(font) is not None


def is_greek(font: str) -> bool:
    """Whether it is Symbol, or stands in for it."""
    return _family(font) == "symbol"


def read(text: str, font: str) -> str:
    """Return what `text` shows in `font`, with `UNKNOWN` for a sign that is not in the tables.

    Windows gives these fonts' codes from U+F020 on, and other programs from U+0020.
    """
    if (family := _family(font)) is None:
        return text
    table = _FONTS.get(family, {0x20: " "})
    return "".join(
        table.get(code & 0xFF, UNKNOWN) if 0x20 <= code <= 0xFF or code >> 8 == 0xF0 else chr(code)
        for code in map(ord, text.replace("\xa0", " "))
    )


def _family(font: str) -> str | None:
    found = _NAME.fullmatch(re.sub(r"""[\s"'-]""", "", font.split(",")[0].lower()))
    return (found.lastgroup or found[3]) if found else None
