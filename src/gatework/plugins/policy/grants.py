"""What a step may propose and whom it may ask. Whatever was not granted is refused.

`check` and the run apply the same rules: the first to the file, the second to what really happens.
"""

from collections.abc import Collection, Iterator

from gatework.agents import Card
from gatework.flow import StepCall, Workflow, is_template
from gatework.flow.workflow import Step, line_of, suggest
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import VERIFIER
from gatework.types import GateworkError, Phrase, Problem, say

BUILT_IN_KINDS = ("command", "file", "folder", "git", "http", "mcp", "memory", "skill", "sql")
_ASK = "agents.ask"
# To name one of these plugins is to say what the step proposes.
_WHOLE_JOB = {
    "catalogue.save": "skill",
    "command.run": "command",
    "files.write": "file",
    "http.request": "http",
    "mcp.call": "mcp",
    "sql.execute": "sql",
}
_NOT_GRANTED = Phrase(
    "The step {step!r} may not propose {kind!r}, so nothing was proposed. "
    "If it should, add that under its 'proposes' and start a new run.",
    "步骤 {step!r} 无权提议 {kind!r}，因此没有生成提案。"
    "如确有需要，请把它加入该步骤的 proposes，再重新运行。",
)
_NOT_ITS_OWNER = Phrase(
    "Only the steps of {owner} may propose {kind!r}, and {step!r} is not one. "
    "Leave that to a step with 'owner: {owner}'.",
    "只有 {owner} 的步骤可以提议 {kind!r}，而 {step!r} 不是。请交给写有 owner: {owner} 的步骤。",
)
_ANOTHER_AGENT = Phrase(
    "The step {step!r} belongs to {owner}, so it may not ask {agent}. "
    "Give that agent a step of its own.",
    "步骤 {step!r} 归 {owner} 负责，不能调用 {agent}。请为该智能体单设一个步骤。",
)
NO_AGENT = Phrase("There is no agent {agent!r}. {remedy}", "没有名为 {agent!r} 的智能体。{remedy}")
_NO_EFFECT = Phrase("There is no effect {kind!r}. {remedy}", "没有 {kind!r} 这种操作。{remedy}")
_DEFINE_IT = Phrase(
    "Define it with @effect, or use one of: {known}.",
    "请用 @effect 定义它，或改用以下之一：{known}。",
)


def proposing_plugin(uses: str) -> bool:
    """Whether this is a general plugin that proposes without being granted anything."""
    return uses in _WHOLE_JOB


def refuse_kind(call: StepCall, kind: str, registry: Registry) -> None:
    """Raise unless the step was granted this kind of effect."""
    if kind not in (*call.proposes, _WHOLE_JOB.get(call.uses)) and not (
        call.uses == _ASK and kind in _implied(registry.card(call.arguments["agent"]), registry)
    ):
        message = _NOT_GRANTED.fill(step=call.slot, kind=kind)
        raise GateworkError(message, code="not-granted")
    if owner := _kept_for_another(kind, call.owner, registry):
        message = _NOT_ITS_OWNER.fill(step=call.slot, kind=kind, owner=owner)
        raise GateworkError(message, code="not-granted")


def refuse_agent(call: StepCall, agent: str) -> None:
    """Raise if the step belongs to another agent."""
    if call.owner and agent != call.owner:
        message = _ANOTHER_AGENT.fill(step=call.slot, owner=call.owner, agent=agent)
        raise GateworkError(message, code="not-granted")


def grant_problems(
    workflow: Workflow, registry: Registry, new_agents: Collection[str] = ()
) -> Iterator[Problem]:
    """Yield the faults in `owner` and `proposes`, here and in the workflows that it calls."""
    for step in workflow.all_steps():
        faults = (*_owner_faults(step, registry, new_agents), *_kind_faults(step, registry))
        for key, code, message in faults:
            line = line_of(workflow.lines, (*step.where, key))
            yield Problem(workflow.file, line, code, say(message))
    for called in dict.fromkeys(workflow.calls().values()):
        yield from grant_problems(called, registry, new_agents)


def _owner_faults(
    step: Step, registry: Registry, new_agents: Collection[str]
) -> Iterator[tuple[str, str, Phrase]]:
    if not step.owner:
        return
    known = {VERIFIER.stem, *new_agents, *(c.stem for s in registry.skills for c in s.cards())}
    asked = step.arguments.get("agent", step.owner) if step.uses == _ASK else step.owner
    if step.owner not in known:
        message = NO_AGENT.fill(agent=step.owner, remedy=suggest(step.owner, known))
        yield "owner", "unknown-agent", message
    elif asked != step.owner and not is_template(asked):
        message = _ANOTHER_AGENT.fill(step=step.name, owner=step.owner, agent=asked)
        yield "owner", "not-granted", message


def _kind_faults(step: Step, registry: Registry) -> Iterator[tuple[str, str, Phrase]]:
    for kind in step.proposes:
        if kind not in BUILT_IN_KINDS and not registry.effect(kind):
            known = _DEFINE_IT.fill(known=", ".join(BUILT_IN_KINDS))
            message = _NO_EFFECT.fill(kind=kind, remedy=suggest(kind, BUILT_IN_KINDS, known))
            yield "proposes", "unknown-effect", message
        elif owner := _kept_for_another(kind, step.owner, registry):
            message = _NOT_ITS_OWNER.fill(step=step.name, kind=kind, owner=owner)
            yield "proposes", "not-granted", message


def _kept_for_another(kind: str, owner: str, registry: Registry) -> str:
    """Return the agent that alone may propose this kind, unless that is `owner`."""
    found = registry.effect(kind)
    return found[1].owner if found and found[1].owner != owner else ""


def _implied(card: Card, registry: Registry) -> set[str]:
    """Return the kinds that its memory and servers make, and those of the agents that it asks."""
    cards, kinds = [card], set()
    for one in cards:
        kinds |= {"memory"} if one.memory else set()
        for kind, _, name in (tool.partition(":") for tool in one.tools):
            if kind == "mcp":
                kinds.add("mcp")
            elif kind == "agent":
                asked = registry.card(name, beside=one)
                if all(asked.file != seen.file for seen in cards):
                    cards.append(asked)
    return kinds
