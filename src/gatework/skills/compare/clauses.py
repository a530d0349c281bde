"""A version's clauses and headings as a tree, and the clauses that a reference leads to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from gatework import Phrase

from .cross_references import Address, CrossReference
from .labels import ATTACHED, Label, roman
from .passages import Passage

# A part with one of these words ends every open part that has a later one, or none.
_RANKS = dict.fromkeys(ATTACHED, 0) | {"part": 1, "chapter": 2, "节": 3, "article": 4, "条": 4}
# References may call the others by any word, and a bare "3." answers to them all.
_OWN_SERIES = (*ATTACHED, "part", "chapter")
_LOCAL = ("paragraph", "item", "款")
_CLAUSE = Phrase("Clause {number}", "第 {number} 条")
_PARAGRAPH = Phrase("{clause}, paragraph {number}", "{clause}第 {number} 款")


@dataclass(eq=False)
class Clause:
    """The passages `first` to `last`, under a label, a heading or both.

    One that is `inline` is the item of that number inside a sentence.
    """

    first: int
    last: int
    label: Label | None = None
    title: str = ""
    parent: "Clause | None" = None
    style: tuple[object, ...] = ()
    ordinal: int = 0
    level: int | None = None
    inline: str = ""
    children: list["Clause"] = field(default_factory=list)

    @property
    def word(self) -> str:
        return self.label.word if self.label else ""

    def lineage(self) -> Iterator["Clause"]:
        """Give this clause, and then each one around it."""
        yield self
        if self.parent:
            yield from self.parent.lineage()

    def name(self) -> Phrase:
        """Return what a reader would cite it as: Clause 4.2(a), Schedule 1, 第三条（一）."""
        above = next((one for one in self.lineage() if one.label and one is not self), None)
        if not self.label:
            if above and self.ordinal:
                return _PARAGRAPH.fill(clause=above.name(), number=self.ordinal)
            return above.name() if above else Phrase("", "")
        written = self.label.written.strip().rstrip(".:：、．–—- ")
        dotted = len(self.label.number) > 1
        if above and not dotted and not self.word and above.word not in _OWN_SERIES:
            own = written if written[0] in "(（" else f"({written.rstrip(')）')})"
            return Phrase(above.name().en + own, above.name().zh + own)
        bare = written[0].isdecimal()
        name = _CLAUSE.fill(number=written.rstrip(")）")) if bare else Phrase(written, written)
        if (scope := _scope(self)) and scope is not self:
            return Phrase(f"{scope.name().en}, {name.en}", f"{scope.name().zh}{name.zh}")
        return name


class Clauses:
    """`around[i]` is the innermost clause that holds passage `i`."""

    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages
        self.root = top = Clause(0, len(passages) - 1)
        self.around: list[Clause] = []
        self._numbered: dict[tuple[str, ...], list[Clause]] = defaultdict(list)
        for index, passage in enumerate(passages):
            while passage.opens_line and not passage.labels and top.parent and _is_item(top):
                top = top.parent
            for label in passage.labels:
                top = _open(top, label, passage, index)
                self._numbered[label.number].append(top)
            if passage.level is not None and not passage.labels:
                top = _open_heading(top, passage, index)
            if top.first == index and passage.titles and top is not self.root:
                top.title = passage.text.rstrip(".。:：")
            for one in top.lineage():
                one.last = max(one.last, index)
            self.around.append(top)

    @property
    def has_numbers(self) -> bool:
        return bool(self._numbered)

    def holding(self, index: int) -> Iterator[Clause]:
        """Give all that a reference could call the clause of a passage, from the inside out."""
        for clause in self.around[index].lineage():
            if clause.label:
                yield clause
            if clause.word == "条":
                yield from (
                    one for one in self._paragraphs(clause) if one.first <= index <= one.last
                )

    def targets(self, reference: CrossReference, origin: int) -> list[Clause | None]:
        """Return what a reference in passage `origin` covers, and None for what leads nowhere."""
        found: list[Clause | None] = []
        for addresses in reference.ranges:
            first, last = (self._find(one, self.around[origin]) for one in addresses)
            found.append(first)
            if first and last and first.parent:
                between = (one for one in first.parent.children if one.label)
                found += [
                    one for one in between if first.first < one.first <= one.last < last.first
                ]
            if addresses[0] != addresses[1]:
                found.append(last)
        return found

    def _find(self, address: Address, origin: Clause) -> Clause | None:
        within = self._find(address.within, origin) if address.within else None
        if address.within and not within:
            return None
        steps = [("", part) for part in address.number[1:]] + list(address.steps)
        if not address.number or (address.word == "款" and len(address.number) == 1):
            # "Paragraph (b)" and 第二款 count within the clause that they stand in.
            steps[:0] = [(address.word, part) for part in address.number]
            starts = [within] if within else [one for one in origin.lineage() if one.label]
            return next(filter(None, (self._descend(one, steps) for one in starts)), None)
        # Clause 3.2 may be labelled so, or be the "2." under "3.".
        for size in range(len(address.number), 0, -1):
            if head := self._head(address.word, address.number[:size], origin, within):
                return self._descend(head, steps[size - 1 :])
        return None

    def _head(
        self, word: str, number: tuple[str, ...], origin: Clause, within: Clause | None
    ) -> Clause | None:
        around, start = list(origin.lineage()), within.first if within else 0

        def fits(one: Clause) -> bool:
            if within and within not in list(one.lineage())[1:]:
                return False
            if word in _OWN_SERIES or one.word in _OWN_SERIES:
                return one.word == word
            if not within and _scope(one) not in (None, _scope(origin)):
                return False
            # The "2." of a list inside clause 5 is not clause 2.
            outer = (up for up in one.lineage() if up.label and up not in (one, within))
            nested = any(up.word not in _OWN_SERIES for up in outer if up.first >= start)
            near = word in _LOCAL and one.parent in around
            return bool(one.word or number[1:] or near or not nested)

        def rank(one: Clause) -> tuple[int, ...]:
            beside = one.parent in around
            home = _scope(one) is (_scope(origin) if word in _LOCAL or one.word else None)
            # The last tells a clause from its line in a table of contents.
            return one.word == word, home, one.level is not None, beside, one.last - one.first

        return max(filter(fits, self._numbered.get(number, ())), key=rank, default=None)

    def _descend(self, clause: Clause, steps: list[tuple[str, str]]) -> Clause | None:
        if not steps:
            return clause
        (word, number), below = steps[0], [one for one in clause.children if one.label]
        if word == "款":
            below = [one for one in below if one.label and one.label.written[0] not in "(（"]
            below = below or self._paragraphs(clause)
        found = (one for one in below if number == _last_number(one))
        if child := next(found, None):
            return self._descend(child, steps[1:])
        for index in range(clause.first, clause.last + 1) if not below else ():
            if f"({number})" in self._passages[index].text.lower():
                return Clause(index, index, parent=clause, inline=number)
        return None

    def _paragraphs(self, clause: Clause) -> list[Clause]:
        """The 款 of a Chinese article bear no numbers: each is a paragraph with its items."""
        starts = [
            index
            for index in range(clause.first, clause.last + 1)
            if self._passages[index].opens_line
            and self.around[index] is clause
            and not (index == clause.first and clause.title)
        ]
        ends = [*starts[1:], clause.last + 1]
        return [
            Clause(
                first,
                end - 1,
                parent=clause,
                ordinal=ordinal,
                children=[one for one in clause.children if first <= one.first < end],
            )
            for ordinal, (first, end) in enumerate(zip(starts, ends, strict=False), 1)
        ]


def _last_number(clause: Clause) -> str:
    return clause.label.number[-1] if clause.label else str(clause.ordinal)


def _scope(clause: Clause) -> Clause | None:
    return next((one for one in clause.lineage() if one.word in ATTACHED), None)


def _open(top: Clause, label: Label, passage: Passage, index: int) -> Clause:
    kind, ordinal = _counting(label, top)
    # A list that is numbered like the headings is still inside one of them.
    bare = not label.word and not label.number[1:]
    shape = re.sub(r"[^()（）、]", "", label.written) if bare else ""
    style = (label.word, len(label.number), kind, shape, bare and passage.level is not None)
    new = Clause(index, index, label, style=style, ordinal=ordinal, level=passage.level)
    new.parent = _parent(new, label, list(top.lineage()), titled=passage.titles)
    new.parent.children.append(new)
    return new


def _counting(label: Label, top: Clause) -> tuple[str, int]:
    """Return what a label counts in, and how far it has come."""
    last = label.number[-1]
    if label.word:
        return "", int(last) if last.isdecimal() else ord(last[0])
    if last.isdecimal():
        return "digits" if re.search(r"\d", label.written) else "other", int(last)
    case = "upper" if label.written.isupper() else "lower"
    # (i) is a letter only after (h).
    follows = any(case in one.style and one.ordinal + 1 == ord(last[0]) for one in top.lineage())
    if roman(last) and (last[1:] or not follows):
        return f"{case} roman", roman(last)
    return case, ord(last[0])


def _parent(new: Clause, label: Label, opened: list[Clause], *, titled: bool) -> Clause:
    """Choose among the `opened` clauses, of which the first is the innermost."""
    if label.word in _RANKS:
        rank = _RANKS[label.word]
        return next((one for one in opened if _RANKS.get(one.word, 9) < rank), opened[-1])
    for one in opened if label.number[1:] else ():
        if one.label and one.label.number == label.number[:-1] and _is_head(one):
            return one
    alike = [one for one in opened if one.style == new.style]
    before = [one for one in alike if one.ordinal + 1 == new.ordinal]
    before += [one for one in alike if one.ordinal < new.ordinal]
    # The count starts again after a table of contents, but a list under a title is inside it.
    before += [one for one in alike if one is opened[0] and (titled or not one.title)]
    # A list that starts again lies inside a clause that is numbered alike, but in no other list.
    before += (
        alike
        if label.word or label.number[1:] or alike[1:] or not all(map(_is_head, alike))
        else []
    )
    if before and before[0].parent:
        return before[0].parent
    return opened[0] if new.level is None else _above_heading(opened, new.level)


def _is_head(clause: Clause) -> bool:
    """Whether "3.1" could belong to it. An item of a list inside a clause has no such parts."""
    if clause.word or (clause.label and clause.label.number[1:]):
        return clause.word not in ATTACHED
    outer = [one for one in clause.lineage() if one.label and one is not clause]
    return all(one.word in _OWN_SERIES for one in outer)


def _is_item(clause: Clause) -> bool:
    """Whether it ends with its own paragraph, as (a) does, or the "1." of a list in a clause."""
    if not clause.label or clause.title or clause.level is not None:
        return False
    return not clause.label.is_numbered or not _is_head(clause)


def _above_heading(opened: list[Clause], level: int) -> Clause:
    return next(
        (
            one
            for one in opened
            if (one.word in _OWN_SERIES if one.level is None else one.level < level)
        ),
        opened[-1],
    )


def _open_heading(top: Clause, passage: Passage, index: int) -> Clause:
    parent = _above_heading(list(top.lineage()), passage.level or 0)
    parent.children.append(Clause(index, index, parent=parent, level=passage.level))
    return parent.children[-1]
