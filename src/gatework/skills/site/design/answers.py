"""Read an answer to the design question, in either language."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

_NAMES = {
    "secondary_motion": "secondary(?:[ _-]?motion)?|hover|次要?动效|次要?动画|辅助动效",
    "primary_motion": "primary(?:[ _-]?motion)?|motion|animation|主?要?动效|主?动画",
    "structure": "structure|layout|结构|布局",
    "typography": "typography|type|fonts?|字体",
    "colour": "colou?rs?|配色|颜色|色彩",
    "media": "media|pictures?|images?|图像|图片|媒体",
}
_NAME = "(?:" + "|".join(f"(?P<{key}>{words})" for key, words in _NAMES.items()) + ")"
_OPEN = re.compile(rf"(?:(?:open|show|compare|打开|展开|查看|看看|比较|对比)[ :]*)?{_NAME}")
_PICK = re.compile(
    rf"(?:(?:choose|pick|use|选择?)\s*)?{_NAME}[ :=#选用第]*(?P<n>\d{{1,3}}|[一二三])[个种]?"
)
_BUILDERS = re.compile(
    r"(?P<before>builders?|构建者?|搭建者?)?[ :=]*"
    r"(?:(?P<one>one|single|1|一个|单个)|(?P<several>several|many|multiple|多个|多人)"
    r"|(?P<self>self|myself|自己))\s*(?:builders?|构建者|搭建者)?"
)
_OK = re.compile(
    r"ok(ay)?|y(es)?|go|confirm|approve|looks good|好的?|可以|确认|确定|同意|行|没问题|是"
)

_BACK = re.compile(r"(go )?back( to( the)? facts)?|facts|(返回|回到)?(上一步|事实)|返回")


@dataclass(frozen=True)
class Instruction:
    """`value` is a decision, a choice of builders, or the words of a wish."""

    verb: Literal["ok", "open", "pick", "builders", "wish"]
    value: str = ""
    number: int = 0


def _command(words: str) -> Instruction | None:
    plain = unicodedata.normalize("NFKC", words).lower().strip(" \t.!。\"'`")
    if _OK.fullmatch(plain):
        return Instruction("ok")
    if found := _OPEN.fullmatch(plain):
        return Instruction("open", next(key for key in _NAMES if found[key]))
    if found := _PICK.fullmatch(plain):
        number = "一二三".find(found["n"]) + 1 or int(found["n"])
        return Instruction("pick", next(key for key in _NAMES if found[key]), number)
    if plain.isdecimal() and len(plain) < 4:
        return Instruction("pick", "", int(plain))
    if found := _BUILDERS.fullmatch(plain):
        return Instruction(
            "builders", next(key for key in ("one", "several", "self") if found[key])
        )
    return None


def goes_back(answer: str) -> bool:
    return bool(_BACK.fullmatch(answer.lower().strip(" \t.!。")))


def orders(answer: str) -> list[Instruction]:
    """Read each line. A comma divides a line only if every part is a command."""
    found = []
    for line in filter(None, map(str.strip, re.split(r"[\n;；]", answer))):
        parts = [_command(part) for part in re.split("[,，、]", line) if part.strip()]
        found += [part for part in parts if part] if all(parts) else [Instruction("wish", line)]
    return found
