"""What can be measured of a claim without a judge: its wording, its drift and its entailment."""

from dataclasses import dataclass, replace

from gatework.evidence.claim_case import Case, Evidence
from gatework.evidence.drift import Drift, drifts
from gatework.evidence.entailment import Entailment
from gatework.evidence.entailment_premises import closest, coverage, premise
from gatework.evidence.folded_text import normal_source
from gatework.evidence.passages import own_sentences
from gatework.evidence.per_source import SourceText, per_source
from gatework.evidence.word_overlap import overlap
from gatework.text import estimate_tokens, language_of
from gatework.text.normal_form import plain, plain_of
from gatework.types import Document

# The model's log-odds.
_DENIED = -2.0
_SHORT_CLAIM_TOKENS = 35
# The model overlooks these, so where the passage is sure, even a slight one counts.
_OVERSTATED = ("hedge", "attribution", "causation", "condition")


@dataclass(frozen=True)
class Signals:
    """`scale` names the fitted weights that apply to `values`.

    A `fragment` copies part of a sentence, and so cannot be told by its wording from the whole.
    A `quoted` claim came with a quote that is in the source. The model seldom denies a true one
    that is `located`: quoted, or short and read against the whole of its source.
    """

    scale: str
    values: dict[str, float]
    drifts: list[Drift]
    fragment: bool
    quoted: bool
    located: bool

    @property
    def entailed(self) -> bool:
        """Whether the entailment model took part."""
        return "entailment" in self.values

    @property
    def is_denied(self) -> bool:
        """Whether the model is sure that a point does not follow from its quote."""
        return self.quoted and self.values.get("entailment", 0) < _DENIED


def nearest(case: Case) -> Evidence | None:
    """Return the quote, or else the sentences that share most words with the claim."""
    if given := case.evidence or case.cited:
        return given
    document = _document(case)
    span = closest(case.claim.claim, document.text)
    return Evidence(document, (span,)) if span else None


def measure(case: Case, entailment: Entailment | None, *, figure_doubted: bool = False) -> Signals:
    """Blocks while the entailment model reads."""
    # The model's tokenizer would read 10⁶ as 106.
    claim, text = plain(case.claim.claim), _document(case).text
    quoted = (case.evidence.start, case.evidence.end) if case.evidence else None
    spans = premise(claim, text, quoted)
    is_whole = spans == [(0, len(text))]
    located = bool(quoted) or (is_whole and estimate_tokens(claim) < _SHORT_CLAIM_TOKENS)
    passage = " ".join(plain(text[start:end]) for start, end in spans)
    text = _plain_source(text)
    # A point is held against its own quote, lest a like clause elsewhere should clear it.
    found = drifts(claim, plain(own_sentences(case.evidence)) if case.evidence else passage, text)
    if located:
        found = [replace(one, firm=one.firm or one.kind in _OVERSTATED) for one in found]
    values = {
        "firm_drift": float(any(drift.firm for drift in found)),
        "slight_drift": float(any(not drift.firm for drift in found)),
        "figure_doubted": float(figure_doubted),
    }
    language: str = language_of(claim)
    if language == language_of(passage):
        values |= overlap(claim, passage, text)
    else:
        language = "across"
    inferred = entailment.infer(passage, claim) if entailment and passage else None
    scale = f"{'entailment' if inferred else 'rules'}-{language}"
    values |= inferred or {}
    return Signals(scale, values, found, case.copied is not None, bool(quoted), located)


@per_source
def _plain_source(text: str) -> SourceText:
    return SourceText(plain_of(normal_source(text)))


def _document(case: Case) -> Document:
    if given := case.evidence or case.cited:
        return given.document
    if len(case.documents) == 1:
        return case.documents[0]
    return max(case.documents, key=lambda document: coverage(case.claim.claim, document.text))
