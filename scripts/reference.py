"""Writes docs/reference.md from the commands, workflows and Python API. A test keeps it current."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from gatework import AsyncGatework
from gatework.cli import build_app, help
from gatework.flow import parse_workflow
from gatework.plugins.registry.skills import BUILT_IN

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
_EVERYWHERE = "Everywhere"
_JOBS = (
    "Start one with `gatework run NAME`, or [call it as a step](workflows.md#calling-a-workflow). "
    "Only a step gets `views`."
)
_HEAD = """\
# Reference

`python scripts/reference.py` writes this page. Other pages have the
[exit statuses](commands.md#in-scripts), the [settings](settings.md) and the
[JSON shapes](python.md#json-shapes).

These flags go before or after any command, and so does `--help`:
"""


def page() -> str:
    root = get_command(build_app())
    headed = help.sections(root)
    parts = [_HEAD.rstrip(), _list(headed.pop(_EVERYWHERE)), "With no command:"]
    parts.append(_list(headed.pop("Flags")))
    for heading, rows in headed.items():
        parts.append(f"## {heading}")
        for name, _ in rows:
            parts += _commands(f"gatework {name}", root.commands[name])
    parts += ["## Workflows", _JOBS, *_workflows()]
    parts += ["## Python", "The public methods of `Gatework` and `AsyncGatework`:"]
    return "\n\n".join([*parts, _list(list(_methods()))]) + "\n"


def _commands(name: str, command: Any) -> Iterator[str]:
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)
    if not hasattr(command, "commands"):
        yield f"### `{help.usage(name, command)}`"
        yield command.help
        headed = help.sections(command)
        if rows := [*headed.get("Arguments", ()), *headed.get("Flags", ())]:
            yield _list(rows)


def _workflows() -> Iterator[str]:
    for file in sorted(BUILT_IN.glob("[!_]*/workflows/*.yaml"), key=lambda file: file.stem):
        workflow = parse_workflow(file.read_text(encoding="utf-8"), str(file))
        if not workflow.internal:
            yield f"### `{workflow.name}`"
            inputs = ", ".join(f"`{name}`" for name in workflow.inputs) or "nothing"
            yield f"{workflow.description} It takes {inputs}, and gives:"
            yield _list(list(workflow.gives.items()))


def _methods() -> Iterator[tuple[str, str]]:
    for name, method in inspect.getmembers(AsyncGatework, inspect.iscoroutinefunction):
        if name[0] != "_":
            signature = inspect.signature(method)
            _, *own = signature.parameters.values()
            bare = [one.replace(annotation=one.empty, default=one.empty) for one in own]
            summary = (inspect.getdoc(method) or "").splitlines()[0]
            yield f"{name}{inspect.Signature(bare)}", summary


def _list(rows: list[tuple[str, str]]) -> str:
    return "\n".join(f"- `{words}`: {about}" for words, about in rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
