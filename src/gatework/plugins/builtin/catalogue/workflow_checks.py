"""Checks a new workflow and its cards, given as text, as if they were installed.

Beyond what `gatework check` finds, its names must be free, a request must be able to reach it,
and the agents and tools that it calls must be written out and exist. Its joins and checks must
say whether they are gates.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from gatework.agents import Card, InvalidCard, parse_card
from gatework.flow import InvalidWorkflow, Workflow
from gatework.flow.expressions import is_template
from gatework.flow.graph import graph_of
from gatework.flow.workflow import Step, line_of, suggest
from gatework.plugins.builtin.catalogue.gate_checks import gate_faults
from gatework.plugins.effect_kinds.skill import write_files
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.grants import NO_AGENT
from gatework.plugins.registry.listing import cards_in
from gatework.plugins.registry.plugins import Registry, is_general
from gatework.plugins.registry.skills import VERIFIER, Skill, installed_skills
from gatework.plugins.registry.workflows import NEW_NAME, load_workflow, problems_in, warnings_in
from gatework.plugins.services import Services
from gatework.plugins.tools import card_problems
from gatework.types import GateworkError, Json, Phrase, Problem, say

_FILE = "workflow.yaml"
_NAMING = Phrase(
    "Use up to 48 lowercase letters, digits and hyphens, starting with a letter.",
    "请以字母开头，使用小写字母、数字和连字符，最多 48 个字符。",
)
_BAD_AGENT_NAME = Phrase(
    "{name!r} cannot name an agent. {naming}", "{name!r} 不能用作智能体名称。{naming}"
)
_AGENT_EXISTS = Phrase(
    "An agent called {name!r} is installed. Give the card another name.",
    "已安装名为 {name!r} 的智能体。请给卡片换一个名称。",
)
_BAD_NAME = Phrase(
    "{name!r} cannot name a workflow. {naming}", "{name!r} 不能用作工作流名称。{naming}"
)
_TAKEN = Phrase(
    "The name {name!r} is taken by what is installed. Choose another.",
    "名称 {name!r} 已被已安装的内容占用。请换一个。",
)
_NO_DESCRIPTION = Phrase(
    "The workflow has no 'description'. Add it.", "工作流没有 'description'。请加上。"
)
_UNREACHABLE = Phrase(
    "No request could reach it. Give 'triggers' keywords and examples.",
    "没有任何请求能触发它。请在 'triggers' 中给出 keywords 和 examples。",
)
_ONLY_A_STEP = Phrase(
    "{uses} can only be a step. Make it one.", "{uses} 只能用作步骤。请把它改成步骤。"
)
_NOT_WRITTEN = Phrase(
    "Write {name!r} out as a name, so that a reviewer sees what is called.",
    "请把 {name!r} 直接写成名称，让审阅者看清调用的是什么。",
)
_NO_TEMPLATES = Phrase(
    "The skill has no template files. Write the text as an expression in the step.",
    "这个技能没有模板文件。请在步骤中用表达式写出文本。",
)
_BUILT_SQL = Phrase(
    "Write the SQL out, with ? for each value, and give the values as 'parameters'.",
    "请直接写出 SQL，每个值用 ? 代替，并通过 'parameters' 给出这些值。",
)
_LACKING = Phrase(
    "{callee} needs {names}. Add that under {argument!r}.",
    "{callee} 需要 {names}。请加在 {argument!r} 下。",
)


@dataclass(frozen=True)
class Examined:
    """`agents` holds the new cards and the installed ones."""

    problems: list[str]
    workflow: Workflow | None = None
    agents: Mapping[str, Card] = field(default_factory=dict)


def examine(text: str, cards: Mapping[str, str], home: Path, services: Services) -> Examined:
    servers = services.servers
    registry = Registry(installed_skills(home))
    agents, problems = _agents(cards, registry, servers)
    try:
        workflow = load_workflow(text, Path(_FILE), registry.skills, draft=True)
    except InvalidWorkflow as error:
        return Examined([*map(str, error.problems), *problems])
    faults = problems_in(workflow, registry, services.setting_names, cards)
    # Nothing has run a new workflow yet, so a likely fault is mended too.
    faults += warnings_in(workflow, registry)
    faults += _whole(workflow, registry, home)
    for step in steps_in(workflow.steps):
        if message := _step_fault(step, agents, cards, servers):
            faults.append(Problem(_FILE, line_of(workflow.lines, step.where), "bad-step", message))
    for step, message in gate_faults(graph_of(workflow)):
        faults.append(Problem(_FILE, line_of(workflow.lines, step.where), "bad-step", message))
    return Examined([*map(str, faults), *problems], workflow, agents)


def steps_in(steps: Mapping[str, Step]) -> Iterator[Step]:
    for step in steps.values():
        yield step
        yield from steps_in(step.steps)


def _agents(
    cards: Mapping[str, str], registry: Registry, servers: Servers
) -> tuple[dict[str, Card], list[str]]:
    agents, problems = cards_in(registry), []
    files = {}
    for name, text in cards.items():
        if not NEW_NAME.fullmatch(name):
            problems.append(say(_BAD_AGENT_NAME, name=name, naming=_NAMING))
        elif name in (*agents, VERIFIER.stem):
            problems.append(say(_AGENT_EXISTS, name=name))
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
    if not NEW_NAME.fullmatch(name):
        yield fault(say(_BAD_NAME, name=name, naming=_NAMING), "name")
    elif name in taken or is_general(name) or (home / "skills" / name).exists():
        yield fault(say(_TAKEN, name=name), "name")
    if not workflow.description:
        yield fault(say(_NO_DESCRIPTION))
    if workflow.internal or not (workflow.triggers.keywords and workflow.triggers.examples):
        yield fault(say(_UNREACHABLE), "triggers")
    for section, entries in (("outputs", workflow.outputs), ("views", workflow.views)):
        for key, one in entries.items():
            if one.uses and one.uses in registry and not registry.plugin(one.uses).pure:
                yield fault(say(_ONLY_A_STEP, uses=one.uses), section, key)


def _step_fault(
    step: Step, agents: Mapping[str, Card], new: Iterable[str], servers: Servers
) -> str:
    given = step.arguments
    fixed = {"agents.ask": ("agent",), "mcp.call": ("server", "tool")}.get(step.uses or "", ())
    if any(name not in given for name in fixed):
        return ""  # `check` has said so.
    for name in fixed:
        if not isinstance(given[name], str) or is_template(given[name]):
            return say(_NOT_WRITTEN, name=name)
    if step.uses == "template.render":
        return say(_NO_TEMPLATES)
    if step.uses in ("sql.query", "sql.execute") and is_template(given.get("sql")):
        return say(_BUILT_SQL)
    if step.uses == "agents.ask":
        agent = given["agent"]
        if agent in agents and agent in new:  # `check` knows the installed ones.
            return _lacking(agent, agents[agent].input, given.get("input"), "input")
        return (
            ""
            if agent in (*agents, *new)
            else say(NO_AGENT, agent=agent, remedy=suggest(agent, agents))
        )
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
    return names and say(_LACKING, callee=callee, names=names, argument=argument)
