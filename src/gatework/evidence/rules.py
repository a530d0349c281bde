"""Checks that need no model. A rule takes a case and returns its objection, if it has one."""

import re
from collections.abc import Callable

from gatework.evidence.cases import Case, Evidence, Finding
from gatework.evidence.figures import backs, figures, rivals
from gatework.evidence.folding import flatten, fold
from gatework.evidence.negation import dropped_negation
from gatework.evidence.passages import sentences_around
from gatework.evidence.quantities import quantities
from gatework.evidence.quotes import locate
from gatework.evidence.signals import nearest
from gatework.evidence.struck_text import revived
from gatework.text import notation
from gatework.text.normal_form import INDEX, SCRIPT, normal
from gatework.types import Phrase

_EMPTY = Phrase("The claim states nothing.", "这条论断没有内容。")
_NO_QUOTE = Phrase("No quote was given for this claim.", "这条论断没有附引文。")
_NOT_FOUND = Phrase("The quote is not in the source.", "原文中找不到这段引文。")
_CUT = Phrase("The quote leaves out a denial: “{words}”.", "引文截掉了原文的否定：“{words}”。")
_LACKS = Phrase("The source does not give the figure “{ours}”.", "原文中没有“{ours}”这个数。")
_DIFFERS = Phrase(
    "The claim says “{ours}”, but the quoted passage says “{theirs}”.",
    "论断说“{ours}”，所引原文说的却是“{theirs}”。",
)
_STRUCK = Phrase("The source has struck out “{words}”.", "原文已划去“{words}”。")
_OTHER_SIGN = Phrase(
    "The source has these words with another exponent, index or sign.",
    "原文有同样的文字，但指数、下标或符号不同。",
)
_SIGN = re.compile(rf"[\^{INDEX}]{SCRIPT}|[+=<>×÷]")
_SHOWN_CHARS = 80


def objection(case: Case) -> Finding | None:
    """Return the first reason why the claim cannot be supported."""
    return next((finding for rule in _RULES if (finding := rule(case))), None)


def verbatim(case: Case) -> Evidence | None:
    """Return the whole sentences of the source that the claim repeats, if it does."""
    claim = case.claim.claim
    found = case.copied
    if not found:
        return None
    start, end = sentences_around(found)
    text = found.document.text
    # A line that merely wraps is no sentence, and a question asserts nothing.
    wrapped = text[start - 1 : start] == "\n" and text[max(0, start - 2) : start - 1].isalnum()
    sentence = notation.without_last_marks(text[start:end])
    runs_on = sentence[-1:].isalnum() and text[end : end + 2].strip()
    asks = sentence.rstrip("\"'”’」)）").endswith(("?", "？"))
    whole = fold(text[start:end]).text == fold(claim).text
    broken = (wrapped and text[start].islower()) or runs_on
    return found if whole and not broken and not asks else None


def _refuse(reason: Phrase, score: float = 0.1) -> Finding:
    return Finding("unconfirmed", score, reason)


def _says_something(case: Case) -> Finding | None:
    return None if any(map(str.isalnum, case.claim.claim)) else _refuse(_EMPTY, 0)


def _quote_is_there(case: Case) -> Finding | None:
    if case.evidence:
        return None
    if case.claim.quote.strip():
        return _refuse(_NOT_FOUND, 0.2)
    return _refuse(_NO_QUOTE, 0.3) if case.needs_quote else None


def _quote_keeps_its_negation(case: Case) -> Finding | None:
    # A claim that copies part of a sentence is its own quote.
    quoted = case.evidence or case.copied
    words = quoted and dropped_negation(case.claim.claim, quoted)
    return _refuse(_CUT.fill(words=words)) if words else None


def _keeps_off_struck_words(case: Case) -> Finding | None:
    words = not verbatim(case) and revived(case.claim.claim, case.as_written, case.documents)
    if not words:
        return None
    return _refuse(_STRUCK.fill(words=words[:_SHOWN_CHARS] + "…" * (len(words) > _SHOWN_CHARS)))


def _keeps_its_signs(case: Case) -> Finding | None:
    """A copy with x for x² would pass on its wording, in which a sign counts for nothing."""
    claim = case.claim.claim
    near = nearest(case) if case.documents and not case.copied else None
    if not near:
        return None
    both = claim, near.document.text[slice(*sentences_around(near))]
    if all(normal(text).text == text and "^" not in text for text in both):
        return None
    ours, theirs = (_SIGN.sub("", flatten(text).text) for text in both)
    return _refuse(_OTHER_SIGN) if locate(ours, theirs) else None


def _figures_are_the_sources(case: Case) -> Finding | None:
    claim = case.claim.claim
    claimed = quantities(claim)
    if not any(ours.firm for ours in claimed):
        return None
    text = case.evidence.document.text if case.evidence else ""
    start, end = sentences_around(case.evidence) if case.evidence else (0, 0)
    quoted = [each for each in figures(text) if start <= each.start < end]
    unused = [each for each in quoted if not any(backs(each, ours) for ours in claimed)]
    for ours in claimed:
        if not ours.firm or any(backs(each, ours) for each in quoted):
            continue
        words = claim[ours.start : ours.end]
        # A figure from elsewhere in the source may not take the place of the quoted one.
        if rival := next((each for each in unused if rivals(each, ours)), None):
            return _refuse(_DIFFERS.fill(ours=words, theirs=text[rival.start : rival.end]), 0.05)
        if not any(backs(each, ours) for source in case.documents for each in figures(source.text)):
            return _refuse(_LACKS.fill(ours=words))
    return None


_RULES: tuple[Callable[[Case], Finding | None], ...] = (
    _says_something,
    _quote_is_there,
    _quote_keeps_its_negation,
    _keeps_off_struck_words,
    _figures_are_the_sources,
    _keeps_its_signs,
)
