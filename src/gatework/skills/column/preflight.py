"""Finds out what need not be asked, and refuses what cannot be done, before any model is called."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import Any

from gatework import Context, Phrase, Refused, plugin

from .declared_schemas import Job, columns_in, declared, filled, source_in
from .state import Work, declaring_texts, file_text, text_of
from .team_settings import Pipeline, load

_NO_COLUMNS = Phrase(
    "No column of {dataset} was found in {name}'s committed {file}. "
    "Commit that file, or mend `declares` and `column` under [repositories.{name}].",
    "在 {name} 已提交的 {file} 中找不到 {dataset} 的任何字段。请提交该文件，"
    "或修改 [repositories.{name}] 下的 `declares` 和 `column`。",
)
_UNKNOWN_SOURCE = Phrase(
    "The source of {dataset} is {source}, and [sources] has no entry for it. "
    "Add one to the pipeline's settings.",
    "[sources] 中没有 {dataset} 的数据源（{source}）。请在流水线的设置中添加。",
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
    "{dataset} already has the column {name} ({type}). Choose another name.",
    "{dataset} 已有字段 {name}（{type}）。请换一个名称。",
)
_NOT_NAMED = Phrase("not named", "未写明")
_NONE = Phrase("none", "无")
_NEAR = Phrase("Did you mean {names}?", "是不是想写 {names}？")
_CHOOSE = Phrase("Choose from: {names}.", "可选：{names}。")
_WHAT = {
    "dataset": Phrase("dataset", "数据集"),
    "source": Phrase("source", "数据源"),
    "type": Phrase("type", "类型"),
}
_UNKNOWN = Phrase("There is no {what} {name!r}. {hint}", "没有名为 {name!r} 的{what}。{hint}")


@plugin("column.find_source")
def find_source(
    settings: dict[str, Any],
    dataset: str | None,
    column: str | None = None,
    type: str | None = None,
    move_to: str | None = None,
) -> str | None:
    """Return the dataset's present source, from the files on disk. Refuses a hopeless request."""
    pipeline = load(settings)
    if dataset is None:
        return None
    leader = pipeline.repositories[pipeline.datasets.repository]
    paths = leader.path.glob(re.sub(r"\*+", "*", filled(leader.declares, "*", "*")))
    file = _file_of(pipeline, dataset, (path.relative_to(leader.path).as_posix() for path in paths))
    text = file_text(leader.path / file)
    return _admit(pipeline, dataset, text, column or "", type or "", move_to or "")


@plugin("column.survey")
async def survey(
    ctx: Context, dataset: str, column: str = "", type: str = "", move_to: str = ""
) -> Work:
    """Open each repository at its last commit, and state the job: a new column, or a new source."""
    pipeline = load(ctx.settings)
    spaces = {name: await ctx.workspaces.open(r.path) for name, r in pipeline.repositories.items()}
    files = {name: await ctx.workspaces.files(space) for name, space in spaces.items()}
    leader = pipeline.datasets.repository
    text = await text_of(ctx, spaces[leader], _file_of(pipeline, dataset, files[leader]))
    source = _admit(pipeline, dataset, text, column, type, move_to)
    before = declared(pipeline, await declaring_texts(ctx, pipeline, spaces, dataset, source))
    for name, repository in pipeline.repositories.items():
        if not before[name]:
            raise Refused(
                _NO_COLUMNS.fill(
                    dataset=dataset, name=name, file=filled(repository.declares, dataset, source)
                ),
                code="no-declarations",
            )
    kinds = {name: _kind(paths) for name, paths in files.items()}
    return Work(Job(dataset, move_to or source, column, type, before, kinds), spaces)


def _file_of(pipeline: Pipeline, dataset: str, paths: Iterable[str]) -> str:
    template = pipeline.repositories[pipeline.datasets.repository].declares
    pattern = re.escape(template).replace(r"\{dataset\}", "([^/]+)").replace(r"\{source\}", "[^/]+")
    files = {found[1]: path for path in paths if (found := re.fullmatch(pattern, path))}
    _must_know("dataset", dataset, files)
    return files[dataset]


def _admit(
    pipeline: Pipeline, dataset: str, text: str, column: str, type: str, move_to: str
) -> str:
    """Return the source that `text` names, unless the request is refused."""
    source = source_in(text, pipeline)
    if not (move_to or source in pipeline.sources):
        raise Refused(
            _UNKNOWN_SOURCE.fill(dataset=dataset, source=source or _NOT_NAMED),
            code="unknown-source",
        )
    if move_to:
        _must_know("source", move_to, pipeline.sources)
        if move_to == source:
            raise Refused(_SAME_SOURCE.fill(dataset=dataset, source=source))
    if type:
        _must_know("type", type, pipeline.types)
    if column and not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", column):
        raise Refused(_BAD_NAME.fill(column=column))
    leader = pipeline.repositories[pipeline.datasets.repository]
    for name, its_type in columns_in(text, leader.column).items():
        if name.casefold() == column.casefold():
            raise Refused(
                _COLUMN_EXISTS.fill(dataset=dataset, name=name, type=its_type), code="column-exists"
            )
    return source


def _must_know(what: str, name: str, known: Collection[str]) -> None:
    if name in known:
        return
    near = get_close_matches(name.casefold(), known)
    names = ", ".join(near or sorted(known)[:20]) or _NONE
    hint = (_NEAR if near else _CHOOSE).fill(names=names)
    raise Refused(_UNKNOWN.fill(what=_WHAT[what], name=name, hint=hint), code=f"unknown-{what}")


def _kind(paths: Iterable[str]) -> str:
    counts = Counter(filter(None, (PurePosixPath(path).suffix for path in paths)))
    return max(counts, key=counts.__getitem__, default="")
