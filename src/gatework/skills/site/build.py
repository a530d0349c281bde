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
from .pictures import published
from .profile import Profile
from .state import Version, Work

_REPAIRS = 2
_NO_RULE = Phrase(
    "With no model, rules cannot follow “{feedback}”, or the site is already so. Reject with "
    "just “design” to choose another direction, or use a model.",
    "未使用模型，规则无法按“{feedback}”修改，或网站已是如此。"
    "可在拒绝时只写“设计”另选方向，或改用模型。",
)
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
    start = old.files if old else await _with_assets(ctx, profile)
    builder = Builder(ctx, profile, design, work.feedback)
    notes: list[Phrase] = []
    if design.builders == "self":
        if (made := await lend(ctx, work, work.edited or start)) is None:
            return replace(work, stage="facts", defaults=False)
        version = made
    elif not ctx.offline:
        outcome = await _by_model(builder, start, revising=old is not None)
        if isinstance(outcome, Version):
            version = outcome
        elif old:
            version, notes = old, [_KEPT.fill(reason=outcome)]
        else:
            why = outcome.say(language_of(ctx, profile))
            version = replace(await _by_rules(ctx, profile, design), fallback=why)
    elif old is None:
        version = await _by_rules(ctx, profile, design)
    # Rules would replace a site that someone else wrote, which is more than was asked.
    elif old.method == "rules" and (adjusted := rule_based.adjust(design, work.feedback[-1])):
        design, version = adjusted, await _by_rules(ctx, profile, adjusted)
    else:
        version, notes = old, [_NO_RULE.fill(feedback=work.feedback[-1])]
        # The list of versions names each by its last feedback, which must have been followed.
        work = replace(work, feedback=work.feedback[:-1])
    if work.version:
        notes += await version_diff.describe(ctx, work.version.files, version.files)
    return replace(work, stage="result", design=design, version=version, notes=tuple(notes))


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
        if not revising:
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


async def _with_assets(ctx: Context, profile: Profile) -> Workspace:
    files = {}
    for asset in profile.assets:
        try:
            files[asset.path] = (await asyncio.to_thread(published, Path(asset.source))).data
        except OSError as error:
            raise Refused(_UNREADABLE.fill(source=asset.source)) from error
    return await ctx.workspaces.write(Workspace(), files)
