"""Holds a request against the settings and the declarations, and states the job or refuses it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from gatework import Phrase, Refused

from . import type_names
from .formats import Declared, Table
from .state import Job
from .team_settings import PROJECTS, Pipeline

_NO_COLUMNS = Phrase(
    "No column of {dataset} was found in {name}'s committed {file}. "
    "Commit that file, or mend [repositories.{name}] in the settings: `names` says what a dataset "
    "is called there, and `optional = true` that it may be absent.",
    "在 {name} 已提交的 {file} 中找不到 {dataset} 的任何字段。请提交该文件，或修改设置中的 "
    "[repositories.{name}]：`names` 说明数据集在那里叫什么，`optional = true` 表示那里可以没有它。",
)
_MODELS = Phrase("models", "模型")
_UNREADABLE = Phrase(
    "{dataset} was not found in {name}, where {file} cannot be read ({cause}). "
    "Mend that file, and commit it.",
    "在 {name} 中找不到 {dataset}，其中的 {file} 无法解析（{cause}）。请修正该文件并提交。",
)
_AMBIGUOUS = Phrase(
    "{name} has more than one {dataset}: {choices}. Name one of them, or remove one.",
    "{name} 中不止一个 {dataset}：{choices}。请指定其中一个，或删去一个。",
)
_UNKNOWN_SOURCE = Phrase(
    "The source of {dataset} is {source}, and [sources] has no entry for it. "
    "Add one to the pipeline's settings.",
    "[sources] 中没有 {dataset} 的数据源（{source}）。请在流水线的设置中添加。",
)
_SOURCE_NEEDED = Phrase(
    "The settings use {{source}}, but {file} names no source for {dataset}. "
    "Name one there, or take {{source}} out of the settings.",
    "设置中用到了 {{source}}，但 {file} 没有写明 {dataset} 的数据源。"
    "请在那里写明，或从设置中去掉 {{source}}。",
)
_NOTHING_TO_MOVE = Phrase(
    "{file} names no source for {dataset}, so a move could not be checked. "
    "Moving needs a registry that names each dataset's source.",
    "{file} 没有写明 {dataset} 的数据源，因此无法检查迁移。"
    "迁移需要一个写明各数据集数据源的注册表。",
)
_SAME_SOURCE = Phrase(
    "{dataset} already comes from {source}. Name another source.",
    "{dataset} 的数据源已经是 {source}。请指定另一个数据源。",
)
_BAD_NAME = Phrase(
    "{column!r} cannot name a column. Use letters a to z, digits and _.",
    "{column!r} 不能用作字段名。请使用字母 a 到 z、数字和 _。",
)
_COLUMN_EXISTS = Phrase(
    "{dataset} already has the column {name}{type}. Choose another name.",
    "{dataset} 已有字段 {name}{type}。请换一个名称。",
)
_NONE = Phrase("none", "无")
_NEAR = Phrase("Did you mean {names}?", "是不是想写 {names}？")
_CHOOSE = Phrase("Choose from: {names}.", "可选：{names}。")
_WHAT = {
    "dataset": Phrase("dataset", "数据集"),
    "source": Phrase("source", "数据源"),
    "type": Phrase("type", "类型"),
    "role": Phrase("role", "角色"),
}
_UNKNOWN = Phrase("There is no {what} {name!r}. {hint}", "没有名为 {name!r} 的{what}。{hint}")


@dataclass(frozen=True)
class Request:
    dataset: str
    column: str = ""
    type: str = ""
    move_to: str = ""


def admit(pipeline: Pipeline, request: Request, declared: Mapping[str, Declared]) -> Job:
    """Return the job as things stand, on the present source, for the repositories that have it."""
    asked = {
        name: _own_name(pipeline.repositories[name].names, request.dataset) for name in declared
    }
    having = [name for name in declared if declared[name].called(asked[name])]
    needed = [n for n in declared if n in having or not pipeline.repositories[n].optional]
    leader = pipeline.only(needed).leader if needed else pipeline.leader
    if leader not in having:
        searched = [leader] if needed else list(declared)
        for name in searched:
            _refuse_unreadable(name, asked[name], declared[name])
        known = {one.name for name in searched for one in declared[name].datasets()}
        raise unknown("dataset", asked[leader], known)
    pipeline = pipeline.only(needed)
    leading = _only_one(leader, asked[leader], declared[leader].called(asked[leader]))
    _admit_source(pipeline, request, leading)
    if request.column and not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", request.column):
        raise Refused(_BAD_NAME.fill(column=request.column))
    type = _known_type(pipeline, request.type, declared[leader])
    job = Job(request.dataset, leading.source, request.column, type, {}, {}, asked)
    before, names = {}, {}
    for name in needed:
        table = _table(pipeline, job, name, declared[name])
        before[name] = table.columns
        # `shop.Order` stays as it is, if another app has an Order too.
        namesakes = declared[name].called(table.name)
        names[name] = table.name if namesakes == declared[name].called(asked[name]) else asked[name]
        refuse_existing(job, table.columns)
    return replace(job, before=before, names=names)


def refuse_existing(job: Job, columns: Mapping[str, str]) -> None:
    for name, type in columns.items():
        if name.casefold() == job.column.casefold():
            shown = Phrase(f" ({type})", f"（{type}）") if type else ""
            words = _COLUMN_EXISTS.fill(dataset=job.dataset, name=name, type=shown)
            raise Refused(words, code="column-exists")


def unknown(what: str, name: str, known: Collection[str]) -> Refused:
    folded = {one.casefold(): one for one in known}
    near = [folded[one] for one in get_close_matches(name.casefold(), folded)]
    names = ", ".join(near or sorted(known)[:20]) or _NONE
    hint = (_NEAR if near else _CHOOSE).fill(names=names)
    return Refused(_UNKNOWN.fill(what=_WHAT[what], name=name, hint=hint), code=f"unknown-{what}")


def _own_name(names: Mapping[str, str], dataset: str) -> str:
    return {key.casefold(): own for key, own in names.items()}.get(dataset.casefold(), dataset)


def _table(pipeline: Pipeline, job: Job, name: str, declared: Declared) -> Table:
    repository, dataset = pipeline.repositories[name], job.name_in(name)
    table = job.table(pipeline, name, declared)
    # A dbt model may be undescribed, and a Django model may inherit every field.
    if not table or not (table.columns or repository.format in PROJECTS):
        _refuse_unreadable(name, dataset, declared)
        file = job.fill(repository.declares, name) or _MODELS
        words = _NO_COLUMNS.fill(dataset=dataset, name=name, file=file)
        raise Refused(words, code="no-declarations")
    if repository.format == "dbt" and table.file == table.code:
        # Its entry may be in the file that cannot be read.
        _refuse_unreadable(name, dataset, declared)
    if "{source}" not in repository.declares:
        _only_one(name, dataset, declared.called(dataset))
    return table


def _only_one(repository: str, dataset: str, tables: list[Table]) -> Table:
    if len(tables) > 1:
        choices = ", ".join(f"{(*one.aliases, one.name)[0]} ({one.file})" for one in tables)
        words = _AMBIGUOUS.fill(name=repository, dataset=dataset, choices=choices)
        raise Refused(words, code="ambiguous-dataset")
    return tables[0]


def _refuse_unreadable(repository: str, dataset: str, declared: Declared) -> None:
    if declared.unreadable:
        file = min(declared.unreadable, key=lambda path: dataset not in path)
        words = _UNREADABLE.fill(
            dataset=dataset, name=repository, file=file, cause=declared.unreadable[file]
        )
        raise Refused(words, code="unreadable")


def _admit_source(pipeline: Pipeline, request: Request, table: Table) -> None:
    about = {"dataset": request.dataset, "file": table.file, "source": table.source}
    if request.move_to:
        if not (table.source or pipeline.datasets.source):
            raise Refused(_NOTHING_TO_MOVE.fill(**about), code="no-source")
        if request.move_to not in pipeline.sources:
            raise unknown("source", request.move_to, pipeline.sources)
        if request.move_to == table.source:
            raise Refused(_SAME_SOURCE.fill(**about))
    elif table.source:
        if pipeline.sources and table.source not in pipeline.sources:
            raise Refused(_UNKNOWN_SOURCE.fill(**about), code="unknown-source")
    else:
        templates = [one.declares for one in pipeline.repositories.values()]
        templates += [word for check in pipeline.all_checks() for word in check.command]
        if any("{source}" in one for one in templates):
            raise Refused(_SOURCE_NEEDED.fill(**about), code="unknown-source")


def _known_type(pipeline: Pipeline, type: str, leading: Declared) -> str:
    """Return the type as the settings name it, which for 整数 or `int` may be `integer`."""
    if not type or type in pipeline.types:
        return type
    if pipeline.types:
        meant = type_names.families(type) if type_names.is_plain(type) else set()
        alike = [one for one in pipeline.types if meant & type_names.families(one)]
        if len(alike) != 1:
            raise unknown("type", type, alike or pipeline.types)
        return alike[0]
    used = {one for table in leading.tables for one in table.columns.values() if one}
    if not (type in used or type_names.is_known(type)):
        raise unknown("type", type, {*used, *type_names.PLAIN_NAMES})
    return type
