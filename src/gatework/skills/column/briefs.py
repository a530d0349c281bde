"""What a specialist is sent: its own repository, the job, and one source's knowledge.

It is never sent another specialist's words.
"""

from fnmatch import fnmatchcase
from typing import Any

from gatework import Context, Refused, Workspace

from .checks import filler, settled_type
from .declared_schemas import allowed_types
from .formats import Declared, Table, django
from .state import Turn, Work, declared_in, file_text, text_of
from .team_settings import Pipeline

_LISTED_FILES = 300
_FILE_CHARACTERS = 8_000
_ALL_CHARACTERS = 40_000
_SAMPLE_LINES = 20
# English only: it goes to a model.
_CONVENTIONS = {
    "dbt": (
        "This is a dbt project. A model's columns and their data tests are declared under its own "
        "entry in a YAML file, with `data_type` for the new column; give it an entry if it has "
        "none. Its SQL file computes them. If the value must first pass through a model above it, "
        "edit that model's SQL, but not its YAML entry. Leave every other model, the seeds, the "
        "macros and the project's settings as they are. A test with expected values is a SQL file "
        "in the tests folder that selects the wrong rows."
    ),
    "django": (
        "This is a Django project. A column is a field of the model's own class, not of a base "
        "class. Rows exist already, so a new field needs `null=True` or a default. Leave every "
        "other model as it is. Write no migration for the field: code runs `makemigrations`. Never "
        "edit a migration that exists."
    ),
}
# English only: it goes to a model.
_ALSO = {
    "declare": "Nobody has declared the column in this repository, so declare it too.",
    "fill": "Nobody else writes the SQL that fills the column, so write it too.",
}


# English only: it goes to a model.
async def brief(ctx: Context, pipeline: Pipeline, work: Work, turn: Turn) -> dict[str, Any]:
    """Return all that the specialist usually needs, since each look costs a turn."""
    job, role = work.job, pipeline.roles[turn.role]
    name = role.repository
    space, format = work.workspaces[name], pipeline.repositories[name].format
    paths = await ctx.workspaces.files(space)
    declared = await declared_in(ctx, pipeline, name, space)
    table = job.table(pipeline, name, declared)
    patterns = [job.fill(pattern, name) for pattern in role.files]
    wanted = [path for pattern in patterns for path in paths if fnmatchcase(path, pattern)]
    if table and (format in _CONVENTIONS or not patterns):
        wanted = [*_files_of(table, declared, paths, format, turn.role), *wanted]
    said: dict[str, Any] = await _contents(ctx, space, wanted, samples=format == "dbt")
    leading, type = await settled_type(ctx, pipeline, work)
    if leading and name != pipeline.leader:
        alone = "{dataset}" in pipeline.repositories[pipeline.leader].declares
        leader = work.workspaces[pipeline.leader]
        said["schema"] = await text_of(ctx, leader, leading.file) if alone else leading.text
    if job.column:
        said["column"] = _column(pipeline, name, job.column, type)
    if turn.feedback:
        said["feedback"] = list(turn.feedback)
    knowledge = map(file_text, (*pipeline.knowledge, *pipeline.sources.get(job.source, ())))
    more = len(paths) - _LISTED_FILES
    fields = {
        "task": " ".join([turn.task.strip(), *_also(pipeline, work, turn.role, table)]),
        "dataset": job.name_in(name),
        "source": job.source,
        "knowledge": "\n\n".join(knowledge),
        "conventions": _CONVENTIONS.get(format),
        "repository": f"{name}, mostly {job.kinds[name]} files",
        "listing": "\n".join(paths[:_LISTED_FILES]) + (f"\nand {more} more" if more > 0 else ""),
    }
    return said | {key: value for key, value in fields.items() if value}


# English only: it goes to a model.
def _column(pipeline: Pipeline, repository: str, column: str, type: str) -> str:
    if not (allowed := allowed_types(pipeline, repository, type)):
        return f"{column}, of the type that suits it"
    own_way = "" if pipeline.types else ", written in this repository's own way"
    return f"{column}, of type {' or '.join(allowed)}{own_way}"


def _also(pipeline: Pipeline, work: Work, role: str, table: Table | None) -> list[str]:
    """Return what an absent role would have done, without which no check could pass."""
    name = pipeline.roles[role].repository
    format = pipeline.repositories[name].format
    if not (format and work.job.column) or (table and work.job.column in table.columns):
        return []
    also = [_ALSO["declare"]] if role != "schema" else []
    return also + ([_ALSO["fill"]] if format == "dbt" and not filler(pipeline, name) else [])


def _files_of(
    table: Table, declared: Declared, paths: list[str], format: str, role: str
) -> list[str]:
    files = [table.file]
    if format == "dbt":
        models = [table, *declared.upstream(table)]
        files += [one.code for one in models if one.code]
        seeds = tuple(f"/{name}.csv" for one in models for name in one.reads)
        files += [path for path in paths if path.endswith(seeds)]
    if format == "django" and role == "testing":
        tests = f"{django.app_folder(table.file)}/test".removeprefix("./")
        files += [path for path in paths if path.startswith(tests) and path.endswith(".py")]
    return files


# English only: it goes to a model.
async def _contents(
    ctx: Context, space: Workspace, paths: list[str], *, samples: bool
) -> dict[str, str]:
    """With `samples`, only the first rows of a CSV file are given."""
    contents, room = {}, _ALL_CHARACTERS
    for path in dict.fromkeys(paths):
        try:
            text = await text_of(ctx, space, path)
        except Refused as error:
            # A pattern may also match a picture or a database.
            if error.code == "not-text":
                continue
            raise
        part = text[: min(room, _FILE_CHARACTERS)]
        if samples and path.endswith(".csv"):
            part = "".join(part.splitlines(keepends=True)[:_SAMPLE_LINES])
        if room:
            contents[f"file {path}" if part == text else f"start of file {path}"] = part
            room -= len(part)
    return contents
