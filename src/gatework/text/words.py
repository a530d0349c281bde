"""The words that carry a text's meaning."""

import re
import unicodedata

from gatework.text.language import HAN
from gatework.text.normal_form import plain

_RUN = re.compile(f"([{HAN}]+)|[^\\W{HAN}]+")


def words(text: str) -> list[str]:
    """Return folded words for comparing texts. Chinese gives overlapping pairs of characters."""
    found: list[str] = []
    for match in _RUN.finditer(unicodedata.normalize("NFKC", plain(text)).casefold()):
        run = match[0]
        found += [run[i : i + 2] for i in range(max(1, len(run) - 1))] if match[1] else [run]
    return found
