"""The expressions in a workflow's values: what they refer to, and what they come to.

Only text from the workflow file is ever a template. What an expression yields is data, and is
not looked at again.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from gatework.flow.expression_types import KeyPath, Reference
from gatework.flow.workflow import Where, Workflow
from gatework.types import Json

# Most expressions are no more than a path of keys, which needs no Jinja.
_PATH = re.compile(r"\s*\{\{\s*([^\W\d]\w*(?:\.[^\W\d]\w*)*)\s*\}\}\s*")
_LITERALS = {"true", "false", "none", "True", "False", "None"}


def is_template(value: Json) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


def templates_in(value: Json, where: Where = ()) -> Iterator[tuple[Where, str]]:
    """Yield every template in `value`, with its place."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from templates_in(part, (*where, key))
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from templates_in(part, (*where, index))
    elif is_template(value):
        yield where, value


@lru_cache(maxsize=4096)
def references(template: str) -> tuple[Reference, ...]:
    """Return what `template` reads, or raise `BadExpression`."""
    if path := plain_path(template):
        return (Reference(path[0], path[1] if path[1:] else ""),)
    from gatework.flow import sandbox

    return sandbox.references(template)


@lru_cache(maxsize=1024)
def key_paths(template: str) -> tuple[KeyPath, ...]:
    """Return each dotted path in a valid template, to its full depth."""
    if path := plain_path(template):
        return (KeyPath(tuple(path), always=True),)
    from gatework.flow import sandbox

    return sandbox.key_paths(template)


def inputs_read(value: Json, workflow: Workflow) -> set[str]:
    """Name the workflow's inputs that the templates in `value` read."""
    found = (one for _, template in templates_in(value) for one in references(template))
    keys = {one.key for one in found if one.name == "inputs"}
    return set(workflow.inputs) if "" in keys else keys


def evaluate(value: Json, scope: Mapping[str, Json], *, partial: bool = False) -> Json:
    """Return `value` with its templates filled in, sharing no list or mapping with `scope`.

    A lone expression keeps its type. With `partial`, whatever is not there yet is None;
    otherwise it raises `BadExpression`.
    """
    if isinstance(value, dict):
        return {key: evaluate(part, scope, partial=partial) for key, part in value.items()}
    if isinstance(value, list):
        return [evaluate(part, scope, partial=partial) for part in value]
    if not is_template(value):
        return value
    if path := plain_path(value):
        found: Json = scope
        for key in path:
            if not isinstance(found, Mapping) or key not in found:
                break
            found = found[key]
        else:
            return _copy(found)
        if partial:
            return None
    from gatework.flow import sandbox

    return sandbox.evaluate(value, _defaulted(value, scope) if partial else scope, partial=partial)


def _defaulted(template: str, scope: Mapping[str, Json]) -> Mapping[str, Json]:
    """Outputs see a step with no result as None, for which no default would stand in."""
    states = scope.get("states", {})
    lacking = {
        found.name
        for found in references(template)
        if found.optional and found.name in states
        if states[found.name]["state"] != "done" and scope.get(found.name) is None
    }
    return {name: value for name, value in scope.items() if name not in lacking}


def plain_path(template: str) -> list[str]:
    """Return the keys of a template that is no more than a path, such as `{{ a.b }}`."""
    match = _PATH.fullmatch(template)
    path = match[1].split(".") if match else []
    return [] if path and path[0] in _LITERALS else path


def _copy(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _copy(part) for key, part in value.items()}
    return [_copy(part) for part in value] if isinstance(value, list) else value
