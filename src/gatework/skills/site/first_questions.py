"""The first two stops. Each acts only at its own stage, and says which stage is next."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

from gatework import Context, Document, Language, Phrase, Refused, plugin
from gatework.text.markdown import escape

from . import messages
from .carried_wishes import kept_for_design, take_feedback, told_of, with_looks
from .design import ask_design, recommend
from .design.question import BAD_BUILDERS
from .facts import Heard, ResumeFacts, confirm, hear
from .profile import Profile
from .state import Builders, Work

_NO_REPOSITORY = Phrase(
    "The branch {branch} needs a repository. Give --repository DIR.",
    "分支 {branch} 需要一个仓库。请加上 --repository DIR。",
)
_NO_BRANCH = Phrase(
    "A repository needs a branch to commit to. Give --branch NAME.",
    "提交到仓库需要指定分支。请加上 --branch NAME。",
)
_NO_FOLDER = Phrase(
    "{repository} is not a folder. Give the folder of a git repository.",
    "{repository} 不是文件夹。请给出 git 仓库所在的文件夹。",
)


def language_of(ctx: Context, profile: Profile) -> Language:
    return ctx.language_for(Document("", "", language=profile.language))


@plugin("site.find_repository")
def find_repository(branch: str) -> None:
    """Refuse a branch without its repository, before anything is paid for."""
    if branch:
        raise Refused(_NO_REPOSITORY.fill(branch=branch))


@plugin("site.admit")
def admit(
    ctx: Context, to: Path, branch: str, repository: Path | None, builders: str = "one"
) -> None:
    """Refuse now what would otherwise fail only after the site is built."""
    ctx.outside_home(to)
    if builders not in get_args(Builders):
        raise Refused(BAD_BUILDERS.fill(builders=builders))
    if repository and not branch:
        raise Refused(_NO_BRANCH)
    if repository and not repository.is_dir():
        raise Refused(_NO_FOLDER.fill(repository=repository))


@plugin("site.begin")
def begin(reading: ResumeFacts, builders: Builders, defaults: bool) -> Work:
    """Put a resume that was just read before the first stop."""
    return Work("facts", reading, builders, defaults=defaults)


@plugin("site.settle_facts")
async def settle_facts(ctx: Context, work: Work) -> Work:
    """Have the facts confirmed, or changed as a later stop asks. The design stands."""
    before = work.reading.profile
    language = language_of(ctx, before)
    if work.stage == "revise":
        return await take_feedback(ctx, work, language)
    if work.stage != "facts":
        return work
    heard = await _hear_facts(ctx, work, language)
    carried = bool(work.fact_wishes)
    work = replace(
        work,
        reading=heard.reading,
        unasked=work.unasked if carried else work.defaults,
        fact_wishes=(),
        looks=(*work.looks, *heard.looks),
        told=told_of(heard, before),
    )
    if work.design is None:
        return replace(work, stage="design")
    design, notes = with_looks(ctx, work.design, work.looks)
    unchanged = heard.reading.profile == before and design == work.design and not carried
    # The builder of a lent folder goes on with it, whether or not the facts changed.
    same = work.version and unchanged and design.builders != "self"
    work = replace(work, design=design, looks=(), told=(*work.told, *notes), notes=())
    return replace(work, stage="result" if same else "build")


async def _hear_facts(ctx: Context, work: Work, language: Language) -> Heard:
    if work.defaults:
        return Heard(work.reading)
    where = messages.BACK_AT_FACTS if work.version else messages.AT_FACTS
    first = None
    if work.fact_wishes:
        first = await hear(ctx, work.reading, "\n".join(work.fact_wishes), language)
        if work.design:
            if first.sure and not first.refused:
                return first
            where = messages.FROM_DESIGN
    return await confirm(ctx, work.reading, where.say(language), language, first)


@plugin("site.settle_design")
async def settle_design(ctx: Context, work: Work) -> Work:
    """Have the design and the plan confirmed, unless the user's own agent holds that talk."""
    if work.stage != "design":
        return work
    profile, looks = work.reading.profile, work.looks
    if work.builders == "self":
        own = replace(recommend(profile), builders="self", wishes=list(looks))
        return replace(work, stage="build", design=own, looks=())
    before, notes = work.design, tuple(map(kept_for_design, looks))
    if looks and ctx.offline:
        start = replace(before or recommend(profile), builders=work.builders)
        (before, notes), looks = with_looks(ctx, start, looks), ()
    language = language_of(ctx, profile)
    told = "\n".join(f"- {escape(line.say(language))}" for line in (*work.told, *notes))
    where = f"{messages.AT_DESIGN.say(language)}\n\n{told}".strip()
    answer = await ask_design(ctx, profile, work.defaults, work.builders, where, before, looks)
    work = replace(work, fact_wishes=answer.fact_wishes, told=())
    if answer.design is None:
        return replace(work, stage="facts", design=None)
    design = answer.design
    if work.version and design == work.design and not answer.fact_wishes:
        return replace(work, stage="result", notes=())
    work = replace(work, design=design, builders=design.builders, feedback=(), looks=())
    return replace(work, stage="facts" if answer.fact_wishes else "build")
