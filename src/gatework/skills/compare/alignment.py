"""The floor that code sets: every passage that differs between two versions, found by rule."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from gatework import Document, Language, Phrase
from gatework.text.normal_form import plain, standing

from .figures_and_obligations import force, kept_clauses, weight
from .findings import Alignment, Change, Shared, Span
from .passage_pairs import ALIKE, Matching, match
from .passages import Passage, passages
from .version_doubts import UNRELATED, reversal
from .word_diff import edits, likeness, shortened

MOST_SHARED = 25
_MOST_PLAIN = 5
_MOST_EDITS = 4
_MOST_MOVES = 5
_LONGEST_RUN = 600
_LEAST_IN_COMMON = 0.1
_WEIGHTS = ("number", "date", "obligation")
# In a heading, these name the subject and state no duty.
_TOPIC = re.compile(r"\b(?:(?:responsibi|liabi)lit(?:y|ies)|obligations?)\b|责任|义务", re.I)
_ADDED = Phrase("Added “{new}”", "新增「{new}」")
_REMOVED = Phrase("Removed “{old}”", "删除「{old}」")
_REPLACED = Phrase("“{old}” became “{new}”", "「{old}」改为「{new}」")
_STRUCK = Phrase("Struck out “{old}”", "划去「{old}」")
_MORE = Phrase("and {count} more", "另有 {count} 处")
_BOTH = Phrase("Both versions say: {words}", "两个版本都写明：{words}")
_MOVED = Phrase(
    "“{words}” is unchanged, but moved from “{old}” to “{new}”. Check that it means the same.",
    "「{words}」文字未变，但从「{old}」移到了「{new}」，请确认含义是否相同。",
)
_MORE_MOVED = Phrase(
    "Other passages that moved to another heading: {count}", "另有 {count} 处内容移到了其他标题下"
)


def align(old: Document, new: Document, language: Language = "en") -> Alignment:
    """Compare two versions, whatever their wrapping, list style, quotation marks and order.

    Quotes are whole sentences cut from the texts. Changed numbers, dates and obligations come
    first, and otherwise the changes follow the new version's order.
    """
    before, after = _Version(old, language), _Version(new, language)
    found = match(before.passages, after.passages)
    warnings = [UNRELATED] if _unrelated(before, after, found) else reversal(old, new)
    return Alignment(
        _changes(before, after, found),
        _shared(before, after, found),
        warnings + _moves(before, after, found),
    )


class _Version:
    def __init__(self, document: Document, language: Language) -> None:
        self.document, self.language = document, language
        self.passages = passages(document)
        marks = sorted(document.marks, key=lambda mark: mark.offset)
        self._offsets = [mark.offset for mark in marks]
        self._breaks = [found.end() for found in re.finditer("\n\n", document.text)]
        self._in_force = [document.marks[:0]]
        for mark in marks:
            others = (other for other in self._in_force[-1] if other.kind != mark.kind)
            self._in_force.append((*others, replace(mark, offset=0)))

    def place(self, offset: int) -> str:
        # Document.place reads all the text and marks before the offset, which is too slow for
        # thousands of changes. It is given only what decides the answer.
        breaks = "\n\n" * bisect_right(self._breaks, offset)
        marks = self._in_force[bisect_right(self._offsets, offset)]
        skeleton = Document("", breaks, self.document.title, marks=marks)
        return skeleton.place(len(breaks), self.language)

    def cut(self, span: Span | None) -> tuple[str, str]:
        return (self.document.text[span[0] : span[1]], self.place(span[0])) if span else ("", "")

    def runs(self, indexes: list[int]) -> Iterator[tuple[int, Span]]:
        """Join neighbours in one paragraph, and a heading with what it heads."""
        run: list[int] = []
        for index in [*indexes, -1]:
            if run and not (index == run[-1] + 1 and self._continues(run[0], index)):
                yield run[0], (self.passages[run[0]].start, self.passages[run[-1]].end)
                run = []
            run.append(index)

    def _continues(self, first: int, index: int) -> bool:
        above, passage = self.passages[index - 1], self.passages[index]
        joined = above.heading or "\n" not in self.document.text[above.end : passage.start]
        return joined and passage.end - self.passages[first].start <= _LONGEST_RUN


def _changes(old: _Version, new: _Version, found: Matching) -> list[Change]:
    partners = found.same | found.changed
    anchors = sorted(partners)
    ordered: list[tuple[float, Change]] = []
    for i, j in found.changed.items():
        was, now = old.passages[i], new.passages[j]
        ordered.append((j, _change(old, new, (was.start, was.end), (now.start, now.end))))
    for i, span in old.runs(found.removed):
        above = bisect_right(anchors, i)
        position = partners[anchors[above - 1]] if above else -1
        ordered.append((position + 0.5, _change(old, new, span, None)))
    ordered += [(j, _change(old, new, None, span)) for j, span in new.runs(found.added)]
    ordered.sort(key=lambda item: (not item[1].weight, item[1].weight == _WEIGHTS[2:], item[0]))
    return [change for _, change in ordered]


def _change(old: _Version, new: _Version, was: Span | None, now: Span | None) -> Change:
    (old_quote, old_place), (new_quote, new_place) = old.cut(was), new.cut(now)
    found = edits(old_quote, new_quote)
    touched = weight(old_quote, [edit[0] for edit in found])
    touched |= weight(new_quote, [edit[1] for edit in found])
    words = [(old_quote[slice(*left)], new_quote[slice(*right)]) for left, right in found]
    return Change(
        "changed" if was and now else "removed" if was else "added",
        _summary(words, new.language),
        old_quote,
        new_quote,
        old_place,
        new_place,
        was,
        now,
        tuple(name for name in _WEIGHTS if name in touched),
    )


def _summary(words: list[tuple[str, str]], language: Language) -> str:
    most = (100 if len(words) == 1 else 50) // (2 if language == "zh" else 1)
    said = [
        _phrase(old, new).say(language, old=shortened(old, most), new=shortened(new, most))
        for old, new in words[:_MOST_EDITS]
    ]
    if len(words) > _MOST_EDITS:
        said.append(_MORE.say(language, count=len(words) - _MOST_EDITS))
    said[1:] = [part[0].lower() + part[1:] for part in said[1:]]
    return Phrase("; ", "；").say(language).join(said)


def _phrase(old: str, new: str) -> Phrase:
    if new == f"~~{old}~~":
        return _STRUCK
    return _REPLACED if old and new else _REMOVED if old else _ADDED


def _shared(old: _Version, new: _Version, found: Matching) -> list[Shared]:
    edited = kept_clauses(
        [old.passages[i] for i in (*found.changed, *found.removed)],
        [new.passages[j] for j in sorted((*found.changed.values(), *found.added))],
    )
    intact = [(new.passages[j].text, new.passages[j]) for j in sorted(set(found.same.values()))]
    ranked: dict[str, tuple[int, Passage]] = {}
    for written, passage in (*edited, *intact):
        words = standing(written).text
        # A line that opens a list says nothing without its items, which may have changed.
        if any(map(str.isalnum, words)) and not words.endswith((":", "：")):
            rank = force(plain(_TOPIC.sub("", words) if passage.heading else words))
            if rank > 1 or not passage.heading:
                ranked.setdefault(words, (rank, passage))
    best = sorted(ranked.items(), key=lambda item: -item[1][0])[:MOST_SHARED]
    # The rules do not know every way to state a condition: finding none, show what stayed.
    best = [item for item in best if item[1][0]] or best[:_MOST_PLAIN]
    return [
        Shared(_BOTH.say(new.language, words=" ".join(words.split())), p.text, new.place(p.start))
        for words, (_, p) in best
    ]


def _unrelated(old: _Version, new: _Version, found: Matching) -> bool:
    pairs = ((old.passages[i], new.passages[j]) for i, j in found.changed.items())
    common = sum(len(old.passages[i].tokens) for i in (*found.same, *found.displaced))
    common += sum(len(a.tokens) for a, b in pairs if likeness(a.tokens, b.tokens) >= ALIKE)
    smaller = min(sum(len(p.tokens) for p in version.passages) for version in (old, new))
    return common < smaller * _LEAST_IN_COMMON


def _moves(old: _Version, new: _Version, found: Matching) -> list[Phrase]:
    moves = [
        _MOVED.fill(
            words=shortened(old.passages[i].text, 100),
            old=shortened(old.passages[old.passages[i].under].text, 60),
            new=shortened(new.passages[new.passages[j].under].text, 60),
        )
        for i, j in sorted(found.displaced.items())[:_MOST_MOVES]
    ]
    more = len(found.displaced) - len(moves)
    return [*moves, _MORE_MOVED.fill(count=more)] if more else moves
