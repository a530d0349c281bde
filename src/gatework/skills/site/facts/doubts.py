"""Gaps and contradictions that only the resume's owner can settle."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from gatework import Language, Phrase

from ..profile import FactKind, Profile
from .dates import months

_GAP_MONTHS = 12
_OVERLAP_MONTHS = 3
_SIDE_JOB = (
    r"(?i)\bintern(?:ship)?s?\b|part.time|freelanc|advis|consult|adjunct|visiting"
    r"|实习|兼职|顾问|客座"
)
_NO_NAME = Phrase("What name should the site show?", "网站上应显示什么姓名？")
_UNDATED = Phrase("When was “{entry}”?", "“{entry}”的起止时间是？")
_BACKWARDS = Phrase(
    "“{entry}” ends before it starts ({period}). What are the dates?",
    "“{entry}”的结束时间早于开始时间（{period}）。正确的时间是？",
)
_GAP = Phrase(
    "Nothing is listed for about {count} months before “{entry}”. Is a date wrong? "
    "Your answer stays off the site.",
    "“{entry}”之前约有 {count} 个月的空白。是时间写错了吗？回答不会出现在网站上。",
)
_OVERLAP = Phrase(
    "“{entry}” and “{other}” overlap. Did you hold both at once?",
    "“{entry}”与“{other}”时间重叠。是同时任职吗？",
)


@dataclass(frozen=True)
class Doubt:
    """An answer is evidence for `fact`. It becomes a fact itself only if the doubt `wants` one."""

    id: str
    question: str
    entry: str = ""
    fact: str = ""
    wants: FactKind | None = None


def doubts_about(profile: Profile, language: Language) -> Iterator[Doubt]:
    """Yield doubts without ids."""
    if not profile.of("name"):
        yield Doubt("", _NO_NAME.say(language), wants="name")
    dated: dict[str, tuple[int, int]] = {}
    for entry in profile.entries:
        name, period = profile.name_of(entry.id), profile.text("period", entry.id)
        span = months(period)
        if not period and name and entry.section in ("work", "education"):
            yield Doubt("", _UNDATED.say(language, entry=name), entry.id, wants="period")
        elif span and span[1] < span[0] and span[1] // 12 < span[0] // 12 + _has_months(period):
            question = _BACKWARDS.say(language, entry=name, period=period)
            yield Doubt("", question, entry.id, wants="period")
        elif span and entry.section in ("work", "education"):
            dated[entry.id] = span
    reached = None
    for id, (start, end) in sorted(dated.items(), key=lambda item: item[1]):
        if reached and start - reached > _GAP_MONTHS:
            yield Doubt(
                "", _GAP.say(language, count=start - reached, entry=profile.name_of(id)), id
            )
        reached = max(reached or end, end)
    jobs = [
        entry.id
        for entry in profile.entries
        if entry.section == "work"
        and entry.id in dated
        and not re.search(_SIDE_JOB, profile.name_of(entry.id))
    ]
    for one, other in combinations(jobs, 2):
        both = min(dated[one][1], dated[other][1]) - max(dated[one][0], dated[other][0])
        if both > _OVERLAP_MONTHS:
            names = {"entry": profile.name_of(one), "other": profile.name_of(other)}
            yield Doubt("", _OVERLAP.say(language, **names), one)


def _has_months(period: str) -> bool:
    """In "Sep 2020 – 2020" the end's month is unknown, so it is not before the start."""
    return not re.search(r"[-–—~至] ?\d{4}年?$", period)
