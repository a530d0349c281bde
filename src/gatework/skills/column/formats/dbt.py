"""A dbt project's models: their columns from the YAML files, and their `ref`s from the Jinja."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from gatework import GateworkError

from ..team_settings import Repository
from .tables import Declared, Table, Unreadable, file_text, own_files
from .yaml_schemas import columns_of, load, shown

PROJECT = "dbt_project.yml"


def read(repository: Repository, top: Path) -> Declared:
    described, computed = Declared(), Declared()
    try:
        project = mapping(file_text(top / repository.inside(PROJECT)))
    except (Unreadable, OSError, GateworkError, RecursionError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        return Declared(unreadable={repository.inside(PROJECT): cause})
    for folder in folders(project, "model"):
        for path in own_files(top, repository.inside(folder)):
            if path.endswith((".yml", ".yaml")):
                described.add(top, path, _entries)
            elif path.endswith((".sql", ".py")):
                computed.add(top, path, _model)
    models = {one.name: one for one in computed.tables}
    # A model that no YAML describes yet is a dataset too, with no declared column.
    named = {one.name for one in described.tables}
    tables = [one for one in computed.tables if one.name not in named]
    for entry in described.tables:
        model = models.get(entry.name)
        tables.append(replace(entry, code=model.code, reads=model.reads) if model else entry)
    return Declared(tables, described.unreadable | computed.unreadable)


def mapping(text: str) -> dict[str, Any]:
    """Return a YAML file's top mapping. An empty file has an empty one."""
    return next((one for one in load(text) if isinstance(one, dict)), {})


def folders(project: dict[str, Any], kind: str) -> list[str]:
    """Return the folders of the project's `model`, `seed`, `macro` or `test` files."""
    listed = project.get(f"{kind}-paths")
    named = [str(one) for one in listed] if isinstance(listed, list) else []
    inside = [one for one in named if ".." not in one and not PurePosixPath(one).is_absolute()]
    return inside or [f"{kind}s"]


def _entries(path: str, text: str) -> Iterator[Table]:
    listed = mapping(text).get("models")
    for entry in listed if isinstance(listed, list) else ():
        if isinstance(entry, dict) and isinstance(entry.get("name"), str):
            yield Table(entry["name"], path, columns_of(entry.get("columns")), shown(entry))


def _model(path: str, text: str) -> Iterator[Table]:
    reads = _refs(text) if path.endswith(".sql") else ()
    yield Table(PurePosixPath(path).stem, path, {}, "", code=path, reads=reads)


def _refs(text: str) -> tuple[str, ...]:
    from jinja2 import Environment, TemplateSyntaxError, nodes

    try:
        template = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]).parse(text)
    except TemplateSyntaxError as error:
        raise Unreadable(f"{error.lineno}: {error.message}") from error
    names = (
        call.args[-1]
        for call in template.find_all(nodes.Call)
        if isinstance(call.node, nodes.Name) and call.node.name == "ref" and call.args
    )
    return tuple(dict.fromkeys(str(one.value) for one in names if isinstance(one, nodes.Const)))
