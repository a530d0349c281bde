"""The layers' findings, made into one verdict for each claim.

No objection is lost. It refuses the claim, or else it stays on the verdict as a doubt.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from gatework.evidence.claim_case import Case, Evidence, LayerResult, Objection, find_evidence
from gatework.evidence.entailment import Entailment
from gatework.evidence.judge import Answers, Judge, Judgement, JudgeRound, consult
from gatework.evidence.per_source import SourceText
from gatework.evidence.probability import probability
from gatework.evidence.quote_check import with_right_quote
from gatework.evidence.without_judge import Examination, examine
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
_INVENTED = Phrase(
    "The judge agreed, but the passage that it quoted is not in the source.",
    "核查模型表示支持，但它引用的话在原文中找不到。",
)
_QUESTION = Phrase(
    "{doubts} Does the source, on this very point, say what the claim says?",
    "{doubts}就这一点而言，原文的意思是否与论断相同？",
)
_BOTH = Phrase("{first} {second}", "{first}{second}")
_SAME_ID = Phrase(
    "{count} claims have the id {id!r}. Give each its own id, or none.",
    "有 {count} 条论断的 id 都是 {id!r}。请给每条论断不同的 id，或都不指定。",
)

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

    The judge reads the sources if they fit `judge_tokens`, and otherwise the passages that bear
    on each claim. What it passes although another layer has a doubt, it is asked about again, in
    a fresh conversation. If it fails, `JudgeFailed` is raised. No layer is shown struck words,
    though a verdict quotes its passage with them.
    """
    claims = _numbered(claims)
    read = [replace(document, text=_to_read(document.text)) for document in documents]

    def case_of(claim: Claim) -> Case:
        said = replace(claim, claim=standing(claim.claim).text)
        case = Case(said, read, find_evidence(claim.quote, read), require_quote, documents)
        return with_right_quote(case, entailment)

    # A claim at a time, so that an interruption need not wait for them all.
    cases = [await asyncio.to_thread(case_of, claim) for claim in claims]
    first = await consult(JudgeRound(judge), cases, judge_tokens) if judge and cases else {}
    examined = [
        await asyncio.to_thread(_examined, case, first.get(case.claim.id), entailment)
        for case in cases
    ]
    doubted = [one for one in examined if _is_passed_in_doubt(one, first)]
    second: Answers = {}
    if judge and doubted:
        questions = {one.case.claim.id: _question(one, language) for one in doubted}
        judge_round = JudgeRound(judge, questions)
        second = await consult(judge_round, [one.case for one in doubted], judge_tokens)
        examined = [
            await asyncio.to_thread(_requoted, one, second.get(one.case.claim.id), entailment)
            for one in examined
        ]
    return [
        replace(
            _verdict(one, first.get(claim.id), second.get(claim.id), language), claim=claim.claim
        )
        for claim, one in zip(claims, examined, strict=True)
    ]


# A source is often checked again soon, as for a note's next part.
@lru_cache(maxsize=16)
def _to_read(text: str) -> SourceText:
    return SourceText(_standing(text).text)


def _numbered(claims: Sequence[Claim]) -> list[Claim]:
    numbered = [replace(claim, id=claim.id or str(n)) for n, claim in enumerate(claims, 1)]
    for key, count in Counter(claim.id for claim in numbered).items():
        if count > 1:
            raise Refused(_SAME_ID.fill(count=count, id=key))
    return numbered


def _examined(
    case: Case, answer: Judgement | Phrase | None, entailment: Entailment | None
) -> Examination:
    """Examine a claim at its own quote or, if it has none, at the one that the judge gave."""
    is_unquoted = not (case.evidence or case.needs_quote or case.claim.quote.strip())
    if not (is_unquoted and isinstance(answer, Judgement) and answer.quote.strip()):
        return examine(case, entailment)
    found = examine(replace(case, cited=find_evidence(answer.quote, case.documents)), entailment)
    if answer.verdict == "supported" and not found.case.cited:
        return replace(found, objections=[*found.objections, Objection(_INVENTED, "final")])
    return found


def _requoted(
    found: Examination, answer: Judgement | Phrase | None, entailment: Entailment | None
) -> Examination:
    """Where a quote seems to be about something else, the judge may know the right one."""
    case = found.case
    if case.unrelated and isinstance(answer, Judgement):
        given = find_evidence(answer.quote, case.documents)
        if given and given != case.evidence:
            case = replace(case, evidence=given, unrelated=None)
            return examine(with_right_quote(case, entailment), entailment)
    return found


def _is_passed_in_doubt(found: Examination, answers: Answers) -> bool:
    answer = answers.get(found.case.claim.id)
    is_passed = isinstance(answer, Judgement) and answer.verdict == "supported"
    return is_passed and bool(found.objections) and not found.refusal


def _question(found: Examination, language: Language) -> str:
    doubts = " ".join(objection.reason.say(language) for objection in found.objections)
    return _QUESTION.say(language, doubts=doubts)


def _verdict(
    found: Examination,
    first: Judgement | Phrase | None,
    second: Judgement | Phrase | None,
    language: Language,
) -> Verdict:
    # A second look that says no stands in the place of the first.
    answer = second if isinstance(second, Judgement) and second.verdict != "supported" else first
    finding, layers = _decided(found, answer)
    doubts = [objection.reason for objection in found.objections]
    if isinstance(answer, Judgement) and (answer.verdict == "contradicted" or answer is second):
        doubts.append(_judged(answer, finding).reason)
    case = found.case
    shown = found.passage and _as_written(found.passage, case)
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
        doubts=tuple(dict.fromkeys(doubt.say(language) for doubt in doubts)),
    )


def _decided(
    found: Examination, answer: Judgement | Phrase | None
) -> tuple[LayerResult, tuple[str, ...]]:
    """`answer` is the judge's, or why it gave none, or None without a judge."""
    layers = ("rules", "entailment") if found.entailed else ("rules",)
    if refusal := found.refusal:
        finding = LayerResult("unconfirmed", min(found.finding.score, 0.1), refusal.reason)
        if not (isinstance(answer, Judgement) and answer.verdict == "contradicted"):
            return finding, layers
        judged = _judged(answer, finding)
        reason = _BOTH.fill(first=refusal.reason, second=judged.reason)
        return replace(judged, reason=reason), (*layers, "judge")
    if isinstance(answer, Phrase):
        return LayerResult("unconfirmed", min(found.finding.score, _UNDECIDED), answer), ("judge",)
    if answer is None:
        return found.finding, layers
    return _judged(answer, found.finding), (*layers, "judge")


def _judged(answer: Judgement, before: LayerResult) -> LayerResult:
    """The judge decides the side of 0.5; the other layers say how far from it."""
    shift, reason = _JUDGED[answer.verdict]
    if given := answer.reason.strip():
        reason = Phrase(given, given)
    prior = min(max(before.score, 0.06), 0.94)
    score = probability(shift + math.log(prior / (1 - prior)) / 2)
    return LayerResult(answer.verdict, score, reason)


def _as_written(shown: Evidence, case: Case) -> Evidence:
    both = zip(case.documents, case.as_written, strict=True)
    document = next(written for read, written in both if read is shown.document)
    return Evidence(document, (_standing(document.text).span(shown.start, shown.end),))
