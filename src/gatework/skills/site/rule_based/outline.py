"""Arrange a profile for a page. Every fact gets one place, and no private contact gets any."""

import re
from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import quote

from gatework import Phrase

from ..facts.dates import months
from ..profile import SECTION_TITLES, Asset, Contact, Fact, Profile, ResumeEntry

# A number with a unit that makes it a result: never a year, a version or part of a name.
FIGURE = re.compile(
    r"(?<![A-Za-z\d.,/_%=+-])("
    r"[$€£¥]\d+(?:[.,]\d+)*(?:[kKMB]\b| ?(?:million|billion|万|亿))?\+?"
    r"|\d+(?:[.,]\d+)*(?: ?(?:%|万|亿|倍|million|billion)|[x×KkMB](?![A-Za-z\d]))\+?"
    r"|\d{1,3}(?:,\d{3})+\+?|\d+\+)"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


@dataclass(frozen=True)
class OutlineEntry:
    """One entry. `notes` are its dates and places; `keywords` read best in a row."""

    head: Fact | None
    under: list[Fact]
    notes: list[Fact]
    links: list[Fact]
    keywords: list[Fact]
    points: list[Fact]
    pictures: list[Asset]
    year: str


@dataclass(frozen=True)
class Group:
    id: str
    section: str
    heading: str
    items: list[OutlineEntry]


@dataclass(frozen=True)
class Outline:
    """`role` says what the person does, in facts that also have a place of their own."""

    title: str
    name: Fact | None
    headlines: list[Fact]
    role: list[Fact]
    about: list[Fact]
    contacts: list[Contact]
    groups: list[Group]
    pictures: list[Asset]

    def only(self, *sections: str) -> list[Group]:
        return [group for one in sections for group in self.groups if group.section == one]

    def without(self, *sections: str) -> list[Group]:
        return [group for group in self.groups if group.section not in sections]


def address(text: str, kind: str = "link") -> str:
    """Return an http(s), mailto or tel address for the text, or nothing."""
    if kind == "email":
        return f"mailto:{quote(text, '@+')}" if re.fullmatch(r"[^@\s]+@[^@\s]+", text) else ""
    if kind == "phone":
        number = re.sub(r"[\s().-]", "", text)
        return f"tel:{number}" if re.fullmatch(r"\+?[0-9]{5,}", number) else ""
    if kind != "link":
        return ""
    if re.fullmatch(r"https?://[^\s/\\]\S*", text, re.IGNORECASE):
        return text
    return f"https://{text}" if re.fullmatch(r"([\w-]+\.)+[a-z]{2,}(/\S*)?", text) else ""


def figure(text: str) -> str:
    """Return the text's result, if it has just one: of two, the wrong one could mislead."""
    found = FIGURE.findall(text)
    return found[0] if len(found) == 1 and len(found[0]) <= 12 else ""


def _item(profile: Profile, entry: ResumeEntry, pictures: list[Asset]) -> OutlineEntry:
    titles, places = profile.of("title", entry.id), profile.of("organisation", entry.id)
    names = places + titles if entry.section == "education" else titles + places
    notes = profile.of("period", entry.id) + profile.of("location", entry.id)
    links = profile.of("link", entry.id)
    placed = names + notes + links
    year = _YEAR.search(profile.text("period", entry.id))
    said = [fact for fact in profile.facts if fact.entry == entry.id and fact not in placed]
    short = list(takewhile(lambda fact: len(fact.text.encode("utf-8")) <= 24, said))
    keywords = short if len(short) > 2 else []
    return OutlineEntry(
        names[0] if names else None,
        names[1:],
        notes,
        links,
        keywords,
        said[len(keywords) :],
        [asset for asset in pictures if asset.entry == entry.id],
        year[0] if year else "",
    )


def _last_month(item: OutlineEntry) -> int:
    periods = [fact.text for fact in item.notes if fact.kind == "period"]
    span = months(periods[0]) if periods else None
    return span[1] if span else int(item.year or 0) * 12


def _role(groups: list[Group], headlines: list[Fact]) -> list[Fact]:
    """Return the latest post, with its dates, lest one that has ended pass for the present."""
    sections = ("work",) if headlines else ("work", "education", "volunteer", "project")
    for section in sections:
        items = [item for group in groups if group.section == section for item in group.items]
        latest = max((item for item in items if item.head), key=_last_month, default=None)
        if latest and latest.head:
            facts = [latest.head, *latest.under, *(f for f in latest.notes if f.kind == "period")]
            said = " ".join(fact.text for fact in headlines).casefold()
            fresh = [fact for fact in facts if fact.text.casefold() not in said]
            return fresh if any(fact.kind != "period" for fact in fresh) else []
    return []


def outline(profile: Profile, *, with_pictures: bool = False) -> Outline:
    pictures = list(profile.assets) if with_pictures else []
    used = {fact.entry for fact in profile.facts}
    entries = {entry.id: entry for entry in profile.entries if entry.id in used}
    groups: dict[str, Group] = {}
    for entry in entries.values():
        heading = entry.heading or SECTION_TITLES[entry.section].say(profile.language)
        fresh = Group(f"{entry.section}-{len(groups) + 1}", entry.section, heading, [])
        groups.setdefault(heading, fresh).items.append(_item(profile, entry, pictures))
    name, headlines = next(iter(profile.of("name")), None), profile.of("headline")
    return Outline(
        name.text if name else Phrase("Home", "首页").say(profile.language),
        name,
        headlines,
        _role(list(groups.values()), headlines),
        [f for f in profile.facts if f.entry not in entries and f not in (name, *headlines)],
        [contact for contact in profile.contacts if contact.public],
        list(groups.values()),
        [asset for asset in pictures if asset.entry not in entries],
    )
