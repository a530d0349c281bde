"""What a glyph shows when its font gives no Unicode for it, or the wrong one. Pure."""

import re
import unicodedata
from collections.abc import Iterable

from gatework.sources import line_wraps, symbol_fonts
from gatework.sources.symbol_fonts import UNKNOWN

TOLD_BY_SHAPE = "\0\xad"


def _slots(*rows: tuple[int, str]) -> dict[int, str]:
    """Each row gives the signs from one code on. A "␣" is a piece of a drawing, and no text."""
    return {at: s.strip("␣") for start, signs in rows for at, s in enumerate(signs, start)}


# TeX's encodings, where they are not ASCII.
_ASCII = (0x20, "".join(map(chr, range(0x20, 0x7F))))
_GREEK = "ΓΔΘΛΞΠΣΥΦΨΩ"
_OT1 = _slots(
    _ASCII,
    (0, _GREEK + "ﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ßæœøÆŒØ"),
    (0x22, "”"),
    (0x5C, "“]ˆ˙‘"),
    (0x7B, "–—˝˜¨"),
)
_T1 = _slots(
    _ASCII,
    (0, "`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—␣0ıȷﬀﬁﬂﬃﬄ"),
    (0x7F, "-ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£"),
    (0xC0, "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖŒØÙÚÛÜÝÞẞàáâãäåæçèéêëìíîïðñòóôõöœøùúûüýþß"),
)
# The text companion's signs. Drawn as bitmaps, they are told from T1 by having no words.
_TS1 = _slots(
    (0x24, "$"),
    (0x27, "'"),
    (0x2A, "∗"),
    (0x84, "†‡‖‰•℃"),
    (0x97, "™"),
    (0xA2, "¢£¤¥¦§¨©ª"),
    (0xAE, "®¯°±²³´µ¶·"),
    (0xBC, "¼½¾€"),
    (0xD6, "×"),
    (0xF6, "÷"),
)
_MATH_ITALIC = _slots(
    _ASCII,
    (0, _GREEK + "αβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁␣␣▷◁"),
    (0x3A, ".,</>⋆∂"),
    (0x5B, "♭♮♯⌣⌢ℓ"),
    (0x7B, "ıȷ℘\u20d7⁀"),
)
_MATH_SYMBOLS = _slots(
    _ASCII,
    (0, "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338␣∀∃¬∅ℜℑ⊤⊥ℵ"),
    (0x5B, "∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"),
)
_MATH_EXTENSION = _slots(
    (0, "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\"),
    (0x30, "()[]␣␣␣␣{}␣␣␣␣␣␣␣␣␣␣⟨⟩⊔⊔∮∮⊙⊙⊕⊕⊗⊗∑∏∫∪∩⊎∧∨∑∏∫∪∩⊎∧∨∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√␣␣␣↑↓␣␣␣␣⇑⇓"),
)
_AMS_SYMBOLS = _slots((0x03, "□■"), (0x2C, "≜"), (0x36, "⩽"), (0x3E, "⩾"), (0x58, "✓"))
_TEX_FONTS = (
    (re.compile(r"cmmib?\d|lmmathitalic"), _MATH_ITALIC),
    (re.compile(r"cmb?sy\d|lmmathsymbols|[tp]xsy$"), _MATH_SYMBOLS),
    (re.compile(r"cmex\d|lmmathextension|[tp]xex$"), _MATH_EXTENSION),
    (re.compile(r"msam\d"), _AMS_SYMBOLS),
    (re.compile(r"cm(r|b|bx|ti|sl|ss|ssi|ssbx|csc|bxti|bxsl)\d"), _OT1),
    (re.compile(r"(sf|ec)[a-z]{2}\d{4}"), _T1),
)
# macOS, saving a TeX paper again, gives the first codes the signs of its keyboard.
_KEYBOARD = dict(
    zip(
        "⇥⇤⌅⇧⌃⌥⌦↵✏⇣⌘✓◆\uf8ff⌫⇠⇡⇢⎋⌧",
        b"\x02\x03\x04\x05\x06\x07\x0a\x0b\x0f\x10\x11\x12\x13\x14\x17\x18\x19\x1a\x1b\x1c",
        strict=True,
    )
)
# Windows' PDF printer gives Calibri's ligatures their glyph numbers for codes.
_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf"}
# Symbol has these signs of Latin-1 itself, so they are no codes to look up.
_IN_SYMBOL = re.compile("[^A-Za-z\xa1-\xff\uf020-\uf0ff]|[µ×÷¬®©·]")
# Word's bullets, boxes and ticks keep their private codes in whichever font draws them.
_WORD_BULLETS = {"\uf0b7": "•"} | {
    code: symbol_fonts.read(code, "Wingdings") for code in "\uf0a7\uf0a8\uf0fb\uf0fc\uf0fd\uf0fe"
}
_BOXES = re.compile(r"[\s¨]*[þý][\s¨þý]*")
_IN_WORD = re.compile("[A-Za-zÀ-ü][þý]|[þý][A-Za-zÀ-ü]")
_SYMBOL_CODE = re.compile("[A-Za-zþý\uf020-\uf0ff]")
_PICTURE_FONT = re.compile(r"awesome|icon|icomoon|materialsymbols|^(line|lcircle)w?10|^xy[a-z]{3}")
_EXTENSION_FONT = re.compile(r"cmex\d|lmmathextension|[tp]xex$", re.IGNORECASE)
_NO_SIGN = "\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffe\uffff\U000f0000-\U0010ffff"
_UNTOLD = re.compile(f"[{_NO_SIGN}]")
_DOUBTFUL = re.compile(f"[{_NO_SIGN}\x0b\x0c\xad‐{''.join([*_KEYBOARD, *_CALIBRI])}]")


def is_plain(font: str, text: str) -> bool:
    """Whether `text`, which `font` gives as Unicode, can be taken as it is."""
    return not (_DOUBTFUL.search(text) or symbol_fonts.is_symbolic(font) or _is_open_symbol(font))


def are_boxes(text: str, contexts: Iterable[str]) -> bool:
    """Whether a font that draws only `text` stands in for Wingdings, whose boxes are þ, ý and ¨."""
    return bool(_BOXES.fullmatch(text)) and not any(map(_IN_WORD.search, contexts))


def hangs(font: str, text: str) -> bool:
    """Whether the glyph is placed by its top, as TeX's tall brackets and roots are."""
    return text == "√" or (len(text) < 4 and bool(_EXTENSION_FONT.search(font)))


class Font:
    """`codes` are those that the page draws in this font and that have no Unicode."""

    def __init__(self, name: str, codes: str) -> None:
        self._name = name
        self._family = name.rpartition("+")[2].lower()
        self._tex = next((slots for n, slots in _TEX_FONTS if n.match(self._family)), None)
        self._slots = self._tex or _guessed(name, codes)
        self._symbolic = symbol_fonts.is_symbolic(name)
        self._icons = _is_icons(name)
        self._known: dict[tuple[str, bool], str] = {}

    def read(self, given: str, *, mapped: bool) -> str:
        """Return the sign, or `UNKNOWN`. Unless `mapped`, `given` is only the glyph's code."""
        if (given, mapped) not in self._known:
            sign = self._mapped(given) if mapped else self._unmapped(given)
            sign = unicodedata.normalize("NFKC", sign) if "ﬀ" <= sign <= "ﬆ" else sign
            self._known[given, mapped] = "" if self._icons and sign == UNKNOWN else sign
        return self._known[given, mapped]

    def doubtful(self, indexes: list[int], text: str) -> list[int]:
        """Return those of `indexes` where the font's own Unicode, `text`, may be wrong."""
        if self._symbolic or _is_open_symbol(self._name):
            return indexes
        return [indexes[m.start()] for m in _DOUBTFUL.finditer(text)]

    def by_shape(self, given: str, width_ems: float, height_ems: float, context: str) -> str:
        """Read a glyph that has not even a code. `context` has the characters on both sides."""
        flat = width_ems > 0.1 and height_ems < 0.15
        if given == "\xad":
            # A soft hyphen that is drawn is a hyphen: many fonts have one glyph for both.
            return "-" if width_ems > 0.1 and (flat or not context[::2].isalpha()) else ""
        if self._tex is _MATH_EXTENSION:
            return "("
        if self._tex is _MATH_SYMBOLS and flat and width_ems > 0.5:
            return "−"
        # Of the glyphs that macOS leaves without a code, only this one stands inside words.
        if self._tex is _OT1 and width_ems > 0.7 and context[::2].isalpha():
            return "ffi"
        return "" if self._icons or width_ems < 0.01 else UNKNOWN

    def _unmapped(self, given: str) -> str:
        if self._symbolic:
            return symbol_fonts.read(given, self._name) if " " <= given <= "\xff" else UNKNOWN
        # Some Chinese programs use Unicode for codes, and do not say so.
        return self._slots.get(ord(given), given if _is_han(given) else UNKNOWN)

    def _mapped(self, given: str) -> str:
        if self._symbolic and not (symbol_fonts.is_greek(self._name) and _IN_SYMBOL.match(given)):
            given = symbol_fonts.read(given, self._name)
        elif _is_open_symbol(self._name) and _SYMBOL_CODE.match(given):
            return _in_open_symbol(given)
        if self._tex and (given in _KEYBOARD or "\0" < given < "\t" or "\n" < given < " "):
            return self._tex.get(_KEYBOARD.get(given, ord(given)), given)
        if given in _CALIBRI and self._family.startswith(("calibri", "f")):
            return _CALIBRI[given]
        # Adobe's private codes for old-style figures, small capitals and pieces of brackets.
        if "\uf730" <= given <= "\uf739" or "\uf761" <= given <= "\uf77a":
            return chr(ord(given) - 0xF700)
        if "\uf8e5" <= given <= "\uf8fe":
            return ""
        if given in "\x0b\x0c" or _UNTOLD.match(given):
            return _WORD_BULLETS.get(given, UNKNOWN)
        return "-" if given == "‐" else given


def _guessed(name: str, codes: str) -> dict[int, str]:
    """TeX's bitmap fonts have no names. Other fonts' codes are believed only if they make words."""
    letters = len(re.findall("[a-z]", codes))
    if name:
        return _slots(_ASCII) if letters >= 20 and letters * 2 > len(codes) else {}
    if re.search("[a-z]{3}", codes) and letters * 3 > len(codes):
        return _OT1 if re.search("[\x0b-\x0f][a-z]", codes) else _T1
    if codes and all(ord(code) in _TS1 for code in codes):
        return _TS1
    return _slots(_ASCII) if codes.isprintable() else {}


def _is_open_symbol(font: str) -> bool:
    return font.lower().endswith(("opensymbol", "starsymbol"))


def _in_open_symbol(given: str) -> str:
    """It has no Latin letters, and stands in for Symbol and Wingdings, whose codes it keeps."""
    code = chr(0xF000 + (ord(given) & 0xFF))
    greek, dingbat = (symbol_fonts.read(code, font) for font in ("Symbol", "Wingdings"))
    return _WORD_BULLETS.get(code) or (greek if dingbat == UNKNOWN or greek == "μ" else UNKNOWN)


def _is_icons(font: str) -> bool:
    return bool(_PICTURE_FONT.search(font.rpartition("+")[2].lower()))


def _is_han(character: str) -> bool:
    return character >= "\u3000" and line_wraps.is_wide(character)
