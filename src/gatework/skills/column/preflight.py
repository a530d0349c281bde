"""Finds out what need not be asked, and refuses what cannot be done, before any model is called."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from gatework import Context, Phrase, Refused, Workspace, plugin

from . import formats, project_tools
from .checks import failed, run_commands
from .formats import Declared
from .request import Request, admit, refuse_existing, unknown
from .state import Work, declared_in, file_text
from .team_settings import Pipeline, load

_ALREADY_FAILING = Phrase(
    "A check fails on the last commit, before any edit, so no model was asked. Mend the settings, "
    "or commit a fix, and start a new run. Checks run in a copy that has only committed files and "
    "none of your environment variables; give those under `env`. `check_first = false` skips this "
    "trial.\n{fault}",
    "还没做任何修改，最近一次提交就通不过检查，因此没有调用模型。"
    "请修改设置或提交修正，再开始新的运行。"
    "检查在副本中运行，那里只有已提交的文件，也没有你的环境变量；可在 `env` 下给出。"
    "设置 `check_first = false` 可跳过这次试运行。\n{fault}",
)
_MISSING_MIGRATION = Phrase(
    "The models in {name} have changes with no migration, which would slip into this one. "
    "Run `python manage.py makemigrations`, commit what it writes, and start a new run.",
    "{name} 中的模型有尚未生成迁移的改动，它们会混入本次迁移。"
    "请运行 `python manage.py makemigrations`，提交生成的文件，再开始新的运行。",
)
_BRANCH_EXISTS = Phrase(
    "{name} already has a branch {branch}. Merge and delete it, or rename it.",
    "{name} 中已有分支 {branch}。请合并后删除它，或给它改名。",
)
_OTHER_SOURCE = Phrase(
    "source={source} was not used: the last commit does not name it as the source of {dataset}.",
    "没有使用 source={source}：最近一次提交中 {dataset} 的数据源不是它。",
)
_LEFT_ALONE = Phrase(
    "{name} has no dataset {dataset}, so it is left alone.",
    "{name} 中没有数据集 {dataset}，因此不作改动。",
)


@plugin("column.find_source")
def find_source(
    settings: dict[str, Any],
    dataset: str | None,
    column: str | None = None,
    type: str | None = None,
    move_to: str | None = None,
    home: Path | None = None,
) -> str | None:
    """Return the dataset's source, if it has one, from the disk. Refuses a hopeless request."""
    pipeline = load(settings, home)
    if dataset is None:
        return None
    # The others are judged by their last commit, which only a step can read.
    leader = pipeline.repositories[pipeline.leader]
    declared = formats.read(leader, leader.path, pipeline.datasets.source)
    request = Request(dataset, column or "", type or "", move_to or "")
    try:
        return admit(pipeline, request, {pipeline.leader: declared}).source or None
    except Refused as error:
        # A file may be half edited, or the dataset may be another repository's.
        elsewhere = leader.optional and error.code == "unknown-dataset"
        if elsewhere or error.code == "unreadable":
            return None
        raise


@plugin("column.survey")
async def survey(
    ctx: Context,
    dataset: str,
    column: str = "",
    type: str = "",
    move_to: str = "",
    roles: tuple[str, ...] = (),
    branch: str = "",
    source: str | None = None,
) -> Work:
    """Open each repository at its last commit, state the job, and try every check on it.

    `roles` are those that the workflow has steps for, and `branch` is the one that it will propose.
    `source` is the one that the user believes the dataset to have.
    """
    pipeline = load(ctx.settings, ctx.home)
    _refuse_idle_roles(pipeline, roles)
    spaces = {name: await ctx.workspaces.open(r.path) for name, r in pipeline.repositories.items()}
    declared = {name: await declared_in(ctx, pipeline, name, spaces[name]) for name in spaces}
    job = admit(pipeline, Request(dataset, column, type, move_to), declared)
    for name in sorted(spaces.keys() - job.before.keys()):
        ctx.remark(_LEFT_ALONE.fill(name=name, dataset=dataset))
        del spaces[name]
    if source and source != job.source:
        ctx.remark(_OTHER_SOURCE.fill(source=source, dataset=dataset))
    pipeline = pipeline.only(spaces)
    for path in (*pipeline.knowledge, *pipeline.sources.get(move_to or job.source, ())):
        file_text(path)  # One that is not text is refused now.
    for name, space in spaces.items():
        if branch and await _is_taken(ctx, space, branch):
            raise Refused(_BRANCH_EXISTS.fill(name=name, branch=branch), code="branch-exists")
    kinds = {name: _kind(await ctx.workspaces.files(space)) for name, space in spaces.items()}
    work = Work(replace(job, kinds=kinds), spaces)
    if pipeline.check_first:
        work = await _tried(ctx, pipeline, work, declared)
    return replace(work, job=replace(work.job, source=move_to or job.source))


def _refuse_idle_roles(pipeline: Pipeline, roles: Sequence[str]) -> None:
    """Beside a full set, a role of another name is for another workflow. Otherwise it is a slip."""
    if set(roles) <= pipeline.roles.keys():
        return
    for role in pipeline.roles:
        if role not in roles:
            raise unknown("role", role, roles)


async def _is_taken(ctx: Context, space: Workspace, branch: str) -> bool:
    """A branch that Gatework made is no obstacle, since `column.propose` then takes another."""
    try:
        await ctx.workspaces.open(Path(space.repository), f"refs/heads/{branch}")
    except Refused:
        return False
    changed = replace(space, changes={"any": None})
    return not ctx.landed(ctx.workspaces.commit(changed, branch=branch, message=branch).subject)


async def _tried(
    ctx: Context, pipeline: Pipeline, work: Work, declared: dict[str, Declared]
) -> Work:
    """Run every check on the files as they are, and note the columns that the tools find."""
    found = {}
    for name, repository in pipeline.repositories.items():
        if not (repository.tool and (table := work.job.table(pipeline, name, declared[name]))):
            continue
        built = await project_tools.build(
            ctx, repository, work.workspaces[name], table, "", pipeline.timeout_seconds
        )
        if not built.ok:
            raise _already_failing(failed(built.commands[-1], name, built.output))
        if built.files:
            raise Refused(_MISSING_MIGRATION.fill(name=name), code="missing-migration")
        found[name] = built.columns or {}
        refuse_existing(work.job, found[name])
    work, fault = await run_commands(ctx, pipeline, work, pipeline.all_checks())
    if fault:
        raise _already_failing(fault.words)
    return replace(work, job=replace(work.job, built=found))


def _already_failing(fault: Phrase) -> Refused:
    return Refused(_ALREADY_FAILING.fill(fault=fault), code="already-failing")


def _kind(paths: Iterable[str]) -> str:
    counts = Counter(filter(None, (PurePosixPath(path).suffix for path in paths)))
    return max(counts, key=counts.__getitem__, default="")
