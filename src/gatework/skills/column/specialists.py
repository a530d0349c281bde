"""Has a specialist edit its repository until code accepts the result."""

from dataclasses import replace

from gatework import Context, GateworkError, Phrase, plugin

from .briefs import brief
from .checks import filler, first_fault, shown, tool_commands
from .state import Turn, Work, declared_in, pipeline_of
from .team_settings import Pipeline

# English only: it is a task for a model.
_MEND = "Mend the failure."
_BLOCKED = Phrase(
    "The {role} specialist cannot do this: {blocked} Nothing was proposed. "
    "Supply what it lacks, then start again.",
    "{role} 专员无法完成此事：{blocked} 没有生成提案。请补上它缺少的内容，再重新开始。",
)
_GAVE_UP = Phrase(
    "The {role} specialist failed {attempts} times in {name}, so nothing was proposed. Add what it "
    "lacks to `meaning` or to a knowledge file, or use a stronger model, then start again. "
    "The last failure:\n{fault}",
    "{role} 专员在 {name} 中失败了 {attempts} 次，因此没有生成提案。请把它缺少的内容补进 `meaning` "
    "或知识文件，或换用更强的模型，再重新开始。最后一次失败：\n{fault}",
)
_NEVER_RUN = Phrase(
    "Nothing was run in {name}: only its declarations were checked. Run it yourself before you "
    "merge, or give it a `tool` or `commands` in the settings.",
    "{name} 中没有运行任何命令，只检查了声明。合并前请自行运行，"
    "或在设置中为它指定 `tool` 或 `commands`。",
)
_UPSTREAM = Phrase(
    "To pass the value on to {dataset}, the SQL of {others} was changed too.",
    "为了把该值传给 {dataset}，还修改了 {others} 的 SQL。",
)


@plugin("column.edit")
async def edit(
    ctx: Context, work: Work, role: str, task: str, feedback: tuple[str, ...] = ()
) -> Work:
    """Give `task` to the agent called `role`, if the settings give that role a repository."""
    pipeline = pipeline_of(ctx, work)
    if role not in pipeline.roles:
        return work
    return await _until_accepted(ctx, pipeline, work, Turn(role, task, "", 0, feedback))


@plugin("column.agree")
async def agree(ctx: Context, work: Work) -> Work:
    """Run every check on all the edits together. A failure goes back to whoever answers for it."""
    pipeline = pipeline_of(ctx, work)
    names, checks = list(pipeline.repositories), pipeline.all_checks()
    while True:
        work, fault = await first_fault(
            ctx, pipeline, work, declaring=names, building=names, checks=checks
        )
        if not fault:
            break
        turns = (one for one in work.turns if one.role == fault.role)
        turn = next(turns, Turn(fault.role, _MEND, "", 0))
        work = await _until_accepted(ctx, pipeline, work, turn, fault.words)
    passed = {}
    for name in names:
        own = [shown(check, work) for check in checks if check.repository == name]
        passed[name] = [*tool_commands(pipeline, work, name), *own]
        # A registry has nothing to run, but SQL and Python do.
        if not passed[name] and pipeline.repositories[name].format in ("dbt", "sql", "python"):
            ctx.remark(_NEVER_RUN.fill(name=name))
        if others := await _changed_upstream(ctx, pipeline, work, name):
            ctx.remark(_UPSTREAM.fill(dataset=work.job.name_in(name), others=", ".join(others)))
    return replace(work, passed=passed)


async def _changed_upstream(ctx: Context, pipeline: Pipeline, work: Work, name: str) -> list[str]:
    if pipeline.repositories[name].format != "dbt":
        return []
    space = work.workspaces[name]
    declared = await declared_in(ctx, pipeline, name, space)
    own = declared.called(work.job.name_in(name))
    return [one.name for one in declared.tables if one.code in space.changes and one not in own]


async def _until_accepted(
    ctx: Context, pipeline: Pipeline, work: Work, turn: Turn, fault: Phrase | None = None
) -> Work:
    name = pipeline.roles[turn.role].repository
    can_build = filler(pipeline, name) in ("", turn.role, *(one.role for one in work.turns))
    while turn.attempts < pipeline.attempts:
        sent = await brief(ctx, pipeline, work, turn)
        if fault:
            # English only: it goes to a model.
            sent["failure"] = f"Attempt {turn.attempts} of {pipeline.attempts} failed.\n{fault.en}"
        answer = await ctx.converse(turn.role, sent, workspace=work.workspaces[name])
        said = answer.output if isinstance(answer.output, dict) else {}
        if said.get("blocked"):
            raise GateworkError(
                _BLOCKED.fill(role=turn.role, blocked=said["blocked"]), code="blocked"
            )
        turn = replace(turn, summary=said.get("summary", ""), attempts=turn.attempts + 1)
        work, failed = await first_fault(
            ctx,
            pipeline,
            work.edited(answer.workspace or work.workspaces[name]),
            declaring=[name],
            building=[name] if can_build else [],
            checks=pipeline.checks(turn.role),
        )
        if not failed:
            turns = {one.role: one for one in (*work.turns, turn)}
            return replace(work, turns=tuple(turns.values()))
        fault = failed.words
    raise GateworkError(
        _GAVE_UP.fill(role=turn.role, attempts=turn.attempts, name=name, fault=fault),
        code="checks-failed",
    )
