"""The first two stops. Each acts only at its own stage, and says which stage is next."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

from gatework import Context, Document, Language, Phrase, Refused, plugin

from . import messages
from .design import decide, recommend
from .design.question import BAD_BUILDERS
from .facts import ResumeFacts, confirm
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
    """Have the facts confirmed. On a return visit, the design stands."""
    if work.stage != "facts":
        return work
    before = work.reading.profile
    where = messages.BACK_AT_FACTS if work.version else messages.AT_FACTS
    profile = await confirm(ctx, work.reading, work.defaults, where.say(language_of(ctx, before)))
    work = replace(work, reading=replace(work.reading, profile=profile), unasked=work.defaults)
    if work.design is None:
        return replace(work, stage="design")
    # The builder of a lent folder goes on with it, whether or not the facts changed.
    same = work.version and profile == before and work.design.builders != "self"
    return replace(work, stage="result" if same else "build", notes=())


@plugin("site.settle_design")
async def settle_design(ctx: Context, work: Work) -> Work:
    """Have the design and the plan confirmed, unless the user's own agent holds that talk."""
    if work.stage != "design":
        return work
    profile = work.reading.profile
    if work.builders == "self":
        return replace(work, stage="build", design=replace(recommend(profile), builders="self"))
    where = messages.AT_DESIGN.say(language_of(ctx, profile))
    design = await decide(ctx, profile, work.defaults, work.builders, where, work.design)
    if design is None:
        return replace(work, stage="facts", design=None)
    if work.version and design == work.design:
        return replace(work, stage="result", notes=())
    return replace(work, stage="build", design=design, builders=design.builders, feedback=())
