"""Turns the parts that were found into a settings file, and proposes it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from gatework import Context, Draft, Language, Phrase, Refused, plugin
from gatework.text.phrases import spoken_language

from ..team_settings import Repository, parse, settings_file
from .detection import Part, by_source, parts_of
from .effect import KIND
from .programs import equipped

# Each format's specialists, the most fitting first. The order of formats is that of the pipeline.
_ROLES = {
    "yaml": ("schema",),
    "django": ("schema",),
    "sql": ("validation",),
    "dbt": ("population", "schema"),
    "python": ("population",),
}
_ALL_ROLES = ("schema", "validation", "population", "testing")
_NAMED_DATASETS = 12
_NOTHING = Phrase(
    "No dataset was found in the last commit of {path}. Gatework reads dbt and Django projects, "
    "YAML or JSON with `columns` or `fields`, CREATE TABLE, and Python's COLUMNS = {{…}}. "
    "Commit those files, or write the settings by hand. {unreadable}",
    "在 {path} 的最近一次提交中没有找到数据集。Gatework 能读取 dbt 和 Django 项目、带 `columns` 或 "
    "`fields` 的 YAML 或 JSON、CREATE TABLE，以及 Python 的 COLUMNS = {{…}}。"
    "请提交这些文件，或手写设置。{unreadable}",
)
_UNREADABLE = Phrase("{file} cannot be read: {cause}", "{file} 无法解析：{cause}")
_NO_FOLDER = Phrase(
    "{path} is not a folder. Name one on this computer.", "{path} 不是文件夹。请指定本机的文件夹。"
)
_TOO_MANY = Phrase(
    "Four specialists can edit four projects, and there are {count}: {names}. Name fewer, or write "
    "the settings by hand.",
    "四位专员最多编辑四个项目，而这里有 {count} 个：{names}。请少指定几个，或手写设置。",
)
_FOUND = Phrase(
    "{name} ({format}) has these datasets: {datasets}.", "{name}（{format}）的数据集：{datasets}。"
)
_OPTIONAL = Phrase(
    "{name} lacks some of the others' datasets, and will be left alone for those. "
    "If it only calls them something else, say so under `names`.",
    "{name} 缺少其他仓库中的部分数据集，处理这些数据集时不会改动它。"
    "如果只是名称不同，请在 `names` 下写明。",
)
_WILL_RUN = Phrase(
    "Each `tool` and command here will run code that a model wrote, in a copy, with your rights.",
    "这里的每个 `tool` 和命令都会以你的权限，在副本中运行模型写的代码。",
)
_REPLACES = Phrase(
    "This replaces your present settings. `gatework undo ID` puts them back.",
    "这会替换你现有的设置。`gatework undo ID` 可以恢复。",
)
_HEADING = Phrase(
    "Settings of the column skill. You may edit them: see docs/column.md.",
    "column 技能的设置。可以自行修改，详见 docs/column.md。",
)
_SOURCES = Phrase(
    "List the files that explain each source's fields and units.",
    "请列出说明各数据源字段和单位的文件。",
)
_TITLE = Phrase("Settings for {names}", "{names} 的设置")
_READY = Phrase(
    "The settings are in {file}. Next: `gatework run add-column dataset=DATASET column=NAME`.",
    "设置已保存到 {file}。下一步：`gatework run add-column dataset=数据集 column=字段名`。",
)


@dataclass(frozen=True)
class Suggestion:
    names: list[str]
    text: str
    notes: list[Phrase]


@plugin("column.inspect")
async def inspect(
    ctx: Context, repositories: list[Path], environment: Path | None = None
) -> Suggestion:
    """Return settings for these repositories as they are committed. None of their code is run."""
    for path in (*repositories, *filter(None, [environment])):
        if not path.is_dir():
            raise Refused(_NO_FOLDER.fill(path=path))
    parts: dict[str, Part] = {}
    notes: list[Phrase] = []
    for path in dict.fromkeys(map(_top, repositories)):
        async with ctx.workspaces.folder(await ctx.workspaces.open(path)) as copy:
            for part in _with_datasets(path, parts_of(path, copy)):
                name = _free_name(part.repository, parts)
                repository, cautions = equipped(name, part.repository, copy, environment)
                parts[name] = replace(part, repository=repository)
                notes += [_found(name, part), *_unreadable(part), *cautions]
    if len(parts) > len(_ALL_ROLES):
        raise Refused(_TOO_MANY.fill(count=len(parts), names=", ".join(parts)))
    order = sorted(parts, key=lambda name: list(_ROLES).index(parts[name].repository.format))
    sources = {one.source for one in parts[order[0]].declared.tables} - {""}
    datasets = set().union(*(part.datasets for part in parts.values()))
    chosen = {}
    for name in order:
        optional = parts[name].datasets != datasets
        chosen[name] = replace(by_source(parts[name], sources).repository, optional=optional)
        notes += [_OPTIONAL.fill(name=name)] if optional else []
    if any(one.tool or one.commands for one in chosen.values()):
        notes.append(_WILL_RUN)
    return Suggestion(order, _text(chosen, sources, _language(ctx)), notes)


@plugin("column.save_settings")
async def save_settings(ctx: Context, suggestion: Suggestion) -> Phrase | None:
    """Propose the settings file. Returns what to do next, if it has landed."""
    file, language = settings_file(ctx.settings, ctx.home), _language(ctx)
    assert file
    if not (proposal := await ctx.decided()):
        parse(suggestion.text, file)
        notes = [*([_REPLACES] if file.exists() else []), *suggestion.notes]
        draft = Draft(
            KIND,
            _TITLE.say(language, names=", ".join(suggestion.names)),
            {"file": str(file), "text": suggestion.text},
            remarks=tuple(note.say(language) for note in notes),
        )
        proposal = await ctx.propose(draft)
    return _READY.fill(file=file) if proposal.state == "applied" else None


def _language(ctx: Context) -> Language:
    return ctx.language or spoken_language()


def _top(path: Path) -> Path:
    """A user may well name the project's folder inside its repository."""
    path = path.resolve()
    return next((one for one in (path, *path.parents) if (one / ".git").exists()), path)


