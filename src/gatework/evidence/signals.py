"""What can be measured of a claim without a judge: its wording, its drift and its entailment."""

from dataclasses import dataclass
from functools import lru_cache

from gatework.evidence.cases import Case, Evidence
from gatework.evidence.drift import Drift, drifts
from gatework.evidence.entailment import Entailment
from gatework.evidence.overlap import overlap
from gatework.evidence.premises import closest, coverage, premise
from gatework.text import language_of
from gatework.text.normal_form import plain
from gatework.types import Document

_plain_source = lru_cache(maxsize=8)(plain)


@dataclass(frozen=True)
class Signals:
    """`scale` names the fitted weights that apply to `values`.

    A `fragment` copies part of a sentence, and so cannot be told by its wording from the whole.
    """

    scale: str
    values: dict[str, float]
    drifts: list[Drift]
    fragment: bool

    @property
    def entailed(self) -> bool:
        """Whether the entailment model took part."""
        return "entailment" in self.values

    @property
    def firm_drift(self) -> Drift | None:
        return next((drift for drift in self.drifts if drift.firm), None)


def nearest(case: Case) -> Evidence | None:
    """Return the quote, or else the sentences that share most words with the claim."""
    if case.evidence:
        return case.evidence
    document = _document(case)
    span = closest(case.claim.claim, document.text)
    return Evidence(document, (span,)) if span else None


def measure(case: Case, entailment: Entailment | None) -> Signals:
    """Blocks while the entailment model reads."""
    # The model's tokenizer would read 10⁶ as 106.
    claim, text = plain(case.claim.claim), _document(case).text
    quoted = (case.evidence.start, case.evidence.end) if case.evidence else None
    passage = " ".join(plain(text[start:end]) for start, end in premise(claim, text, quoted))
    text = _plain_source(text)
    found = drifts(claim, passage, text)
    values = {
        "firm_drift": float(any(drift.firm for drift in found)),
        "slight_drift": float(any(not drift.firm for drift in found)),
    }
    language: str = language_of(claim)
    if language == language_of(passage):
        values |= overlap(claim, passage, text)
    else:
        language = "across"
    inferred = entailment.infer(passage, claim) if entailment and passage else None
    scale = f"{'entailment' if inferred else 'rules'}-{language}"
    return Signals(scale, values | (inferred or {}), found, case.copied is not None)


def _document(case: Case) -> Document:
    if case.evidence:
        return case.evidence.document
    if len(case.documents) == 1:
        return case.documents[0]
    return max(case.documents, key=lambda document: coverage(case.claim.claim, document.text))
