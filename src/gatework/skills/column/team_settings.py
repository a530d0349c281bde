"""A team's settings file. It names commands, so only `gatework.toml` can say where it is."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from gatework import Phrase, Refused

_NOT_CONFIGURED = Phrase(
    "The column skill does not know your repositories. In gatework.toml, under [skills.column], "
    "set pipeline = 'the full path of your pipeline.toml'.",
    "column 技能还不知道你的仓库。"
    "请在 gatework.toml 的 [skills.column] 下设置 pipeline = '你的 pipeline.toml 的完整路径'。",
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
    "declares = {declares!r} lacks {{dataset}}", "declares = {declares!r} 中缺少 {{dataset}}"
)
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
    """`declares` is the file that lists a dataset's columns, and `column` finds each one in it."""

    path: Path
    declares: str
    column: str
    commands: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Datasets(_Table):
    repository: str
    source: str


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
    datasets: Datasets
    sources: dict[str, list[Path]]
    repositories: dict[str, Repository]
    types: dict[str, dict[str, list[str]]]
    roles: dict[str, Role]
    together: tuple[Check, ...] = ()
    attempts: int = 3
    timeout_seconds: int = 300

    def spellings(self, type: str, repository: str) -> list[str]:
        """Return how `repository` may write a type of the leading repository."""
        return self.types.get(type, {}).get(repository) or [type]

    def owner(self, repository: str) -> str:
        return next(name for name, role in self.roles.items() if role.repository == repository)

    def checks(self, role: str) -> list[Check]:
        own = self.roles[role]
        commands = self.repositories[own.repository].commands
        return [Check(own.repository, commands[name], role) for name in own.commands]


def load(settings: Mapping[str, Any]) -> Pipeline:
    """Read the file that `[skills.column]` names. Its paths come back absolute."""
    from pydantic import TypeAdapter, ValidationError

    file = Path(str(settings.get("pipeline", ""))).expanduser()
    if not file.is_absolute():
        raise Refused(_NOT_CONFIGURED, code="not-configured")
    try:
        found = TypeAdapter(Pipeline).validate_python(tomllib.loads(file.read_text("utf-8-sig")))
        pipeline = _placed(found, file.parent)
        faults = [*_wrong_names(pipeline), *_wrong_values(pipeline)]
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
    edited = [role.repository for role in pipeline.roles.values()]
    named = [pipeline.datasets.repository, *edited, *(c.repository for c in pipeline.together)]
    for name in sorted(set(named) - pipeline.repositories.keys()):
        yield _NO_TABLE.fill(table=f"repositories.{name}")
    for name, repository in pipeline.repositories.items():
        if name not in edited:
            yield _NO_ROLE.fill(name=name)
        wanted = {c for r in pipeline.roles.values() if r.repository == name for c in r.commands}
        for command in sorted(wanted - repository.commands.keys()):
            yield _NO_COMMAND.fill(name=name, command=command)
    for role in sorted({check.role for check in pipeline.together} - pipeline.roles.keys()):
        yield _NO_TABLE.fill(table=f"roles.{role}")


def _wrong_values(pipeline: Pipeline) -> Iterator[Phrase]:
    if min(pipeline.attempts, pipeline.timeout_seconds) < 1:
        yield _TOO_SMALL
    files = [one.declares for one in pipeline.repositories.values()]
    for path in (*files, *(path for role in pipeline.roles.values() for path in role.files)):
        if PureWindowsPath(path).anchor or "\\" in path:
            yield _NOT_FROM_TOP.fill(path=path)
    patterns = {pipeline.datasets.source: ["source"]}
    for repository in pipeline.repositories.values():
        patterns[repository.column] = ["name", "type"]
        if "{dataset}" not in repository.declares:
            yield _NO_DATASET.fill(declares=repository.declares)
        if not repository.path.is_dir():
            yield _NO_FOLDER.fill(path=repository.path)
    for pattern, groups in patterns.items():
        try:
            if not re.compile(pattern).groupindex.keys() >= set(groups):
                named = Phrase(" and ".join(groups), " 和 ".join(groups))
                yield _NO_GROUPS.fill(pattern=pattern, groups=named)
        except (re.error, OverflowError) as error:
            yield _BAD_PATTERN.fill(pattern=pattern, error=error)
    for paths in pipeline.sources.values():
        yield from (_NO_FILE.fill(path=path) for path in paths if not path.is_file())
