"""Which passage of one version is which of the other.

A passage has at most one partner, so a repeated sentence that was removed once is left over.
Only passages with the same words are ever `same`; likeness decides nothing but how the rest are
paired. Each passage is held against a bounded number of others.
"""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from .passages import Passage
from .table_rows import moved_rows
from .word_diff import BAR, likeness

ALIKE = 0.55
_ALIKE_IN_PLACE = 0.3
_COMMON = 24
_RARE_PAIRS = 6
_CANDIDATES = 4


@dataclass(frozen=True)
class Matching:
    """Indexes of old passages, with their partners among the new.

    `displaced` have the same words, under another heading that both versions have. `rewrapped`
    are the runs among `same` that were cut into passages at other points.
    """

    same: dict[int, int]
    changed: dict[int, int]
    displaced: dict[int, int]
    removed: list[int]
    added: list[int]
    rewrapped: list[tuple[range, range]]

    def runs(self, *, edited: bool = True) -> list[tuple[range, range]]:
        """Return the passages that have partners side by side, with or without the `edited`."""
        joined = {i for rows, _ in self.rewrapped for i in rows}
        pairs = (self.same | self.displaced | (self.changed if edited else {})).items()
        single = [(range(i, i + 1), range(j, j + 1)) for i, j in pairs if i not in joined]
        return sorted([*single, *self.rewrapped], key=lambda run: run[1].start)


def match(old: list[Passage], new: list[Passage], *, printed: bool = False) -> Matching:
    """Account for every passage of both versions. One may have been read from `printed` pages."""
    board = _Board(old, new)
    board.pair_unique()
    # Before a cell that stands alone is taken for some other line with the same words.
    board.pair_rewrapped(rows_only=True)
    board.pair_equal(lambda side, p: (p.key, side[p.under].key if p.under >= 0 else ""))
    board.spread(lambda i, j: old[i].key == new[j].key)
    board.pair_equal(lambda _, p: p.key)
    board.pair_rewrapped()
    recut = {i for rows, _ in board.rewrapped for i in rows}
    equal = {i: j for i, j in board.partner.items() if i not in recut}
    board.pair_equal(lambda _, p: p.tokens)
    moved = moved_rows(old, new, board.partner, guessed=printed)
    same = {i: j for i, j in board.partner.items() if i not in moved}
    board.pair_alike()
    board.spread(board.fits)
    changed = {i: j for i, j in board.partner.items() if i not in same}
    displaced = board.displaced(equal)
    swapped = board.swapped(displaced)
    return Matching(
        {i: j for i, j in same.items() if i not in displaced},
        changed | swapped,
        {i: j for i, j in displaced.items() if i not in swapped},
        sorted(board.free_old),
        sorted(board.free_new),
        board.rewrapped,
    )


