"""Finds the contacts, entries and facts that a user's words name. It never picks among several."""

import re

from gatework.text import words

from ..profile import Fact, FactKind, Profile, Section
from .wish_wording import CONTACTS, EVERY_CONTACT, LINES, PARTS

_FILLER = re.compile(
    r"(?i)\b(?:my|the|an?|all|of|at|for|in|on|about|that|this|whole|old)\b|['’]s\b"
    r"|我的?|关于|所有|全部|整个|的"
)
_LIST = re.compile(r"(?i)[,，、]|\b(?:and|or)\b|以及|[和与及跟]")
_IDS = re.compile(r"(?i)([FC]?) ?(\d{1,4})(?: ?[-–~到] ?[FC]?(\d{1,4}))?")
_CLAUSE_MARK = re.compile(r"([，；。]\s*(?:并且?)?|[,;] (?:and )?| and |(?<=[a-z\d%]{3})\. )")
_HOW_MANY = re.compile(
    r"(?i)\b(?:how (?:many|much)|number of)\b|了?(?:多少|几)[个名位]?|的?(?:人数|数量)"
)
_SECTIONS: dict[Section, str] = {
    "work": r"(?:work )?experience|工作经[历验]",
    "project": r"projects|项目经[历验]",
    "education": r"education|教育(?:背景|经历)?|学历",
    "volunteer": r"volunteer(?:ing)?|志愿(?:服务|经历)",
    "award": r"awards|honou?rs|获奖(?:情况|经历)?|奖项|荣誉",
    "publication": r"publications|papers|论文|发表",
    "skills": r"skills|(?:专业)?技能",
}
_AT_THE_TOP: dict[FactKind, str] = {
    "name": r"(?:full )?name|姓名|名字",
    "headline": r"headline|tagline|(?:job )?title|头衔|标题|职位",
    "summary": r"summary|bio|intro(?:duction)?|(?:个人)?简介|自我(?:介绍|评价)",
}
_IN_AN_ENTRY: dict[FactKind, str] = {
    "title": r"(?i)\b(?:(?:job )?title|role|position)\b|职位|职务|头衔",
    "period": r"(?i)\b(?:dates?|period)\b|时间|日期",
    "link": r"(?i)\b(?:link|url)\b|链接|网址",
}


def core(target: str) -> str:
    """Return the words that name something, without "my", "the" and the like."""
    return " ".join(_FILLER.sub(" ", target).split()).strip("\"“”「」'.。:： ")


def listed(target: str) -> list[str]:
    return [part for part in map(str.strip, _LIST.split(target)) if core(part)]


def by_id(profile: Profile, target: str) -> list[str] | None:
    """Return None if `target` is not made of ids. An id or a range that holds nothing gives []."""
    if not _IDS.search(target) or _IDS.sub("", target).strip():
        return None
    known = {one.id for one in profile.facts} | {one.id for one in profile.contacts}
    ranges = [
        [f"{letter.upper() or 'F'}{n}" for n in range(int(first), int(last or first) + 1)]
        for letter, first, last in _IDS.findall(target)
    ]
    found = [[id for id in ids if id in known] for ids in ranges]
    return [id for ids in found for id in ids] if all(found) else []


def contacts(profile: Profile, target: str, *, showing: bool = False) -> list[str] | None:
    """Return None if `target` names no kind of contact, and [] if there is none of that kind."""
    said, every = core(target), profile.contacts
    if re.fullmatch(EVERY_CONTACT, said, re.I):
        # Showing them all at once would publish a home address or a birth date unawares.
        return None if showing else [one.id for one in every if one.public]
    for kind, pattern in CONTACTS.items():
        if re.fullmatch(pattern, said, re.I):
            same = [one.id for one in every if one.kind == kind]
            if kind == "address" and not same and not showing:
                return [one.id for one in every if one.kind == "city"]
            # The first is the owner's. A later one may be a colleague's, and needs its id.
            return same[:1] if showing and kind != "link" else same
    name = re.sub(rf"(?i){CONTACTS['link']}|\bprofile\b|账号|主页", "", said).strip()
    named = [
        one.id
        for one in every
        if one.text == said or (one.kind == "link" and _holds(_host(one.text), name))
    ]
    return named or None


