"""Decides, with no model, whether some words only repeat the facts."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from ..profile import Fact, Profile
from . import vocabulary as known

Tokens: TypeAlias = tuple[str, ...]

HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W\d_{HAN}]"
_TOKEN = re.compile(
    rf"[{HAN}]|\d+(?:[.,]\d+)*|{_LETTER}(?:{_LETTER}|\d)*[+#]*|[%$€£¥]|(?<=[\d%万亿千])\+|[~≈<](?=\d)"
)
_SENTENCE_END = re.compile(r"[;。!?\n]|\.\s")
_CLAUSE_END = re.compile(r"[,:、()|·•/—–]|\s-\s")
_COMPANY = re.compile(r"(?:\b(?:inc|co|ltd|llc|gmbh|corp)\b\W*)+$|(?:股份)?有限公司$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MONTH = re.compile(r"(?<=\d{4})\s*(?:[-./]\d\d?(?!\d))+|年\s*\d\d?\s*月")
_MONTH_NAME = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|\b\d\d?/")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def tokens(text: str) -> Tokens:
    """Return words, figures and their signs. A Chinese character is one token."""
    return tuple(_TOKEN.findall(fold(text)))


@cache
def phrases(listed: frozenset[str]) -> frozenset[Tokens]:
    return frozenset(tokens(entry) or (entry,) for entry in listed)


def places(part: Tokens, whole: Tokens) -> Iterator[int]:
    return (n for n, one in enumerate(whole) if one == part[0] and whole[n : n + len(part)] == part)


def holds(whole: Tokens, part: Tokens) -> bool:
    return bool(part) and next(places(part, whole), None) is not None


def mentions(said: Tokens, listed: frozenset[str]) -> bool:
    return any(holds(said, phrase) for phrase in phrases(listed))


def figures(text: str) -> set[str]:
    """Return the numbers in `text`. A date such as 2021.03 is a year and a month."""
    plain = re.sub(r"(?<=\d),(?=\d{3})", "", fold(text))
    plain = re.sub(r"\b((?:19|20)\d\d)\.(\d\d?)\b\.?", r"\1 \2 ", plain)
    return {number.lstrip("0") or "0" for number in re.findall(r"\d+(?:\.\d+)?", plain)}


def bare_link(link: str) -> str:
    return re.sub(r"^(?:mailto:|(?:https?:)?//)?(?:www\.)?", "", fold(link).strip()).rstrip("/")


def _reach(said: Tokens, parts: set[Tokens] | frozenset[Tokens]) -> list[int]:
    """Return the lengths of the beginnings of `said` that are made of `parts` alone."""
    ends, longest = [0], max(map(len, parts), default=1)
    for end in range(1, len(said) + 1):
        if any(said[start:end] in parts for start in ends[-longest:] if end - start <= longest):
            ends.append(end)
    return ends


def _made_of(said: Tokens, parts: set[Tokens] | frozenset[Tokens]) -> bool:
    return _reach(said, parts)[-1] == len(said)


@dataclass(frozen=True)
class _Wording:
    """A fact's tokens, with the positions at which its sentences and clauses begin and end."""

    fact: Fact
    said: Tokens
    sentences: tuple[int, ...]
    clauses: tuple[int, ...]
    brackets: tuple[int, ...]

    @classmethod
    def of(cls, fact: Fact, text: str) -> "_Wording":
        text = fold(text)
        found = list(_TOKEN.finditer(text))
        gaps = {n: text[found[n - 1].end() : found[n].start()] for n in range(1, len(found))}
        sentences = {0, len(found)} | {n for n in gaps if _SENTENCE_END.search(gaps[n])}
        clauses = sentences | {n for n in gaps if _CLAUSE_END.search(gaps[n])}
        brackets = tuple(n for n in gaps if "(" in gaps[n])
        return cls(fact, tokens(text), tuple(sorted(sentences)), tuple(sorted(clauses)), brackets)

    def faithful(self, start: int, end: int) -> bool:
        """Say whether this cut still means what it meant in the fact."""
        said = self.said
        opening = max(n for n in self.sentences if n <= start)
        closing, *later = (n for n in self.clauses if n >= end)
        following = said[closing : later[0]] if later else ()
        afterthought = any(following[: len(p)] == p for p in phrases(known.AFTERTHOUGHTS))
        if afterthought or (closing in self.brackets and mentions(following, known.QUALIFIERS)):
            return False
        if mentions((*said[opening:start], "", *said[end:closing]), known.QUALIFIERS):
            return False
        if start in self.clauses and end == closing:
            return True
        if self.fact.kind == "name":
            return True
        if self.fact.kind == "organisation":
            return False
        last = said[end - 1]
        lost_unit = end < closing and (
            said[end] in "%+万亿" or (last[0].isdigit() and not _YEAR.fullmatch(last))
        )
        lost_currency = start > 0 and said[start - 1] in "$€£¥"
        return not (lost_unit or lost_currency or (end - start == 1 and len(last) == 1))

    def whole_clauses(self) -> Iterator[Tokens]:
        for start in self.clauses:
            for end in self.clauses:
                if start < end and self.faithful(start, end):
                    yield self.said[start:end]


