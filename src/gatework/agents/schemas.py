"""JSON Schema checks, worded so that a person or a model can mend the fault."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import unquote

from gatework.types import Json, Phrase

if TYPE_CHECKING:
    from jsonschema import ValidationError

_MOST_FAULTS = 5
_SHOWN_CHARS = 40
_TYPING = {"type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf"}

_AT = Phrase("{path}: {fault}", "{path}：{fault}")
_BOUND = Phrase("{path}: {fault} ({rule} is {bound})", "{path}：{fault}（{rule} 为 {bound}）")
_TOO_DEEP = Phrase("$: it is nested too deeply", "$：嵌套层数过多")
_TOO_LARGE = Phrase("$: a number in it is too large", "$：其中有一个数过大")
_NOT_AN_OBJECT = Phrase("it must have `type: object`", "必须包含 `type: object`")
_BAD_REFERENCE = Phrase(
    "$ref {reference!r} must point to a part of this schema",
    "$ref {reference!r} 必须指向本 schema 的某个部分",
)
_BAD_PATTERN = Phrase("a pattern is wrong: {cause}", "有一个 pattern 写错了：{cause}")
_CRASHED = Phrase(
    "a validator of the card's output model raised {kind}: {error}",
    "卡片输出模型的校验器抛出了 {kind}：{error}",
)
_CIRCULAR = Phrase("its $ref leads back to itself", "它的 $ref 指回了自身")


def faults(value: Json, schema: dict[str, Json]) -> list[Phrase]:
    """Say where and how `value` departs from `schema`."""
    from jsonschema import Draft202012Validator

    errors = Draft202012Validator(schema).iter_errors(value)
    try:
        return [_worded(error) for error in islice(errors, _MOST_FAULTS)]
    except RecursionError:
        return [_TOO_DEEP]
    except OverflowError:
        return [_TOO_LARGE]


def complaints(value: Json, validate: Callable[[Json], object]) -> list[Phrase]:
    """Say what a Pydantic model has against `value`, in the form of `faults`."""
    import pydantic_core

    try:
        validate(value)
    except pydantic_core.ValidationError as error:
        return [
            _AT.fill(
                path="$"
                + "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in one["loc"]),
                fault=one["msg"].removeprefix("Value error, ").removeprefix("Assertion failed, "),
            )
            for one in error.errors()[:_MOST_FAULTS]
        ]
    except Exception as error:
        # Raised from here, it would lose an answer that has been paid for but not yet recorded.
        return [_CRASHED.fill(kind=type(error).__name__, error=error)]
    return []


def schema_fault(schema: Json) -> Phrase | None:
    """Say why `schema` is not a self-contained schema of an object, or return nothing."""
    from jsonschema import Draft202012Validator, SchemaError

    if not isinstance(schema, dict) or schema.get("type") != "object":
        return _NOT_AN_OBJECT
    try:
        Draft202012Validator.check_schema(schema)
        targets = {reference: _target(reference, schema) for reference in _references(schema)}
        for reference, target in targets.items():
            if not isinstance(target, dict | bool):
                return _BAD_REFERENCE.fill(reference=reference)
            Draft202012Validator.check_schema(target)
        for target in (schema, *targets.values()):
            list(Draft202012Validator(schema).evolve(schema=target).iter_errors({}))
    except SchemaError as error:
        return _AT.fill(path=error.json_path, fault=error.message)
    except OverflowError as error:
        return _BAD_PATTERN.fill(cause=error)
    except RecursionError:
        return _CIRCULAR
    return None


def open_parts(schema: Json, path: str = "$") -> list[str]:
    """Say where `schema` leaves an object's keys, or a value's type, to the model.

    Anthropic cannot hold a model to such a schema: it would force the object to be empty.
    """
    if not isinstance(schema, dict):
        return [path] * bool(schema)
    types = schema.get("type")
    is_object = "object" in (types if isinstance(types, list) else [types])
    more_keys = schema.get("additionalProperties", not schema.get("properties")) is not False
    if (is_object and (more_keys or "patternProperties" in schema)) or not _TYPING & {*schema}:
        return [path] * bool(schema or path != "$")
    named = {**schema.get("$defs", {}), **schema.get("properties", {})}
    parts = [(f"{path}.{name}", part) for name, part in named.items()]
    parts += [(f"{path}[]", schema["items"])] if "items" in schema else []
    parts += [(path, one) for key in ("anyOf", "oneOf", "allOf") for one in schema.get(key, ())]
    return [found for where, part in parts for found in open_parts(part, where)]


def _worded(error: "ValidationError") -> Phrase:
    # The library's message opens with the whole value, which may be a whole source.
    value = repr(error.instance)
    short = value if len(value) <= _SHOWN_CHARS else value[:_SHOWN_CHARS] + "…"
    message = error.message.replace(value, short)
    if str(error.validator).startswith(("min", "max")):
        return _BOUND.fill(
            path=error.json_path, fault=message, rule=error.validator, bound=error.validator_value
        )
    return _AT.fill(path=error.json_path, fault=message)


def _references(part: Json) -> Iterator[str]:
    if isinstance(part, dict):
        yield from (part[key] for key in ("$ref", "$dynamicRef") if isinstance(part.get(key), str))
        part = list(part.values())
    if isinstance(part, list):
        for child in part:
            yield from _references(child)


def _target(reference: str, schema: Json) -> Json:
    root, *path = unquote(reference).split("/")
    found = reduce(
        lambda part, key: part.get(key) if isinstance(part, dict) else None, path, schema
    )
    return found if root == "#" else None
