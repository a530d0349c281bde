"""Makes the version to offer. One with an unverified statement or a serious fault never leaves."""

import asyncio
from dataclasses import replace
from pathlib import Path

from gatework import Context, GateworkError, Halt, Phrase, Refused, Workspace, plugin

from . import rule_based, version_diff
from .builders import Builder
from .checks import check, review
from .design import Design, directions
from .external_build import lend
from .first_questions import language_of
from .messages import NO_RULE
from .pictures import published
from .profile import Profile
from .rule_based.feedback import adjust, unfollowed
from .state import Version, Work

_REPAIRS = 2
_SWAPPED = Phrase(
    "“{chosen}” failed the checks with this content, so the structure is “{used}”.",
    "“{chosen}”结构未通过检查，已改用“{used}”。",
)
_KEPT = Phrase(
    "Your change could not be made, so this is the last good version: {reason}",
    "未能完成你要求的修改，这是上一个通过检查的版本。原因：{reason}",
)
_NO_LAYOUT = Phrase(
    "No layout passed the checks: {fault} Start again, and amend that fact.",
    "没有任何版式通过检查：{fault} 请重新开始，并修改那条事实。",
)
_UNREADABLE = Phrase(
    "{source} cannot be read. Put it back, then resume.",
    "无法读取 {source}。请把它放回原处，再继续运行。",
)


@plugin("site.build")
async def build(ctx: Context, work: Work) -> Work:
    """Build the site, or change the present one as the last feedback asks."""
    if work.stage not in ("build", "revise") or work.design is None:
        return work
    profile, design = work.reading.profile, work.design
    old = work.version if work.stage == "revise" else None
    start = await (_without_dropped(ctx, work, old) if old else _with_assets(ctx, profile))
    builder = Builder(ctx, profile, design, work.feedback, work.fact_edits)
    notes: list[Phrase] = []
    if design.builders == "self":
        if (made := await lend(ctx, work, work.edited or start)) is None:
            return replace(work, stage="facts", defaults=False, looks=(), fact_edits=())
        version = made
    elif not ctx.offline:
        outcome = await _by_model(builder, start, revising=old is not None)
        if isinstance(outcome, Version):
            version = outcome
        elif old and not builder.must_withdraw:
            version, notes = old, [_KEPT.fill(reason=outcome)]
        else:
            why = outcome.say(language_of(ctx, profile))
            version = replace(await _by_rules(ctx, profile, design), fallback=why)
    elif old is None:
        version = await _by_rules(ctx, profile, design)
    else:
        adjusted, notes = _adjusted(work, design, old)
        if adjusted or work.fact_edits:
            design = adjusted or design
            version = await _by_rules(ctx, profile, design)
        else:
            # The list of versions names each by its last feedback, which must have been followed.
            version, work = old, replace(work, feedback=work.feedback[:-1])
    if work.version:
        notes += await version_diff.describe(ctx, work.version.files, version.files)
    work = replace(work, design=design, version=version, looks=(), fact_edits=())
    return replace(work, stage="result", notes=tuple(notes))


def _adjusted(work: Work, design: Design, old: Version) -> tuple[Design | None, list[Phrase]]:
    """Return the design as rules follow the last feedback, and name what they cannot follow."""
    asked = "\n".join(work.looks) if work.looks or work.fact_edits else work.feedback[-1]
    # Rules would replace a site that someone else wrote, which is more than was asked.
    adjusted = adjust(design, asked) if old.method == "rules" else None
    left = unfollowed(design, asked) if adjusted else asked.splitlines()
    return adjusted, [NO_RULE.fill(feedback=words) for words in left]


async def _by_model(builder: Builder, start: Workspace, *, revising: bool) -> Version | Phrase:
    """Return the last version that passed, or why none did."""
    ctx = builder.ctx
    good: Version | None = None
    try:
        site = await (builder.revise(start) if revising else builder.build(start))
        for number in range(_REPAIRS + 1):
            checks = await check(ctx, builder.profile, site)
            if not checks.barring:
                checks = await review(ctx, site, checks, builder.brief)
                good = Version(site, checks, "model")
            faults = [one.en for one in checks.barring] or checks.review
            if not faults or number == _REPAIRS:
                break
            site = await builder.repair(site, faults, number + 1)
    except Halt:
        raise
    except GateworkError as error:
        if error.code != "judge-failed":
            return good or error.words
        # A site that was not checked has not failed its checks. Only a revision has one to keep.
        if not revising or builder.must_withdraw:
            raise
        return error.words
    return good or checks.barring[0]


async def _by_rules(ctx: Context, profile: Profile, design: Design) -> Version:
    """Render the design, or another structure if this content breaks the chosen one."""
    start = await _with_assets(ctx, profile)
    chosen = design.choices["structure"]
    others = [one for one in directions(profile, "structure") if one.id != chosen.id]
    for structure in (chosen, *others):
        tried = replace(design, choices=design.choices | {"structure": structure})
        site = await ctx.workspaces.write(start, rule_based.render(profile, tried))
        checks = await check(ctx, profile, site)
        if not checks.barring:
            if structure != chosen:
                said = _SWAPPED.say(profile.language, chosen=chosen.name, used=structure.name)
                checks = replace(checks, minor=(said, *checks.minor))
            return Version(site, checks, "rules")
    raise GateworkError(_NO_LAYOUT.fill(fault=checks.barring[0]))


async def _without_dropped(ctx: Context, work: Work, old: Version) -> Workspace:
    """Return the old files, but for the pictures of an entry that the user has dropped."""
    gone = [path for path in old.files.changes if f"- picture {path}" in work.fact_edits]
    return await ctx.workspaces.write(old.files, dict.fromkeys(gone)) if gone else old.files


async def _with_assets(ctx: Context, profile: Profile) -> Workspace:
    files = {}
    for asset in profile.assets:
        try:
            files[asset.path] = (await asyncio.to_thread(published, Path(asset.source))).data
        except OSError as error:
            raise Refused(_UNREADABLE.fill(source=asset.source)) from error
    return await ctx.workspaces.write(Workspace(), files)
