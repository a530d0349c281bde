"""What is installed, in the few words that the author of a workflow needs."""

import dataclasses
import inspect
import typing
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType

from gatework.agents import Card
from gatework.flow import Input, Workflow, given_keys, parse_workflow
from gatework.plugins.definition import Plugin
from gatework.plugins.mcp import Servers
from gatework.plugins.registry.output_models import with_output_model
from gatework.plugins.registry.plugins import Registry, is_general
from gatework.plugins.registry.skills import BUILT_IN, installed_skills, read_card
from gatework.system.files import read_text
from gatework.types import GateworkError, Json, Refused


@dataclass(frozen=True)
class Installed:
    """Each by name. General plugins come first. A server that does not start has an `error`."""

    plugins: dict[str, str]
    agents: dict[str, Json]
    workflows: dict[str, Json]
    servers: dict[str, Json]


def listing(home: Path, servers: Servers) -> Installed:
    registry = Registry(installed_skills(home))
    names = sorted(registry, key=lambda name: not is_general(name))
    agents = {
        name: {"description": card.description, "input": card.input, "output": card.output}
        | {"tools": list(card.tools)}
        for name, card in cards_in(registry).items()
    }
    return Installed(
        {name: _plugin(registry.plugin(name)) for name in names},
        agents,
        _workflows(registry),
        {name: _server(name, servers) for name in servers.named},
    )


def cards_in(registry: Registry) -> dict[str, Card]:
    """Return the agents that a step can ask. A file that is no card is left to `check`."""
    cards: dict[str, Card] = {}
    for path in (path for skill in registry.skills for path in skill.cards()):
        with suppress(Refused):
            cards.setdefault(path.stem, with_output_model(read_card(path)))
    return cards


def agents_for_users(registry: Registry) -> dict[str, Card]:
    """Return the user's own agents, then the built-in ones that need no fields of a skill's."""
    return {
        name: card
        for name, card in cards_in(registry).items()
        if not (Path(card.file).is_relative_to(BUILT_IN) and card.input.get("properties"))
    }


def first_line(plugin: Plugin) -> str:
    return (inspect.getdoc(plugin.function) or "").partition("\n")[0]


def _workflows(registry: Registry) -> dict[str, Json]:
    found: dict[str, Json] = {}
    for path in (path for skill in registry.skills for path in skill.workflows()):
        with suppress(Refused):
            workflow = parse_workflow(read_text(path), str(path))
            if not workflow.internal:
                found.setdefault(path.stem, _workflow(workflow))
    return found


def _workflow(workflow: Workflow) -> Json:
    return {
        "description": workflow.description,
        "inputs": {name: _input(one) for name, one in workflow.inputs.items()},
        "outputs": {name: workflow.gives.get(name, "") for name in given_keys(workflow)},
    }


def _input(one: Input) -> str:
    return one.type if one.required and not one.infer else f"{one.type}, optional"


def _server(name: str, servers: Servers) -> Json:
    try:
        tools = servers.tools(name)
    except GateworkError as error:
        return {"error": str(error)}
    return {
        "tools": {
            tool.name: {
                "description": tool.description.strip().partition("\n\n")[0],
                "arguments": tool.parameters,
                "read_only": tool.name in servers.named[name].read_only,
            }
            for tool in tools
        }
    }


def _plugin(plugin: Plugin) -> str:
    function = plugin.function
    hints, signature = typing.get_type_hints(function), plugin.signature
    arguments = ", ".join(
        f"{name}{'' if name in signature.required else '?'}: {_type(hints.get(name, Json))}"
        for name in inspect.signature(function).parameters
        if name in signature.parameters
    )
    # A skill's own records are many and long, and only its own plugins read them.
    result = _type(hints.get("return", Json), 2 if is_general(plugin.name) else 1)
    return f"({arguments}) -> {result}  {first_line(plugin)}".strip()


def _type(hint: Json, depth: int = 0) -> str:
    """Name a type. Records show their keys, `depth` levels down."""
    origin: Json = typing.get_origin(hint)
    parts = typing.get_args(hint)
    if origin is typing.Literal:
        return "|".join(map(str, parts))
    if origin in (UnionType, typing.Union):
        return "|".join(_type(part, depth) for part in parts if part is not NoneType)
    if origin and parts:
        inner = ", ".join(_type(part, depth) for part in parts if part is not ...)
        return f"{'list' if origin is tuple else origin.__name__}[{inner}]"
    if depth and isinstance(hint, type) and dataclasses.is_dataclass(hint):
        hints = typing.get_type_hints(hint)
        keys = (
            f"{one.name}: {_type(hints[one.name], depth - 1)}" for one in dataclasses.fields(hint)
        )
        return f"{hint.__name__}{{{', '.join(keys)}}}"
    return (
        "json"
        if hint is Json
        else "null"
        if hint is NoneType
        else getattr(hint, "__name__", "json")
    )
