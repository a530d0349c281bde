"""Whether what a repository declares, or builds, is what the job asks for and nothing more."""

from collections.abc import Collection, Iterator

from gatework import Phrase

from . import type_names
from .formats import Declared, Table
from .state import Job
from .team_settings import Pipeline

_UNREADABLE = Phrase("{file} can no longer be read: {cause}", "{file} 已无法解析：{cause}")
_UNDECLARED = Phrase(
    "{file} must declare {name} for {dataset}.", "{file} 必须为 {dataset} 声明 {name}。"
)
_UNMATCHED = Phrase(
    "{file} must declare {name} in a form that matches {pattern}",
    "{file} 必须声明 {name}，且写法要匹配 {pattern}",
)
_WRONG_TYPE = Phrase(
    "{file} declares {name} as {type}, but it must be {allowed}.",
    "{file} 把 {name} 声明为 {type}，但它必须是 {allowed}。",
)
_NO_TYPE = Phrase("having no type", "无类型")
_UNASKED = Phrase(
    "{file} declares {name}, which was not asked for.", "{file} 声明了未被要求的 {name}。"
)
_WRONG_SOURCE = Phrase("{file} must name the source {source}.", "{file} 必须写明数据源 {source}。")
_OTHER_DATASET = Phrase(
    "{file} changes {other}, but only {dataset} was asked for. Put {other} back as it was.",
    "{file} 改动了 {other}，但要求修改的只有 {dataset}。请把 {other} 恢复原样。",
)
_NOT_BUILT = Phrase(
    "As built, {dataset} has no column {name}. It has: {columns}.",
    "构建出的 {dataset} 没有字段 {name}。它有：{columns}。",
)
_BUILT_AS = Phrase(
    "As built, {dataset}.{name} is {type}, but it must be {allowed}.",
    "构建出的 {dataset}.{name} 是 {type}，但它必须是 {allowed}。",
)
_BUILT_UNASKED = Phrase(
    "As built, {dataset} has {name}, which was not asked for.",
    "构建出的 {dataset} 多了未被要求的 {name}。",
)


def allowed_types(pipeline: Pipeline, repository: str, type: str) -> list[str]:
    """Return how the new column may be typed. With none, any type will do."""
    if not pipeline.types:
        return [type] if type else []
    # Until the leader has chosen a known type, any known type will do.
    types = [type] if type in pipeline.types else pipeline.types
    return [one for each in types for one in pipeline.spellings(each, repository)]


def disagreements(
    pipeline: Pipeline, job: Job, repository: str, table: Table | None, type: str
) -> Iterator[Phrase]:
    """Say how `table` departs from the job. `type` is the new column's, if that is settled."""
    settings, dataset = pipeline.repositories[repository], job.name_in(repository)
    own, before = table.columns if table else {}, job.before[repository]
    file = table.file if table else job.fill(settings.declares, repository) or repository
    if table and table.file == table.code:
        file = "schema.yml"
    for name in [*before, *filter(None, [job.column])]:
        allowed = [before[name]] if name in before else allowed_types(pipeline, repository, type)
        if name not in own:
            words = _UNMATCHED if settings.column else _UNDECLARED
            yield words.fill(file=file, name=name, dataset=dataset, pattern=settings.column)
        elif own[name] not in allowed and (
            name in before or not _fits(pipeline, repository, own[name], allowed)
        ):
            either = Phrase(" or ".join(allowed), " 或 ".join(allowed))
            yield _WRONG_TYPE.fill(
                file=file,
                name=name,
                type=own[name] or _NO_TYPE,
                allowed=either if any(allowed) else _NO_TYPE,
            )
    for name in sorted(own.keys() - before.keys() - {job.column}):
        yield _UNASKED.fill(file=file, name=name)
    if table and repository == pipeline.leader and table.source != job.source:
        yield _WRONG_SOURCE.fill(file=file, source=job.source)


def _fits(pipeline: Pipeline, repository: str, written: str, allowed: list[str]) -> bool:
    format = pipeline.repositories[repository].format
    if not allowed:
        return True
    if format in ("sql", "dbt") and any(type_names.same_in_sql(written, one) for one in allowed):
        return True
    if pipeline.types or not written:
        return False
    [asked] = allowed
    if repository != pipeline.leader:
        return not type_names.clash(written, asked)
    # One of the repository's own types, such as BIGINT or SlugField, is meant to the letter.
    own_word = type_names.is_field(asked) == (format == "django") and format != "python"
    if own_word and not type_names.is_plain(asked):
        return type_names.same_in_sql(written, asked)
    families = type_names.families(asked)
    return not families or not families.isdisjoint(type_names.families(written))


def trespasses(
    dataset: str, before: Declared, after: Declared, changed: Collection[str]
) -> Iterator[Phrase]:
    """Say what the edit did to other datasets, which may share a file with the asked one."""
    for file in sorted(after.unreadable.keys() - before.unreadable.keys()):
        yield _UNREADABLE.fill(file=file, cause=after.unreadable[file])
        return
    own = [*before.called(dataset), *after.called(dataset)]
    old, new = (
        {
            (one.file, one.name, one.text)
            for one in declared.tables
            if one not in own and (one.columns or one.code or one.aliases)
        }
        for declared in (before, after)
    )
    touched = {(file, name) for file, name, _ in old ^ new}
    # A dbt model can only select what the models above it pass on, so their SQL may change.
    free = [*own, *(one for table in before.called(dataset) for one in before.upstream(table))]
    touched |= {
        (one.code, one.name) for one in before.tables if one.code in changed and one not in free
    }
    for file, other in sorted(touched):
        yield _OTHER_DATASET.fill(file=file, other=other, dataset=dataset)


def built_differently(
    job: Job, repository: str, built: dict[str, str], declared_type: str
) -> Iterator[Phrase]:
    """Say how the columns that the project's own tool found depart from the job."""
    dataset, before = job.name_in(repository), job.built.get(repository, {})
    # Some warehouses answer in capitals.
    found = {name.casefold(): type for name, type in built.items()}
    wanted = before | ({job.column: declared_type} if job.column else {})
    for name, type in wanted.items():
        if (own := found.pop(name.casefold(), None)) is None:
            yield _NOT_BUILT.fill(dataset=dataset, name=name, columns=", ".join(built))
        elif own != type and (name in before or type_names.clash(own, type)):
            yield _BUILT_AS.fill(dataset=dataset, name=name, type=own, allowed=type)
    for name in found if before else ():
        yield _BUILT_UNASKED.fill(dataset=dataset, name=name)
