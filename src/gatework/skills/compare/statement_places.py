"""Where an agent's statement stands in the two versions, and which differences it accounts for."""

import re
from dataclasses import dataclass
from functools import lru_cache

from gatework import Phrase
from gatework.text import notation, sentences
from gatework.text.normal_form import INDEX, normal

from .comparer import Statement
from .findings import Change, Span
from .rule_diff import Pair
from .word_diff import edits

_MEANINGFUL = re.compile(r"[^\s.,;:。，；：、•-]")
_ALIKE = ("'‘’", '"“”', "-‐‑–—", ",，", ":：", ";；", "(（", ")）")
_CONTEXT_CHARS = 600
_NEEDS = {"added": (False, True), "removed": (True, False)}

_NO_QUOTE = Phrase("A quote that it needs was not given.", "缺少必要的引文。")
_NOT_THERE = Phrase("Its quote is not in the version that it names.", "所指版本中找不到它的引文。")
_IN_BOTH = Phrase("Its quote stands in both versions.", "它的引文在两个版本中都有。")
_ONLY_RENUMBERED = Phrase(
    "It is about a reference that only follows a renumbered clause.",
    "它说的只是随条款重新编号而更新的引用。",
)
_REPOINTED = Phrase(
    "It quotes a reference that now points at another clause, which is listed as a change.",
    "它引用的文字中有交叉引用已指向别的条款，该处已列为变化。",
)

_normal = lru_cache(maxsize=16)(normal)


@dataclass(frozen=True)
class Grounded:
    """A statement whose quotes stand at these spans of `pair`."""

    statement: Statement
    pair: Pair
    old: Span | None
    new: Span | None

    @property
    def old_quote(self) -> str:
        return self.pair.old.text[slice(*self.old)] if self.old else ""

    @property
    def new_quote(self) -> str:
        return self.pair.new.text[slice(*self.new)] if self.new else ""

    @property
    def touched(self) -> list[Change]:
        return self.among(self.pair.changes)

    @property
    def repointed(self) -> list[Change]:
        return [change for change in self.touched if change.repointed]

    def among(self, changes: list[Change]) -> list[Change]:
        return [
            change
            for change in changes
            if _overlap(self.old, change.old_span) or _overlap(self.new, change.new_span)
        ]


def ground(statement: Statement, pairs: list[Pair]) -> Grounded | Phrase:
    """Find a statement's quotes in the versions that they belong to, or say why that fails."""
    kind, old, new = statement.kind, statement.old_quote, statement.new_quote
    needs = (bool(old), bool(new)) if kind == "answer" else _NEEDS.get(kind, (True, True))
    old, new = old * needs[0], new * needs[1]
    if not any(needs) or (bool(old), bool(new)) != needs:
        return _NO_QUOTE
    is_change = kind not in ("shared", "answer")
    reason = _NOT_THERE
    for pair in pairs:
        before = _place(old, pair.old.text, [one.old_span for one in pair.changes if is_change])
        after = _place(new, pair.new.text, [one.new_span for one in pair.changes if is_change])
        if (bool(before), bool(after)) == needs:
            found = Grounded(statement, pair, before, after)
            if kind == "shared" and found.repointed:
                return _REPOINTED
            if not is_change or _differs(found, pairs):
                return found
            renumbered = found.among(pair.renumbered)
            reason = _REPOINTED if found.repointed else _ONLY_RENUMBERED if renumbered else _IN_BOTH
    return reason


# English only: it is the source that a judge reads.
def passages(found: Grounded) -> str:
    """Set both versions' whole sentences side by side, so that no quote can hide a "not"."""
    touched = found.touched
    old = _around(found.pair.old.text, [found.old] if found.old else [c.old_span for c in touched])
    new = _around(found.pair.new.text, [found.new] if found.new else [c.new_span for c in touched])
    # That a passage is absent has been checked for a change, and not for an answer.
    absent = "(not quoted)" if found.statement.kind == "answer" else "(lacks this passage)"
    told = [*found.repointed, *found.among(found.pair.renumbered)]
    notes = "".join(f"\nCross-reference: {one.summary}" for one in told)
    return f"Old version: {old or absent}\nNew version: {new or absent}{notes}"


def covers(explained: list[Grounded], change: Change, pair: Pair) -> bool:
    """Whether every word that differs in `change` stands in some explanation's quote."""
    near = [one for one in explained if one.pair is pair and change in one.touched]
    # No quote shows where a reference leads.
    if not near or change.repointed:
        return False
    found = edits(change.old_quote, change.new_quote)
    sides = (
        (pair.old.text, change.old_span, [old for old, _ in found], [one.old for one in near]),
        (pair.new.text, change.new_span, [new for _, new in found], [one.new for one in near]),
    )
    return all(
        any(_overlap(letter.span(), quote) for quote in quotes)
        for text, passage, spans, quotes in sides
        if passage
        for start, end in spans
        for letter in _MEANINGFUL.finditer(text, passage[0] + start, passage[0] + end)
    )


def find(quote: str, text: str) -> list[Span]:
    """Return each place of `quote`. Case, white space and the style of punctuation may differ.

    Footnote marks and struck words count on neither side.
    """
    said, letters = _normal(text), "".join(normal(quote).text.split())
    if not _MEANINGFUL.search(letters):
        return []
    forms = (next((f"[{one}]" for one in _ALIKE if c in one), re.escape(c)) for c in letters)
    pattern = r"\s*".join(forms)
    # "30 days" is not in "130 days", nor "500" in "2,500", nor "10" in "10^6".
    if letters[0].isascii() and letters[0].isalnum():
        pattern = rf"(?<![a-z0-9μµ^{INDEX}])(?<!\d[.,])(?<!\^-){pattern}"
    if letters[-1].isascii() and letters[-1].isalnum():
        pattern += rf"(?![a-z0-9^{INDEX}]|[.,]\d| ?[×x] ?10\^)"
    return [said.span(*match.span()) for match in re.finditer(pattern, said.text, re.IGNORECASE)]


def _differs(found: Grounded, pairs: list[Pair]) -> bool:
    if found.old and found.new:
        same = found.old_quote.split() == found.new_quote.split()
    else:
        same = any(
            find(found.new_quote, one.old.text) or find(found.old_quote, one.new.text)
            for one in pairs
        )
    return bool(found.touched) and not same


def _place(quote: str, text: str, preferred: list[Span | None]) -> Span | None:
    spans = find(quote, text)
    best = (span for span in spans if any(_overlap(span, other) for other in preferred))
    return next(best, spans[0] if spans else None)


def _around(text: str, spans: list[Span | None]) -> str:
    text = notation.masked(text, notation.struck(text), "\0")
    pieces = []
    for start, end in filter(None, spans):
        offset = max(0, start - _CONTEXT_CHARS)
        nearby = [
            (a + offset, b + offset) for a, b in sentences(text[offset : end + _CONTEXT_CHARS])
        ]
        edges = [edge for one in nearby if _overlap(one, (start, end)) for edge in one]
        pieces += text[min([start, *edges]) : max([end, *edges])].replace("\0", "").split()
    return " ".join(pieces)


def _overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one[0] < other[1] and other[0] < one[1])
