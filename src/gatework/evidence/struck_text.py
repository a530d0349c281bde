"""Claims that rest on words which their source has crossed out."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from gatework.evidence.entailment_premises import closest
from gatework.evidence.negation import NEGATION
from gatework.evidence.opposites import stem
from gatework.text import notation, sentences
from gatework.text.language import HAN
from gatework.text.normal_form import plain, standing
from gatework.text.stopwords import STOP_WORDS
from gatework.types import Document, Phrase

STRUCK = Phrase("The source has struck out “{words}”.", "原文已划去“{words}”。")
_WORD = re.compile(f"[{HAN}]|[^\\W{HAN}]+")
# These are common, and yet a contract turns on them.
_TELLING = frozenset(("not", "all", "some", "only", "may", "must", "can", "will", "should"))
# The share of a claim's words that a sentence has, when the claim is about that sentence.
_LEAST_SHARE = 0.5

_Term = tuple[str, ...]


def revived(claim: str, written: Sequence[Document], read: Sequence[Document]) -> str:
    """Return the struck words that make a sentence fit `claim` better than any that stands.

    `written` are the sources with their struck words, and `read` the same without.
    """
    # Without struck words, the two texts are as long.
    both = zip(written, read, strict=False)
    texts = (whole.text for whole, kept in both if len(whole.text) != len(kept.text))
    edited = [sentence for text in texts for sentence in _edited(text)]
    if not edited:
        return ""
    said = _terms(claim)
    words = {term for term in said if len(term) == 1}
    fits = [
        (len(said & every), struck)
        for every, gone, struck in edited
        if said & gone and len(words & every) >= _LEAST_SHARE * len(words)
    ]
    if not fits:
        return ""
    spans = ((document.text, closest(claim, document.text)) for document in read)
    rivals = (len(said & _terms(text[slice(*span)])) for text, span in spans if span)
    fit, struck = max(fits)
    return struck if fit > max(rivals, default=0) else ""


@lru_cache(maxsize=64)
def _edited(text: str) -> list[tuple[set[_Term], set[_Term], str]]:
    """Return for each sentence with struck words: its terms, those now gone, and the words."""
    found = []
    lines = (line for line in text.split("\n") if "~~" in line)
    for sentence in (line[slice(*span)] for line in lines for span in sentences(line)):
        if spans := notation.struck(sentence):
            every = _terms(sentence.replace("~~", ""))
            words = " … ".join(sentence[a + 2 : b - 2] for a, b in spans)
            found.append((every, every - _terms(standing(sentence).text), words))
    return found


def _terms(text: str) -> set[_Term]:
    """Return the words that say something, alone and in pairs. Every denial is one word."""
    words = list(_words(text))
    return {*((word,) for word in words), *pairwise(words)}


def _words(text: str) -> Iterator[str]:
    for word in _WORD.findall(NEGATION.sub(" not ", plain(text).casefold())):
        if word in _TELLING or word not in STOP_WORDS:
            yield stem(word)
