"""Vetoes: faults of a claim or its quote that code can prove. Figures have a file of their own."""

import re
from collections.abc import Callable

from gatework.evidence.claim_case import Case, Evidence
from gatework.evidence.folded_text import flatten, fold
from gatework.evidence.negation import dropped_negation
from gatework.evidence.passages import own_sentences, sentences_around
from gatework.evidence.quotes import locate
from gatework.evidence.signals import nearest
from gatework.evidence.struck_text import STRUCK, revived
from gatework.text import notation
from gatework.text.normal_form import INDEX, SCRIPT, normal
from gatework.types import Phrase

_EMPTY = Phrase("The claim states nothing.", "这条论断没有内容。")
_NO_QUOTE = Phrase("No quote was given for this claim.", "这条论断没有附引文。")
_NOT_FOUND = Phrase("The quote is not in the source.", "原文中找不到这段引文。")
_CUT = Phrase("The quote leaves out a denial: “{words}”.", "引文截掉了原文的否定：“{words}”。")
_OTHER_SIGN = Phrase(
    "The source has these words with another exponent, index or sign.",
    "原文有同样的文字，但指数、下标或符号不同。",
)
_SIGN = re.compile(rf"[\^{INDEX}]{SCRIPT}|=\u0338|[+=<>≤≥×÷☑☒☐]")
_NUMBERING = re.compile(r"(?:\(?\d{1,3}(?:\.\d{1,3})*[.)、]|\(?[a-z]\)|（\d{1,3}）) ?")
_SHOWN_CHARS = 80


def veto(case: Case) -> Phrase | None:
    """Return the first reason why the claim cannot be supported."""
    return next((reason for rule in _RULES if (reason := rule(case))), None)


def verbatim(case: Case) -> Evidence | None:
    """Return the whole sentences of the source that the claim repeats, if it does."""
    claim = case.claim.claim
    found = case.copied
    if not found:
        return None
    start, end = sentences_around(found)
    text = found.document.text
    if numbered := _NUMBERING.fullmatch(text, start, found.start):
        start = numbered.end()
    # A line that merely wraps is no sentence, and a question asserts nothing.
    wrapped = text[start - 1 : start] == "\n" and text[max(0, start - 2) : start - 1].isalnum()
    sentence = notation.without_last_marks(text[start:end])
    runs_on = sentence[-1:].isalnum() and text[end : end + 2].strip()
    asks = sentence.rstrip("\"'”’」)）").endswith(("?", "？"))
    whole = fold(text[start:end]).text == fold(claim).text
    broken = (wrapped and text[start].islower()) or runs_on
    return found if whole and not broken and not asks else None


def _says_something(case: Case) -> Phrase | None:
    return None if any(map(str.isalnum, case.claim.claim)) else _EMPTY


def _quote_is_there(case: Case) -> Phrase | None:
    if case.evidence:
        return None
    if case.claim.quote.strip():
        return _NOT_FOUND
    return _NO_QUOTE if case.needs_quote else None


def _quote_keeps_its_negation(case: Case) -> Phrase | None:
    # A claim that copies part of a sentence is its own quote.
    quoted = case.evidence or case.cited or case.copied
    words = quoted and dropped_negation(case.claim.claim, quoted)
    return _CUT.fill(words=words) if words else None


def _keeps_off_struck_words(case: Case) -> Phrase | None:
    words = not verbatim(case) and revived(case.claim.claim, case.as_written, case.documents)
    if not words:
        return None
    return STRUCK.fill(words=words[:_SHOWN_CHARS] + "…" * (len(words) > _SHOWN_CHARS))


def _keeps_its_signs(case: Case) -> Phrase | None:
    """A copy with x for x² would pass on its wording, in which a sign counts for nothing."""
    claim = case.claim.claim
    near = nearest(case) if case.documents and not case.copied else None
    if not near:
        return None
    both = claim, own_sentences(near)
    if all(normal(text).text == text and not re.search("[\\^≠☑☒☐]", text) for text in both):
        return None
    ours, theirs = (_SIGN.sub("", flatten(text).text) for text in both)
    return _OTHER_SIGN if locate(ours, theirs) else None


_RULES: tuple[Callable[[Case], Phrase | None], ...] = (
    _says_something,
    _quote_is_there,
    _quote_keeps_its_negation,
    _keeps_off_struck_words,
    _keeps_its_signs,
)
