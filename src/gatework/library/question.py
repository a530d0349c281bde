"""What a question asks about, and what kind of answer it expects."""

import re
from dataclasses import dataclass

from gatework.library.terms import folded, pairs_of, runs, stem
from gatework.text.questions import language_asked_in
from gatework.text.stopwords import STOP_WORDS
from gatework.types import Language

# Words that ask, or that name the library itself, are not in the answer.
_ASKING = re.compile(
    r"\b(?:(?:ask |search )?(?:my|our) (?:own )?(?:notes?|library|vault|sources|files|documents)"
    r"|according to|look up|tell me|remind me|please|anything|mention(?:s|ed)?)\b"
    r"|(?:根据)?(?:我的?(?:笔记|资料库?|知识库|收藏)|笔记库|知识库|资料库)[里中]?|请问|告诉我"
    r"|[问查搜找]一下|怎么说|说了|说过|提到|我|写了|做了"
    r"|为什么|什么时候|什么样|什么|哪[一些个里儿种位]*|怎么样|怎[么样]|如何|多少|为何|何时|是否|有没有"
    r"|"
    + "|".join(sorted(word for word in STOP_WORDS if not word.isascii()))
    + "|[谁吗呢啥几的了是]"
)
_ASKS_WHEN = re.compile(
    r"\bwhen\b|\bwh(?:at|ich) (?:year|date|day|month|century|decade)"
    r"|什么时[候间]|何时|哪一?[年天]|几[月号点]"
)
_ASKS_AMOUNT = re.compile(
    r"\bhow (?:many|much|long|old|far|large|big|tall|high|often)|\bwhat (?:percent|age)"
    r"|多少|几|多[大长久高远重]"
)
_DATE = re.compile(
    r"\b(?:1\d|20)\d\ds?\b|centur|january|february|march|april|\d may|may \d|june|july|august"
    r"|september|october|november|december|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|\d\s*[年月日号点]|世纪"
)
_AMOUNT = re.compile(
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
    r"|million)\b|[两二三四五六七八九十百千万]"
)
_EARLIER = 0.5


@dataclass(frozen=True)
class Question:
    """`words` are stems and pairs of characters; `units` are stems and single characters.

    Each has its weight: 1, or less if only the `earlier` questions have it.
    """

    text: str
    language: Language
    words: dict[str, float]
    units: dict[str, float]
    expected: re.Pattern[str] | None

    @classmethod
    def of(cls, text: str, earlier: str = "") -> "Question":
        words: dict[str, float] = {}
        units: dict[str, float] = {}
        for said, weight in ((earlier, _EARLIER), (text, 1.0)):
            for han, word in _subject(said, is_alone=not earlier):
                own = [stem(word)] if word else []
                words |= dict.fromkeys(own or pairs_of(han) or [han], weight)
                units |= dict.fromkeys(own or han, weight)
        asked = folded(text)
        expected = _AMOUNT if _ASKS_AMOUNT.search(asked) else None
        expected = _DATE if _ASKS_WHEN.search(asked) else expected
        return cls(f"{earlier} {text}".strip(), language_asked_in(text), words, units, expected)

    @property
    def asks_when(self) -> bool:
        return self.expected is _DATE

    def is_met_by(self, sentence: str) -> bool:
        """Whether a date or an amount is asked for, and the sentence has one."""
        return bool(self.expected and self.expected.search(sentence.casefold()))


def _subject(text: str, *, is_alone: bool) -> list[tuple[str, str]]:
    found = runs(_ASKING.sub(" ", folded(text)))
    telling = [(han, word) for han, word in found if word not in STOP_WORDS and word != "s"]
    # "The Who" and "Go" are subjects too.
    return found if is_alone and not telling else telling