class _Board:
    def __init__(self, old: list[Passage], new: list[Passage]) -> None:
        self.old, self.new = old, new
        self.free_old, self.free_new = set(range(len(old))), set(range(len(new)))
        self.partner: dict[int, int] = {}
        self.rewrapped: list[tuple[range, range]] = []
        self.words = cache(lambda key: key.lower().replace(f"{BAR} ", "").split())

    def free(self, i: int, j: int) -> bool:
        return i in self.free_old and j in self.free_new

    def pair(self, i: int, j: int) -> None:
        self.partner[i] = j
        self.free_old.discard(i)
        self.free_new.discard(j)

    def score(self, i: int, j: int) -> float:
        return likeness(self.words(self.old[i].key), self.words(self.new[j].key))

    def pair_unique(self) -> None:
        before, after = (Counter(p.key for p in side) for side in (self.old, self.new))
        where = {p.key: j for j, p in enumerate(self.new)}
        for i, p in enumerate(self.old):
            if before[p.key] == after[p.key] == 1:
                self.pair(i, where[p.key])
        old, new = self.old, self.new
        self.spread(
            lambda i, j: (
                old[i].key == new[j].key and self.partner.get(old[i].under, -1) == new[j].under
            )
        )

    def pair_equal(self, name: Callable[[list[Passage], Passage], Hashable]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for j in sorted(self.free_new):
            waiting[name(self.new, self.new[j])].append(j)
        for i in sorted(self.free_old):
            if queue := waiting.get(name(self.old, self.old[i])):
                self.pair(i, queue.popleft())

    def spread(self, accept: Callable[[int, int], bool]) -> None:
        """Pair the neighbours of pairs, downwards and then upwards, while they are accepted."""
        for step in (1, -1):
            for row, column in [(-1, -1), *self.partner.items(), (len(self.old), len(self.new))]:
                i, j = row + step, column + step
                while self.free(i, j) and accept(i, j):
                    self.pair(i, j)
                    i, j = i + step, j + step

    def fits(self, i: int, j: int) -> bool:
        """Neighbours of a pair need be less alike, and two words in the same slot not at all."""
        alone = self.partner.get(i - 1, -1) == j - 1 and (
            self.partner.get(i + 1, len(self.new)) == j + 1
        )
        brief = max(len(self.old[i].tokens), len(self.new[j].tokens)) <= _CANDIDATES
        return (alone and brief) or self.score(i, j) >= _ALIKE_IN_PLACE

    def pair_rewrapped(self, *, rows_only: bool = False) -> None:
        """Pair runs that have the same words, but were cut into passages at other points.

        One may be rows and the other text. If both are rows, their cells are compared instead.
        """
        if rows_only and not any(p.cells for p in (*self.old, *self.new)):
            return
        starts = [*_prefixes(self.old, self.free_old, self.new, self.free_new)]
        starts += [(i, j) for j, i in _prefixes(self.new, self.free_new, self.old, self.free_old)]
        for i, j in sorted(starts):
            if not (self.free(i, j) and (ends := self._common_end(i, j))):
                continue
            rows, columns = range(i, ends[0] + 1), range(j, ends[1] + 1)
            tabular = any(self.old[n].cells for n in rows) + any(self.new[n].cells for n in columns)
            if tabular == 1 or not (tabular or rows_only):
                for row in rows:
                    self.pair(row, min(j + row - i, ends[1]))
                self.free_new.difference_update(columns)
                self.rewrapped.append((rows, columns))

    def _common_end(self, i: int, j: int) -> tuple[int, int] | None:
        left, right = self.old[i].tokens, self.new[j].tokens
        while left[: len(right)] == right[: len(left)]:
            left, right = left[len(right) :], right[len(left) :]
            if not left and not right:
                return i, j
            if not left and i + 1 in self.free_old:
                i += 1
                left = self.old[i].tokens
            elif not right and j + 1 in self.free_new:
                j += 1
                right = self.new[j].tokens
            else:
                break
        return None

    def pair_alike(self) -> None:
        """Pair edited passages, best first. Candidates share rare pairs of words, or a place."""
        holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        for j in sorted(self.free_new):
            for words in dict.fromkeys(pairwise(self.new[j].tokens)):
                holders[words].append(j)
        scored, shift = [], 0
        for i, passage in enumerate(self.old):
            if i in self.partner:
                shift = self.partner[i] - i
                continue
            held = (holders.get(words, []) for words in dict.fromkeys(pairwise(passage.tokens)))
            rare = sorted((js for js in held if 0 < len(js) <= _COMMON), key=len)[:_RARE_PAIRS]
            votes = Counter(j for js in rare for j in js)
            for j in {i + shift, *dict(votes.most_common(_CANDIDATES))} & self.free_new:
                if (score := self.score(i, j)) >= ALIKE:
                    # Among look-alikes, the one in the same place is the one that was edited.
                    bonus = 0.15 if j == i + shift else 0
                    scored.append((-score - bonus, abs(j - i - shift), i, j))
        for _, _, i, j in sorted(scored):
            if self.free(i, j):
                self.pair(i, j)

    def displaced(self, equal: dict[int, int]) -> dict[int, int]:
        kept = {j: i for i, j in equal.items()}
        return {
            i: j
            for i, j in equal.items()
            if not self.old[i].heading
            and (was := self.old[i].under) in equal
            and (now := self.new[j].under) in kept
            and self.old[was].key != self.new[now].key
            # If all three keep their order, the formats only disagree on what is a heading.
            and not (equal[was] < j and kept[now] < i and (was < kept[now]) == (equal[was] < now))
        }

    def swapped(self, displaced: dict[int, int]) -> dict[int, int]:
        """Look-alikes that traded headings, such as two plans' prices, have both changed."""
        found: dict[int, int] = {}
        routes: dict[tuple[str, str], deque[int]] = defaultdict(deque)
        for i, j in sorted(displaced.items()):
            was, now = self.old[self.old[i].under].key, self.new[self.new[j].under].key
            back = routes[now, was]
            if back and self.old[back[0]].key != self.old[i].key and self.score(back[0], j) >= 0.5:
                other = back.popleft()
                found |= {other: j, i: displaced[other]}
            else:
                routes[was, now].append(i)
        return found


def _prefixes(
    short: list[Passage], short_free: set[int], long: list[Passage], long_free: set[int]
) -> Iterator[tuple[int, int]]:
    ordered = sorted((long[j].tokens, j) for j in long_free)
    for i in short_free:
        opening = short[i].tokens
        at = bisect_left(ordered, (opening, -1))
        for said, j in ordered[at : at + _COMMON]:
            if said[: len(opening)] != opening:
                break
            yield i, j
