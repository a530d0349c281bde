"""Whether everything that a card names exists. No server is started for this."""

import difflib
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from gatework.agents import Card
from gatework.plugins.mcp import Server, server_named
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.tools import documents, knowledge, memory, workspace_editor
from gatework.plugins.tools.skill_functions import function_tool
from gatework.types import Problem, Refused

_BUILT_IN = (*documents.NAMES, knowledge.NAME, *memory.NAMES, workspace_editor.NAME)


def card_problems(
    card: Card, registry: Registry, servers: Mapping[str, Server]
) -> Iterator[Problem]:
    checks: list[tuple[str, Callable[[], object]]]
    checks = [("tools", partial(_check_tool, name, card, registry, servers)) for name in card.tools]
    checks += [("knowledge", partial(knowledge.knowledge_of, card, p)) for p in card.knowledge]
    for field, check in checks:
        try:
            check()
        except Refused as error:
            yield Problem(card.file, card.lines.get(field, 1), error.code, str(error))


def _check_tool(name: str, card: Card, registry: Registry, servers: Mapping[str, Server]) -> object:
    kind, _, rest = name.partition(":")
    if kind == "agent":
        return registry.card(rest, beside=card)
    if kind == "mcp":
        return server_named(rest.partition("/")[0], servers)
    if name in memory.NAMES and not card.memory:
        raise Refused(f"`{name}` needs a memory. Add `memory: true`.", code="unknown-tool")
    if name == knowledge.NAME and not card.knowledge:
        raise Refused(f"`{name}` needs files. List them under `knowledge`.", code="unknown-tool")
    if name in _BUILT_IN:
        return name
    if function := registry.tool(name, beside=card):
        return function_tool(name, function)
    known = [*_BUILT_IN, "agent:NAME", "mcp:SERVER", 'a function marked @tool("skill.verb")']
    near = difflib.get_close_matches(name, _BUILT_IN, n=1) or known
    raise Refused(f"There is no tool {name!r}. Use {', '.join(near)}.", code="unknown-tool")
