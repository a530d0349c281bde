"""Whether a request is a question that could be looked up, and what it gives a workflow."""

import re
from collections.abc import Mapping

from gatework.flow import Input
from gatework.router.paths_and_links import MARK, Disk, Place, marked
from gatework.types import Json

_OPEN = r"\b(?:wh(?:at|ich|om?|ose|en|ere|y)|how)\b"
_ASKS = (
    rf"(?i)^\W*(?:(?:in|on|at|to|for|from|by|since) )?{_OPEN}|[?？](?:\s|{MARK})*$"
    r"|(?:[吗嗎呢]|了没|了沒)\W*$|[查搜]一下"
    r"|什么|什麼|为何|为啥|怎么|怎麼|怎样|如何|多少|多[久大长高远]|是否"
    r"|是不是|有没有|有沒有|[哪谁誰啥]|几[个点年月天次岁]"
)
# What is so just now, what is wanted of an assistant, and what has broken down are in no library.
_NOT_LOOKED_UP = (
    r"(?i)\b(?:today|tomorrow|tonight|last night|right now|weather|what time is it|nearest|you)\b"
    r"|\bwrong with\b|\bshould i buy\b|\bwhat (?:can|am) i do|\bjust me\b"
    r"|今天|明天|今晚|天气|几点了|你|在吗|怎么办|打不开|找回"
)
# It points at material that the user has in hand, so it is a job to do on that.
_POINTS = rf"(?i){MARK}|\b(?:this|these|attached)\b|这[篇份两些个本段条版]|两[份版个篇]"
_INSIDE = "(?:文件夹|目录)?(?:[里裡]面?|中(?![国文心央东]))"
_ROOTED = r"(?i)~|\.{0,2}[/\\]|[a-z]:[/\\]"


def is_plain_question(text: str) -> bool:
    return bool(re.search(_ASKS, text)) and not re.search(_NOT_LOOKED_UP, text)


def points_at_material(text: str) -> bool:
    return bool(re.search(_POINTS, text))


def without_names(text: str, places: list[Place], disk: Disk) -> tuple[str, list[Place]]:
    """In a question, Node.js is a name, unless there is such a file."""

    def is_place(one: Place) -> bool:
        is_there = disk.exists(one.value) or re.match(_ROOTED, one.value)
        is_readable = one.kinds() & {"document", "article", "link"}
        return bool(one.key or ((is_there or is_readable) and not one.bare))

    def said(mark: re.Match[str]) -> str:
        place = marked(mark[0], places)[0]
        return mark[0] if is_place(place) else place.written

    return re.sub(MARK, said, text), list(filter(is_place, places))


def question_inputs(
    declared: Mapping[str, Input], name: str, text: str, places: list[Place], disk: Disk
) -> tuple[dict[str, Json], list[Place]]:
    """The places are where to look, and the rest is the question. Then comes what is unused."""
    words, real = without_names(text, places, disk)
    real = [place for place in real if place.key or place in marked(words, places)]
    for place in places:
        # A plain name is a folder to look in only where it is said to be.
        named = re.escape(place.written)
        looked_in = re.compile(rf"(?i)\bin {named}(?![\w-])|在? ?{named} ?{_INSIDE}")
        if place.bare and disk.exists(place.value) and looked_in.search(words):
            words, real = looked_in.sub(" ", words, count=1), [*real, place]
    question = re.sub(rf"{MARK} ?(?:{_INSIDE})?", " ", words)
    inputs: dict[str, Json] = {name: " ".join(question.split())}
    where = next((key for key, one in declared.items() if one.type == "paths"), "")
    unused = []
    for place in real:
        if (key := place.key or where) not in declared or place.excluded:
            unused.append(place)
        elif declared[key].type == "paths":
            inputs.setdefault(key, []).append(place.value)
        else:
            inputs[key] = place.value
    return inputs, unused
