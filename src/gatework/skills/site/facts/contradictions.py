"""Warns where the user's own words disagree with their resume. The words stay as they are."""

import re
from dataclasses import replace

from gatework import Claim, Context, Document, Language, Phrase
from gatework.text import words

from ..profile import Fact, Profile
from .personal_details import without_personal

_DIFFERS = Phrase("Warning: your resume says “{quote}”", "注意：你的简历写的是“{quote}”")
_AT_ODDS = Phrase(
    "Warning: this is at odds with your resume. {why}", "注意：这与你的简历不符。{why}"
)
_RECORDED = ("name", "title", "organisation", "period", "location")


async def with_warnings(
    ctx: Context, before: Profile, after: Profile, language: Language
) -> Profile:
    """Hold each fact that the user has just given against the resume."""
    fresh = [one for one in after.facts if one not in before.facts and after.own_words(one)]
    olds = {one.id: one.was or _restated(one, after) for one in fresh}
    warnings = {
        one.id: _DIFFERS.fill(quote=olds[one.id]) for one in fresh if _departs(one, olds[one.id])
    }
    unsettled = [
        one
        for one in fresh
        if one.id not in warnings
        and one.kind in ("point", "summary")
        and not set(words(one.text)) <= set(words(one.was))
    ]
    if unsettled:
        claims = [Claim(one.text, written_by="user") for one in unsettled]
        verdicts = await ctx.verify(claims, [_resume(after)], language=language)
        for fact, verdict in zip(unsettled, verdicts, strict=True):
            if verdict.verdict == "contradicted":
                quote, why = verdict.quote, verdict.reason
                warnings[fact.id] = _DIFFERS.fill(quote=quote) if quote else _AT_ODDS.fill(why=why)
    facts = (
        replace(one, warning=warnings[one.id].say(language)) if one.id in warnings else one
        for one in after.facts
    )
    return replace(after, facts=tuple(facts))


def _restated(fact: Fact, profile: Profile) -> str:
    """Return the resume's statement that an added one mostly repeats, if there is one."""
    said = set(words(fact.text))
    for one in profile.facts:
        old = set(words(one.text))
        alike = fact.kind == one.kind == "point" and len(said & old) >= max(3, len(old) / 2)
        if alike and not profile.own_words(one):
            return one.text
    return ""


def _departs(fact: Fact, was: str) -> bool:
    """Say whether a rewording swaps a figure, or changes what an employer could look up."""
    if not was:
        return False
    if fact.kind in _RECORDED:
        return not set(words(fact.text)) <= set(words(was))
    old, new = (set(re.findall(r"\d+(?:[.,]\d+)*", text)) for text in (was, fact.text))
    return bool(old - new and new - old)


def _resume(profile: Profile) -> Document:
    quotes = (without_personal(one.quote)[0] for one in profile.evidence if one.by == "resume")
    return Document("", "\n".join(filter(None, quotes)), language=profile.language)
