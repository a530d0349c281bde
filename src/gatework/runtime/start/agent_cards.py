"""The agents that a workflow may use, and what their cards say about trouble."""

import re
from collections.abc import Iterator, Mapping

from gatework.agents import Card, InvalidCard
from gatework.flow import Workflow, is_template
from gatework.plugins import tools
from gatework.plugins.mcp import Server
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import read_card
from gatework.text.language import HAN

_ASK = "agents.ask"
_SECTION = re.compile(r"^## +Troubleshooting[ \t]*$(.*?)(?=^## |\Z)", re.DOTALL | re.MULTILINE)
_ENTRY_BREAK = re.compile(r"^(?:[-*+]|\d+\.|#{3,}) +|\n\n(?=\S)(?![-*+] |\d+\. |#)", re.MULTILINE)
# Short words say little, and five letters stand in for a stem. Chinese goes by pairs.
_TERM = re.compile(rf"\b([a-z]{{4,5}})|(?=([{HAN}]{{2}}))")
_EMPTY = {"that", "this", "with", "from", "have", "does", "when", "what", "your", "there", "again"}


def cards_of(workflow: Workflow, registry: Registry) -> list[Card]:
    """Return the cards that its steps name, and all those of each skill whose plugins it uses."""
    cards = [registry.card(name) for name in _asked(workflow)]
    prefixes = {plugin.partition(".")[0] for plugin in workflow.plugins()}
    owners = {registry.owner(plugin) for plugin in workflow.plugins()}
    for skill in registry.skills:
        if skill in owners and skill.name in prefixes:
            cards += map(read_card, skill.cards())
    return list({card.file: card for card in cards}.values())


def refuse_broken(cards: list[Card], registry: Registry, servers: Mapping[str, Server]) -> None:
    if problems := [
        fault for card in cards for fault in tools.card_problems(card, registry, servers)
    ]:
        raise InvalidCard(problems)


def needs_model(workflow: Workflow) -> bool:
    """Whether it says so, or an agent is sure to be asked."""
    sure = (step for step in workflow.steps.values() if step.when is True)
    return workflow.needs_model or any(
        step.uses == _ASK or (step.called and needs_model(step.called)) for step in sure
    )


def _asked(workflow: Workflow) -> Iterator[str]:
    for step in workflow.all_steps():
        agent = step.arguments.get("agent")
        if step.uses == _ASK and isinstance(agent, str) and not is_template(agent):
            yield agent
    for called in workflow.calls().values():
        yield from _asked(called)


def troubleshooting(card: Card, failure: str) -> str:
    """Return the entry whose symptom, the part before its colon, fits `failure` best, or ""."""
    section = _SECTION.search(card.body)
    entries = [" ".join(one.split()) for one in _ENTRY_BREAK.split(section[1] if section else "")]
    seen = _terms(failure) - _terms(card.name)

    def fit(entry: str) -> tuple[float, int]:
        symptom = _terms(re.split("[:：]", entry)[0])
        shared = len(symptom & seen)
        return (shared / len(symptom) if shared > 1 or 0 < len(symptom) <= 2 else 0), shared

    best = max(entries, key=fit)
    return best if fit(best)[0] else ""


def _terms(text: str) -> set[str]:
    return {word or pair for word, pair in _TERM.findall(text.lower())} - _EMPTY
