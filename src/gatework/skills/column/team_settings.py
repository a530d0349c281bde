"""A team's settings file. It names commands, so no input can say where it is."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, Literal

from gatework import Phrase, Refused
from gatework.text.charset import decode

Format = Literal["dbt", "django", "yaml", "sql", "python", ""]
# These know where their own declarations are, and have a tool of their own.
PROJECTS = ("dbt", "django")

_NOT_CONFIGURED = Phrase(
    "The column skill does not know your repositories. "
    "`gatework run column-setup repositories=FOLDER` looks at them and proposes the settings. "
    "If you have a settings file, give its full path as `pipeline` under [skills.column] in "
    "gatework.toml.",
    "column 技能还不知道你的仓库。"
    "运行 `gatework run column-setup repositories=文件夹`，它会查看仓库并提出设置方案。"
    "如果已有设置文件，请在 gatework.toml 的 [skills.column] 下把 `pipeline` 设为它的完整路径。",
)
_RELATIVE = Phrase(
    "`pipeline` under [skills.column] in gatework.toml is {path}. Give a full path.",
    "gatework.toml 中 [skills.column] 下的 `pipeline` 是 {path}。请给出完整路径。",
)
_UNUSABLE = Phrase(
    "{file} cannot be used: {cause}. Mend it.", "{file} 无法使用：{cause}。请修改该文件。"
)
_NO_TABLE = Phrase("there is no [{table}]", "缺少 [{table}]")
_NO_ROLE = Phrase("no role edits the repository {name}", "没有角色负责编辑仓库 {name}")
_NO_COMMAND = Phrase(
    "the repository {name} has no command {command}", "仓库 {name} 没有命令 {command}"
)
_TOO_SMALL = Phrase(
    "attempts and timeout_seconds must be 1 or more", "attempts 和 timeout_seconds 不能小于 1"
)
_NOT_FROM_TOP = Phrase(
    "{path} must start at its repository's top, with / between folders",
    "{path} 必须从仓库的根目录写起，并用 / 分隔文件夹",
)
_NO_DATASET = Phrase(
    "declares = {declares!r} lacks {{dataset}}, and a pattern cannot tell the datasets of one file "
    "apart: set `format` in place of `column`",
    "declares = {declares!r} 中缺少 {{dataset}}，而正则表达式无法区分同一文件中的多个数据集："
    "请用 `format` 代替 `column`",
)
_NO_FORMAT = Phrase(
    "[repositories.{name}] needs a `format`: dbt, django, yaml, sql or python",
    "[repositories.{name}] 需要 `format`：dbt、django、yaml、sql 或 python",
)
_LACKS = Phrase("[repositories.{name}] needs `{key}`", "[repositories.{name}] 需要 `{key}`")
_USELESS = Phrase(
    "`{key}` under [repositories.{name}] has no use with its `format`",
    "[repositories.{name}] 下的 `{key}` 对它的 `format` 不起作用",
)
_EMPTY_COMMAND = Phrase("a command has no words", "有一条命令是空的")
_NO_FOLDER = Phrase("{path} is not a folder", "{path} 不是文件夹")
_NO_FILE = Phrase("{path} is not a file", "{path} 不是文件")
_NO_GROUPS = Phrase(
    "the pattern {pattern} needs the groups {groups}", "正则表达式 {pattern} 需要命名分组 {groups}"
)
_BAD_PATTERN = Phrase(
    "the pattern {pattern} is wrong: {error}", "正则表达式 {pattern} 有误：{error}"
)


class _Table:
    __pydantic_config__: Any = {"extra": "forbid"}  # noqa: RUF012 - pydantic only reads it


@dataclass(frozen=True)
class Repository(_Table):
    """One place that declares datasets. Several may have the same `path`, and then share a commit.

    `column` is a pattern that stands in for a `format`, as in the settings of release 0.1.0.
    """

    path: Path
    format: Format = ""
    declares: str = ""
    column: str = ""
    folder: str = ""
    tool: list[str] = field(default_factory=list)
    commands: dict[str, list[str]] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    optional: bool = False

    def inside(self, path: str) -> str:
        """Return a path of the dbt or Django project as a path from the repository's top."""
        return PurePosixPath(self.folder, path).as_posix()


