"""Reads the datasets that a repository declares, each format with its own parser."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from ..team_settings import Repository
from . import dbt, django, python_dicts, sql, yaml_schemas
from .tables import Declared, Table, file_text, own_files

__all__ = ["READERS", "Declared", "Table", "file_text", "match_path", "own_files", "read"]

# Each takes a file's path and its text.
READERS: dict[str, Callable[[str, str], Iterable[Table]]] = {
    "yaml": yaml_schemas.read,
    "sql": sql.read,
    "python": python_dicts.read,
}
_WILDCARDS = {"**/": "(?:.+/)?", "*": "[^/]*"}
_MARKS = re.compile(r"(\{dataset\}|\{source\}|\*\*/|\*)")


def read(repository: Repository, top: Path, source_pattern: str = "") -> Declared:
    """Return what the files in `top`, which is the repository or a copy of it, declare."""
    if repository.format == "dbt":
        return dbt.read(repository, top)
    if repository.format == "django":
        return django.read(repository, top)

    def tables(path: str, text: str) -> Iterable[Table]:
        named = match_path(repository.declares, path) or {}
        if repository.format:
            found = list(READERS[repository.format](path, text))
        else:
            matches = re.finditer(repository.column, text, re.MULTILINE)
            columns = {one["name"]: one["type"] for one in matches}
            found = [Table("", path, columns, repr(columns))]
        source = re.search(source_pattern, text, re.MULTILINE) if source_pattern else None
        for table in found:
            name = named.get("dataset", table.name) if len(found) == 1 else table.name
            own = source["source"] if source else table.source or named.get("source", "")
            yield replace(table, name=name, source=own)

    declared = Declared()
    wide = re.sub(r"\**(\{dataset\}|\{source\})+\**", "*", repository.declares)
    for file in sorted(top.glob(re.sub(r"\*\*+(?!/)|(?<=[^/])\*\*+", "*", wide))):
        path = file.relative_to(top).as_posix()
        if file.is_file() and match_path(repository.declares, path) is not None:
            declared.add(top, path, tables)
    return declared


def match_path(template: str, path: str) -> dict[str, str] | None:
    """Return what `{dataset}` and `{source}` stand for in `path`, or None if it does not fit."""
    pattern = ""
    for part in _MARKS.split(template.removeprefix("./")):
        if part in ("{dataset}", "{source}"):
            group = part[1:-1]
            pattern += f"(?P={group})" if f"(?P<{group}>" in pattern else f"(?P<{group}>[^/]+)"
        else:
            pattern += _WILDCARDS.get(part) or re.escape(part)
    found = re.fullmatch(pattern, path)
    return found.groupdict() if found else None
