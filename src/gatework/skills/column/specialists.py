"""Has a specialist edit its repository until code accepts the result.

A specialist is sent its own repository, the job, and one source's knowledge. It is never sent
another specialist's words.
"""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from gatework import Context, GateworkError, Phrase, Refused, plugin
from gatework.text.phrases import NEW_LINE, joined

from .declared_schemas import declared, disagreements, filled
from .state import Turn, Work, declaring_texts, file_text, text_of
from .team_settings import Check, Pipeline, load

_LISTED_FILES = 300
_FILE_CHARACTERS = 8_000
_ALL_CHARACTERS = 40_000
_OUTPUT_CHARACTERS = 3_000
# English only: it is a task for a model.
_MEND = "Mend the failure."
_NO_ROLE = Phrase(
    "The pipeline's settings have no [roles.{role}]. Add it.",
    "流水线的设置中没有 [roles.{role}]。请添加。",
)
_BLOCKED = Phrase(
    "The {role} specialist cannot do this: {blocked} Nothing was proposed. "
    "Supply what it lacks, then start again.",
    "{role} 专员无法完成此事：{blocked} 没有生成提案。请补上它缺少的内容，再重新开始。",
)
_GAVE_UP = Phrase(
    "The {role} specialist failed {attempts} times in {name}, so nothing was proposed. Add what it "
    "lacks to the knowledge of {source}, or use a stronger model, then start again. "
    "The last failure:\n{fault}",
    "{role} 专员在 {name} 中失败了 {attempts} 次，因此没有生成提案。请把它缺少的内容补进 {source} "
    "的知识文件，或换用更强的模型，再重新开始。最后一次失败：\n{fault}",
)
_CHECK_FAILED = Phrase(
    "`{command}` failed in {repository}:\n{output}",
    "`{command}` 在 {repository} 中失败：\n{output}",
)


@plugin("column.edit")
async def edit(
    ctx: Context, work: Work, role: str, task: str, feedback: tuple[str, ...] = ()
) -> Work:
    """Give `task` to the agent called `role`, in the repository that the settings give it."""
    pipeline = load(ctx.settings)
    if role not in pipeline.roles:
        raise Refused(_NO_ROLE.fill(role=role))
    return await _until_accepted(ctx, pipeline, work, Turn(role, task, "", 0, feedback))


@plugin("column.agree")
async def agree(ctx: Context, work: Work) -> Work:
    """Run every check on all the edits together. A failure goes back to whoever answers for it."""
    pipeline = load(ctx.settings)
    checks: list[Check] = []
    for check in (
        *(c for role in pipeline.roles for c in pipeline.checks(role)),
        *pipeline.together,
    ):
        if not any((c.repository, c.command) == (check.repository, check.command) for c in checks):
            checks.append(check)
    while failed := await _first_fault(ctx, pipeline, work, list(pipeline.repositories), checks):
        role, fault = failed
        turn = next((one for one in work.turns if one.role == role), None)
        work = await _until_accepted(ctx, pipeline, work, turn or Turn(role, _MEND, "", 0), fault)
    passed = {
        name: [_shown(check, work) for check in checks if check.repository == name]
        for name in pipeline.repositories
    }
    return replace(work, passed=passed)


async def _until_accepted(
    ctx: Context, pipeline: Pipeline, work: Work, turn: Turn, fault: Phrase | None = None
) -> Work:
    name = pipeline.roles[turn.role].repository
    while turn.attempts < pipeline.attempts:
        brief = await _brief(ctx, pipeline, work, turn)
        if fault:
            # English only: it goes to a model.
            brief["failure"] = f"Attempt {turn.attempts} of {pipeline.attempts} failed.\n{fault.en}"
        answer = await ctx.converse(turn.role, brief, workspace=work.workspaces[name])
        said = answer.output if isinstance(answer.output, dict) else {}
        if said.get("blocked"):
            raise GateworkError(
                _BLOCKED.fill(role=turn.role, blocked=said["blocked"]), code="blocked"
            )
        turn = replace(turn, summary=said.get("summary", ""), attempts=turn.attempts + 1)
        edited = answer.workspace or work.workspaces[name]
        work = replace(work, workspaces=work.workspaces | {name: edited}, passed=None)
        failed = await _first_fault(ctx, pipeline, work, [name], pipeline.checks(turn.role))
        if not failed:
            turns = {one.role: one for one in (*work.turns, turn)}
            return replace(work, turns=tuple(turns.values()))
        fault = failed[1]
    raise GateworkError(
        _GAVE_UP.fill(
            role=turn.role, attempts=turn.attempts, name=name, source=work.job.source, fault=fault
        ),
        code="checks-failed",
    )


