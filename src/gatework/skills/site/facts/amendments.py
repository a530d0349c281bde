"""Changes to the facts, whoever read them from the user's words, and how they are applied."""

from dataclasses import dataclass, field, replace
from typing import Literal

from gatework import Phrase

from ..profile import (
    SECTION_TITLES,
    Contact,
    ContactKind,
    Evidence,
    Fact,
    FactKind,
    Profile,
    ResumeEntry,
    Section,
)
from .dates import find_period
from .doubts import Doubt
from .job_requirements import evidence_of
from .personal_details import without_personal
from .statements import section_for
from .wish_wording import asks
from .wishes import addresses_in

MISSING = Phrase("there is no such item", "没有这一项")
A_WISH = Phrase(
    "this reads as a wish, not as words for the site. Write the exact words, in quotation marks",
    "这像是一个要求，而不是网站上的文字。请写出确切的文字，并加上引号",
)
_NAME_STAYS = Phrase(
    "the site needs a name, so reword it instead", "网站需要姓名，请改写而不是删除"
)
_PRIVATE = Phrase("a fact cannot hold a private detail", "事实中不能包含隐私信息")
_NO_ADDRESS = Phrase(
    "give the whole link, email address or phone number", "请写出完整的链接、邮箱或电话号码"
)
_DROPPED = Phrase("You dropped the facts that showed it.", "相关事实已被你删除。")
_NOW_SHOWN = {
    True: Phrase("Public: {text}", "公开：{text}"),
    False: Phrase("Private: {text}", "不公开：{text}"),
}
_NONE_TO_HIDE = Phrase(
    "“{said}”: the facts hold none, so the site shows none.",
    "“{said}”：事实中没有这一项，网站上不会出现。",
)
_NOW_GONE = Phrase("Dropped: {text}", "已删除：{text}")
_NOW_READS = Phrase("Reworded: “{old}” is now “{new}”", "已改写：“{old}”改为“{new}”")
_NOW_ADDED = Phrase("Added under {place}: {text}", "已添加到“{place}”：{text}")
_AT_THE_TOP = Phrase("your name", "姓名")
_NOW_ANSWERED = Phrase("Answered {id}: {text}", "已回答 {id}：{text}")


@dataclass(frozen=True)
class Change:
    """`said` is the user's wish. `ids` name facts, contacts or a question.

    An added fact joins `entry`, or else a new entry of `section`, which later changes can join by
    giving the same `entry`.
    """

    verb: Literal["show", "hide", "reword", "answer", "add", "add_contact"]
    said: str
    ids: tuple[str, ...] = ()
    text: str = ""
    kind: FactKind = "point"
    entry: str = ""
    section: Section = "other"


@dataclass(frozen=True)
class Refusal:
    """Words that changed nothing. `unplaced` ones may not be about the facts at all."""

    said: str
    why: Phrase
    unplaced: bool = False


@dataclass
class Understood:
    """What an answer asks for. `looks` are wishes for the design, and `asides` ask for nothing.

    Unless it is `sure`, the user must see the changes before they count.
    """

    changes: list[Change] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    ok: bool = False
    undo: bool = False
    sure: bool = True


@dataclass(frozen=True)
class Amended:
    """`told` says what each change did."""

    profile: Profile
    doubts: list[Doubt]
    told: list[Phrase]
    refused: list[Refusal]


def amend(
    profile: Profile, doubts: list[Doubt], changes: list[Change], *, relayed: bool = False
) -> Amended:
    editor = _Editor(profile, doubts, relayed)
    refused = [Refusal(one.said, why) for one in changes if (why := editor.apply(one))]
    return Amended(editor.finished(), editor.doubts, editor.told, refused)


