"""The few words in which a user amends facts, in English or Chinese."""

import re
from dataclasses import dataclass, replace

from gatework import Phrase

from ..profile import Evidence, Fact, Profile
from .dates import find_period
from .doubts import Doubt
from .job_requirements import evidence_of
from .personal_details import without_personal

_OK = r"(?:ok(?:ay)?|yes|y|confirm(?:ed)?|looks good|好的?|确认|确定|可以|没问题|是)"
_DROP = r"(?:drop|remove|delete|删除|删掉|去掉|删)"
_SHOW = r"(?:show|显示|公开)"
_HIDE = r"(?:hide|隐藏|不显示|不公开)"
_SET = r"([FQ]) ?(\d{1,4})\s*(?:[:：=]|改为|改成)"
_NEXT = (
    rf"[\r\n]+|[;；]\s*(?=(?:{_DROP}|{_SHOW}|{_HIDE})(?![a-eg-z])"
    rf"|[FQ]\d+\s*[:：=改]|{_OK}\W*$|$)"
)
_KINDS = {
    "phone": r"phone|mobile|tel|电话|手机",
    "email": r"e-?mail|邮箱|邮件",
    "address": r"address|地址|住址",
    "city": r"city|location|城市",
    "link": r"links?|website|链接|网址",
}
_UNKNOWN = Phrase("not understood", "无法理解")
_MISSING = Phrase("there is no such item", "没有这一项")
_NAME_STAYS = Phrase(
    "the site needs a name, so reword it instead", "网站需要姓名，请改写而不是删除"
)
_PRIVATE = Phrase("a fact cannot hold a private detail", "事实中不能包含隐私信息")
_DROPPED = Phrase("You dropped the facts that showed it.", "相关事实已被你删除。")


@dataclass(frozen=True)
class Amended:
    """`faults` are the lines that changed nothing, each with why. With any, `done` is false."""

    profile: Profile
    doubts: list[Doubt]
    faults: list[tuple[str, Phrase]]
    done: bool


def amend(profile: Profile, doubts: list[Doubt], answer: str) -> Amended:
    lines = [
        line.strip(" \t`")
        for piece in re.split(_NEXT, answer, flags=re.I)
        # New words may hold a semicolon of their own.
        for line in ([piece] if re.search(_SET, piece, re.I) else re.split("[;；]", piece))
    ]
    editor, faults, done = _Editor(profile, doubts), [], False
    for line in filter(None, lines):
        # After a rewording, a last "ok" could be part of the words.
        ending = not re.match(_SET, line, re.I) and re.search(
            rf"(?:^|[\s,，]){_OK}\W*$", line, re.I
        )
        done = bool(ending)
        command = line[: ending.start()].strip() if ending else line
        if command and (fault := editor.apply(command)):
            faults.append((line, fault))
    return Amended(editor.finished(), editor.doubts, faults, done and not faults)


