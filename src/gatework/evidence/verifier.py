"""The layers' findings, made into one verdict for each claim."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from gatework.evidence.cases import Case, Evidence, Finding, find_evidence
from gatework.evidence.entailment import Entailment
from gatework.evidence.judging import Judge, Judgement, consult
from gatework.evidence.rules import objection, verbatim
from gatework.evidence.scoring import conflicts, probability, weigh
from gatework.evidence.signals import Signals, measure, nearest
from gatework.text.normal_form import standing
from gatework.types import Claim, Document, Language, Phrase, Refused, Verdict, VerdictName

# What a judge's word adds to the log-odds. Judges differ, so this is set rather than fitted.
_JUDGED: dict[VerdictName, tuple[float, Phrase]] = {
    "supported": (2.0, Phrase("The source says this.", "原文支持这条论断。")),
    "unconfirmed": (
        -1.5,
        Phrase("The source does not establish this.", "原文不足以证实这条论断。"),
    ),
    "contradicted": (-3.0, Phrase("The source says otherwise.", "原文与这条论断相矛盾。")),
}
_UNDECIDED = 0.4
_VERBATIM = Phrase("The source says this word for word.", "与原文逐字一致。")
_INVENTED = Phrase(
    "The judge agreed, but the passage that it quoted is not in the source.",
    "核查模型表示支持，但它引用的话在原文中找不到。",
)
_OUTVOTED = Phrase(
    "The judge agreed, but a rule and the entailment model both see a conflict. {drift}",
    "核查模型表示支持，但规则和蕴含模型都发现了冲突。{drift}",
)
_BOTH = Phrase("{first} {second}", "{first}{second}")

_standing = lru_cache(maxsize=64)(standing)


async def verify(
    claims: Sequence[Claim],
    documents: Sequence[Document],
    *,
    judge: Judge | None = None,
    judge_tokens: int = 24000,
    entailment: Entailment | None = None,
    language: Language = "en",
    require_quote: bool = False,
) -> list[Verdict]:
    """Return a verdict for each claim, in order. What a rule refuses, no judge can support.

    The judge is called once if the sources fit `judge_tokens`, and otherwise with the passages
    that bear on each claim. If it fails, its claims are `unconfirmed`; `Halt` and `Waiting` pass
    through. The entailment model reads only the claims that the rules leave open. No layer is
    shown struck words, though a verdict quotes its passage with them.
    """
    claims = _numbered(claims)
    read = [replace(document, text=_standing(document.text).text) for document in documents]
    cases = [
        Case(
            replace(claim, claim=standing(claim.claim).text),
            read,
            find_evidence(claim.quote, read),
            require_quote,
            documents,
        )
        for claim in claims
    ]
    answers = await consult(judge, cases, judge_tokens) if judge and cases else {}
    verdicts = [
        await asyncio.to_thread(_decide, case, answers.get(case.claim.id), entailment, language)
        for case in cases
    ]
    return [replace(v, claim=claim.claim) for v, claim in zip(verdicts, claims, strict=True)]


def _numbered(claims: Sequence[Claim]) -> list[Claim]:
    numbered = [replace(claim, id=claim.id or str(n)) for n, claim in enumerate(claims, 1)]
    for key, count in Counter(claim.id for claim in numbered).items():
        if count > 1:
            raise Refused(f"{count} claims have the id {key!r}. Give each its own id, or none.")
    return numbered


def _decide(
    case: Case, answer: Judgement | Phrase | None, entailment: Entailment | None, language: Language
) -> Verdict:
    """`answer` is the judge's, or why it gave none, or None without a judge."""
    refusal = objection(case)
    if isinstance(answer, Judgement) and not case.evidence and not case.claim.quote.strip():
        # The judge's evidence faces the same rules as a writer's.
        case = replace(case, evidence=find_evidence(answer.quote, case.documents))
        if answer.verdict == "supported" and not refusal:
            invented = answer.quote.strip() and not case.evidence
            refusal = Finding("unconfirmed", 0.3, _INVENTED) if invented else objection(case)
    shown = case.evidence
    if not (shown or case.needs_quote or case.claim.quote.strip()) and case.documents:
        shown = nearest(case)
    layers: tuple[str, ...] = ("rules",)
    if refusal:
        finding = refusal
        if isinstance(answer, Judgement) and answer.verdict == "contradicted":
            finding, layers = _judged(answer, refusal), ("rules", "judge")
            finding = replace(
                finding, reason=_BOTH.fill(first=refusal.reason, second=finding.reason)
            )
    elif isinstance(answer, Phrase):
        finding, layers = Finding("unconfirmed", _UNDECIDED, answer), ("judge",)
    elif repeated := verbatim(case):
        finding, shown = Finding("supported", 0.99, _VERBATIM), case.evidence or repeated
        if answer:
            finding, layers = _judged(answer, finding), ("rules", "judge")
    else:
        finding, layers = _weighed(measure(case, entailment), answer)
    return _verdict(case, finding, shown and _as_written(shown, case), layers, language)


def _as_written(shown: Evidence, case: Case) -> Evidence:
    both = zip(case.documents, case.as_written, strict=True)
    document = next(written for read, written in both if read is shown.document)
    return Evidence(document, (_standing(document.text).span(shown.start, shown.end),))


def _weighed(signals: Signals, answer: Judgement | None) -> tuple[Finding, tuple[str, ...]]:
    finding = weigh(signals)
    layers = ("rules", "entailment") if signals.entailed else ("rules",)
    if answer is None:
        return finding, layers
    if answer.verdict == "supported" and signals.firm_drift and conflicts(signals):
        reason = _OUTVOTED.fill(drift=signals.firm_drift.reason)
        return Finding("unconfirmed", min(finding.score, _UNDECIDED), reason), layers
    return _judged(answer, finding), (*layers, "judge")


def _judged(answer: Judgement, before: Finding) -> Finding:
    """The judge decides the side of 0.5; the other layers say how far from it."""
    shift, reason = _JUDGED[answer.verdict]
    if given := answer.reason.strip():
        reason = Phrase(given, given)
    prior = min(max(before.score, 0.06), 0.94)
    score = probability(shift + math.log(prior / (1 - prior)) / 2)
    return Finding(answer.verdict, score, reason)


def _verdict(
    case: Case,
    finding: Finding,
    shown: Evidence | None,
    layers: tuple[str, ...],
    language: Language,
) -> Verdict:
    only = case.documents[0] if len(case.documents) == 1 else None
    document = shown.document if shown else only
    return Verdict(
        id=case.claim.id,
        claim=case.claim.claim,
        verdict=finding.verdict,
        score=round(finding.score, 4),
        quote=shown.text if shown else "",
        reason=finding.reason.say(language),
        source=document.location if document else "",
        start=shown.start if shown else None,
        end=shown.end if shown else None,
        place=shown.document.place(shown.start, language) if shown else "",
        layers=layers,
        origin=document.origin if document else "text",
    )
