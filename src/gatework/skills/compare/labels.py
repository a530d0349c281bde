"""The numbers that open clauses and list items, in English and Chinese."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .numerals import CHINESE_NUMBER, chinese_value

# Each word for a part of a document, by the name that it goes by here.
_ENGLISH = "part chapter article section clause paragraph item schedule annex appendix exhibit"
WORDS = (
    {word: word for word in (*_ENGLISH.split(), "attachment", *"节条款", "附件", "附录", "附表")}
    | {"art": "article", "sec": "section", "§": "section", "cl": "clause", "para": "paragraph"}
    | {"annexe": "annex", "appendice": "appendix", "annexure": "annex", "條": "条"}
    | {"部分": "part", "编": "part", "章": "chapter", "项": "item", "項": "item"}
)
ATTACHED = ("schedule", "annex", "appendix", "exhibit", "attachment", "附件", "附录", "附表")

_WORD = "part|chapter|article|section|clause|schedule|annex(?:ure)?|appendix|exhibit|attachment"
_DOTTED = r"\d{1,4}(?:\.\d{1,3})*"
_NAMED = (
    # A sentence may open with "Section 3 applies", so a title or nothing has to follow.
    rf"""(?P<word>(?=[A-Z])(?i:{_WORD})|Art\.|§)\s?(?P<number>{_DOTTED}|(?<=\s)(?:[IVX]+|[A-Z]))
    (?:[.:]?$ | [.:]\s+ | \s*[–—]\s*(?=\D) | \s-\s+(?=\D) | \s+(?=[A-Z“"(][^)]))""",
    rf"第\s?(?P<number>{_DOTTED}|{CHINESE_NUMBER})\s?(?P<word>部分|[编章节条條款])"
    r"(?:[\s：:、]+(?![\s：:、]|第.{1,7}[条款项])|$|(?=【))",
    rf"(?P<word>附[件录表])\s?(?P<number>\d{{1,2}}|[A-Z]|{CHINESE_NUMBER})(?:[\s：:、]+|$|(?=《))",
)
_LISTED = (
    r"(?P<number>[①-⑳])\s*",
    rf"[(（](?P<number>\d{{1,2}}|[A-Za-z]|[ivx]{{1,4}}|{CHINESE_NUMBER})[)）]\s*",
    r"(?P<number>[a-z]|[ivx]{1,4}|[IVX]{2,4})[.)]\s+",
    rf"(?P<number>{CHINESE_NUMBER})、\s*",
)
_BARE = (
    rf"""(?P<number>{_DOTTED}|[A-Z])
    (?:[.)]\s+ | (?<=\d):\s+(?=[A-Z]) | [、）．](?!\d)\s* | \.(?=[一-鿿]))""",
    r"""(?P<number>\d{1,3}(?:\.\d{1,3})+)
    (?:\s+(?=[A-Z][a-z\s]|[“"]\w|\([a-z]\)) | \s*(?=[一-鿿](?<![万亿元倍米天年个])))""",
)
# "2 Fees", but neither "2 March" nor "2 Years".
_DOTLESS = r"""(?P<number>\d{1,2})\s+(?=[A-Z一-鿿](?<![万亿元天年月个]))
    (?!(?:Jan|Feb|Apr|Aug|Sept|Oct|Nov)|(?:March|May|June|July|December)\b
    |(?:Hour|Day|Week|Month|Year|[KMGT]B)s?\b)"""
# What else the document must show, before such a number is taken for a label.
Needs: TypeAlias = Literal["nothing", "series", "neighbours", "parts"]
_KINDS: dict[Needs, tuple[str, ...]] = {
    "nothing": (*_NAMED, *(rf"(?:{one})(?=\S)" for one in _LISTED)),
    "series": tuple(rf"(?:{one})(?=\S)" for one in _BARE),
    "parts": (_DOTLESS,),
}
_PATTERNS = [(re.compile(one, re.VERBOSE), needs) for needs in _KINDS for one in _KINDS[needs]]
_IN_HEADING: dict[Needs, Needs] = {"series": "nothing", "parts": "neighbours"}
_ROMAN = {"i": 1, "v": 5, "x": 10}


@dataclass(frozen=True)
class Label:
    """`number` has a part for each dot, and `word` is "" or one of the values of `WORDS`."""

    written: str
    word: str
    number: tuple[str, ...]
    needs: Needs

    @property
    def is_numbered(self) -> bool:
        """Whether it is of a clause's kind, and not of a list's, such as (a) or ①."""
        return bool(self.word) or self.written[0].isdecimal() or self.needs != "nothing"

    @property
    def ordinal(self) -> tuple[int, ...]:
        first = self.number[0]
        return tuple(map(int, self.number)) if first.isdecimal() else (-1, ord(first[0]))

    def follows(self, other: "Label") -> bool:
        """Whether it comes next in the same series: 3.2 after 3.1, (b) after (a)."""
        alike = self.word == other.word and (self.written[0] in "(（") == (
            other.written[0] in "(（"
        )
        return alike and self.ordinal == (*other.ordinal[:-1], other.ordinal[-1] + 1)


def label_of(line: str, *, heading: bool = False) -> Label | None:
    """Return the label that opens `line`. Its `written` form includes the space after it."""
    for pattern, needs in _PATTERNS:
        if found := pattern.match(line):
            word = word_of(found.groupdict().get("word") or "")
            number = number_of(found["number"], word)
            # A heading may well open with a year, or with the version that it is about.
            plain = heading and not number[1:] and len(number[0]) <= 2
            return Label(found[0], word, number, _IN_HEADING.get(needs, needs) if plain else needs)
    return None


def word_of(written: str) -> str:
    """Return the name here of "Sections", "Art.", "sub-clause" and the like."""
    word = re.sub(r"^sub-?|\.$", "", written.lower()).replace("§§", "§")
    return WORDS.get(word) or WORDS.get(word.removesuffix("s"), "")


def number_of(written: str, word: str = "") -> tuple[str, ...]:
    """Return a number's parts, so that 第三条, 第 3 条 and Article III have the same."""
    written = unicodedata.normalize("NFKC", written)
    if re.fullmatch(CHINESE_NUMBER, written):
        return (str(chinese_value(written)),)
    if word and re.fullmatch("[IVX]+", written):
        return (str(roman(written)),)
    return tuple(str(int(one)) if one.isdecimal() else one.lower() for one in written.split("."))


def roman(letters: str) -> int:
    """Return the value of a Roman numeral, or 0 if `letters` are none."""
    values = [_ROMAN.get(letter, 0) for letter in letters.lower()]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-one if one < after else one for one, after in pairs) if all(values) else 0
