"""What is known about a person: the only things that a site may say."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gatework import Language, Phrase, Speaker

Section: TypeAlias = Literal[
    "work", "project", "education", "volunteer", "award", "publication", "skills", "other"
]
FactKind: TypeAlias = Literal[
    "name", "headline", "summary", "title", "organisation", "period", "location", "link", "point"
]
ContactKind: TypeAlias = Literal["email", "phone", "address", "city", "link", "other"]

SECTION_TITLES: dict[Section, Phrase] = {
    "work": Phrase("Experience", "工作经历"),
    "project": Phrase("Projects", "项目"),
    "education": Phrase("Education", "教育经历"),
    "volunteer": Phrase("Volunteering", "志愿服务"),
    "award": Phrase("Awards", "荣誉"),
    "publication": Phrase("Publications", "发表"),
    "skills": Phrase("Skills", "技能"),
    "other": Phrase("More", "其他"),
}


@dataclass(frozen=True)
class Evidence:
    """`quote` is cut from the text of `source`, or is the user's own answer."""

    id: str
    quote: str
    place: str
    source: str
    by: Literal["resume", "material", "user", "relayed"] = "resume"

    @property
    def speaker(self) -> Speaker:
        return "" if self.by in ("resume", "material") else self.by


@dataclass(frozen=True)
class Fact:
    """A statement, verified or the user's. Name, headline and summary have no `entry`.

    `doubts` are what the verifier objected to in a model's wording, though it passed. `was` is the
    resume's wording of a fact that the user reworded, and `warning` says how the two disagree.
    """

    id: str
    kind: FactKind
    text: str
    evidence: tuple[str, ...]
    entry: str = ""
    doubts: tuple[str, ...] = ()
    was: str = ""
    warning: str = ""


@dataclass(frozen=True)
class ResumeEntry:
    """One job, degree, project or group of skills. `heading` is the resume's own section title."""

    id: str
    section: Section
    heading: str = ""


@dataclass(frozen=True)
class Contact:
    id: str
    kind: ContactKind
    text: str
    evidence: tuple[str, ...]
    public: bool


@dataclass(frozen=True)
class Asset:
    """A picture among the materials: `source` is the user's file, `path` its place in the site."""

    source: str
    path: str
    width: int
    height: int
    entry: str = ""


@dataclass(frozen=True)
class Requirement:
    """One demand of a job description, quoted from `place`, and how the facts meet it."""

    id: str
    quote: str
    place: str
    kind: Literal["hard_requirement", "core_capability", "bonus_signal"]
    match: Literal["strong_match", "partial_match", "transferable", "unmatched"]
    facts: tuple[str, ...]
    evidence: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Profile:
    """`method` says who read the resume: `rules`, or the model."""

    language: Language
    facts: tuple[Fact, ...]
    entries: tuple[ResumeEntry, ...]
    contacts: tuple[Contact, ...]
    evidence: tuple[Evidence, ...]
    assets: tuple[Asset, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    method: str = "rules"

    def of(self, kind: FactKind, entry: str = "") -> list[Fact]:
        return [fact for fact in self.facts if fact.kind == kind and fact.entry == entry]

    def text(self, kind: FactKind, entry: str = "") -> str:
        """Return the first such fact's text, or nothing."""
        return next((fact.text for fact in self.of(kind, entry)), "")

    def name_of(self, entry: str) -> str:
        names = (self.text("title", entry), self.text("organisation", entry))
        return ", ".join(filter(None, names))

    def own_words(self, item: Fact | Contact) -> Evidence | None:
        """Return what the user said, if `item` rests on that and not on the resume."""
        first = next((one for one in self.evidence if item.evidence[:1] == (one.id,)), None)
        return first if first and first.speaker else None

    def public(self) -> list[Fact | Contact]:
        return [*self.facts, *(one for one in self.contacts if one.public)]

    def said_by_user(self) -> list[tuple[Fact | Contact, Evidence]]:
        return [(one, said) for one in self.public() if (said := self.own_words(one))]
