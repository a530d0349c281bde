"""Finding a model's quote in its source."""

import re
from collections.abc import Iterator

Span = tuple[int, int]


def places(quote: str, text: str) -> Iterator[Span]:
    """Yield each place that has the quote's characters. Spacing and hyphens may differ."""
    loose = r"\s\-‐‑–—\xad"
    characters = re.sub(f"[{loose}]", "", quote)
    if re.search(r"\w", characters):
        body = f"[{loose}]*".join(map(re.escape, characters))
        # "Java" is not a quote of "JavaScript", nor "5%" of "35%".
        before = r"(?<![A-Za-z0-9])(?<!\d[.,])" if re.match("[A-Za-z0-9]", characters) else ""
        after = r"(?![A-Za-z0-9]|[.,]\d)" if re.match("[A-Za-z0-9]", characters[-1]) else ""
        for match in re.finditer(before + body + after, text):
            yield match.span()


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