class _Editor:
    def __init__(self, profile: Profile, doubts: list[Doubt], relayed: bool) -> None:
        self._profile = profile
        self._relayed = relayed
        self._facts = {fact.id: fact for fact in profile.facts}
        self._contacts = {contact.id: contact for contact in profile.contacts}
        self._entries = list(profile.entries)
        self._new_entries: dict[str, str] = {}
        self._evidence = list(profile.evidence)
        self.doubts = doubts
        self.told: list[Phrase] = []

    def apply(self, change: Change) -> Phrase | None:
        """Return why the change cannot be made, if it cannot."""
        return {
            "show": self._show,
            "hide": self._hide,
            "reword": self._reword,
            "answer": self._answer,
            "add": self._add,
            "add_contact": self._add_contact,
        }[change.verb](change)

    def finished(self) -> Profile:
        used = {fact.entry for fact in self._facts.values()}
        profile = replace(
            self._profile,
            facts=tuple(self._facts.values()),
            entries=tuple(entry for entry in self._entries if entry.id in used),
            contacts=tuple(self._contacts.values()),
            evidence=tuple(self._evidence),
            # A picture of a dropped project would otherwise stay on the site.
            assets=tuple(one for one in self._profile.assets if one.entry in {"", *used}),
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

    def _cite(self, change: Change, place: str = "") -> tuple[str]:
        id = f"E{len(self._evidence) + 1}"
        by: Literal["user", "relayed"] = "relayed" if self._relayed else "user"
        self._evidence.append(Evidence(id, change.said, place, "", by))
        return (id,)

    def _next_fact(self) -> str:
        ids = (*self._facts, *(fact.id for fact in self._profile.facts))
        return f"F{max((int(id[1:]) for id in ids), default=0) + 1}"

    def _publish(self, id: str, *, public: bool) -> None:
        self._contacts[id] = replace(self._contacts[id], public=public)
        self.told.append(_NOW_SHOWN[public].fill(text=self._contacts[id].text))

    def _show(self, change: Change) -> Phrase | None:
        if not change.ids or not set(change.ids) <= {*self._contacts, *self._facts}:
            return MISSING
        for id in change.ids:
            if id in self._contacts:
                self._publish(id, public=True)
            else:
                self.told.append(_NOW_SHOWN[True].fill(text=self._facts[id].text))
        return None

    def _hide(self, change: Change) -> Phrase | None:
        ids = set(change.ids)
        if not ids <= {*self._contacts, *self._facts, *(one.id for one in self._profile.facts)}:
            return MISSING
        names = {fact.id for fact in self._facts.values() if fact.kind == "name"}
        if names and names <= ids:
            return _NAME_STAYS
        if not ids:
            self.told.append(_NONE_TO_HIDE.fill(said=change.said))
        for id in change.ids:
            if id in self._contacts:
                self._publish(id, public=False)
        if gone := [self._facts.pop(id).text for id in list(self._facts) if id in ids]:
            self.told.append(_NOW_GONE.fill(text=" · ".join(gone)))
        used = {"", *(fact.entry for fact in self._facts.values())}
        self.doubts = [one for one in self.doubts if one.fact not in ids and one.entry in used]
        return None

    def _reword(self, change: Change) -> Phrase | None:
        id = change.ids[0] if len(change.ids) == 1 else ""
        if id in self._contacts:
            return self._replace_contact(self._contacts[id], change)
        if id not in self._facts:
            return MISSING
        if without_personal(change.text)[1]:
            return _PRIVATE
        old = self._facts[id]
        if old.text != change.text:
            was = old.was or (old.text if self._is_the_resumes(old) else "")
            cited = self._cite(change, id)
            self._facts[id] = Fact(id, old.kind, change.text, cited, old.entry, was=was)
        self.doubts = [doubt for doubt in self.doubts if doubt.fact != id]
        self.told.append(_NOW_READS.fill(old=old.text, new=change.text))
        return None

    def _is_the_resumes(self, fact: Fact) -> bool:
        return fact in self._profile.facts and not self._profile.own_words(fact)

    def _replace_contact(self, old: Contact, change: Change) -> Phrase | None:
        text = change.text
        if old.kind in ("email", "phone", "link"):
            given = [found for kind, found in addresses_in(text) if kind == old.kind]
            if len(given) != 1:
                return _NO_ADDRESS
            text = given[0]
        # The old one stays as a private contact, so that no page can still hold it.
        self._publish(old.id, public=False)
        self._keep_contact(old.kind, text, change, public=old.public)
        return None

    def _add_contact(self, change: Change) -> Phrase | None:
        if not (given := addresses_in(change.text)):
            return _NO_ADDRESS
        for kind, text in given:
            self._keep_contact(kind, text, change, public=True)
        return None

    def _keep_contact(self, kind: ContactKind, text: str, change: Change, *, public: bool) -> None:
        id = next((one.id for one in self._contacts.values() if one.text == text), "")
        if not id:
            id = f"C{len(self._contacts) + 1}"
            self._contacts[id] = Contact(id, kind, text, self._cite(change), public)
        self._publish(id, public=public)

    def _add(self, change: Change) -> Phrase | None:
        if without_personal(change.text)[1]:
            return _PRIVATE
        if change.section == "other" and not change.entry:
            change = replace(change, section=section_for(change.text))
        entry = None if change.kind in ("name", "headline", "summary") else self._entry_for(change)
        at = entry.id if entry else ""
        if not any((one.text, one.entry) == (change.text, at) for one in self._facts.values()):
            id = self._next_fact()
            self._facts[id] = Fact(id, change.kind, change.text, self._cite(change), at)
        place = entry and (self._profile.name_of(at) or entry.heading or entry.section)
        self.told.append(_NOW_ADDED.fill(place=place or _AT_THE_TOP, text=change.text))
        return None

    def _entry_for(self, change: Change) -> ResumeEntry:
        wanted = self._new_entries.get(change.entry, change.entry)
        if known := next((one for one in self._entries if one.id == wanted), None):
            return known
        title = SECTION_TITLES[change.section].say(self._profile.language)
        # Sections of kind "other" have nothing in common but that kind.
        like = [
            one
            for one in self._entries
            if one.section == change.section and (one.section != "other" or one.heading == title)
        ]
        if like and not change.entry and not self._profile.name_of(like[-1].id):
            return like[-1]
        number = max((int(one.id[1:]) for one in self._entries), default=0) + 1
        entry = ResumeEntry(f"N{number}", change.section, like[-1].heading if like else title)
        place = self._entries.index(like[-1]) + 1 if like else len(self._entries)
        self._entries.insert(place, entry)
        if change.entry:
            self._new_entries[change.entry] = entry.id
        return entry

    def _answer(self, change: Change) -> Phrase | None:
        doubt = next((one for one in self.doubts if (one.id,) == change.ids), None)
        if doubt is None:
            return MISSING
        if doubt.wants == "name" and asks(change.text):
            return A_WISH
        cited, period = self._cite(change, doubt.question), find_period(change.text)
        if doubt.wants == "name" or (doubt.wants and period):
            words = period[0] if period and doubt.wants == "period" else change.text
            same = (
                fact.id
                for fact in self._facts.values()
                if (fact.kind, fact.entry) == (doubt.wants, doubt.entry)
            )
            id = next(same, self._next_fact())
            self._facts[id] = Fact(id, doubt.wants, words, cited, doubt.entry)
        elif about := self._facts.get(doubt.fact):
            self._facts[about.id] = replace(about, evidence=(*about.evidence, *cited))
        self.doubts = [one for one in self.doubts if one is not doubt]
        self.told.append(_NOW_ANSWERED.fill(id=doubt.id, text=change.text))
        return None
