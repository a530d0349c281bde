"""What a step takes and what it gives, as far as annotations and cards say."""

import dataclasses
import inspect
import typing
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from types import NoneType, UnionType

from gatework.agents import Card
from gatework.flow import Input, Step, given_keys, is_template
from gatework.plugins.definition import Plugin
from gatework.plugins.registry.plugins import Registry, is_general
from gatework.types import Json, Phrase, Refused

ASK = "agents.ask"
_BY_TYPE: dict[Json, str] = {
    str: "text",
    Path: "path",
    int: "number",
    float: "number",
    bool: "boolean",
    list: "list",
    tuple: "list",
    dict: "mapping",
}
_BY_NAME = {
    "string": "text",
    "integer": "number",
    "array": "list",
    "object": "mapping",
    "json": "any",
}
# Arguments whose annotations do not say what they hold.
_KINDS = {
    ("sources.read", "source"): "path",
    ("sources.collect", "paths"): "paths",
    ("files.write", "folder"): "folder",
    ("command.run", "folder"): "folder",
    ("command.run", "run"): "list",
    ("sql.query", "parameters"): "list",
    ("sql.execute", "parameters"): "list",
}


@dataclass(frozen=True)
class Shape:
    """`kind` is text, path, paths, folder, number, boolean, list, mapping or any.

    A `closed` value has no keys but `keys`.
    """

    kind: str = "any"
    keys: Mapping[str, "Shape"] = field(default_factory=dict)
    closed: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Argument:
    shape: Shape
    required: bool = False
    default: Json = None
    about: str = ""


def plugin_arguments(plugin: Plugin) -> dict[str, Argument]:
    return dict(_plugin_arguments(plugin))


@lru_cache(maxsize=256)
def _plugin_arguments(plugin: Plugin) -> Mapping[str, Argument]:
    hints, found = typing.get_type_hints(plugin.function), {}
    for name, parameter in inspect.signature(plugin.function).parameters.items():
        if name in plugin.signature.parameters:
            kind = _KINDS.get((plugin.name, name))
            shape = Shape(kind) if kind else _of_hint(hints.get(name))
            required = name in plugin.signature.required
            found[name] = Argument(shape, required, None if required else parameter.default)
    return found


def card_arguments(card: Card) -> dict[str, Argument]:
    """Return the fields of an agent's `input`. One that names none takes whatever it is given."""
    known, required = card.input.get("properties", {}), card.input.get("required", ())
    schemas = {name: known.get(name) for name in (*known, *required)}
    return {
        name: Argument(
            _of_schema(schema),
            name in required,
            about=schema.get("description", "") if isinstance(schema, dict) else "",
        )
        for name, schema in schemas.items()
    }


def input_argument(one: Input) -> Argument:
    required = one.required and one.default is None and not (one.setting or one.infer)
    shape = Shape(_BY_NAME.get(one.type, one.type))
    return Argument(shape, required, one.default, one.description or one.ask)


def card_asked(step: Step, registry: Registry) -> Card | None:
    """Return the card of the agent that a step names, if it is installed and sound."""
    agent = step.arguments.get("agent")
    if step.uses == ASK and isinstance(agent, str) and not is_template(agent):
        with suppress(Refused):
            return registry.card(agent)
    return None


def result_of(step: Step, registry: Registry) -> Shape:
    if step.each is not None:
        return Shape("list")
    if step.repeat:
        inner = {name: result_of(one, registry) for name, one in step.steps.items()}
        return Shape("mapping", inner | {"rounds": Shape("number"), "bound_hit": Shape("boolean")})
    if step.called:
        return Shape("mapping", dict.fromkeys(given_keys(step.called), Shape()))
    if not step.uses or step.uses not in registry:
        return Shape()
    hint = typing.get_type_hints(registry.plugin(step.uses).function).get("return")
    # A skill's own records are many and long, and only its own plugins read them.
    shape = _of_hint(hint, 2 if is_general(step.uses) else 1)
    if card := card_asked(step, registry):
        output = _of_schema(card.output) if card.output else Shape("text", closed=True)
        return replace(shape, keys={**shape.keys, "output": output})
    return shape


def _of_hint(hint: Json, depth: int = 0) -> Shape:
    origin: Json = typing.get_origin(hint)
    parts = [part for part in typing.get_args(hint) if part is not NoneType]
    if origin is typing.Literal:
        words = all(isinstance(part, str) for part in parts)
        return Shape("text", choices=tuple(parts)) if words else Shape()
    if origin in (UnionType, typing.Union):
        return _of_hint(parts[0], depth) if len(parts) == 1 else Shape()
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        if not depth or hint is Phrase:
            return Shape("mapping")
        hints = typing.get_type_hints(hint)
        keys = {one.name: _of_hint(hints[one.name], depth - 1) for one in dataclasses.fields(hint)}
        return Shape("mapping", keys, closed=True)
    return Shape(_BY_TYPE.get(origin or hint, "any"))


def _of_schema(schema: Json) -> Shape:
    if not isinstance(schema, dict):
        return Shape()
    if (choices := schema.get("enum")) and all(isinstance(one, str) for one in choices):
        return Shape("text", choices=tuple(choices))
    if not isinstance(kind := schema.get("type"), str):
        return Shape()
    keys = {name: _of_schema(part) for name, part in schema.get("properties", {}).items()}
    return Shape(_BY_NAME.get(kind, kind), keys, is_closed(schema))


def is_closed(schema: Mapping[str, Json]) -> bool:
    return schema.get("additionalProperties") is False and "patternProperties" not in schema