def section(profile: Profile, target: str) -> tuple[Section, list[str]] | None:
    """Return the section that `target` names, with its entries."""
    said = re.sub(r"(?i) section$|板块$|栏目?$|部分$", "", core(target)).strip()
    for name, pattern in _SECTIONS.items():
        if re.fullmatch(pattern, said, re.I):
            return name, [one.id for one in profile.entries if one.section == name]
    headed = [one for one in profile.entries if said and one.heading.casefold() == said.casefold()]
    return (headed[0].section, [one.id for one in headed]) if headed else None


def entries(profile: Profile, target: str) -> list[str]:
    """Return the entries with that title or organisation, or else with those words in one."""
    for said in (core(target), core(re.sub(PARTS, " ", target, flags=re.I))):
        names = [one for one in profile.facts if one.kind in ("title", "organisation")]
        exact = [one.entry for one in names if core(one.text).casefold() == said.casefold()]
        within = [one.id for one in profile.entries if _holds(profile.name_of(one.id), said)]
        if exact or within:
            return list(dict.fromkeys(exact or within))
    return []


def by_kind(profile: Profile, target: str) -> list[Fact]:
    """Return the facts that "my headline" or "the dates at Contoso" means."""
    for kind, pattern in _AT_THE_TOP.items():
        if re.fullmatch(pattern, core(target), re.I):
            return profile.of(kind)
    for kind, pattern in _IN_AN_ENTRY.items():
        rest, found = re.subn(pattern, " ", target, count=1)
        if found and (facts := [f for id in entries(profile, rest) for f in profile.of(kind, id)]):
            return facts
    return []


def by_words(profile: Profile, target: str) -> list[Fact]:
    """Return the statements that "the line about …" means, or that `target` mostly repeats."""
    rest, is_line = re.subn(LINES, " ", target, flags=re.I)
    wanted = _stems(core(rest))
    return [
        fact
        for fact in profile.facts
        if fact.kind in ("point", "summary")
        and wanted
        and wanted <= _stems(fact.text)
        and (is_line or len(wanted) * 2 >= len(_stems(core(fact.text))))
    ]


def without_clause(profile: Profile, target: str) -> dict[str, str]:
    """Return, by id, what is left of each statement in which `target` names one clause."""
    if re.search(LINES, target, re.I):
        return {}
    left = {}
    for fact in (one for one in profile.facts if one.kind in ("point", "summary")):
        body = fact.text.rstrip(".。")
        # Clauses are at the even places, with the marks between them.
        pieces = _CLAUSE_MARK.split(body)
        named = [at for at in range(0, len(pieces), 2) if _names(target, pieces[at])]
        if len(named) == 1:
            at = named[0]
            rest = "".join(pieces[: at - 1] + pieces[at + 1 :] if at else pieces[2:])
            left[fact.id] = rest and rest[0].upper() + rest[1:] + fact.text[len(body) :]
    return left


def _names(target: str, clause: str) -> bool:
    """Say whether `target` mostly repeats a clause, or asks after its figure."""
    rest, counts = _HOW_MANY.subn(" ", target)
    wanted, held = _stems(core(rest)) - {"i"}, _stems(core(clause))
    missing = [one for one in wanted - held if one.isascii() or one not in clause]
    if missing or not wanted:
        return False
    return bool(re.search(r"\d", clause)) if counts else len(wanted) * 2 >= len(held)


def spelt_in(text: str, part: str) -> list[re.Match[str]]:
    """Find `part` as whole words or figures: "40" is not in "400"."""
    return list(re.finditer(rf"(?<![A-Za-z\d]){re.escape(part)}(?![A-Za-z\d])", text, re.I))


def _holds(text: str, part: str) -> bool:
    return bool(words(part)) and set(words(part)) <= set(words(text))


def _host(link: str) -> str:
    return re.sub(r"^\w+://", "", link).partition("/")[0]


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=[a-z]{3})(?:ing|ed|es|e|s)$", "", word) for word in words(text)}
