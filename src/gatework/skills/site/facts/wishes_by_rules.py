"""Turns the common wishes into changes with no model, and refuses the rest by name."""

import re
from dataclasses import replace

from gatework import Phrase
from gatework.text import words

from ..profile import Fact, Profile
from . import wish_targets as find
from .amendments import A_WISH, MISSING, Change, Refusal, Understood
from .statements import is_besides, stated
from .wish_wording import asks, bare, is_look
from .wishes import Wish, addresses_in, is_quoted, read_wishes, unquoted

UNKNOWN = Phrase(
    "not understood. Say what to hide, show, drop or change, or write “add: …” for a new fact",
    "无法理解。请说明要隐藏、显示、删除或修改什么；新增事实请写“加上：……”",
)
_CUT_OFF = Phrase(
    "not understood. If it belongs to the wording before it, put all of that in quotation marks",
    "无法理解。如果它属于前面的新写法，请给整段文字加上引号",
)
_NOT_FOUND = Phrase(
    "nothing in the facts is called “{target}”. Name it by its id, such as F7",
    "事实中找不到“{target}”。请用编号指明，如 F7",
)
_SEVERAL = Phrase(
    "“{target}” could mean {ids}. Name one by its id", "“{target}”可能指 {ids}。请用编号指明"
)
_LINK_WORDS = re.compile(
    r"(?i)\b(?:add|put|include|show|link(?:ed)?|url|is|it|here|also|to|under|with|as|new|personal"
    r"|blog|(?:web)?site|homepage|page|portfolio|profile|github|gitlab|linkedin|twitter|x|mastodon"
    r"|e-?mail|address|phone|number|mobile)\b|[加放写附]上?去?|添加|加入|链接|网址|地址|博客|主页|网站"
    r"|作品集|个人|邮箱|电话|手机号?|[把也是在给里个这]|[:：]"
)
_NOT_WANTED = re.compile(
    r"(?i)\b(?:not?|never|like|style|copy|from|wrong|dead|broken)\b|n['’]t|[不别错像]|参考|失效"
)
_VAGUE = re.compile(r"(?i)^(?:more|some|an?|another|details?)\b|^(?:一些|更多|几)")


def read_by_rule(profile: Profile, answer: str) -> Understood:
    return understand(profile, read_wishes(answer))


def understand(profile: Profile, wishes: list[Wish]) -> Understood:
    reader = _Reader(profile)
    for wish in wishes:
        reader.take(wish)
    return reader.heard


