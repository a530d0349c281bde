"""Only what is verified of the agent's account is laid over the floor."""

from collections import Counter
from dataclasses import replace
from typing import cast

from gatework import Claim, Context, Document, Language, Phrase, Verdict, plugin

from .comparer import AGENT, Account
from .findings import Change, Comparison, Kind, Rank, Shared, Unread
from .report_outline import cautions
from .rule_diff import RuleDiff
from .statement_places import Grounded, covers, find, ground, passages
from .version_names import short_names

_LEFT_OUT = Phrase(
    "Statements by the agent left out as unverified: {count}. {why}",
    "智能体有 {count} 条说明未通过核查，已略去。{why}",
)
_DOUBTED = Phrase("Doubt about “{claim}”: {doubt}", "对“{claim}”存疑：{doubt}")
_UNANSWERED = Phrase("The question has no verified answer.", "问题未得到经核查的回答。")
_REMARK = Phrase("Comparing {old} with {new}: {words}", "对比 {old} 与 {new}：{words}")
_OLD = Phrase("Old: “{quote}”", "旧版：“{quote}”")
_NOTE = Phrase("Note: {note}.", "注意：{note}。")
_NEW = Phrase("New: “{quote}”", "新版：“{quote}”")


@plugin("compare.verify", anywhere=True)
async def verify(ctx: Context, floor: RuleDiff, account: Account) -> Comparison:
    """Keep the statements whose quotes code finds and whose summary the verifier supports."""
    so_far, language = floor.comparison, floor.comparison.language
    placed = [ground(one, floor.pairs + account.pairs) for one in account.statements]
    kept, faults = await _judge(ctx, [one for one in placed if isinstance(one, Grounded)], language)
    faults += [one for one in placed if isinstance(one, Phrase)]

    explained = [(one, v) for one, v in kept if one.statement.kind not in ("shared", "answer")]
    grounds = [one for one, _ in explained]
    # Once the report speaks of a file, it owes the reader all of that file's changes.
    pairs = floor.pairs + [pair for pair in account.pairs if any(k.pair is pair for k, _ in kept)]
    rest = [one for pair in pairs for one in pair.changes if not covers(grounds, one, pair)]
    shared = [_shared(one, v, language) for one, v in kept if one.statement.kind == "shared"]
    shared += [one for one in so_far.shared if not any(find(s.quote, one.quote) for s in shared)]
    answer = next((_answer(one, language) for one, _ in kept if one.statement.kind == "answer"), "")

    warnings = so_far.warnings + account.warnings
    warnings += [_DOUBTED.fill(claim=v.claim, doubt=doubt) for _, v in kept for doubt in v.doubts]
    warnings += [_LEFT_OUT.fill(count=count, why=why) for why, count in Counter(faults).items()]
    if so_far.question and not answer:
        warnings.append(_UNANSWERED)
    listed = {one.source for one in so_far.unread}
    further = (document for pair in account.pairs for document in (pair.old, pair.new))
    gaps = [Unread(one.location, gap.say(language)) for one in further for gap in one.gaps]
    found = replace(
        so_far,
        answer=answer,
        changes=[_change(one, verdict, language) for one, verdict in explained] + rest,
        shared=shared,
        unread=so_far.unread + [one for one in account.unread + gaps if one.source not in listed],
        warnings=warnings,
        model=account.model,
        renumbered=[one for pair in pairs for one in pair.renumbered],
    )
    # Run by itself, the job says all this in its summary. As a step, it has no summary shown.
    if ctx.job_id != ctx.run_id:
        _remark(ctx, found)
    return found


def _remark(ctx: Context, found: Comparison) -> None:
    """Tell whoever approves what the calling workflow makes of the comparison."""
    old, new = short_names(found.old_location, found.new_location)
    for words in cautions(found):
        ctx.remark(_REMARK.fill(old=old, new=new, words=words))


async def _judge(
    ctx: Context, grounded: list[Grounded], language: Language
) -> tuple[list[tuple[Grounded, Verdict]], list[Phrase]]:
    """Return what is supported, and the reason against each of the rest."""
    if not grounded:
        return [], []
    claims = [Claim(one.statement.summary, passages(one), written_by=AGENT) for one in grounded]
    evidence = Document("", "\n\n".join(claim.quote for claim in claims), language=language)
    verdicts = await ctx.verify(claims, [evidence], require_quote=True)
    kept = [(one, v) for one, v in zip(grounded, verdicts, strict=True) if v.verdict == "supported"]
    return kept, [Phrase(v.reason, v.reason) for v in verdicts if v.verdict != "supported"]


def _change(found: Grounded, verdict: Verdict, language: Language) -> Change:
    pair = found.pair
    worded = [one for one in found.touched if not one.repointed]
    first = (worded or found.touched)[0]
    return Change(
        cast("Kind", found.statement.kind),
        found.statement.summary,
        found.old_quote,
        found.new_quote,
        old_place=pair.old.place(found.old[0], language) if found.old else "",
        new_place=pair.new.place(found.new[0], language) if found.new else "",
        old_span=found.old,
        new_span=found.new,
        weight=tuple(dict.fromkeys(name for one in worded for name in one.weight)),
        explained=True,
        verdict=verdict.verdict,
        reason=verdict.reason,
        source=pair.source,
        doubts=verdict.doubts,
        clause=first.clause,
        subject=first.subject,
        # That the agent chose to explain it says that it matters.
        rank=min([Rank.TERM.value, *(one.rank for one in worded)]),
    )


def _shared(found: Grounded, verdict: Verdict, language: Language) -> Shared:
    place = found.pair.new.place(found.new[0], language) if found.new else ""
    place = ", ".join(filter(None, (found.pair.source, place)))
    return Shared(found.statement.summary, found.new_quote, place, "supported", verdict.doubts)


def _answer(found: Grounded, language: Language) -> str:
    sides = ((_OLD, found.old_quote), (_NEW, found.new_quote))
    quotes = [label.say(language, quote=quote) for label, quote in sides if quote]
    notes = [_NOTE.say(language, note=one.summary) for one in found.repointed]
    return " ".join([found.statement.summary, *quotes, *notes])