def _with_datasets(path: Path, parts: list[Part]) -> list[Part]:
    if not (found := [part for part in parts if part.datasets]):
        causes = (cause for part in parts for cause in _unreadable(part))
        raise Refused(_NOTHING.fill(path=path, unreadable=next(causes, "")), code="no-datasets")
    return found


def _unreadable(part: Part) -> list[Phrase]:
    return [_UNREADABLE.fill(file=f, cause=cause) for f, cause in part.declared.unreadable.items()]


def _found(name: str, part: Part) -> Phrase:
    names = sorted({one.name for one in part.declared.datasets()})
    listed = ", ".join(names[:_NAMED_DATASETS]) + (", …" if names[_NAMED_DATASETS:] else "")
    return _FOUND.fill(name=name, format=part.repository.format, datasets=listed)


def _free_name(repository: Repository, taken: dict[str, Part]) -> str:
    name = re.sub(r"[^\w-]+", "-", (repository.path / repository.folder).name)
    # In a command, {python}, {dataset} and {source} mean something else.
    while name in (*taken, "python", "dataset", "source"):
        name += f"-{repository.format}"
    return name


def _roles(repositories: dict[str, Repository]) -> dict[str, str]:
    """Give each repository one specialist, then those left over to whoever has work for them."""
    roles: dict[str, str] = {}
    for name, one in repositories.items():
        # The leader settles the type, so it is edited first.
        fitting = (*_ROLES[one.format], *_ALL_ROLES) if roles else _ALL_ROLES
        roles[next(role for role in fitting if role not in roles)] = name
    for name, one in reversed(repositories.items()):
        if one.format == "dbt":
            roles.setdefault("population", name)
        if one.commands or (one.format == "dbt" and one.tool):
            roles.setdefault("testing", name)
    return {role: roles[role] for role in _ALL_ROLES if role in roles}


def _text(repositories: dict[str, Repository], sources: set[str], language: Language) -> str:
    import tomlkit

    tables = {}
    for name, one in repositories.items():
        keys = ("format", "folder", "declares", "tool", "commands", "optional")
        tables[name] = {"path": one.path.as_posix()}
        tables[name] |= {key: value for key in keys if (value := getattr(one, key))}
    roles = _roles(repositories)
    specialists: dict[str, dict[str, object]] = {}
    for role, name in roles.items():
        specialists[role] = {"repository": name}
        # Old tests may fail until the last specialist has brought them up to date.
        last = [one for one in roles if roles[one] == name][-1]
        if role == last and repositories[name].commands:
            specialists[role]["commands"] = list(repositories[name].commands)
    text = f"# {_HEADING.say(language)}\n\n"
    if sources:
        listed = {"sources": {name: list[str]() for name in sorted(sources)}}
        text += f"# {_SOURCES.say(language)}\n{tomlkit.dumps(listed)}\n"
    return text + tomlkit.dumps({"repositories": tables, "roles": specialists})
