"""Finds the texts that match a query, in English or Chinese."""

import math
from collections.abc import Sequence

from gatework.text import words


def rank(query: str, texts: Sequence[str]) -> list[int]:
    """Return the indexes of the texts that share a word with `query`. Rare words count most."""
    import snowballstemmer

    stem = snowballstemmer.stemmer("english").stemWords
    held = [set(stem(words(text))) for text in texts]
    scores: dict[int, float] = {}
    for word in sorted(set(stem(words(query)))):
        # Chinese is held as pairs of characters, which a word of one character never equals.
        lone = len(word) == 1 and not word.isascii()
        hits = [n for n, text in enumerate(texts) if word in (text if lone else held[n])]
        for n in hits:
            scores[n] = scores.get(n, 0) + math.log(1 + len(texts) / len(hits))
    return sorted(scores, key=lambda n: (-scores[n], n))