async def _first_fault(
    ctx: Context, pipeline: Pipeline, work: Work, names: Sequence[str], checks: Sequence[Check]
) -> tuple[str, Phrase] | None:
    """Return who answers for the first fault, and the fault. Declarations come before commands."""
    job = work.job
    texts = await declaring_texts(ctx, pipeline, work.workspaces, job.dataset, job.source)
    for name in names:
        if found := list(disagreements(pipeline, job, texts, name)):
            return pipeline.owner(name), joined(found, NEW_LINE)
    for check in checks:
        command = [filled(part, job.dataset, job.source) for part in check.command]
        beside = {n: ws for n, ws in work.workspaces.items() if f"{{{n}}}" in " ".join(command)}
        ran = await ctx.workspaces.run(
            work.workspaces[check.repository],
            command,
            beside=beside,
            timeout_seconds=pipeline.timeout_seconds,
        )
        if not ran.ok:
            output = ran.output[-_OUTPUT_CHARACTERS:].strip()
            return check.role, _CHECK_FAILED.fill(
                command=_shown(check, work), repository=check.repository, output=output
            )
    return None


def _shown(check: Check, work: Work) -> str:
    command = filled(" ".join(check.command), work.job.dataset, work.job.source)
    return command.replace("{python}", "python")


# English only: it goes to a model.
async def _brief(ctx: Context, pipeline: Pipeline, work: Work, turn: Turn) -> dict[str, Any]:
    """Return all that the specialist usually needs, since each look costs a turn."""
    job, role = work.job, pipeline.roles[turn.role]
    space, leader = work.workspaces[role.repository], pipeline.datasets.repository
    paths = await ctx.workspaces.files(space)
    patterns = [filled(pattern, job.dataset, job.source) for pattern in role.files]
    wanted = (path for pattern in patterns for path in paths if fnmatchcase(path, pattern))
    brief: dict[str, Any] = {}
    room = _ALL_CHARACTERS
    for path in dict.fromkeys(wanted):
        try:
            text = await text_of(ctx, space, path)
        except Refused as error:
            # A pattern may also match a picture or a database.
            if error.code == "not-text":
                continue
            raise
        if limit := min(room, _FILE_CHARACTERS):
            brief[f"file {path}" if len(text) <= limit else f"start of file {path}"] = text[:limit]
            room -= min(len(text), limit)
    texts = await declaring_texts(ctx, pipeline, work.workspaces, job.dataset, job.source)
    if role.repository != leader:
        brief["schema"] = texts[leader]
    type = job.type or declared(pipeline, texts)[leader].get(job.column, "")
    if job.column:
        types = [type] if type in pipeline.types else pipeline.types
        allowed = [one for each in types for one in pipeline.spellings(each, role.repository)]
        brief["column"] = f"{job.column}, of type {' or '.join(allowed)}"
    if turn.feedback:
        brief["feedback"] = list(turn.feedback)
    more = len(paths) - _LISTED_FILES
    knowledge = map(file_text, pipeline.sources[job.source])
    return brief | {
        "task": turn.task,
        "dataset": job.dataset,
        "source": job.source,
        "knowledge": "\n\n".join(knowledge),
        "repository": f"{role.repository}, mostly {job.kinds[role.repository]} files",
        "listing": "\n".join(paths[:_LISTED_FILES]) + (f"\nand {more} more" if more > 0 else ""),
    }
