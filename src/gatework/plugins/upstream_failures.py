"""What a proposal says about failed steps and unpassed checks that it rests on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from gatework.effects import Proposals
from gatework.flow import Ended, Runs, Step, Waits
from gatework.plugins.registry.skills import VERIFIER
from gatework.store import Database
from gatework.text import printable
from gatework.types import Json, Language, Phrase, Refused, Review, joined

CHECK = "evidence.verify"
_MOST_REMARKS, _MOST_CLAIMS, _MOST_CHARACTERS = 5, 3, 160
_FAILED = Phrase(
    "The step {step}, which this rests on, failed: {error}", "它所依赖的步骤 {step} 失败了：{error}"
)
_CHECK_FAILED = Phrase(
    "The check {step}, which this rests on, did not pass: {error}",
    "它所依赖的检查 {step} 没有通过：{error}",
)
_SKIPPED = Phrase(
    "The check {step}, which this rests on, did not pass: it was skipped.",
    "它所依赖的检查 {step} 没有通过：该步骤被跳过了。",
)
_REFUSED = Phrase(
    "The check {step}, which this rests on, refused {claims}.",
    "它所依赖的检查 {step} 未能证实{claims}。",
)
_DOUBTED = Phrase(
    "The check {step}, which this rests on, has doubts about {claims}.",
    "它所依赖的检查 {step} 对{claims}存疑。",
)
_UNREAD = Phrase(
    "The step {step}, which this rests on, could not read all of {sources}.",
    "它所依赖的步骤 {step} 未能完整读取{sources}。",
)
_MORE_REMARKS = Phrase(
    "Earlier steps have {count} more such problems.", "之前的步骤还有 {count} 个类似的问题。"
)
_MORE_CLAIMS = Phrase("{claims} and {count} more", "{claims}及另外 {count} 条论断")
_COMMA = Phrase(", ", "、")


@dataclass(frozen=True)
class Trouble:
    """An earlier step that did not wholly succeed, as `ending` says, or that objects to claims."""

    step: str
    ending: Phrase | None = None
    refused: tuple[str, ...] = ()
    doubted: tuple[str, ...] = ()


def trouble_in(ended: Ended) -> Trouble | None:
    if ended.state == "failed":
        words = _CHECK_FAILED if _is_check(ended.step) else _FAILED
        error = _cut(ended.error, _MOST_CHARACTERS * (_MOST_CLAIMS + 1))
        return Trouble(ended.key, words.fill(step=ended.key, error=error))
    if ended.state == "skipped":
        missed = ended.bypassed or _is_check(ended.step)
        return Trouble(ended.key, _SKIPPED.fill(step=ended.key)) if missed else None
    unread = _unread_by_job(ended)
    ending = _UNREAD.fill(step=ended.key, sources=quoted(unread)) if unread else None
    verdicts = _verdicts(ended.result)
    refused = tuple(one["claim"] for one in verdicts if one["verdict"] != "supported")
    doubted = tuple(
        one["claim"] for one in verdicts if one["verdict"] == "supported" and one.get("doubts")
    )
    return Trouble(ended.key, ending, refused, doubted) if ending or refused or doubted else None


def remarks_on(
    troubles: Iterable[Trouble], review: Review | None, language: Language | None
) -> list[str]:
    """Return remarks for a proposal, leaving out the claims that its `review` marks itself."""
    review, distinct = review or Review(), list(dict.fromkeys(troubles))
    language = language or (review.sources[0].language if review.sources else "en")
    remarks = [one.ending for one in distinct if one.ending]
    remarks += _about_claims(distinct, review)
    if (more := len(remarks) - _MOST_REMARKS) > 1:
        remarks[_MOST_REMARKS:] = [_MORE_REMARKS.fill(count=more)]
    return [remark.say(language) for remark in remarks]


def quoted(claims: Sequence[str], most: int = _MOST_CLAIMS) -> Phrase:
    """Name the first claims, and count the rest."""
    named = [f"“{_cut(claim, _MOST_CHARACTERS)}”" for claim in claims[:most]]
    listed = joined(named, _COMMA)
    return _MORE_CLAIMS.fill(claims=listed, count=len(claims) - most) if claims[most:] else listed


def remark_old_approvals(db: Database) -> None:
    """Add these remarks to the approvals that release 0.1.0 left waiting, once."""
    waits, runs, reviews = Waits(db), Runs(db), Proposals(db).reviews
    for run, records in groupby(waits.unremarked(), key=lambda record: record.wait.run):
        # A run that cannot be read must not keep the whole home from opening.
        with suppress(Refused):
            journal, record = runs.journal(run), runs.get(run)
            language = record.settings.get("language") if record else None
            for one in records:
                cell = journal.scheduler.live(one.key)
                troubles = journal.upstream(cell, trouble_in) if cell else []
                review = reviews.get(one.wait.id) if troubles else None
                waits.remark(one.wait, remarks_on(troubles, review, language))


def _about_claims(troubles: Sequence[Trouble], review: Review) -> Iterator[Phrase]:
    refused = {point.claim for point in review.points if point.refused}
    doubted = refused | {point.claim for point in review.points if point.doubts}
    for words, said, found in (
        (_REFUSED, refused, [(one.step, one.refused) for one in troubles]),
        (_DOUBTED, doubted, [(one.step, one.doubted) for one in troubles]),
    ):
        for step, claims in found:
            # A step that passes verdicts on would otherwise repeat them.
            if new := [claim for claim in dict.fromkeys(claims) if claim not in said]:
                said.update(new)
                yield words.fill(step=step, claims=quoted(new))


def _is_check(step: Step) -> bool:
    inner = step.called.steps if step.called else step.steps
    return step.uses == CHECK or step.owner == VERIFIER.stem or any(map(_is_check, inner.values()))


def _unread_by_job(ended: Ended) -> list[str]:
    """A called workflow's own summary is shown to nobody, so what it left out is said here."""
    listed = ended.result.get("unread") if ended.step.called and ended.result else None
    entries = listed if isinstance(listed, list) else ()
    return [str(one["source"]) for one in entries if isinstance(one, dict) and "source" in one]


def _verdicts(result: Json) -> list[Json]:
    """Any plugin is a check if it returns verdicts, bare or under `verdicts`."""
    listed = result.get("verdicts", [result]) if isinstance(result, dict) else result
    return [
        one
        for one in (listed if isinstance(listed, list) else ())
        if isinstance(one, dict) and isinstance(one.get("claim"), str)
        if one.get("verdict") in ("supported", "unconfirmed", "contradicted")
    ]


def _cut(text: str, most: int) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= most else f"{line[: most - 1]}…"
