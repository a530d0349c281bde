"""Whether a point's quote is about the point, and which passage is if it is not."""

from dataclasses import replace

from gatework.evidence.claim_case import Case, Evidence, Objection, find_evidence
from gatework.evidence.entailment import Entailment
from gatework.evidence.entailment_premises import candidates, closest, share_held
from gatework.evidence.passages import own_sentences, sentences_around
from gatework.evidence.quantities import quantities
from gatework.evidence.source_figures import figures
from gatework.text import language_of
from gatework.text.body_sentences import length_in_words
from gatework.text.normal_form import plain
from gatework.types import Phrase

_UNRELATED = Phrase(
    "The quote does not bear this out, and no other passage was found that does.",
    "引文不能支持这条论断，原文其他地方也没有找到依据。",
)
_UNLIKE = Phrase(
    "The quote has hardly any of the claim's words, and may be about something else.",
    "引文与论断几乎没有相同的字词，可能说的是另一件事。",
)
# Shares of a claim's words: what a passage that it restates has, what that must have beyond the
# quote's to take its place, and what a quote about something else may have by chance.
_RESTATED_SHARE = 0.6
_CLEAR_LEAD = 0.3
_CHANCE_SHARE = 0.15
# A shorter claim may share no word with a passage that it restates.
_MIN_WORDS = 6
# The model's log-odds. It also doubts many true claims, but seldom by this much.
_BEARS_OUT = 0.0
_IRRELEVANT = -2.0


def with_right_quote(case: Case, entailment: Entailment | None) -> Case:
    """Return the case with the passage that its claim restates, if its quote is another.

    Where there is none, `unrelated` says what is wrong with the quote.
    """
    if not (quote := case.evidence):
        return case
    claim, own = case.claim.claim, own_sentences(quote)
    better, is_unlike = None, False
    if language_of(claim) == language_of(own):
        held = share_held(claim, own)
        # A row leaves most of its words to the table's head, and other rows are worded alike.
        if held >= _CHANCE_SHARE and _is_in_table(quote):
            return case
        best = quote if held == 1 else _by_wording(case, quote)
        # A quote that says most of it may not borrow the rest, such as a name, from its neighbour.
        if held >= _RESTATED_SHARE and quote.text in best.text:
            return case
        if (share := share_held(claim, best.text)) >= held + _CLEAR_LEAD:
            better = _joined(best, quote)
        if better and share >= _RESTATED_SHARE:
            return replace(case, evidence=better)
        if held >= _CHANCE_SHARE:
            return case
        is_unlike = bool(better or not held) and length_in_words(claim) >= _MIN_WORDS
    if entailment and (inferred := entailment.infer(plain(own), plain(claim))):
        # A quote that contradicts its claim is about the same thing, and stays.
        if max(inferred["entailment"], inferred.get("contradiction", _IRRELEVANT)) > _IRRELEVANT:
            return case
        if better := _by_meaning(claim, quote, entailment):
            return replace(case, evidence=better)
        # Across languages, the model's word is all that there is.
        return replace(case, unrelated=Objection(_UNRELATED, "strong" if is_unlike else "firm"))
    if better := _by_figures(claim, quote) or better:
        return replace(case, evidence=better)
    return replace(case, unrelated=Objection(_UNLIKE, "firm")) if is_unlike else case


def _is_in_table(quote: Evidence) -> bool:
    tables = (block for block in quote.document.blocks if block.kind == "table")
    return any(table.start <= quote.start < table.end for table in tables)


def _by_wording(case: Case, quote: Evidence) -> Evidence:
    claim = case.claim.claim
    if copied := find_evidence(claim, case.documents):
        return Evidence(copied.document, (sentences_around(copied),))
    spans = ((document, closest(claim, document.text)) for document in case.documents)
    others = [Evidence(document, (span,)) for document, span in spans if span]
    return max(others, key=lambda other: share_held(claim, other.text), default=quote)


def _joined(best: Evidence, quote: Evidence) -> Evidence:
    """The sentence before a quote often only names its subject, so the quote stays with it."""
    start, end = sentences_around(quote)
    is_lead_in = best.start < start and not best.document.text[best.end : start].strip(" ")
    if best.document is quote.document and is_lead_in and best.end <= start:
        return Evidence(best.document, ((best.start, end),))
    return best


def _by_meaning(claim: str, quote: Evidence, entailment: Entailment) -> Evidence | None:
    text, found = quote.document.text, []
    for start, end in candidates(claim, text, (quote.start, quote.end)):
        inferred = entailment.infer(plain(text[start:end]), plain(claim))
        if inferred and inferred["entailment"] > _BEARS_OUT:
            found.append((inferred["entailment"], (start, end)))
    return Evidence(quote.document, (max(found)[1],)) if found else None


def _by_figures(claim: str, quote: Evidence) -> Evidence | None:
    """Return the one sentence with all of the claim's figures, if the quote has none to compare."""
    claimed = [each for each in quantities(claim) if each.firm]
    if not claimed or any(each.firm for each in quantities(own_sentences(quote))):
        return None
    document = quote.document
    holders = [
        {
            sentences_around(Evidence(document, ((each.start, each.end),)))
            for each in figures(document.text).backing(ours)
            if each.firm
        }
        for ours in claimed
    ]
    spans = set.intersection(*holders)
    return _joined(Evidence(document, (*spans,)), quote) if len(spans) == 1 else None
