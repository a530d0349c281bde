"""Which words of time ask for work to be repeated, and which only describe something."""

import re
from collections.abc import Iterator

from gatework.router.paths_and_links import MARK
from gatework.router.time_words import AT, Word, runs_of_words

_CLAUSE_END = r"[,;:!?。]|\.(?: |$)"
_RECURS = r"every|each|每|天天|工作日|ly$|s$|^(?:a|per) |of the month|^1[天周]"
# These may be adjectives, as in "my daily digest".
_ADJECTIVE = r"[a-z-]+(?:ly|s)|everyday|每[日周月年]|每季度|定时"
_NOUN = (
    r"[ -](?!(?:at|on|and|to|into|in|from|with|for|please|thanks|make|build|run|take|give|send"
    r"|summari[sz]e|check)\b)[a-z]"
    r"|简[报包]|摘要|[早晨日周月]报|报[告表]|例?会|新闻|资讯|精选|计划|任务|数据|1[句词题]"
    r"|(?:汇总|总结)(?! ?[1我订\ue000-\uf8ff])"
)
_OPENS = (
    r"(?:\s|请|麻烦|你|[帮给替为]我|我(?:想要?|要|希望|需要)|以后|今后|然后|并且?|能不能|能否|可以"
    r"|能|记得|安排|设置|在|于)*+"
)
# What comes before, in its clause, when the words tell how things are.
_TELLS = (
    r"^ ?(?:i|we|he|she|they|it)\b(?!'d| (?:would|want|need|wish|like))"
    r"|\b(?:runs|ran|running|refreshe[sd]|arrives|happens|fails) (?:\w+ ){0,2}$"
    r"|^ ?(?:the|our|this|that)\b.*\b(?:is|are|was|were|has|gets)\b"
    r"|\b(?:workflow|skill|script|job|pipeline) (?:that|which)\b"
    r"|\b(?:about|on|of) \w+ing\b(?: \w+){0,3} $|\b(?:says?|said|saying|claims?|recommends?)\b"
    r"|关于|建议|就说|声称|[里中]说"
)
_HABIT = r"(?<![帮给替为])[我他她]们?(?:现在|平时|基本|几乎|[以之从]前|原来|曾经|那时候?|一直)*$"
_BY_HAND = r"by hand|manually|手[动工]"
_OWNED = rf"'s| (?:in|of) (?:{MARK}|this\b|that\b)"
_ONCE = r"\b(?:today|tomorrow|tonight|yesterday|this morning|now)\b|[今明后昨][天早晚日]|现在"
_ONE_DAY = (
    r"[今明后][天早晚日]|(?<!每)(?<!每个)(?:周|星期|礼拜)[一二三四五六日天]|\d月\d|(?:小时|分钟)后"
)


def mentions(text: str) -> bool:
    """Whether a `plain` text says how often, in a wish or in a description."""
    return any(_recurs(run) and not _is_name(run, text) for run in _runs(text))


def asked_for(text: str) -> tuple[list[Word], list[tuple[int, int]]]:
    """Return the words that ask for a recurrence, and the spans that are no part of the job."""
    runs = [run for run in _runs(text) if not _describes(run, text)]
    names = [run for run in runs if _is_name(run, text)]
    others = [run for run in runs if run not in names]
    asking = [run for run in others if _recurs(run)]
    if re.search(_ONE_DAY, text):
        # With a day, 定时 puts the work off, and does not repeat it.
        asking = [run for run in asking if _recurs([w for w in run if w.text != "定时"])]
    further = [run for run in others if run not in asking and _adds(run, text)]
    if asking:
        names = []
    elif not (names and any(map(_has_clock, further))) or re.search(_ONCE, text):
        return [], []
    words = [word for run in (*names, *asking, *further) for word in run]
    spans = [(run[0].start, run[-1].end) for run in (*asking, *further)]
    return sorted(words, key=lambda word: word.start), spans


def _runs(text: str) -> Iterator[list[Word]]:
    """The 每日 of 今早的每日摘要 belongs to what follows it."""
    for run in runs_of_words(text):
        is_split = run[1:] and run[-1].kind not in ("days", "part") and _is_name(run[-1:], text)
        yield from (run[:-1], run[-1:]) if is_split else (run,)


def _has_clock(run: list[Word]) -> bool:
    return any(word.kind in ("clock", "number") for word in run)


def _recurs(run: list[Word]) -> bool:
    for word in run:
        if word.kind in ("irregular", "interval", "vague"):
            return True
        if word.kind not in ("limit", "count", "but", "clock") and re.search(_RECURS, word.text):
            return True
        # "Mon-Fri at 8" is no single occasion, though it has no "every".
        is_several = re.search(r"[-,/、 到至]|[一二三四五六]{2}", word.text)
        if word.kind == "days" and is_several and _has_clock(run):
            return True
    return False


def _is_name(run: list[Word], text: str) -> bool:
    """Whether it is the "daily" of "daily digest"."""
    if _has_clock(run) or not re.fullmatch(_ADJECTIVE, run[0].text):
        return False
    is_plain = not run[1:] or run[0].text.endswith("ly")
    return is_plain and bool(re.match(_NOUN, text[run[-1].end :]))


def _clause(run: list[Word], text: str) -> tuple[str, str]:
    before = re.split(_CLAUSE_END, text[: run[0].start])[-1]
    return before, re.split(_CLAUSE_END, text[run[-1].end :])[0]


def _describes(run: list[Word], text: str) -> bool:
    before, after = _clause(run, text)
    if re.search(_TELLS, before) or re.search(_BY_HAND, before + after):
        return True
    if re.search(_HABIT, before) and not re.match("都?(?:[要想]|需要)", after):
        return True
    opens = re.fullmatch(_OPENS, before) or re.search(f"{MARK} ?$", before)
    if _has_clock(run):
        return not opens and bool(re.match(r"[^把我]{0,3}的", after))
    # 每天跑的任务 is a thing, where 每天总结收藏的文章 opens with when to do it.
    modifies = r"(?:跑|运行|执行)?(?:出来)?的" if opens else r"[^把我]{0,20}的"
    is_object = len(before.split()) == 1 or after.startswith("'")
    return bool(re.match(modifies, after) or (is_object and re.match(_OWNED, after)))


def _adds(run: list[Word], text: str) -> bool:
    """Whether words that stand apart from the recurrence still belong to it."""
    before, after = _clause(run, text)
    kinds = {word.kind for word in run}
    if kinds & {"but", "limit"} or (kinds == {"count"} and not re.fullmatch("1.", run[0].text)):
        # "This week" and "until" may as well be said of what is to be read.
        return "limit" not in kinds or _has_clock(run) or not after.strip()
    is_led = re.search(rf"{AT}|\b(?:on|in)(?: the)? $|[在于]$", before)
    if kinds == {"number"} or not _has_clock(run):
        is_when = kinds <= {"number", "days", "part", "date"}
        is_alone = not before.strip() and not after.strip()
        return is_when and bool(is_alone or (is_led and re.fullmatch(r" ?(?:please)?", after)))
    if re.search(r"\b(?:from|of|since|the) $", before):
        return False
    # In 总结成3点, they are points.
    return bool(is_led or re.fullmatch(_OPENS, before) or not re.fullmatch(r"\d+点", run[0].text))
