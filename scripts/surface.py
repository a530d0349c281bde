"""Lists what programs may rely on, one fact a line. Run it to add new facts to the record.

It never drops a line: a line that no longer holds is a broken promise, and a test says so.
"""

import asyncio
import dataclasses
import inspect
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

import gatework
import gatework.testing
import gatework.text
from gatework.api.client import home_of
from gatework.api.runs.start import startable
from gatework.cli import build_app
from gatework.cli.session import Flags
from gatework.mcp.tools import Tools
from gatework.plugins.registry.plugins import Registry
from gatework.runtime.catalogue import Catalogue
from gatework.runtime.settings import Settings
from gatework.web import create_app

RECORD = Path(__file__).parents[1] / "tests" / "release" / "surface.txt"
# `OWNER NEEDS NAME` may go, since that only loosens. It may not be added to a recorded owner.
NEEDS = " needs "


def facts() -> set[str]:
    with tempfile.TemporaryDirectory() as home:
        found = {*_commands("gatework", get_command(build_app())), *_routes(home), *_skills(home)}
    text = (gatework.text, gatework.text.markdown, gatework.text.verdicts)
    for module in (gatework, gatework.testing, *text):
        for name in module.__all__:
            # A test holds the blocking class to the same methods.
            alike = name == "Gatework"
            found |= {*_python(f"{module.__name__}.{name}", getattr(module, name), not alike)}
    found |= {*_python("mcp", Tools)}
    found |= {f"setting {field.name}" for field in dataclasses.fields(Settings)}
    return found | {f"flag --{field.name.replace('_', '-')}" for field in dataclasses.fields(Flags)}


def recorded() -> set[str]:
    return set(RECORD.read_text(encoding="utf-8").splitlines())


def breaks(before: set[str], now: set[str]) -> list[str]:
    gone = [f"gone: {line}" for line in before - now if NEEDS not in line]
    demanded = (line for line in now - before if NEEDS in line)
    return sorted([*gone, *(f"new: {one}" for one in demanded if one.split(NEEDS)[0] in before)])


def _python(name: str, value: Any, members: bool = True) -> Iterator[str]:
    yield name
    # Gatework makes the other classes itself, and hands them over.
    made_by_callers = name.endswith("Gatework") or dataclasses.is_dataclass(value)
    if inspect.isfunction(value) or made_by_callers or _is_error(value):
        yield from _parameters(name, value)
    if inspect.isclass(value) and members:
        ours = [base for base in value.__mro__ if base.__module__.startswith("gatework")]
        yield from (f"{name} is {one.__name__}" for one in ours[1:] if _is_error(one))
        for member in {one for base in ours for one in vars(base) if one[0] != "_"}:
            found = getattr(value, member)
            yield from _python(f"{name}.{member}", getattr(found, "__func__", found), False)


def _is_error(value: Any) -> bool:
    return inspect.isclass(value) and issubclass(value, Exception)


def _parameters(name: str, function: Any) -> Iterator[str]:
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        return
    for at, one in enumerate(one for one in found if one.name not in ("self", "cls")):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            yield f"{name} takes {'*' if one.kind == one.VAR_POSITIONAL else '**'}"
            continue
        yield f"{name} takes {one.name}" + (f" at {at}" if one.kind != one.KEYWORD_ONLY else "")
        if one.default is one.empty:
            yield f"{name}{NEEDS}{one.name}"


def _commands(name: str, command: Any) -> Iterator[str]:
    yield name
    common = {field.name for field in dataclasses.fields(Flags)}
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for one in (one for one in command.params if one.name not in common):
        words = [f"argument {arguments.index(one) + 1}"] if one in arguments else one.opts
        yield from (f"{name} takes {word}" for word in words)
        if one.required:
            yield f"{name}{NEEDS}{words[0]}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _routes(home: str) -> Iterator[str]:
    described = create_app(gatework.AsyncGatework(home), "token").openapi()
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            yield (route := f"{method.upper()} {path}")
            for one in (one for one in operation.get("parameters", ()) if one["in"] != "path"):
                yield f"{route} takes {one['name']}"
                if one["required"]:
                    yield f"{route}{NEEDS}{one['name']}"
    for name, schema in described["components"]["schemas"].items():
        yield from (f"json {name}.{field}" for field in schema.get("properties", ()))


def _skills(home: str) -> Iterator[str]:
    api = gatework.AsyncGatework(home)
    for name, workflow in startable(home_of(api)).items():
        if not workflow.internal:
            yield (owner := f"workflow {name}")
            yield from (f"{owner} gives {output}" for output in workflow.outputs)
            for word, one in workflow.inputs.items():
                yield f"{owner} takes {word}"
                if one.required and not (one.infer or one.setting):
                    yield f"{owner}{NEEDS}{word}"
    registry = Registry(Catalogue(Path(home)).skills())
    for name in registry:
        yield (owner := f"plugin {name}")
        yield from (f"{owner} takes {word}" for word in registry[name].parameters)
        yield from (f"{owner}{NEEDS}{word}" for word in registry[name].required)
    yield from (f"workflow key {key}" for key in _keys(asyncio.run(api.schema())))


def _keys(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
    if isinstance(schema, dict | list):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            yield from _keys(inner)


if __name__ == "__main__":
    RECORD.touch()
    lines = sorted({line for line in recorded() if NEEDS not in line} | (now := facts()))
    if broken := breaks(recorded(), now):
        raise SystemExit("\n".join(["These break a promise:", *broken]))
    RECORD.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
