"""Finds where a repository declares its datasets."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from .. import formats, type_names
from ..formats import Declared, Table, dbt
from ..team_settings import Format, Repository

_PROJECT_FILES: dict[Format, str] = {"dbt": dbt.PROJECT, "django": "manage.py"}
_SUFFIXES: dict[Format, tuple[str, ...]] = {
    "yaml": (".yaml", ".yml", ".json", ".avsc"),
    "sql": (".sql",),
    "python": (".py",),
}
# Old versions of a table, and examples of one, are not its declaration.
_PASSED_OVER = {"migrations", "test", "tests", "fixtures"}
_MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Part:
    """What will be one table under `[repositories]`, and what it declares."""

    repository: Repository
    declared: Declared

    @property
    def datasets(self) -> set[str]:
        return {one.name.casefold() for one in self.declared.datasets()}


def parts_of(path: Path, copy: Path) -> list[Part]:
    """Return the parts of the repository at `path`, whose committed files are in `copy`."""
    files = [PurePosixPath(one) for one in formats.own_files(copy)]
    found = [Part(one, formats.read(one, copy)) for one in _projects(path, files)]
    if found:
        return found
    plain = [part for format in _SUFFIXES if (part := _plain(path, copy, files, format))]
    # A second format counts only if it speaks of the same datasets.
    most = max(plain, key=lambda part: len(part.datasets), default=None)
    return [part for part in plain if most and part.datasets & most.datasets]


def _projects(path: Path, files: list[PurePosixPath]) -> Iterator[Repository]:
    for format, marker in _PROJECT_FILES.items():
        folders = [one.parent for one in files if one.name == marker]
        for folder in folders:
            # One inside another is a package's or a test's.
            if not any(other in folder.parents for other in folders):
                yield Repository(path, format, folder="/".join(folder.parts))


def _plain(path: Path, copy: Path, files: list[PurePosixPath], format: Format) -> Part | None:
    declared = Declared()
    for file in files:
        wanted = file.suffix in _SUFFIXES[format] and _PASSED_OVER.isdisjoint(file.parts)
        if wanted and _may_declare(copy / file):
            declared.add(copy, file.as_posix(), formats.READERS[format])
    by_file: dict[str, list[Table]] = defaultdict(list)
    for table in declared.tables:
        if any(map(type_names.families, table.columns.values())):
            by_file[table.file].append(table)
    if not by_file:
        return None
    repository = Repository(path, format, declares=_template(by_file))
    return Part(repository, formats.read(repository, copy))


def _may_declare(file: Path) -> bool:
    """Parsing is slow, and most files do not even hold the words."""
    if not file.is_file() or file.stat().st_size > _MOST_BYTES:
        return False
    # In UTF-16, every other byte of these words is zero.
    content = file.read_bytes().replace(b"\0", b"").lower()
    return any(word in content for word in (b"columns", b"fields", b"schema", b"create"))


def _template(by_file: dict[str, list[Table]]) -> str:
    """Return the path, with wildcards, that covers the most tables."""
    groups: dict[tuple[str, int, str], list[PurePosixPath]] = defaultdict(list)
    for file in map(PurePosixPath, by_file):
        groups[str(file.parent).partition("/")[0], len(file.parts), file.suffix].append(file)
    files = max(groups.values(), key=lambda group: sum(len(by_file[str(one)]) for one in group))
    folders = zip(*(one.parent.parts for one in files), strict=True)
    parts = [names[0] if len(set(names)) == 1 else "*" for names in folders]
    if all([table.name for table in by_file[str(one)]] == [one.stem] for one in files):
        name = "{dataset}" + files[0].suffix
    else:
        name = files[0].name if len({one.name for one in files}) == 1 else f"*{files[0].suffix}"
    return "/".join([*parts, name])


def by_source(part: Part, sources: set[str]) -> Part:
    """Put `{source}` for the folder of `declares` that is always named after a source."""
    template = part.repository.declares.split("/")
    for index in range(len(template) - 1):
        if {one.file.split("/")[index] for one in part.declared.tables} <= sources:
            declares = "/".join([*template[:index], "{source}", *template[index + 1 :]])
            return replace(part, repository=replace(part.repository, declares=declares))
    return part
