"""The words that agree, and those that take an answer back. They are the same at every stop."""

import re

from .wish_wording import bare

_AGREES = re.compile(
    r"(?i)\b(?:ok(?:ay)?|y|yes|yep|yeah|yup|sure|confirm(?:ed)?|approved?|agreed?|lgtm"
    r"|go (?:ahead|on|for it)|(?:good to|let['’]?s) go|(?:carry|move) on|keep going|continue"
    r"|proceed|build it|good|fine|correct|(?:al)?right|great|perfect|lovely|nice|excellent"
    r"|brilliant|wonderful|spot on|happy(?: with)?|(?:love|like) it|works"
    r"|no (?:changes?|problems?)(?: needed)?|nothing to (?:change|add))\b"
    r"|确认(?:无误)?|确定|同意|可以|没有?问题|没错|不错|正确|满意|就这样|不用改|继续|下一步"
    r"|开始(?:搭建|做)?|[好是对行棒嗯]"
)
# These may stand around agreement, and say nothing by themselves.
_AROUND = re.compile(
    r"(?i)\b(?:(?:that|it|this|these|they|everything(?: else)?|the rest|otherwise|all|i)"
    r"(?:['’](?:s|re|m)| is| are| am)?|looks?|sounds?|seems?|very|really|so|(?:to|by|for) me"
    r"|(?:many )?thanks(?: a lot)?|thank you|much|cheers)\b"
    r"|其[他它余]|看起来|看着|我觉得|这样|非常|[都挺很蛮太就的了啦]|\W"
)
_UNDOES = re.compile(r"(?i)undo(?: that)?|cancel that|撤销|撤回|改回去|不是这个意思")


def agrees(words: str) -> bool:
    """Say whether the words agree, and do nothing else. "可以吗？" only asks."""
    rest, found = _AGREES.subn(" ", words)
    return bool(found) and not is_question(words) and not bare(_AROUND.sub(" ", rest).strip())


def undoes(words: str) -> bool:
    return bool(_UNDOES.fullmatch(bare(words)))


def is_question(words: str) -> bool:
    return bool(re.search("[?？吗]", words))
