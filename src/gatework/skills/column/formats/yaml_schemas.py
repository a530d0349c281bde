"""Schemas in YAML or JSON: any mapping that has `columns` or `fields`, at any depth."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import yaml

from .tables import Table, Unreadable

_LISTS = ("columns", "fields")


def load(text: str) -> list[Any]:
    """Return each document. Every scalar stays text, so a column called `on` or `no` is kept."""
    try:
        return list(yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.YAMLError as error:
        raise Unreadable(str(error).replace('in "<unicode string>", ', "")) from error


def shown(entry: Any) -> str:
    return str(yaml.safe_dump(entry, allow_unicode=True, sort_keys=False))


def columns_of(listed: Any) -> dict[str, str]:
    """Return names and types, from a list of entries or from a mapping by name."""
    if isinstance(listed, dict):
        return {name: _type(entry) for name, entry in listed.items()}
    columns: dict[str, str] = {}
    for entry in listed if isinstance(listed, list) else ():
        if isinstance(entry, dict) and isinstance(name := entry.get("name"), str):
            if name in columns:
                raise Unreadable(f"name: {name} × 2")
            columns[name] = _type(entry)
    return columns


def read(path: str, text: str) -> Iterator[Table]:
    seen: set[int] = set()

    def walk(node: Any, key: str) -> Iterator[Table]:
        # Aliases of aliases can repeat a node millions of times.
        if not isinstance(node, dict | list) or id(node) in seen:
            return
        seen.add(id(node))
        if isinstance(node, list):
            for one in node:
                yield from walk(one, key)
        elif columns := next(filter(None, (columns_of(node.get(one)) for one in _LISTS)), None):
            yield Table(
                _text(node, "name") or key, path, columns, shown(node), _text(node, "source")
            )
        else:
            for name, one in node.items():
                yield from walk(one, name)

    return walk(load(text), PurePosixPath(path).stem)


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    return value if isinstance(value, str) else ""


def _type(entry: Any) -> str:
    if isinstance(entry, dict):
        return _type(entry.get("data_type") or entry.get("type", ""))
    if isinstance(entry, list):
        # Avro writes a nullable type as a union.
        return "|".join(_type(one) for one in entry if one != "null")
    return str(entry)