def _spellings(fact: Fact) -> Iterator[str]:
    yield fact.text
    if fact.kind == "organisation":
        yield _COMPANY.sub("", fold(fact.text))
    if fact.kind == "link":
        yield bare_link(fact.text)
    if fact.kind == "period":
        yield _MONTH_NAME.sub("", _MONTH.sub("", fold(fact.text)))


class Facts:
    """A profile, indexed by its words."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.public = [contact.text for contact in profile.contacts if contact.public]
        headings = [entry.heading for entry in profile.entries]
        self.texts = [*(fact.text for fact in profile.facts), *self.public, *headings]
        self.said = tuple(token for text in self.texts for token in (*tokens(text), ""))
        self.figures = {number for text in self.texts for number in figures(text)}
        self._wordings = [_Wording.of(f, text) for f in profile.facts for text in _spellings(f)]

        self.name = tokens(profile.text("name"))
        self._anywhere = {self.name, *phrases(known.PLAIN)}
        for text in self.public:
            link = bare_link(text)
            host = link.split("/")[0]
            self._anywhere |= {tokens(text), tokens(link)}
            if "." in host and "@" not in host:
                self._anywhere |= {tokens(host), tokens(host.split(".")[-2])}
        self._labels = self._anywhere | {tokens(heading) for heading in headings}
        self._labels.update(*map(phrases, known.SECTIONS.values()))
        initials = "".join(word[0] for word in self.name)
        self._monograms = {tokens(initials), tuple(initials), self.name[:1]}

        self._joinable = {entry.id: {tokens(entry.heading), ("at",)} for entry in profile.entries}
        for entry in profile.entries:
            self._joinable[entry.id] |= phrases(known.SECTIONS[entry.section])
        for one in self._wordings:
            self._joinable.setdefault(one.fact.entry, set()).update(one.whole_clauses())
        for parts in self._joinable.values():
            parts.update(self._anywhere)

    def _cuts(self, said: Tokens) -> Iterable[tuple[Fact, bool]]:
        for one in self._wordings:
            for start in places(said, one.said):
                yield one.fact, one.faithful(start, start + len(said))

    def owners(self, said: Tokens) -> set[str]:
        """Return the entries of which `said` is a faithful piece, or several facts joined."""
        if not said:
            return set()
        pieces = {fact.entry for fact, faithful in self._cuts(said) if faithful}
        return pieces | {entry for entry, parts in self._joinable.items() if _made_of(said, parts)}

    def cut_from(self, said: Tokens) -> Fact | None:
        """Return a fact that holds these words, and says less than they do alone."""
        return next((fact for fact, faithful in self._cuts(said) if not faithful), None)

    def is_label(self, said: Tokens) -> bool:
        return said in self._monograms or _made_of(said, self._labels | {("and",), ("与",)})

    def repeats(self, said: Tokens) -> bool:
        return self.is_label(said) or bool(self.owners(said))

    def asserts_nothing(self, said: Tokens) -> bool:
        """Say whether a heading is neutral words around at most one piece of a fact."""
        neutral = self._labels | phrases(known.NEUTRAL)
        if sum(0.5 if re.match(f"[{HAN}]", token) else 1 for token in said) > 8:
            return False
        personal = mentions(said, frozenset({"i", "my", "我"}))
        for start in _reach(said, neutral):
            if start == len(said):
                # "I have awards" is a statement, though each of its words is harmless.
                earned = known.SECTIONS["award"] | known.SECTIONS["publication"]
                return not ((personal and mentions(said, earned)) or "top" in said[:-1])
        for start in _reach(said, neutral):
            for end in range(start + 1, len(said) + 1):
                piece, around = said[start:end], (*said[:start], "", *said[end:])
                if (
                    _made_of(said[end:], neutral)
                    and not mentions(around, _VERBS)
                    and not mentions(said, known.BOASTS)
                    and not figures(" ".join(piece))
                    and self.owners(piece)
                ):
                    return True
        return False


# Harmless in "Things I built", but a claim in "Built Kafka".
_VERBS = frozenset({"i", "built", "build", "made", "make", "worked", "studied", "awards", "做"})
