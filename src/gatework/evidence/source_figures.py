"""What a source states, and the ratios that follow from its "from 10 to 20", ready to look up."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise

from gatework.evidence.figure_match import backs, is_year
from gatework.evidence.folded_text import flat_source
from gatework.evidence.per_source import per_source
from gatework.evidence.quantities import Measure, Quantity, finished, unfinished_quantities

_FROM = re.compile(r"\bfrom\b|\bto\b|compared|versus|[从由到至]")


class Figures:
    """A book has tens of thousands, so each is finished only when it is asked for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._plain = flat_source(text)
        self._stated = unfinished_quantities(text, self._plain)

    def within(self, start: int, end: int) -> list[Quantity]:
        """Return those that begin between the two offsets, the ratios last."""
        first, last = (
            bisect_left(self._stated, at, key=lambda one: self._plain.start_of(one.start))
            for at in (start, end)
        )
        stated = self._stated[first:last]
        following = (self._stated[at] for at in range(last, len(self._stated)))
        ratios = self._ratios([*stated, *islice(filter(_is_amount, following), 1)])
        return [*(finished(one, self._plain) for one in stated), *ratios]

    def has(self, claimed: Quantity) -> bool:
        """Tell whether any backs the claimed one."""
        return any(self._groups_backing(claimed)) or any(self._ratios_backing(claimed))

    def backing(self, claimed: Quantity) -> Iterator[Quantity]:
        """Yield those that back it, in order, the ratios last."""
        for at in sorted(at for group in self._groups_backing(claimed) for at in group):
            yield finished(self._stated[at], self._plain)
        yield from self._ratios_backing(claimed)

    def _groups_backing(self, claimed: Quantity) -> Iterator[list[int]]:
        kinds = {reading.kind for reading in claimed.readings}
        for readings, group in self._by_readings.items():
            is_comparable = any(reading.kind in kinds for reading in readings)
            if is_comparable and backs(self._stated[group[0]], claimed):
                yield group

    def _ratios_backing(self, claimed: Quantity) -> Iterator[Quantity]:
        if any(reading.kind == "ratio" for reading in claimed.readings):
            yield from (one for one in self._every_ratio if backs(one, claimed))

    @cached_property
    def _by_readings(self) -> dict[tuple[Measure, ...], list[int]]:
        """Whether a figure backs another depends on its readings alone."""
        groups = defaultdict(list)
        for at, one in enumerate(self._stated):
            groups[one.readings].append(at)
        return groups

    @cached_property
    def _every_ratio(self) -> Sequence[Quantity]:
        return list(self._ratios(self._stated))

    def _ratios(self, stated: Iterable[Quantity]) -> Iterator[Quantity]:
        text = self._text
        for first, second in pairwise(filter(_is_amount, stated)):
            one, other = first.readings[0], second.readings[0]
            if not (one.kind == other.kind != "month" and one.value > 0 and other.value > 0):
                continue
            start, left = self._plain.span(first.start, first.end)
            right, end = self._plain.span(second.start, second.end)
            if right - left < 40 and (near := _FROM.search(text, left, right)):
                if "from" in text[left:right] or near[0] in ("compared", "versus"):
                    one, other = other, one
                yield Quantity(start, end, (Measure("ratio", other.value / one.value),), firm=False)


figures = per_source(Figures)


def _is_amount(quantity: Quantity) -> bool:
    return quantity.firm and not is_year(quantity)
