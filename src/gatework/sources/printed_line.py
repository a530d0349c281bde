"""A printed line, as the PDF reader and OCR hand it to `running_headers` and `print_layout`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# An aside keeps its place in the order but is never part of a sentence or a heading. A stamp is
# an aside that lies across or beside the page, such as a watermark.
Role = Literal["body", "aside", "stamp"]


@dataclass(frozen=True)
class Line:
    """Lengths are in points, and `baseline` grows up the page. A `full` line reaches the margin.

    `inset` is the share of the page's height between it and the top or the bottom, where known.
    A `filled` line holds a form's value. `pieces` are its reader's numbers for what it was made of.
    A row of a table has its text in `cells` too, each with its line breaks.
    """

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    full: bool = False
    role: Role = "body"
    inset: float = 0.0
    filled: bool = False
    pieces: tuple[int, ...] = ()
    cells: tuple[str, ...] = ()


def body_size(lines: Iterable[Line]) -> float:
    """Return the size that most of the text has."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)
