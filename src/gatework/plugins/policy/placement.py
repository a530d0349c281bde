"""Which steps must run on the machine that owns a run's files. In doubt, a step must."""

from collections.abc import Mapping

from gatework.agents import Card
from gatework.flow import is_template
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.tools import load_knowledge
from gatework.types import Json, Refused


def is_local(registry: Registry, uses: str, arguments: Mapping[str, Json]) -> bool:
    """Say whether a step needs its run's own machine. `arguments` is its unevaluated `with`."""
    if uses == "agents.ask":
        agent = arguments.get("agent")
        if arguments.get("grants") or not isinstance(agent, str) or is_template(agent):
            return True
        try:
            return has_local_tools(registry.card(agent), registry)
        except Refused:
            return True
    if uses == "evidence.verify":
        # Only the machine that read a file can say whether it has changed since.
        return arguments.get("recheck") is not False
    return uses not in registry or registry.plugin(uses).local


def has_local_tools(card: Card, registry: Registry) -> bool:
    """Say whether an agent, or one that it may ask, has a tool that may read or propose."""
    cards = [card]
    for one in cards:
        if one.memory:
            return True
        for kind, _, name in (tool.partition(":") for tool in one.tools):
            if kind == load_knowledge.NAME:
                # Knowledge lies in the skill, which every worker of the run has.
                continue
            if kind != "agent":
                return True
            asked = registry.card(name, beside=one)
            if all(asked.file != seen.file for seen in cards):
                cards.append(asked)
    return False
