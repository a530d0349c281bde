"""What became of each cross-reference: it leads to the same clauses as before, or it does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from gatework import Phrase

from .clauses import Clause
from .cross_references import CrossReference
from .findings import Span
from .passage_pairs import Matching
from .version_text import VersionText
from .word_diff import shortened, tokens

_LEAST_KEPT = 0.25
_MOST_NAMED = 3
_NAME_CHARS = 40
_UNCHANGED = Phrase("“{new}” is unchanged, but {effect}", "「{new}」文字未变，但{effect}")
_REWRITTEN = Phrase("“{old}” became “{new}”, and {effect}", "「{old}」改为「{new}」，{effect}")
_ELSEWHERE = Phrase(
    "now points at {gained} instead of {lost}", "现在指向{gained}，而非原来的{lost}"
)
_NOWHERE = Phrase(
    "now points at no clause, where it meant {lost}", "所指的条款已不存在，原来指的是{lost}"
)
_WIDER = Phrase("now also covers {gained}", "现在还包括{gained}")
_NARROWER = Phrase("no longer covers {lost}", "不再包括{lost}")
_FOUND = Phrase(
    "now points at {gained}, where it pointed at no clause",
    "现在指向{gained}，而原来没有所指的条款",
)
_QUOTED = Phrase("“{words}”", "「{words}」")
_NOW = Phrase("“{words}” (now {name})", "「{words}」（现为{name}）")
_FOLLOWED = Phrase(
    "“{old}” became “{new}”, and still points at {target}", "「{old}」改为「{new}」，仍指向{target}"
)


@dataclass(frozen=True)
class Outcome:
    """A reference at `old` and `new` of the texts, in the passages `was` and `now`.

    It is `repointed`, or else only its number followed its clause.
    """

    was: int
    now: int
    old: Span
    new: Span
    repointed: bool
    summary: Phrase


class References:
    """The references of matched passages. One that cannot be followed is left to the word diff."""

    def __init__(self, old: VersionText, new: VersionText, found: Matching) -> None:
        self._old, self._new = old, new
        self._forward = found.same | found.changed | found.displaced
        self._backward = {j: i for i, j in self._forward.items()}
        self._same = cache(self._are_same)
        self.unchecked = False
        self.outcomes = [one for run in found.runs() for one in self._outcomes(*run)]

    def _outcomes(self, rows: range, columns: range) -> Iterator[Outcome]:
        before = [(i, one) for i in rows for one in self._old.passages[i].references]
        after = [(j, one) for j in columns for one in self._new.passages[j].references]
        if len(before) != len(after):
            # One was added or removed. The others are known by their clauses, or their numbers.
            pairs = [(a, b) for a in before for b in after if self._corresponds(a, b)]
            pairs += [
                (a, b)
                for a in before
                for b in after
                if a[1].ranges == b[1].ranges and not any(a is c or b is d for c, d in pairs)
            ]
        else:
            pairs = list(zip(before, after, strict=True))
        for (i, was), (j, now) in pairs:
            if outcome := self._outcome(i, was, j, now):
                yield outcome

    def _corresponds(
        self, was: tuple[int, CrossReference], now: tuple[int, CrossReference]
    ) -> bool:
        meant, means = (
            self._old.clauses.targets(was[1], was[0]),
            self._new.clauses.targets(now[1], now[0]),
        )
        return any(self._same(a, b) for a in meant if a for b in means if b)

    def _outcome(self, i: int, was: CrossReference, j: int, now: CrossReference) -> Outcome | None:
        old, new = self._old, self._new
        meant, means = old.clauses.targets(was, i), new.clauses.targets(now, j)
        before, after = list(filter(None, meant)), list(filter(None, means))
        if not before and not after:
            return None
        if self._numbers_lost(before, after):
            self.unchecked = True
            return None
        lost = [a for a in before if not any(self._same(a, b) for b in after)]
        gained = [b for b in after if not any(self._same(a, b) for a in before)]
        spans = [
            (passage.start + one.start, passage.start + one.end)
            for passage, one in ((old.passages[i], was), (new.passages[j], now))
        ]
        words = {"old": old.cut(spans[0])[0], "new": new.cut(spans[1])[0]}
        unchanged = tokens(words["old"]) == tokens(words["new"])
        if not lost and not gained:
            # Of a list that leads partly nowhere, that part cannot be vouched for.
            if unchanged or None in meant or None in means:
                return None
            summary = _FOLLOWED.fill(target=_listed([_quoted(new, b) for b in after]), **words)
            return Outcome(i, j, spans[0], spans[1], False, summary)
        if lost:
            effect = _ELSEWHERE if gained else _NARROWER if after else _NOWHERE
        else:
            effect = _WIDER if before else _FOUND
        effect = effect.fill(
            lost=_listed([self._whereabouts(a) for a in lost]),
            gained=_listed([_quoted(new, b) for b in gained]),
        )
        summary = (_UNCHANGED if unchanged else _REWRITTEN).fill(effect=effect, **words)
        return Outcome(i, j, spans[0], spans[1], True, summary)

    def _numbers_lost(self, before: list[Clause], after: list[Clause]) -> bool:
        """Some formats draw their numbers, so that a clause is read without one."""
        if not self._new.clauses.has_numbers:
            return any(one.first in self._forward for one in before)
        if not self._old.clauses.has_numbers:
            return any(one.first in self._backward for one in after)
        return False

    def _are_same(self, was: Clause, now: Clause) -> bool:
        """Whether most of what the two have from the other version, they have from each other."""
        if was.inline and now.inline and was.inline != now.inline:
            return False
        kept, left, size = _shares(self._old, was, self._forward, now)
        _, joined, new_size = _shares(self._new, now, self._backward, was)
        if was.title and self._old.passages[was.first].key == self._new.passages[now.first].key:
            return kept >= min(left, joined)
        return kept >= max(left, joined, _LEAST_KEPT * min(size, new_size))

    def _whereabouts(self, was: Clause) -> Phrase:
        partners = (self._forward.get(i) for i in range(was.first, was.last + 1))
        j = next((j for j in partners if j is not None), None)
        for now in self._new.clauses.holding(j) if j is not None else ():
            if bool(now.label) == bool(was.label) and self._same(was, now):
                return _NOW.fill(words=_words(self._old, was), name=now.name())
        return _quoted(self._old, was)


def _shares(
    version: VersionText, clause: Clause, partners: dict[int, int], other: Clause
) -> tuple[int, int, int]:
    """Count a clause's words that stand in `other`, that stand elsewhere, and that it has."""
    inside = outside = size = 0
    for index in range(clause.first, clause.last + 1):
        words = len(version.passages[index].tokens)
        size += words
        if index in partners and other.first <= partners[index] <= other.last:
            inside += words
        elif index in partners:
            outside += words
    return inside, outside, size


def _words(version: VersionText, clause: Clause) -> str:
    text = version.passages[clause.first].text
    if clause.inline:
        text = text[text.lower().index(f"({clause.inline})") :]
    return shortened(clause.title or text, _NAME_CHARS).rstrip(".;:。；：")


def _quoted(version: VersionText, clause: Clause) -> Phrase:
    return _QUOTED.fill(words=_words(version, clause))


def _listed(names: list[Phrase]) -> Phrase:
    shown = [*names[:_MOST_NAMED], *[Phrase("…", "…")] * bool(names[_MOST_NAMED:])]
    return Phrase(", ".join(one.en for one in shown), "、".join(one.zh for one in shown))
