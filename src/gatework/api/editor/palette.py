"""The plugins and agents that a step can use, and the lines that add one to a workflow."""

import inspect
import json
import re
import typing
from dataclasses import dataclass
from itertools import count, takewhile

from gatework.api.editor.workflow_files import refuse_unreadable
from gatework.flow import InvalidWorkflow
from gatework.flow.workflow import Where
from gatework.flow.yaml_file import read_yaml
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.grants import proposing_plugin
from gatework.plugins.registry.listing import cards_in, listing
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.upstream_failures import CHECK
from gatework.runtime.home import Home
from gatework.types import Json, Phrase, Refused

_NO_PLACE = Phrase(
    "A step cannot be placed here. Mend the YAML, and give each of 'steps' its own line.",
    "无法在这里插入步骤。请先修正 YAML，并让 steps 中的每个步骤各占一行。",
)
_ASK = "agents.ask"
# Words that expressions or a repeat's result already use.
_KEPT = {"inputs", "item", "feedback", "run", "states", "range", "loop", "self", "round", "rounds"}
_KEPT |= {"previous", "true", "false", "none", "and", "or", "not", "in", "is", "if", "else"}
_BY_SCHEMA: dict[str, Json] = {"array": [], "object": {}, "integer": 1, "number": 1}
_BY_TYPE: dict[Json, Json] = {list: [], tuple: [], dict: {}, int: 1, float: 1, bool: False}
_NOT_INSTALLED = Phrase(
    "No such plugin or agent is installed: {name!r}.", "没有安装这个插件或智能体：{name!r}。"
)


@dataclass(frozen=True)
class Offer:
    kind: str
    name: str
    about: str
    signature: str = ""


@dataclass(frozen=True)
class Insertion:
    """`text` is whole lines, to go after line `after`. `step` is the new step's path."""

    after: int
    text: str
    step: str


def offers(home: Home) -> list[Offer]:
    """Return the plugins and agents that a step can use."""
    found = listing(home.settings.home, Servers({}, home.settings.home))
    return [
        *(
            Offer("plugin", name, said.partition("  ")[2], said.partition("  ")[0])
            for name, said in found.plugins.items()
            if name != _ASK
        ),
        *(Offer("agent", name, card["description"]) for name, card in found.agents.items()),
    ]


def insertion(home: Home, text: str, line: int, kind: str, name: str) -> Insertion:
    """The new step follows the one at `line`, or else the last, and `needs` it.

    One that proposes also needs the checks above it. `join: all` is written even for one need, so
    that a name added later is no alternative.
    """
    refuse_unreadable(text)
    head, arguments = _step(Registry(home.catalogue.skills()), kind, name)
    try:
        data, lines = read_yaml(text, "")
    except InvalidWorkflow:
        data, lines = None, {}
    rows = text.split("\n")
    spans = {
        where: (start, _end(rows, start))
        for where, start in lines.items()
        if where and len(where) % 2 == 0 and set(where[::2]) == {"steps"} and start <= len(rows)
        if re.match(rf" *['\"]?{re.escape(str(where[-1]))}['\"]? *:", rows[start - 1])
    }
    around = [where for where, (start, end) in spans.items() if start <= line <= end]
    before = max(around, key=len, default=None) or max(
        (where for where in spans if len(where) == 2), key=spans.__getitem__, default=None
    )
    if before:
        indent, after = _indent(rows[spans[before][0] - 1]), spans[before][1]
        unit = max(2, indent - _indent(rows[lines[before[:-1]] - 1]))
        checks = _checks_above(data, before) if proposing_plugin(name) else []
        head += [f"needs: [{', '.join([*checks, str(before[-1])])}]", "join: all"]
    elif (after := lines.get(("steps",), 0)) and rows[after - 1 : after] == ["steps:"]:
        indent = unit = 2
    else:
        raise Refused(_NO_PLACE, code="no-place")
    fresh = _fresh(name, lines)
    body = [*head, *(["with:", *_block(arguments, unit)] if arguments else [])]
    made = [f"{fresh}:", *(" " * unit + row for row in body)]
    path = ".".join([*map(str, (before or ())[1:-1:2]), fresh])
    return Insertion(after, "\n".join(" " * indent + row for row in made), path)


def _checks_above(data: Json, where: Where) -> list[str]:
    """Name the checks that stand before the step at `where`, in the same list."""
    for key in where[:-1]:
        data = data[key]
    above = takewhile(lambda name: name != where[-1], data)
    return [one for one in above if isinstance(data[one], dict) and data[one].get("uses") == CHECK]


def _step(registry: Registry, kind: str, name: str) -> tuple[list[str], dict[str, Json]]:
    """Return a step's first lines, and an empty value for each argument that it must have."""
    if kind == "agent" and (card := cards_in(registry).get(name)):
        known = card.input.get("properties", {})
        given = {
            key: _BY_SCHEMA.get(str(known.get(key, {}).get("type")), "")
            for key in card.input.get("required", ())
        }
        return [f"uses: {_ASK}", f"owner: {name}"], {"agent": name, "input": given or ""}
    if kind == "plugin" and name in registry:
        plugin = registry.plugin(name)
        function = plugin.function
        hints = typing.get_type_hints(function)
        given = {
            key: _empty(hints.get(key))
            for key in inspect.signature(function).parameters
            if key in plugin.signature.required
        }
        return [f"uses: {name}"], given | ({"require_supported": True} if name == CHECK else {})
    raise Refused(_NOT_INSTALLED.fill(name=name), code="unknown-plugin")


def _empty(hint: Json) -> Json:
    origin: Json = typing.get_origin(hint)
    if origin is typing.Literal:
        return typing.get_args(hint)[0]
    return _BY_TYPE.get(origin or hint, "")


def _block(values: dict[str, Json], unit: int) -> list[str]:
    rows = []
    for key, value in values.items():
        if isinstance(value, dict) and value:
            rows += [f"{key}:", *_block(value, unit)]
        else:
            rows.append(f"{key}: {json.dumps(value, ensure_ascii=False)}")
    return [" " * unit + row for row in rows]


def _fresh(name: str, lines: dict[Where, int]) -> str:
    taken = _KEPT | {str(where[-1]) for where in lines if where[-2:-1] == ("steps",)}
    stem = re.sub(r"\W", "_", name.rpartition(".")[2])
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(one for one in names if one not in taken)


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip(" "))


def _end(rows: list[str], start: int) -> int:
    """Return the last line of the block that begins at line `start`."""
    end, indent = start, _indent(rows[start - 1])
    for number, row in enumerate(rows[start:], start + 1):
        if row.strip() and _indent(row) > indent:
            end = number
        elif row.strip() and not row.lstrip().startswith("#"):
            break
    return end
