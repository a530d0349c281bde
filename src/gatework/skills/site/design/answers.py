"""Read the commands in an answer to the design question, in either language."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from ..facts.agreement import agrees, undoes
from ..facts.wish_wording import bare, evened

_NAMES = {
    "secondary_motion": "secondary(?:[ _-]?motion)?|hover|次要?动效|次要?动画|辅助动效",
    "primary_motion": "primary(?:[ _-]?motion)?|motion|animations?|主?要?动效|主?动画",
    "structure": "structures?|layouts?|结构|布局|版式",
    "typography": "typography|type|typefaces?|fonts?|字体",
    "colour": "colou?rs?(?: schemes?)?|palettes?|配色|颜色|色彩",
    "media": "media|pictures?|images?|图像|图片|媒体",
}
_NAME = "(?:" + "|".join(f"(?P<{key}>{words})" for key, words in _NAMES.items()) + ")"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5} | {
    word: number for number, word in enumerate("一二三四五", 1)
}
_NTH = r"(?:first|second|third|fourth|fifth|\d(?:st|nd|rd|th))"
_OPTIONS = r"(?:directions?|options?|choices?|alternatives?|designs?|previews?|screens?|ones?)"
_SEE = (
    r"(?:(?:(?:can|could|may) i|let me|i (?:want|need) to|i.d like to) )?"
    r"(?:open|show(?: me)?|compare|preview|see|view"
    r"|(?:(?:have|take) a )?look(?: at)?|what do(?:es)?)"
)
_OPEN = re.compile(
    rf"(?:{_SEE}|(?:让我|我?想|我要|能|可以)?先?(?:打开|展开|展示|查看|预览|比较|对比|看看?|瞧瞧?)(?:一?下|一眼)?"
    r"|都?有(?:啥|什么)|都?有?哪些)"
    r"(?:[ :]|\b(?:them|they|these|those|it|all|of|each|both|the|other|three|to me|again"
    rf"|side by side|(?:what|how) (?:they|it)|looks?(?: like)?|{_OPTIONS}|for|{_NTH})\b"
    r"|[这那]些|[这那]?[几三两][个种]|第[一二三四五\d][个种]|它们|其[他它]|别的|所有|全部|各个?|不同|的"
    r"|[都还有是长]|啥|什么|哪些|怎么?"
    rf"|方向|方案|选[项择]|设计|效果|样[子式]?|预览|{_NAME})*"
)
_TAKE = (
    r"(?:(?:i(?:.ll|.d)? )?(?:choose|pick|use|take|like|love|prefer|want|go with|go for) "
    r"|我?就?(?:选择?|用|要|喜欢)|就)?\s*"
)
# English only: it is a pattern.
_ORDINAL = (
    rf"(?:the )?(?P<n>{_NTH})\b(?: {_OPTIONS}\b| {_NAME}\b)?",
    rf"{_NAME}?的?[ :=#选用]*第(?P<n>\d|[一二三四五])[个种套款]?(?:方向|方案)?",
    rf"第(?P<n>\d|[一二三四五])[个种套款]?的?{_NAME}",
    rf"(?:{_NAME}|{_OPTIONS}|number|方向|方案)?[ :=#选用]*"
    r"(?P<n>\d{1,3}|(?<=.)[一二三四五])[个种号]?",
)
_PICKS = tuple(re.compile(_TAKE + one) for one in _ORDINAL)
_BUILDERS = re.compile(
    r"(?P<before>builders?|构建者?|搭建者?)?[ :=]*"
    r"(?:(?P<one>one|single|1|一个|单个)|(?P<several>several|many|multiple|多个|多人)"
    r"|(?P<self>self|myself|我?自己来?))\s*(?:builders?|构建者?|搭建者?)?"
)
_BACK = re.compile(r"(go )?back( to( the)? facts)?|facts|(返回|回到)?(上一步|事实)|返回")


@dataclass(frozen=True)
class Instruction:
    """`value` is a decision, a choice of builders, or the words of a wish.

    An empty decision stands for the one whose directions were listed last.
    """

    verb: Literal["ok", "back", "undo", "open", "pick", "builders", "wish"]
    value: str = ""
    number: int = 0


def plain(words: str) -> str:
    """Return the words in lower case, without courtesies and the marks around them."""
    return bare(unicodedata.normalize("NFKC", words).lower().strip(" \t.!。\"'`"))


def command(words: str) -> Instruction | None:
    said = plain(words)
    # Among the facts, a lone "Go" may be a skill.
    if agrees(words) or said == "go":
        return Instruction("ok")
    if _BACK.fullmatch(said):
        return Instruction("back")
    if undoes(said):
        return Instruction("undo")
    if found := re.fullmatch(_NAME, said) or _OPEN.fullmatch(said):
        return Instruction("open", _decision(found))
    pick, rest = leading_pick(said)
    if pick and not rest:
        return pick
    if found := _BUILDERS.fullmatch(said):
        return Instruction(
            "builders", next(key for key in ("one", "several", "self") if found[key])
        )
    return None


def leading_pick(said: str) -> tuple[Instruction | None, str]:
    """Return the choice that plain words begin with, as in 第二个深一点, and the words after it."""
    matches = [found for pattern in _PICKS if (found := pattern.match(said))]
    if not (found := max(matches, key=lambda one: one.end(), default=None)):
        return None, said
    number = _ORDINALS.get(found["n"]) or int(found["n"].rstrip("stndrh"))
    return Instruction("pick", _decision(found), number), said[found.end() :].strip()


def _decision(found: re.Match[str]) -> str:
    return next((key for key in _NAMES if found[key]), "")


def orders(answer: str) -> list[Instruction]:
    """Read each line. It is divided further only if every part is a command."""
    found = []
    for line in filter(plain, map(str.strip, re.split(r"[\n;；]", evened(answer)))):
        parts = [command(part) for part in re.split(r"[,，、。]|\. | and ", line) if plain(part)]
        found += [part for part in parts if part] if all(parts) else [Instruction("wish", line)]
    return found
