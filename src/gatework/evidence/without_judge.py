"""All that can be said of one claim without a judge."""

from dataclasses import dataclass

from gatework.evidence import figure_checks, name_checks
from gatework.evidence.claim_case import Case, Evidence, LayerResult, Objection
from gatework.evidence.entailment import Entailment
from gatework.evidence.probability import doubts, weigh
from gatework.evidence.signals import measure, nearest
from gatework.evidence.vetoes import verbatim, veto
from gatework.types import Phrase

_VERBATIM = Phrase("The source says this word for word.", "与原文逐字一致。")


@dataclass(frozen=True)
class Examination:
    """`finding` is the verdict where no judge speaks. `entailed` says that the model took part."""

    case: Case
    passage: Evidence | None
    finding: LayerResult
    objections: list[Objection]
    entailed: bool = False

    @property
    def refusal(self) -> Objection | None:
        return next((one for one in self.objections if one.force != "firm"), None)


def examine(case: Case, entailment: Entailment | None) -> Examination:
    """Blocks while the entailment model reads, which it does only where the rules leave room."""
    is_missing = not case.evidence and (case.needs_quote or case.claim.quote.strip())
    passage = None if is_missing or not case.documents else nearest(case)
    if reason := veto(case):
        return _refused(case, passage, [Objection(reason, "final")])
    if repeated := verbatim(case):
        shown = case.evidence or case.cited or repeated
        return Examination(case, shown, LayerResult("supported", 0.99, _VERBATIM), [])
    objections = list(figure_checks.objections(case, passage))
    if any(objection.force == "final" for objection in objections):
        return _refused(case, passage, objections)
    signals = measure(case, entailment, figure_doubted=bool(objections))
    objections += name_checks.objections(case, signals)
    objections += filter(None, [case.unrelated])
    objections += doubts(signals, explained=bool(objections))
    return Examination(case, passage, weigh(signals, objections), objections, signals.entailed)


def _refused(case: Case, passage: Evidence | None, objections: list[Objection]) -> Examination:
    objections.sort(key=lambda objection: objection.force != "final")
    finding = LayerResult("unconfirmed", 0.05, objections[0].reason)
    return Examination(case, passage, finding, objections)
