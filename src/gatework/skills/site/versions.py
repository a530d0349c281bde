"""The third stop, and the versions that passed it. Each accepted proposal is one version."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from gatework import Context, Document, Phrase, Point, Proposal, Refused, Review, plugin

from . import messages
from .checks import show_files, show_screenshots, sources
from .fact_check import omitted
from .facts import facts_markdown
from .first_questions import language_of
from .manual_edits import edits, subject, warnings
from .profile import Fact, Profile
from .state import PAGE, Builders, Version, Work

_TITLE = Phrase("{name}: site, version {number}", "{name}的网站，第 {number} 版")
_RESTORED = Phrase(
    "This is version {number} again, as it was checked then.",
    "恢复为第 {number} 版，沿用当时的检查结果。",
)
_PUBLIC_AGAIN = Phrase(
    "It makes {text} public again, which you have since hidden.",
    "它会重新公开你后来隐藏的 {text}。",
)
_NO_FEEDBACK = Phrase(
    "The feedback is empty. Say what should change.", "修改意见为空。请说明要改什么。"
)
_NO_SITE = Phrase(
    "No site was accepted for {to}. Check the folder, or run `gatework site`.",
    "{to} 还没有已接受的网站。请检查文件夹，或运行 `gatework site`。",
)
_NO_VERSION = Phrase(
    "{to} has no version {number}. Choose one of: {known}.",
    "{to} 没有第 {number} 版。可选：{known}。",
)


@plugin("site.offer")
async def offer(ctx: Context, work: Work, to: Path, feedback: list[str]) -> Work:
    """Wait for the user's decision on the version, and say what comes next."""
    if work.stage != "result" or work.version is None:
        return work
    if feedback:
        stage = messages.stage_after(feedback[-1])
        said = (*work.feedback, feedback[-1]) if stage == "revise" else work.feedback
        return replace(work, stage=stage, feedback=said, defaults=False, told=())
    decided = await ctx.decided() or await _propose(ctx, work, to)
    return replace(work, stage="accepted" if decided.state == "applied" else "dropped")


async def _propose(ctx: Context, work: Work, to: Path) -> Proposal:
    assert work.version
    profile, version = work.reading.profile, work.version
    language = language_of(ctx, profile)
    earlier = list_versions(ctx, to)
    number = max((one["number"] for one in earlier), default=0) + 1
    page = await ctx.workspaces.show(version.files, "site") / PAGE
    listing = {"facts.md": facts_markdown(profile, language)}
    facts = await show_files(ctx, listing, "facts") / "facts.md"
    remarks = [
        *await warnings(ctx, to, version.files),
        *work.told,
        *work.notes,
        messages.made(version),
        *messages.checked(version.checks),
        *messages.own_words(profile),
        *messages.left_out(profile, omitted(profile, await sources(ctx, version.files))),
        *(messages.going_public(work.reading, facts) if work.unasked else ()),
        *messages.at_result(await show_screenshots(ctx, version.files, "screenshots")),
    ]
    draft = ctx.workspaces.save(
        version.files,
        to,
        subject=subject(ctx, to),
        remarks=[remark.say(language) for remark in remarks],
        page=page,
    )
    kept = {
        "number": number,
        "work": TypeAdapter(Work).dump_python(work, mode="json"),
        "earlier": earlier,
        "to": str(to),
        "page": str(page),
    }
    title = _TITLE.say(language, name=profile.text("name"), number=number)
    change, review = draft.change | {"site": kept}, _review(ctx, profile, version)
    return await ctx.propose(replace(draft, title=title, change=change, review=review))


def _review(ctx: Context, profile: Profile, version: Version) -> Review:
    """Show what passed with a doubt, and what rests on the user's words, beside those words."""
    points, spoken = _doubted(profile, version), list[Document]()
    for item, said in profile.said_by_user():
        # A version may be offered by a later run, which does not know who passed the words on.
        source = replace(ctx.own_words(said.quote), speaker=said.speaker)
        warning = item.warning if isinstance(item, Fact) else ""
        point = Point(
            item.id,
            item.text,
            "supported",
            quote=source.text,
            source=len(spoken),
            start=0,
            end=len(source.text),
            doubts=(warning,) if warning else (),
            speaker=said.speaker,
        )
        points.append(point)
        spoken.append(source)
    return Review(points=points, sources=spoken)


def _doubted(profile: Profile, version: Version) -> list[Point]:
    """Return the facts, and the page's own statements, that passed with a doubt."""
    said = [(fact.text, fact.doubts) for fact in profile.facts if fact.doubts]
    said += [(verdict.claim, verdict.doubts) for verdict in version.checks.doubted]
    return [
        Point(str(number), claim, "supported", doubts=doubts)
        for number, (claim, doubts) in enumerate(said, 1)
    ]


@plugin("site.publish")
async def publish(ctx: Context, work: Work, branch: str, repository: Path | None) -> str:
    """Offer the accepted files as the next commit of a branch for static hosting."""
    if work.stage != "accepted" or work.version is None:
        return "skipped"
    # English only: the message is part of the change that is approved.
    draft = ctx.workspaces.commit(
        work.version.files, branch=branch, message="Publish the site", repository=repository
    )
    return (await ctx.propose(draft)).state


@plugin("site.list_versions")
def list_versions(ctx: Context, to: Path) -> list[dict[str, Any]]:
    """Return the versions accepted for `to`, oldest first."""
    return [listed(one.id, one.draft.change["site"]) for one in ctx.landed(subject(ctx, to))]


def listed(proposal: str, kept: dict[str, Any]) -> dict[str, Any]:
    work = kept["work"]
    return {
        "number": kept["number"],
        "proposal": proposal,
        "method": work["version"]["method"],
        "feedback": work["feedback"][-1] if work["feedback"] else "",
    }


@plugin("site.restore")
def restore(ctx: Context, to: Path, version: int) -> Work:
    """Take up an accepted version, to offer it again as it was."""
    work, latest = _accepted(ctx, to, version), _accepted(ctx, to, None)
    hidden = {one.text for one in latest.reading.profile.contacts if not one.public}
    again = [one.text for one in work.reading.profile.contacts if one.public and one.text in hidden]
    notes = [_RESTORED.fill(number=version), *(_PUBLIC_AGAIN.fill(text=text) for text in again)]
    return replace(work, notes=tuple(notes))


@plugin("site.reopen")
async def reopen(ctx: Context, to: Path, feedback: str, builders: Builders) -> Work:
    """Take up the latest accepted version, with its facts and design, to change it."""
    work, stage = _accepted(ctx, to, None), messages.stage_after(feedback)
    if not feedback.strip():
        raise Refused(_NO_FEEDBACK)
    if builders == "self" and work.version:
        files = work.version.files
        work = replace(work, edited=await ctx.workspaces.write(files, await edits(ctx, to, files)))
    return replace(
        work,
        stage=stage,
        builders=builders,
        design=work.design and replace(work.design, builders=builders),
        feedback=(*work.feedback, feedback) if stage == "revise" else work.feedback,
    )


def _accepted(ctx: Context, to: Path, number: int | None) -> Work:
    kept = [one.draft.change["site"] for one in ctx.landed(subject(ctx, to))]
    works = {one["number"]: one["work"] for one in kept}
    if not works:
        raise Refused(_NO_SITE.fill(to=to))
    if number is not None and number not in works:
        known = ", ".join(map(str, works))
        raise Refused(_NO_VERSION.fill(to=to, number=number, known=known))
    work = TypeAdapter(Work).validate_python(works[number or max(works)])
    return replace(work, defaults=False, notes=(), told=(), edited=None)
