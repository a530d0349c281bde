"""Builds and tests a model with dbt, along with all that feeds it and all that it feeds."""

import json
import re

import yaml

from gatework import Context, Workspace

from ..formats import Table, dbt
from ..state import text_of
from ..team_settings import Repository
from .probe import MARK, Built, answer

# dbt never holds a model's YAML against its table, so a test asks the database. A test creates
# nothing there. An ephemeral model has no table, and can only be selected from.
# English only: it is SQL.
_PROBE = """\
{{% set relation = ref({model}) %}}
{{% if execute %}}
  {{% set columns = {{}} %}}
  {{% for one in ([] if relation.is_cte else adapter.get_columns_in_relation(relation)) %}}
    {{% do columns.update({{one.name: one.dtype}}) %}}
  {{% endfor %}}
  {{% do print("{mark}" ~ tojson(columns)) %}}
{{% endif %}}
select {{{{ "{column}" if relation.is_cte else "1 as one" }}}} from {{{{ relation }}}} where 1 = 0
"""
_CLOCK = re.compile(r"^\d\d:\d\d:\d\d +| in \d+\.\d+s(?=\])", re.MULTILINE)


async def build(
    ctx: Context, repository: Repository, space: Workspace, table: Table, column: str, seconds: int
) -> Built:
    project_file = repository.inside(dbt.PROJECT)
    text = await text_of(ctx, space, project_file)
    project = dbt.mapping(text)
    probe = repository.inside(f"{dbt.folders(project, 'test')[0]}/gatework_probe.sql")
    files = {probe: _PROBE.format(model=json.dumps(table.name), column=column or "*", mark=MARK)}
    # What `dbt deps` installs is not committed, so the copy reads the working tree's.
    packages = repository.inside(str(project.get("packages-install-path", "dbt_packages")))
    committed = any(path.startswith(f"{packages}/") for path in await ctx.workspaces.files(space))
    if (repository.path / packages).is_dir() and not committed:
        moved = {"packages-install-path": str(repository.path / packages)}
        files[project_file] = yaml.safe_dump(yaml.safe_load(text) | moved, sort_keys=False)
    words = ["build", "--select", f"@{table.name}"]
    env = {
        "DBT_PROJECT_DIR": repository.inside(""),
        "DBT_PROFILES_DIR": repository.inside(""),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }
    ran = await ctx.workspaces.run(
        await ctx.workspaces.write(space, files),
        [*repository.tool, *words, "--quiet", "--no-use-colors", "--no-partial-parse"],
        env=env | repository.env,
        timeout_seconds=seconds,
    )
    columns, output = answer(ran)
    # Without times, the same failure is the same question to a model.
    output = _CLOCK.sub("", output)
    return Built(columns is not None, [" ".join(["dbt", *words])], output, columns or None)


async def protected(ctx: Context, repository: Repository, base: Workspace) -> list[str]:
    """A seed could invent the value, a macro change other models, a profile name a database."""
    project = dbt.mapping(await text_of(ctx, base, repository.inside(dbt.PROJECT)))
    folders = (*dbt.folders(project, "seed"), *dbt.folders(project, "macro"))
    starts = tuple(f"{repository.inside(folder)}/" for folder in folders)
    paths = await ctx.workspaces.files(base)
    shared = [path for path in paths if path.startswith(starts) and path.endswith((".csv", ".sql"))]
    return [*shared, repository.inside("profiles.yml"), repository.inside(dbt.PROJECT)]