class _Editor:
    def __init__(self, profile: Profile, doubts: list[Doubt]) -> None:
        self._profile = profile
        self._facts = {fact.id: fact for fact in profile.facts}
        self._contacts = {contact.id: contact for contact in profile.contacts}
        self._evidence = list(profile.evidence)
        self.doubts = doubts

    def apply(self, line: str) -> Phrase | None:
        if said := re.fullmatch(rf"{_SET}\s*(\S.*)", line, re.I):
            id = f"{said[1].upper()}{int(said[2])}"
            return self._reword(id, said[3]) if id[0] == "F" else self._answer(id, said[3])
        if said := re.fullmatch(
            rf"{_DROP}((?:[\s,，、和.。]|and|F?\d{{1,4}}(?!\d)|[-–~到])+)", line, re.I
        ):
            ranges = re.findall(r"(\d+)(?: ?[-–~到] ?[Ff]?(\d+))?", said[1])
            return self._drop([range(int(a), int(b or a) + 1) for a, b in ranges])
        if said := re.fullmatch(rf"(?:({_SHOW})|{_HIDE}|{_DROP})(.+)", line, re.I):
            return self._publish(said[2], public=bool(said[1]))
        return _UNKNOWN

    def finished(self) -> Profile:
        used = {fact.entry for fact in self._facts.values()}
        profile = replace(
            self._profile,
            facts=tuple(self._facts.values()),
            entries=tuple(entry for entry in self._profile.entries if entry.id in used),
            contacts=tuple(self._contacts.values()),
            evidence=tuple(self._evidence),
        )
        rows = []
        for row in profile.requirements:
            ids = tuple(id for id in row.facts if id in self._facts)
            now = replace(row, facts=ids, evidence=evidence_of(profile, ids))
            if row.facts and not ids:
                now = replace(now, match="unmatched", reason=_DROPPED.say(profile.language))
            elif ids != row.facts and row.match == "strong_match":
                now = replace(now, match="partial_match")
            rows.append(now)
        return replace(profile, requirements=tuple(rows))

    def _said(self, text: str, place: str) -> str:
        self._evidence.append(Evidence(f"E{len(self._evidence) + 1}", text, place, "", "user"))
        return self._evidence[-1].id

    def _reword(self, id: str, text: str) -> Phrase | None:
        if id not in self._facts:
            return _MISSING
        if without_personal(text)[1]:
            return _PRIVATE
        self._facts[id] = replace(
            self._facts[id], text=text, evidence=(self._said(text, id),), doubts=()
        )
        self.doubts = [doubt for doubt in self.doubts if doubt.fact != id]
        return None

    def _answer(self, id: str, text: str) -> Phrase | None:
        doubt = next((one for one in self.doubts if one.id == id), None)
        if doubt is None:
            return _MISSING
        cited, period = self._said(text, doubt.question), find_period(text)
        if doubt.wants == "name" or (doubt.wants and period):
            words = period[0] if period and doubt.wants == "period" else text
            same = (
                f.id
                for f in self._facts.values()
                if (f.kind, f.entry) == (doubt.wants, doubt.entry)
            )
            numbers = [int(one[1:]) for one in (*self._facts, *(f.id for f in self._profile.facts))]
            fact = next(same, f"F{max(numbers, default=0) + 1}")
            self._facts[fact] = Fact(fact, doubt.wants, words, (cited,), doubt.entry)
        elif about := self._facts.get(doubt.fact):
            self._facts[about.id] = replace(about, evidence=(*about.evidence, cited))
        self.doubts = [one for one in self.doubts if one is not doubt]
        return None

    def _drop(self, ranges: list[range]) -> Phrase | None:
        chosen = [[f"F{n}" for n in numbers if f"F{n}" in self._facts] for numbers in ranges]
        if not chosen or not all(chosen):
            return _MISSING
        ids = {id for some in chosen for id in some}
        names = {fact.id for fact in self._facts.values() if fact.kind == "name"}
        if names and names <= ids:
            return _NAME_STAYS
        self._facts = {id: fact for id, fact in self._facts.items() if id not in ids}
        used = {"", *(fact.entry for fact in self._facts.values())}
        self.doubts = [one for one in self.doubts if one.fact not in ids and one.entry in used]
        return None

    def _publish(self, what: str, *, public: bool) -> Phrase | None:
        ids = [id.upper() for id in re.findall(r"[Cc]\d+", what)]
        rest = re.sub(r"(?i)C\d+|e-?mail address", lambda m: "email" * (len(m[0]) > 9), what)
        for kind, pattern in _KINDS.items():
            rest, count = re.subn(pattern, "", rest, flags=re.I)
            same = [one.id for one in self._contacts.values() if one.kind == kind]
            if count and public and not same:
                return _MISSING
            # The first is the owner's. A later one may be a colleague's, and needs its id.
            ids += (same[:1] if public and kind != "link" else same) if count else []
        if re.sub(r"(?i)\b(?:my|the|and|number)\b|我的|号码?|和|\W", "", rest):
            return _UNKNOWN
        if not set(ids) <= self._contacts.keys():
            return _MISSING
        self._contacts |= {id: replace(self._contacts[id], public=public) for id in ids}
        return None
