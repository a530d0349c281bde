"""Checks a new workflow and its cards, given as text, as if they were installed.

Beyond what `gatework check` finds, its names must be free, a request must be able to reach it,
and the agents and tools that it calls must be written out and exist. Its joins and checks must
say whether they are gates.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from gatework.agents import Card, InvalidCard, parse_card
from gatework.flow import InvalidWorkflow, Workflow, check, link, parse_workflow
from gatework.flow.expressions import is_template
from gatework.flow.graph import graph_of
from gatework.flow.workflow import Step, line_of, suggest
from gatework.plugins.builtin.catalogue.gate_checks import gate_faults
from gatework.plugins.effect_kinds.skill import write_files
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.grants import grant_problems
from gatework.plugins.registry.listing import cards_in
from gatework.plugins.registry.plugins import (
    VERIFIER,
    Registry,
    Skill,
    installed_skills,
    is_general,
    read_text,
)
from gatework.plugins.tools import card_problems
from gatework.types import GateworkError, Json, Problem, Refused

_FILE = "workflow.yaml"
_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z][a-z0-9-]{0,47}")
_NAMING = "Use up to 48 lowercase letters, digits and hyphens, starting with a letter."


@dataclass(frozen=True)
class Examined:
    """`agents` holds the new cards and the installed ones."""

    problems: list[str]
    registry: Registry
    workflow: Workflow | None = None
    agents: Mapping[str, Card] = field(default_factory=dict)


def examine(text: str, cards: Mapping[str, str], home: Path, servers: Servers) -> Examined:
    registry = Registry(installed_skills(home))
    agents, problems = _agents(cards, registry, servers)
    try:
        workflow = link(parse_workflow(text, _FILE), lambda *call: _called(registry, *call))
    except InvalidWorkflow as error:
        return Examined([*map(str, error.problems), *problems], registry)
    faults = [*check(workflow, registry), *_whole(workflow, registry, home)]
    faults += grant_problems(workflow, registry, cards)
    for step in steps_in(workflow.steps):
        if message := _step_fault(step, agents, cards, servers):
            faults.append(Problem(_FILE, line_of(workflow.lines, step.where), "bad-step", message))
    for step, message in gate_faults(graph_of(workflow)):
        faults.append(Problem(_FILE, line_of(workflow.lines, step.where), "bad-step", message))
    return Examined([*map(str, faults), *problems], registry, workflow, agents)


def steps_in(steps: Mapping[str, Step]) -> Iterator[Step]:
    for step in steps.values():
        yield step
        yield from steps_in(step.steps)


def _called(registry: Registry, name: str, caller: str) -> Workflow:
    files = {file.stem: file for skill in reversed(registry.skills) for file in skill.workflows()}
    file = files.get(name)
    if caller != _FILE and (not file or (Path(caller).parent / file.name).is_file()):
        file = Path(caller).parent / (file.name if file else name)
    if not file:
        raise Refused(f"No workflow {name!r} is installed. {suggest(name, files)}")
    return parse_workflow(read_text(file), str(file))


def _agents(
    cards: Mapping[str, str], registry: Registry, servers: Servers
) -> tuple[dict[str, Card], list[str]]:
    agents, problems = cards_in(registry), []
    files = {}
    for name, text in cards.items():
        if not _NAME.fullmatch(name):
            problems.append(f"{name!r} cannot name an agent. {_NAMING}")
        elif name in (*agents, VERIFIER.stem):
            problems.append(f"An agent called {name!r} is installed. Give the card another name.")
        else:
            files[f"agents/{name}.md"] = text
    # Cards may name one another, and those are looked for on disk.
    with TemporaryDirectory() as scratch:
        write_files(Path(scratch), files)
        beside = Registry([Skill(Path(scratch)), *registry.skills])
        for path, text in files.items():
            try:
                card = agents[Path(path).stem] = parse_card(text, Path(scratch, path))
                found = list(card_problems(card, beside, servers.named))
            except InvalidCard as error:
                found = error.problems
            problems += [f"{path}:{one.line}: {one.message}".replace(scratch, ".") for one in found]
    return agents, problems


def _whole(workflow: Workflow, registry: Registry, home: Path) -> Iterator[Problem]:
    def fault(message: str, *where: str) -> Problem:
        return Problem(_FILE, line_of(workflow.lines, where), "bad-skill", message)

    name, skills = workflow.name, registry.skills
    taken = {path.stem.casefold() for one in skills for path in (one.folder, *one.workflows())}
    if not _NAME.fullmatch(name):
        yield fault(f"{name!r} cannot name a workflow. {_NAMING}", "name")
    elif name in taken or is_general(name) or (home / "skills" / name).exists():
        yield fault(f"The name {name!r} is taken by what is installed. Choose another.", "name")
    if not workflow.description:
        yield fault("The workflow has no 'description'. Add it.")
    if workflow.internal or not (workflow.triggers.keywords and workflow.triggers.examples):
        yield fault("No request could reach it. Give 'triggers' keywords and examples.", "triggers")
    for section, entries in (("outputs", workflow.outputs), ("views", workflow.views)):
        for key, one in entries.items():
            if one.uses and one.uses in registry and not registry.plugin(one.uses).pure:
                yield fault(f"{one.uses} can only be a step. Make it one.", section, key)


def _step_fault(
    step: Step, agents: Mapping[str, Card], new: Iterable[str], servers: Servers
) -> str:
    given = step.arguments
    fixed = {"agents.ask": ("agent",), "mcp.call": ("server", "tool")}.get(step.uses or "", ())
    if any(name not in given for name in fixed):
        return ""  # `check` has said so.
    for name in fixed:
        if not isinstance(given[name], str) or is_template(given[name]):
            return f"Write {name!r} out as a name, so that a reviewer sees what is called."
    if step.uses == "template.render":
        return "The skill has no template files. Write the text as an expression in the step."
    if step.uses in ("sql.query", "sql.execute") and is_template(given.get("sql")):
        return "Write the SQL out, with ? for each value, and give the values as 'parameters'."
    if step.uses == "agents.ask":
        if (agent := given["agent"]) in agents:
            return _lacking(agent, agents[agent].input, given.get("input"), "input")
        return "" if agent in new else f"There is no agent {agent!r}. {suggest(agent, agents)}"
    if step.uses == "mcp.call":
        try:
            tool = servers.tool(given["server"], given["tool"])
        except GateworkError as error:
            return str(error)
        return _lacking(tool.name, tool.parameters, given.get("arguments", {}), "arguments")
    return ""


def _lacking(callee: str, schema: Mapping[str, Json], given: Json, argument: str) -> str:
    if not isinstance(given, dict):
        return ""
    names = ", ".join(repr(name) for name in schema.get("required", ()) if name not in given)
    return names and f"{callee} needs {names}. Add that under {argument!r}."
