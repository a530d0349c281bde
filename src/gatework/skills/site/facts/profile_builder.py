"""A profile in the making. It gives out the ids, and keeps private details out of facts."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from gatework import Document, Language, Phrase

from ..profile import Contact, ContactKind, Evidence, Fact, FactKind, Profile, ResumeEntry, Section
from .personal_details import without_personal

PRIVATE = Phrase("{text} (private)", "{text}（隐私）")
UNPLACED = Phrase("{text} (could not be placed)", "{text}（无法归类）")
_PUBLIC = ("email", "city", "link")
# A bare word such as "Male" also occurs in innocent text, so no page is searched for it.
_GUARDED = re.compile(r"[:：]|\d{4}")


@dataclass(frozen=True)
class Cited:
    quote: str
    place: str


@dataclass
class ProfileBuilder:
    document: Document
    language: Language
    facts: list[Fact] = field(default_factory=list)
    entries: list[ResumeEntry] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    evidence: dict[Cited, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    def span(self, start: int, end: int) -> Cited:
        return Cited(self.document.text[start:end], self.document.place(start, self.language))

    def entry(self, section: Section, heading: str) -> str:
        self.entries.append(ResumeEntry(f"N{len(self.entries) + 1}", section, heading))
        return self.entries[-1].id

    def fact(
        self, kind: FactKind, text: str, cited: Cited, entry: str = "", doubts: tuple[str, ...] = ()
    ) -> None:
        text, found = without_personal(text)
        for contact_kind, detail in found:
            # A number or an address in the body may be someone else's.
            self.contact(contact_kind, detail, cited, private=True)
        if re.search(r"\w", text):
            id = f"F{len(self.facts) + 1}"
            self.facts.append(Fact(id, kind, text, self._cite(cited), entry, doubts))

    def contact(self, kind: ContactKind, text: str, cited: Cited, *, private: bool = False) -> None:
        if kind == "other" and not _GUARDED.search(text):
            self.leave(PRIVATE, text)
        elif text and all(text != one.text for one in self.contacts):
            public = kind in _PUBLIC and not private
            id = f"C{len(self.contacts) + 1}"
            self.contacts.append(Contact(id, kind, text, self._cite(cited), public))

    def leave(self, why: Phrase, text: str, **fields: object) -> None:
        self.left_out.append(why.say(self.language, text=text, **fields))

    def has(self, kind: FactKind) -> bool:
        return any(fact.kind == kind for fact in self.facts)

    def profile(self, method: str = "rules") -> Profile:
        source, used = Path(self.document.location).name, {fact.entry for fact in self.facts}
        return Profile(
            self.document.language,
            tuple(self.facts),
            tuple(entry for entry in self.entries if entry.id in used),
            tuple(self.contacts),
            tuple(Evidence(id, one.quote, one.place, source) for one, id in self.evidence.items()),
            method=method,
        )

    def _cite(self, cited: Cited) -> tuple[str, ...]:
        return (self.evidence.setdefault(cited, f"E{len(self.evidence) + 1}"),)