class _Reader:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._wording: Change | None = None
        self._last_verb = ""
        self.heard = Understood()

    def take(self, wish: Wish) -> None:
        heard, wording, self._wording = self.heard, self._wording, None
        # "ok, but hide my email" asks for another look.
        heard.ok = wish.verb == "ok"
        if wish.verb == "undo" and not heard.changes:
            heard.undo = True
        elif wish.verb == "other" and wording and re.fullmatch(r" ?[;；] ?", wish.follows):
            self._after_semicolon(wording, wish)
        elif fact := self._stated(wish):
            heard.changes.append(Change("add", wish.said, text=fact))
            heard.sure = False
        elif wish.verb != "ok":
            self._record(wish, self._changes(wish))
        self._last_verb = wish.verb

    def _stated(self, wish: Wish) -> str:
        """In "drop that job, I worked there for a week", the statement is only a reason."""
        is_reason = self._last_verb == "hide" and not is_besides(wish.said)
        return stated(wish.said) if wish.verb == "other" and not is_reason else ""

    def _record(self, wish: Wish, outcome: list[Change] | Refusal) -> None:
        if isinstance(outcome, list):
            self.heard.changes += outcome
            self.heard.sure &= not wish.unsure
            if wish.text and outcome[-1].text == wish.text:
                self._wording = outcome[-1]
        elif outcome.unplaced and is_look(wish.said):
            self.heard.looks.append(wish.said)
        else:
            self.heard.refused.append(outcome)

    def _after_semicolon(self, wording: Change, wish: Wish) -> None:
        """A sentence may hold a semicolon of its own, but a heading does not."""
        kinds = {fact.kind for fact in self._profile.facts if fact.id in wording.ids}
        if is_look(wish.said) or asks(wish.said):
            self._record(wish, Refusal(wish.said, UNKNOWN, unplaced=True))
        elif kinds <= {"point", "summary"} and self._reads_on(wording, wish.said):
            more = wish.follows + wish.said
            self._wording = replace(wording, said=wording.said + more, text=wording.text + more)
            self.heard.changes[-1] = self._wording
            self.heard.sure = False
        else:
            self.heard.refused.append(Refusal(wish.said, _CUT_OFF, unplaced=True))

    def _reads_on(self, wording: Change, more: str) -> bool:
        """Say whether `more` tells of something done, or repeats the fact that is reworded."""
        same = any(fact.id in wording.ids for fact in find.by_words(self._profile, f"line {more}"))
        told = r"(?i)^(?:\w+ed|cut|led|built|ran|won|wrote|grew)\b|^(?:负责|完成|主导|带领|参与|获)"
        return same or bool(re.search(told, more))

    def _changes(self, wish: Wish) -> list[Change] | Refusal:
        text = unquoted(wish.text)
        if wish.verb in ("reword", "add") and not is_quoted(wish.text) and asks(text):
            return Refusal(wish.said, A_WISH, unplaced=True)
        match wish.verb:
            case "show" | "hide":
                return self._show_or_hide(wish)
            case "reword":
                return self._reword(wish, text)
            case "answer":
                id = f"Q{int(wish.target[1:])}"
                return [Change("answer", wish.said, (id,), text)]
            case "add":
                return self._add(wish, text)
            case "link":
                return self._link(wish, wish.said, wish.target)
        return Refusal(wish.said, UNKNOWN, unplaced=True)

    def _show_or_hide(self, wish: Wish) -> list[Change] | Refusal:
        one = self._show if wish.verb == "show" else self._hide
        whole = one(wish, wish.target)
        if isinstance(whole, Change):
            return [whole]
        parts = [one(wish, part) for part in find.listed(wish.target)]
        refusal = next((part for part in parts if isinstance(part, Refusal)), None)
        return refusal or [part for part in parts if isinstance(part, Change)] or whole

    def _show(self, wish: Wish, target: str) -> Change | Refusal:
        ids = find.by_id(self._profile, target)
        if ids is None:
            ids = find.contacts(self._profile, target, showing=True)
        if ids is None:
            return Refusal(wish.said, UNKNOWN, unplaced=True)
        return Change("show", wish.said, tuple(ids))

    def _hide(self, wish: Wish, target: str) -> Change | Refusal:
        profile = self._profile
        if (ids := find.by_id(profile, target)) is not None:
            return Change("hide", wish.said, tuple(ids)) if ids else Refusal(wish.said, MISSING)
        if (ids := find.contacts(profile, target)) is not None:
            return Change("hide", wish.said, tuple(ids))
        if facts := find.by_kind(profile, target):
            return Change("hide", wish.said, tuple(fact.id for fact in facts))
        if found := find.section(profile, target):
            return Change("hide", wish.said, self._facts_of(found[1]))
        if is_look(target) and not self._is_a_name(target):
            return _not_found(wish, target)
        if entries := find.entries(profile, target):
            if len(entries) > 1:
                return _several(wish, target, [self._facts_of([id])[0] for id in entries])
            self.heard.sure &= self._is_a_name(target)
            return Change("hide", wish.said, self._facts_of(entries))
        if shortened := self._without_item(wish, target):
            return shortened
        return self._hide_words(wish, target)

    def _hide_words(self, wish: Wish, target: str) -> Change | Refusal:
        """Take out the clause that is named, or the whole statement if it has no other."""
        now = tuple(replace(one, text=self._text_of(one)) for one in self._profile.facts)
        profile = replace(self._profile, facts=now)
        left = find.without_clause(profile, target)
        facts = [one for one in now if one.id in left] or find.by_words(profile, target)
        if len(facts) != 1:
            return _not_one(wish, target, facts)
        self.heard.sure = False
        rest = left.get(facts[0].id, "")
        return Change("reword" if rest else "hide", wish.said, (facts[0].id,), rest)

    def _is_a_name(self, target: str) -> bool:
        return any(
            fact.kind in ("title", "organisation") and find.spelt_in(target, fact.text)
            for fact in self._profile.facts
        )

    def _facts_of(self, entries: list[str]) -> tuple[str, ...]:
        return tuple(fact.id for fact in self._profile.facts if fact.entry in entries)

    def _without_item(self, wish: Wish, target: str) -> Change | None:
        """Take one item out of a list of skills."""
        item = re.escape(find.core(re.sub(r"(?i) (?:from|under) .*", "", target)))
        mark = r"[,，、]\s*"
        pattern = rf"(?i){mark}{item}(?=[,，、]|$)|(?:^|(?<=[:：])|(?<=: )){item}{mark}"
        skills = {one.id for one in self._profile.entries if one.section == "skills"}
        for fact in self._profile.facts:
            text = self._text_of(fact)
            if item and fact.entry in skills and re.search(pattern, text):
                return Change("reword", wish.said, (fact.id,), re.sub(pattern, "", text, count=1))
        return None

    def _text_of(self, fact: Fact) -> str:
        """Return a fact as the answer's earlier wishes have left it."""
        earlier = [
            one for one in self.heard.changes if (one.verb, one.ids) == ("reword", (fact.id,))
        ]
        return earlier[-1].text if earlier else fact.text

    def _reword(self, wish: Wish, text: str) -> list[Change] | Refusal:
        profile, target = self._profile, wish.target
        ids = find.by_id(profile, target) if not target.isdecimal() else None
        if ids is None:
            # "Change my headline to X." ends a sentence, and "F3: X." gives one.
            text = text if is_quoted(wish.text) else bare(text)
            ids = find.contacts(profile, target, showing=True)
            if ids is None and (facts := find.by_kind(profile, target)):
                ids = [fact.id for fact in facts]
            if ids and is_look(text) and not is_quoted(wish.text):
                # "My name should be bigger" is no new name.
                return Refusal(wish.said, A_WISH, unplaced=True)
            if ids is None:
                return self._substitute(wish, unquoted(target), text)
            self.heard.sure &= is_quoted(wish.text) or bool(addresses_in(text))
        if len(ids) != 1:
            return _several(wish, target, ids) if ids else Refusal(wish.said, MISSING)
        self.heard.sure &= is_quoted(wish.text) or not self._overruns(ids[0], text)
        return [Change("reword", wish.said, tuple(ids), text)]

    def _overruns(self, id: str, text: str) -> bool:
        """Say whether a heading has grown a clause that has nothing to do with the old one."""
        old = next((fact for fact in self._profile.facts if fact.id == id), None)
        if old is None or old.kind in ("point", "summary"):
            return False
        later = re.split(r"[,，。(（]|\. | [-–—] ", text)[1:]
        return any(words(one) and not set(words(one)) & set(words(old.text)) for one in later)

    def _substitute(self, wish: Wish, old: str, new: str) -> list[Change] | Refusal:
        facts = [fact for fact in self._profile.facts if find.spelt_in(self._text_of(fact), old)]
        whole = [fact for fact in facts if fact.text.casefold() == old.casefold()]
        facts = whole or ([] if is_look(old) else facts)
        if len(facts) != 1 or not new:
            return _not_one(wish, old, facts)
        text = self._text_of(facts[0])
        start, end = find.spelt_in(text, old)[0].span()
        self.heard.sure = False
        return [Change("reword", wish.said, (facts[0].id,), text[:start] + new + text[end:])]

    def _add(self, wish: Wish, text: str) -> list[Change] | Refusal:
        given = addresses_in(text)
        if given and not self._besides_addresses(text):
            return self._link(wish, text, wish.target)
        if not text or (
            wish.target and _VAGUE.search(wish.text) and wish.said.endswith(wish.target)
        ):
            return Refusal(wish.said, A_WISH, unplaced=True)
        change = Change("add", wish.said, text=text)
        if not wish.target:
            return [change]
        entries = self._entries(wish.target)
        if found := find.section(self._profile, wish.target):
            change = replace(change, section=found[0])
        elif len(entries) == 1:
            change = replace(change, entry=entries[0])
        elif entries:
            return _several(wish, wish.target, [self._facts_of([id])[0] for id in entries])
        else:
            return _not_found(wish, wish.target)
        if wish.said.endswith(wish.target):
            # In "add X to Y", X may be a thing to make and not words to show.
            if is_look(text) and not is_quoted(wish.text):
                return Refusal(wish.said, A_WISH, unplaced=True)
            self.heard.sure &= is_quoted(wish.text)
        return [change]

    def _entries(self, target: str) -> list[str]:
        if ids := find.by_id(self._profile, target):
            facts = self._profile.facts
            return list({fact.entry: None for fact in facts if fact.id in ids and fact.entry})
        return find.entries(self._profile, target)

    def _besides_addresses(self, text: str) -> str:
        for _, address in addresses_in(text):
            text = text.replace(address, " ")
        return find.core(_LINK_WORDS.sub(" ", text))

    def _link(self, wish: Wish, text: str, around: str) -> list[Change] | Refusal:
        rest, given = self._besides_addresses(around), addresses_in(text)
        entries = self._entries(rest) if rest else []
        if len(entries) == 1 and all(kind == "link" for kind, _ in given):
            return [Change("add", wish.said, (), link, "link", entries[0]) for _, link in given]
        # What is left can be the name of a service, and no more.
        if len(rest.encode()) > 15 or _NOT_WANTED.search(rest):
            return Refusal(wish.said, UNKNOWN, unplaced=True)
        self.heard.sure &= not rest
        return [Change("add_contact", wish.said, text=address) for _, address in given]


def _not_found(wish: Wish, target: str) -> Refusal:
    return Refusal(wish.said, _NOT_FOUND.fill(target=target), unplaced=True)


def _several(wish: Wish, target: str, ids: list[str]) -> Refusal:
    return Refusal(wish.said, _SEVERAL.fill(target=target, ids=", ".join(ids)))


def _not_one(wish: Wish, target: str, facts: list[Fact]) -> Refusal:
    return _several(wish, target, [one.id for one in facts]) if facts else _not_found(wish, target)
