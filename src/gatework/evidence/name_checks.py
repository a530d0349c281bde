"""A point's names and days of the week, held against its own quote."""

from collections.abc import Iterator

from gatework.evidence.claim_case import Case, Objection
from gatework.evidence.drift.clauses import Word, read
from gatework.evidence.drift.names_and_numbers import is_name
from gatework.evidence.passages import own_sentences
from gatework.evidence.signals import Signals
from gatework.text import language_of
from gatework.types import Phrase

_DIFFERS = Phrase(
    "The claim names “{ours}”, but the quoted passage names “{theirs}”.",
    "论断说的是“{ours}”，所引原文说的却是“{theirs}”。",
)


def objections(case: Case, signals: Signals) -> Iterator[Objection]:
    """A claim may rightly name what its quote calls "the company", so names need a second sign."""
    if not case.evidence:
        return
    claim, source = case.claim.claim, case.evidence.document.text
    quote = own_sentences(case.evidence)
    is_replaced = any(drift.kind == "name" and drift.firm for drift in signals.drifts)
    is_suspect = signals.is_denied or (is_replaced and not signals.entailed)
    sorts = ["place", "capital"] * (is_suspect and language_of(claim) == language_of(quote))
    for sort in ("weekday", *sorts):
        ours, theirs = _only_in(claim, quote, sort, source), _only_in(quote, claim, sort, source)
        if ours and theirs:
            yield Objection(_DIFFERS.fill(ours=ours.text, theirs=theirs.text), "strong")
            return


def _only_in(text: str, other: str, sort: str, source: str) -> Word | None:
    shared = {key for clause in read(other) for key in clause.own.keys}
    names = [
        (word is sentence.words[0], word)
        for own, sentence in read(text)
        for word in own.tagged(sort)
        if (sort == "weekday" or "weekday" not in word.tags)
        and word.key not in shared
        and is_name(word, sentence, source)
    ]
    # A sentence's first word is the least sure to be a name.
    return min(names, key=lambda pair: pair[0])[1] if names else None
