"""Chooses the programs that will check a part, and says what it could not find."""

import os
import sys
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath

from gatework import GateworkError, Phrase

from ..formats import dbt, file_text, own_files
from ..formats.tables import Unreadable
from ..team_settings import Repository

_NOT_FOUND = Phrase(
    "{program} was not found for {name}. Install it, or run column-setup again with "
    "environment=FOLDER, the virtual environment that has it.",
    "没有为 {name} 找到 {program}。请安装它，或重新运行 column-setup，"
    "并用 environment=文件夹 指定装有它的虚拟环境。",
)
_NOT_LOCAL = Phrase(
    "{name} will not be built: it has no committed profiles.yml whose target is a DuckDB file of "
    "its own, and `dbt build` would write to a real database before you approve. To build on a "
    "target that may be overwritten, set `tool`, and DBT_PROFILES_DIR and DBT_TARGET under `env`.",
    "不会构建 {name}：它没有已提交且以项目自带 DuckDB 文件为目标的 profiles.yml，而 `dbt build` "
    "会在你批准之前写入真实的数据库。若要在可被覆盖的目标上构建，请设置 `tool`，"
    "并在 `env` 下设置 DBT_PROFILES_DIR 和 DBT_TARGET。",
)
_NO_COMMAND = Phrase(
    "No tests were found in {name}. If a command checks it, add that under `commands`.",
    "在 {name} 中没有找到测试。如果有命令可以检查它，请添加到 `commands` 下。",
)


def equipped(
    name: str, repository: Repository, copy: Path, environment: Path | None
) -> tuple[Repository, list[Phrase]]:
    """Return the repository with its `tool` and `commands`, and what the user should know."""
    folders = _program_folders(repository, environment)
    if repository.format == "dbt":
        if not _is_local(copy / repository.folder):
            return repository, [_NOT_LOCAL.fill(name=name)]
        program = _find("dbt", folders)
        notes = [] if program else [_NOT_FOUND.fill(program="dbt", name=name)]
        return replace(repository, tool=[program or "dbt"]), notes
    files = map(PurePosixPath, own_files(copy, repository.folder))
    tests = [one for one in files if one.match("test*.py")]
    if repository.format == "django":
        python = _python_with("django-admin", folders)
        notes = [] if python else [_NOT_FOUND.fill(program="Django", name=name)]
        tool = [python or "python"]
        test = [*tool, repository.inside("manage.py"), "test", *filter(None, [repository.folder])]
        if python and python == _python_with("pytest", folders) and _uses_pytest(copy, repository):
            test = [python, "-m", "pytest", "-q", *filter(None, [repository.folder])]
        return replace(repository, tool=tool, commands={"test": test} if tests else {}), notes
    if not tests:
        return repository, [_NO_COMMAND.fill(name=name)]
    if python := _python_with("pytest", folders):
        test = [python, "-m", "pytest", "-q"]
    else:
        start = str(min(tests, key=lambda one: len(one.parts)).parent)
        test = [_find("python", folders) or "{python}", "-m", "unittest", "discover", "-s", start]
    return replace(repository, commands={"test": test}), []


def _program_folders(repository: Repository, environment: Path | None) -> list[Path]:
    """The project's own virtual environment comes before the PATH."""
    tops = (repository.path / repository.folder, repository.path)
    own = [top / name for top in tops for name in (".venv", "venv", "env")]
    places = [environment] if environment else own
    # Conda keeps python.exe at an environment's top.
    folders = [place / under for place in places for under in ("bin", "Scripts", "")]
    return folders + ([] if environment else [Path(one) for one in os.get_exec_path()])


def _find(name: str, folders: list[Path]) -> str:
    files = (folder / (f"{name}.exe" if sys.platform == "win32" else name) for folder in folders)
    found = (one for one in files if one.is_absolute() and os.access(one, os.X_OK))
    return next((one.as_posix() for one in found if one.is_file()), "")


def _python_with(program: str, folders: list[Path]) -> str:
    """Return the Python that `program` was installed for."""
    if not (found := _find(program, folders)):
        return ""
    beside = [Path(found).parent, Path(found).parent.parent]
    return _find("python", beside) or _find("python3", [*beside, *folders])


def _uses_pytest(copy: Path, repository: Repository) -> bool:
    tops = (copy, copy / repository.folder)
    return any((top / name).exists() for top in tops for name in ("pytest.ini", "conftest.py"))


def _is_local(project: Path) -> bool:
    """Whether dbt would build into a DuckDB database that is thrown away with the copy."""
    try:
        name = dbt.mapping(file_text(project / dbt.PROJECT))["profile"]
        profile = dbt.mapping(file_text(project / "profiles.yml"))[name]
        target = profile["outputs"][profile.get("target", "default")]
        path = target.get("path", ":memory:")
        elsewhere = any(sign in path for sign in (":", "..", "{{", "~")) and path != ":memory:"
    except (Unreadable, GateworkError, OSError, LookupError, TypeError, AttributeError):
        return False
    reaches_out = target.keys() & {"attach", "remote", "external_root", "plugins"}
    own = not (elsewhere or reaches_out or PureWindowsPath(path).root)
    return own and target.get("type") == "duckdb"
