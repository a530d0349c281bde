"""Django's models, read by `ast`. None of the project's code runs here."""

import ast
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ..team_settings import Repository
from .python_dicts import assignments, parse
from .tables import Declared, Table, own_files

_FIELDS = ("Field", "ForeignKey")
# What else is commonly defined beside models.
_NOT_MODELS = ("Manager", "QuerySet", "Choices", "Enum", "Exception", "Error", "Field", "Form")


def read(repository: Repository, top: Path) -> Declared:
    declared = Declared()
    for path in own_files(top, repository.folder):
        if app_folder(path) is not None:
            declared.add(top, path, _models)
    return declared


def app_folder(path: str) -> PurePosixPath | None:
    """Return the folder of the app whose `models.py` or `models/` this file is, if it is one."""
    file = PurePosixPath(path)
    if file.suffix != ".py":
        return None
    modules = (file.with_suffix(""), *file.parents)
    return next((one.parent for one in modules if one.name == "models"), None)


def _models(path: str, text: str) -> Iterator[Table]:
    app = (app_folder(path) or PurePosixPath()).name
    for node in parse(text).body:
        if not isinstance(node, ast.ClassDef) or not node.bases:
            continue
        if any(_last_name(base).endswith(_NOT_MODELS) for base in node.bases):
            continue
        columns = {
            name: _last_name(value.func)
            for name, value in assignments(node.body)
            if isinstance(value, ast.Call) and _is_field(_last_name(value.func))
        }
        meta = _meta(node)
        table = str(meta.get("db_table", f"{app}_{node.name.lower()}"))
        yield Table(
            node.name,
            path,
            columns,
            ast.unparse(node),
            aliases=(f"{app}.{node.name}", table),
            abstract=bool(meta.get("abstract") or meta.get("proxy")),
        )


def _is_field(name: str) -> bool:
    return name.endswith(_FIELDS) and name != "GenericForeignKey"


def _meta(model: ast.ClassDef) -> dict[str, object]:
    metas = (one for one in model.body if isinstance(one, ast.ClassDef) and one.name == "Meta")
    options = (option for meta in metas for option in assignments(meta.body))
    return {name: value.value for name, value in options if isinstance(value, ast.Constant)}


def _last_name(node: ast.expr) -> str:
    """Return `CharField` for `models.CharField`, and `Manager` for `Manager[Video]`."""
    if isinstance(node, ast.Subscript):
        return _last_name(node.value)
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""