@dataclass(frozen=True)
class Datasets(_Table):
    repository: str = ""
    source: str = ""


@dataclass(frozen=True)
class Role(_Table):
    repository: str
    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()


@dataclass(frozen=True)
class Check(_Table):
    """A command, where it runs, and who answers for its failure."""

    repository: str
    command: list[str]
    role: str


@dataclass(frozen=True)
class Pipeline(_Table):
    repositories: dict[str, Repository] = field(default_factory=dict)
    roles: dict[str, Role] = field(default_factory=dict)
    datasets: Datasets = Datasets()
    sources: dict[str, list[Path]] = field(default_factory=dict)
    knowledge: tuple[Path, ...] = ()
    types: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    together: tuple[Check, ...] = ()
    check_first: bool = True
    attempts: int = 3
    timeout_seconds: int = 300

    @property
    def leader(self) -> str:
        """The repository whose declarations the others follow."""
        named = self.datasets.repository
        return named if named in self.repositories else next(iter(self.repositories))

    def spellings(self, type: str, repository: str) -> list[str]:
        """Return how `repository` may write a type of the leading repository."""
        return self.types.get(type, {}).get(repository) or [type]

    def owner(self, repository: str) -> str:
        return next(name for name, role in self.roles.items() if role.repository == repository)

    def checks(self, role: str) -> list[Check]:
        own = self.roles[role]
        commands = self.repositories[own.repository].commands
        return [Check(own.repository, commands[name], role) for name in own.commands]

    def all_checks(self) -> list[Check]:
        """Return each command once, with the first role that answers for it."""
        checks: dict[tuple[str, ...], Check] = {}
        for check in (*(c for role in self.roles for c in self.checks(role)), *self.together):
            checks.setdefault((check.repository, *check.command), check)
        return list(checks.values())

    def only(self, names: Collection[str]) -> "Pipeline":
        """Return the pipeline without the other repositories, and without all that needs them."""
        gone = [f"{{{name}}}" for name in self.repositories if name not in names]
        roles = {name: role for name, role in self.roles.items() if role.repository in names}
        together = tuple(
            check
            for check in self.together
            if check.repository in names
            and check.role in roles
            and not any(mark in word for mark in gone for word in check.command)
        )
        kept = {name: one for name, one in self.repositories.items() if name in names}
        return replace(self, repositories=kept, roles=roles, together=together)


def settings_file(settings: Mapping[str, Any], home: Path | None) -> Path | None:
    """Return the file that `[skills.column]` names, or else the home's own."""
    if not (named := str(settings.get("pipeline", ""))):
        return home / "pipeline.toml" if home else None
    file = Path(named).expanduser()
    if not file.is_absolute():
        raise Refused(_RELATIVE.fill(path=named), code="not-configured")
    return file


def load(settings: Mapping[str, Any], home: Path | None = None) -> Pipeline:
    file = settings_file(settings, home)
    if not file or not (settings.get("pipeline") or file.exists()):
        raise Refused(_NOT_CONFIGURED, code="not-configured")
    try:
        return parse(decode(file.read_bytes(), file), file)
    except (OSError, ValueError) as error:
        raise _unusable(file, getattr(error, "strerror", None) or str(error)) from error


