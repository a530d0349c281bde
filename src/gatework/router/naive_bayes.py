"""Naive Bayes: how much a request resembles each set of example requests."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from gatework.router.paths_and_links import MARK
from gatework.text.language import HAN

# A set is padded with average pieces. One of `_SMALL` pieces is believed by half.
_PADDING, _SMALL = 700, 200
_PIECES = (
    rf"[a-z]+|[{HAN}@_]",
    rf"(?=(\b[a-z]+ [a-z]+|[{HAN}]{{2}}))",
    # One end of a word outlasts a typo or an ending.
    r"(?<![a-z])[a-z]{4,5}",
    r"[a-z]{4}\s",
)


def _pieces(text: str) -> list[str]:
    text = re.sub(r"\b\w+_\w+", " _ ", re.sub(rf"\{{path}}|{MARK}", " @ ", text), flags=re.ASCII)
    text = re.sub(rf"[^a-z{HAN}@_ ]", "  ", f"{text.lower()} ")
    return [piece for pattern in _PIECES for piece in re.findall(pattern, text)]


class Counts:
    def __init__(self, examples: Mapping[str, str]) -> None:
        self._own = {name: Counter(_pieces(text)) for name, text in examples.items()}
        self._sizes = {name: own.total() for name, own in self._own.items()}
        self._all = Counter(piece for own in self._own.values() for piece in own.elements())

    def likeness(self, text: str) -> dict[str, float]:
        """Above 0, the text is more like that set than like all of them together."""
        pieces, total = set(_pieces(text)), sum(self._sizes.values())
        usual = {p: _PADDING * self._all[p] / total for p in pieces if p in self._all}
        scores = {}
        for name, own in self._own.items():
            gain = math.fsum(math.log1p(own[p] / usual[p]) for p in usual.keys() & own.keys())
            size = self._sizes[name]
            gain -= len(usual) * math.log1p(size / _PADDING)
            scores[name] = gain / math.sqrt(max(len(pieces), 12)) * size / (size + _SMALL)
        return scores
