"""The language that a request wants its result in, which is not that of what it reads."""

import re

from gatework.types import Language

_NAME = "(?:(?:simplified |plain )?(?:chinese|mandarin|english))"
_HAN_NAME = "(?:(?:简体)?中文|汉语|英[文语語])"
ANSWERS = r"(?i)answer|reply|respond|回答|回复|作答"
ASKS_FOR_LANGUAGE = (
    r"(?i)(?<![a-z])(?:"
    rf"(?:(?:answer|reply|respond)(?: me)? in|translated?(?: it| them| that)? (?:in)?to|in|into) "
    rf"{_NAME}(?![a-z])(?! (?!(?:and|for|in|on|to|from|with|at|about|but|then|please|pls|thanks"
    r"|only|using|based|saying|that|tomorrow|next|every|too|instead)\b)[a-z])"
    rf"|(?:(?<=\ba )|(?<=\ban )){_NAME}(?= [a-z])|{_NAME} version\b)"
    rf"|(?:使?用|以|(?:翻译|翻|译)[成为]){_HAN_NAME}(?![^，。,]?[写寫]的)(?:来?(?:回答|回复|作答))?"
    rf"|(?:(?<=[写做成出要])|(?<=[写做成出要来][个篇份条])|(?<=[写做成出要来]一[个篇份条]))"
    rf"{_HAN_NAME}版?的?"
    rf"|(?<![^，,\s]){_HAN_NAME}版?(?=$|[，,。]|输出|回答|总结|写)(?:回答)?"
)
# "It is in Chinese" tells what is to be read.
_TELLS = r"(?i)(?:\b(?:is|are|was|were|written|ones|those)|['’]s|是) ?$"


def find_language(text: str) -> tuple[Language, tuple[int, int]] | None:
    """Return the language and where it is asked for. A second one is left unused."""
    if not re.search("(?i)chinese|mandarin|english|[中英]文|[汉英][语語]", text):
        return None
    found = re.finditer(ASKS_FOR_LANGUAGE, text)
    asked = [one for one in found if not re.search(_TELLS, text[: one.start()])]
    if not asked:
        return None
    return "en" if re.search("(?i)english|英", asked[0][0]) else "zh", asked[0].span()
