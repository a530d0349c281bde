"""Where the rows of one version's table stand in the other, which was read without columns."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from rapidfuzz.distance import Indel

from .findings import Span
from .passages import Passage
from .word_diff import BAR, placed_tokens

_LEAST_FOUND = 0.6
# The alignment keeps a table of this many cells in memory.
_MOST_CELLS = 100_000_000


def flat_rows(
    own: list[Passage], other: list[Passage], kept: list[tuple[range, range]]
) -> list[Span]:
    """Return spans of the `other` text, for the rows of `own` that are in no `kept` pair of runs.

    A row is sought only between the kept passages that stand around it.
    """
    if not any(one.cells for one in own):
        return []
    starts = {run.start: theirs.start for run, theirs in kept}
    stops = {run.stop: theirs.stop for run, theirs in kept}
    settled = {index for run, _ in kept for index in run}
    found: list[Span] = []
    for is_settled, group in groupby(range(len(own)), settled.__contains__):
        gap = list(group)
        rows = [own[index] for index in gap if own[index].cells]
        between = other[stops.get(gap[0], 0) : starts.get(gap[-1] + 1, len(other))]
        if rows and not is_settled and not any(one.cells or one.labels for one in between):
            found += _cut(rows, between)
    # Kept passages that moved can make two gaps share their text.
    apart = all(left[1] <= right[0] for left, right in pairwise(sorted(found)))
    return sorted(found) if apart else []


def _cut(rows: list[Passage], text: list[Passage]) -> Iterator[Span]:
    wanted = [word for row in rows for word in row.tokens]
    words = [
        (word, one.start + start, one.start + end)
        for one in text
        for word, (start, end) in placed_tokens(one.text)
        if word != BAR
    ]
    if len(wanted) * len(words) > _MOST_CELLS:
        return
    steps = Indel.opcodes(wanted, [word for word, _, _ in words])
    equal = [step for step in steps if step.tag == "equal"]
    if sum(step.src_end - step.src_start for step in equal) < _LEAST_FOUND * len(wanted):
        return
    firsts = [step.src_start for step in equal]

    def place(index: int) -> int:
        """Count on from the last words that match, but not past the next ones."""
        at = bisect_right(firsts, index)
        limit = equal[at].dest_start if at < len(equal) else len(words)
        if not at:
            return max(0, limit - (firsts[0] - index))
        return min(limit, equal[at - 1].dest_start + index - firsts[at - 1])

    edges = map(place, accumulate((len(row.tokens) for row in rows), initial=0))
    yield from ((words[a][1], words[b - 1][2]) for a, b in pairwise(edges) if a < b)
