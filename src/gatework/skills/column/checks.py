"""Holds the edits against the job: by parser, by the project's own tool, then by its commands."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from gatework import Context, Phrase, Workspace
from gatework.text.phrases import NEW_LINE, joined

from . import project_tools
from .declared_schemas import built_differently, disagreements, trespasses
from .formats import Table
from .project_tools import Built
from .state import Work, declared_in
from .team_settings import Check, Pipeline

_OUTPUT_CHARACTERS = 3_000
_FAILED = Phrase(
    "`{command}` failed in {repository}:\n{output}",
    "`{command}` 在 {repository} 中失败：\n{output}",
)
_PROTECTED = Phrase("{file} must stay as it is. Put it back.", "{file} 必须保持原样。请把它恢复。")


@dataclass(frozen=True)
class Fault:
    """What is wrong, and the role that answers for it."""

    role: str
    words: Phrase


async def first_fault(
    ctx: Context,
    pipeline: Pipeline,
    work: Work,
    *,
    declaring: Sequence[str],
    building: Sequence[str],
    checks: Sequence[Check],
) -> tuple[Work, Fault | None]:
    """Check these repositories. The work comes back with what their tools generated."""
    tables: dict[str, Table | None] = {}
    for name in declaring:
        tables[name], found = await _declared(ctx, pipeline, work, name)
        if found:
            return work, Fault(pipeline.owner(name), joined(found, NEW_LINE))
    for name in building:
        if pipeline.repositories[name].tool and (table := tables[name]):
            work, found = await _build(ctx, pipeline, work, name, table)
            if found:
                role = filler(pipeline, name) or pipeline.owner(name)
                return work, Fault(role, joined(found, NEW_LINE))
    return await run_commands(ctx, pipeline, work, checks)


def filler(pipeline: Pipeline, repository: str) -> str:
    """Return the role that must have had its turn before the repository can be built, if any."""
    role = pipeline.roles.get("population")
    in_dbt = pipeline.repositories[repository].format == "dbt"
    return "population" if in_dbt and role and role.repository == repository else ""


async def settled_type(ctx: Context, pipeline: Pipeline, work: Work) -> tuple[Table | None, str]:
    """Return the leader's declaration, and the new column's type as asked or as it has chosen."""
    job, leader = work.job, pipeline.leader
    declared = await declared_in(ctx, pipeline, leader, work.workspaces[leader])
    # In a move, the leader may still name the old source.
    old = next(iter(declared.called(job.name_in(leader))), None)
    table = job.table(pipeline, leader, declared) or old
    return table, job.type or (table.columns.get(job.column, "") if table else "")


async def run_commands(
    ctx: Context, pipeline: Pipeline, work: Work, checks: Sequence[Check]
) -> tuple[Work, Fault | None]:
    for check in checks:
        command = [work.job.fill(part, check.repository) for part in check.command]
        beside = {n: ws for n, ws in work.workspaces.items() if f"{{{n}}}" in " ".join(command)}
        space, env = work.workspaces[check.repository], pipeline.repositories[check.repository].env
        if (key := _key([command, env], space, *beside.values())) in work.proofs:
            continue
        ran = await ctx.workspaces.run(
            space, command, beside=beside, env=env, timeout_seconds=pipeline.timeout_seconds
        )
        if not ran.ok:
            return work, Fault(check.role, failed(shown(check, work), check.repository, ran.output))
        work = replace(work, proofs=work.proofs | {key: []})
    return work, None


def tool_commands(pipeline: Pipeline, work: Work, name: str) -> list[str]:
    """Return what the repository's own tool has passed on its present files."""
    return work.proofs.get(_tool_key(pipeline, work, name), [])


def shown(check: Check, work: Work) -> str:
    return work.job.fill(" ".join(check.command), check.repository).replace("{python}", "python")


def failed(command: str, repository: str, output: str) -> Phrase:
    return _FAILED.fill(
        command=command, repository=repository, output=output[-_OUTPUT_CHARACTERS:].strip()
    )


async def _declared(
    ctx: Context, pipeline: Pipeline, work: Work, name: str
) -> tuple[Table | None, list[Phrase]]:
    job, space = work.job, work.workspaces[name]
    base = replace(space, changes={})
    before = await declared_in(ctx, pipeline, name, base)
    after = await declared_in(ctx, pipeline, name, space)
    table = job.table(pipeline, name, after)
    found = list(trespasses(job.name_in(name), before, after, space.changes))
    protected = await project_tools.protected(ctx, pipeline.repositories[name], base)
    found += [_PROTECTED.fill(file=path) for path in protected if path in space.changes]
    if after.unreadable.keys() <= before.unreadable.keys():
        type = job.type
        if job.column and name != pipeline.leader:
            _, type = await settled_type(ctx, pipeline, work)
        found += disagreements(pipeline, job, name, table, type)
    return table, found


async def _build(
    ctx: Context, pipeline: Pipeline, work: Work, name: str, table: Table
) -> tuple[Work, list[Phrase]]:
    if _tool_key(pipeline, work, name) in work.proofs:
        return work, []
    repository, job, space = pipeline.repositories[name], work.job, work.workspaces[name]

    async def build(space: Workspace) -> Built:
        return await project_tools.build(
            ctx, repository, space, table, job.column, pipeline.timeout_seconds
        )

    built, earlier = await build(space), work.generated.get(name, [])
    if earlier and (built.files or not built.ok):
        # The field has changed since its migration was written, and one column needs only one.
        without = await ctx.workspaces.write(space, dict.fromkeys(earlier))
        anew = await build(without)
        if anew.ok:
            space, built = without, anew
    if not built.ok:
        return work, [failed(built.commands[-1], name, built.output)]
    if built.columns is not None:
        type = table.columns.get(job.column) or job.type
        if found := list(built_differently(job, name, built.columns, type)):
            return work, found
    if built.files:
        work = work.edited(await ctx.workspaces.write(space, built.files))
        work = replace(work, generated=work.generated | {name: list(built.files)})
    return replace(work, proofs=work.proofs | {_tool_key(pipeline, work, name): built.commands}), []


def _tool_key(pipeline: Pipeline, work: Work, name: str) -> str:
    repository = pipeline.repositories[name]
    return _key([name, repository.tool, repository.env], work.workspaces[name])


def _key(what: object, *spaces: Workspace) -> str:
    described = json.dumps([what, *map(asdict, spaces)], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()[:24]