def parse(text: str, file: Path) -> Pipeline:
    """Return the settings that `file` would give if it held `text`, with their paths absolute."""
    from pydantic import TypeAdapter, ValidationError

    try:
        found = TypeAdapter(Pipeline).validate_python(tomllib.loads(text))
        pipeline = _placed(found, file.parent)
        faults = [*_wrong_names(pipeline), *_wrong_keys(pipeline), *_wrong_values(pipeline)]
    except ValidationError as error:
        first = error.errors()[0]
        raise _unusable(file, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise _unusable(file, getattr(error, "strerror", None) or str(error)) from error
    if faults:
        raise _unusable(file, faults[0])
    return pipeline


def _placed(pipeline: Pipeline, folder: Path) -> Pipeline:
    return replace(
        pipeline,
        knowledge=tuple(folder / path.expanduser() for path in pipeline.knowledge),
        sources={
            name: [folder / path.expanduser() for path in paths]
            for name, paths in pipeline.sources.items()
        },
        repositories={
            name: replace(one, path=(folder / one.path.expanduser()).resolve())
            for name, one in pipeline.repositories.items()
        },
    )


def _unusable(file: Path, cause: Phrase | str) -> Refused:
    return Refused(_UNUSABLE.fill(file=file, cause=cause), code="bad-pipeline")


def _wrong_names(pipeline: Pipeline) -> Iterator[Phrase]:
    if not pipeline.repositories:
        yield _NO_TABLE.fill(table="repositories.NAME")
    edited = [role.repository for role in pipeline.roles.values()]
    named = {*edited, *(check.repository for check in pipeline.together)}
    named.update(filter(None, [pipeline.datasets.repository]))
    for name in sorted(named - pipeline.repositories.keys()):
        yield _NO_TABLE.fill(table=f"repositories.{name}")
    for name, repository in pipeline.repositories.items():
        if name not in edited:
            yield _NO_ROLE.fill(name=name)
        wanted = {c for r in pipeline.roles.values() if r.repository == name for c in r.commands}
        for command in sorted(wanted - repository.commands.keys()):
            yield _NO_COMMAND.fill(name=name, command=command)
    for role in sorted({check.role for check in pipeline.together} - pipeline.roles.keys()):
        yield _NO_TABLE.fill(table=f"roles.{role}")


def _wrong_keys(pipeline: Pipeline) -> Iterator[Phrase]:
    for name, one in pipeline.repositories.items():
        if not (one.format or one.column):
            yield _NO_FORMAT.fill(name=name)
        project = one.format in PROJECTS
        useless = ["declares"] if project else ["folder", "tool"]
        useless += ["column"] if one.format else []
        yield from (_USELESS.fill(name=name, key=key) for key in useless if getattr(one, key))
        if not (project or one.declares):
            yield _LACKS.fill(name=name, key="declares")
        # A field without its migration would break the project.
        if one.format == "django" and not one.tool:
            yield _LACKS.fill(name=name, key="tool")
        if one.column and "{dataset}" not in one.declares:
            yield _NO_DATASET.fill(declares=one.declares)
        if not all(one.commands.values()):
            yield _EMPTY_COMMAND
    if not all(check.command for check in pipeline.together):
        yield _EMPTY_COMMAND


def _wrong_values(pipeline: Pipeline) -> Iterator[Phrase]:
    if min(pipeline.attempts, pipeline.timeout_seconds) < 1:
        yield _TOO_SMALL
    files = [path for one in pipeline.repositories.values() for path in (one.declares, one.folder)]
    for path in (*files, *(path for role in pipeline.roles.values() for path in role.files)):
        if PureWindowsPath(path).anchor or "\\" in path or ".." in path.split("/"):
            yield _NOT_FROM_TOP.fill(path=path)
    patterns = {pipeline.datasets.source: ["source"]}
    for repository in pipeline.repositories.values():
        patterns[repository.column] = ["name", "type"]
        if not repository.path.is_dir():
            yield _NO_FOLDER.fill(path=repository.path)
    patterns.pop("", None)
    for pattern, groups in patterns.items():
        try:
            if not re.compile(pattern).groupindex.keys() >= set(groups):
                named = Phrase(" and ".join(groups), " 和 ".join(groups))
                yield _NO_GROUPS.fill(pattern=pattern, groups=named)
        except (re.error, OverflowError) as error:
            yield _BAD_PATTERN.fill(pattern=pattern, error=error)
    for paths in (pipeline.knowledge, *pipeline.sources.values()):
        yield from (_NO_FILE.fill(path=path) for path in paths if not path.is_file())
