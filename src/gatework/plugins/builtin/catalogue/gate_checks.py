"""Holds a new workflow to saying which steps are gates, where a default would let work through."""

from collections.abc import Iterator

from gatework.flow import Step
from gatework.flow.graph import Graph
from gatework.plugins.policy.grants import proposing_plugin
from gatework.plugins.upstream_remarks import CHECK

_UNSAID_JOIN = (
    "{name!r} needs several steps. Write 'join: all', so that it runs only if all succeed, "
    "or 'join: any' if they are alternatives."
)
_UNSAID_GATE = (
    "{name!r} succeeds even if it refuses every claim. Give it 'require_supported: true', "
    "or false if a later step leaves the refused claims out or reports them."
)
_IDLE_GATE = "Nothing waits for {name!r}, so it stops nothing. Add it to the 'needs' of {other!r}."


def gate_faults(graph: Graph, effects: bool = False) -> Iterator[tuple[Step, str]]:
    """`effects` says that a step around these may propose."""
    proposers = [name for name, node in graph.nodes.items() if _may_propose(node.step)]
    effects = effects or bool(proposers)
    for name, node in graph.nodes.items():
        step = node.step
        if step.shown_join and not step.join:
            yield step, _UNSAID_JOIN.format(name=name)
        if step.uses == CHECK and effects:
            later = [one for one in proposers if name not in graph.downstream([one])]
            if "require_supported" not in step.arguments:
                yield step, _UNSAID_GATE.format(name=name)
            elif step.arguments["require_supported"] and later and not graph.dependants[name]:
                yield step, _IDLE_GATE.format(name=name, other=later[0])
        if node.inner and not step.called:
            yield from gate_faults(node.inner, effects)


def _may_propose(step: Step) -> bool:
    inner = step.called.steps if step.called else step.steps
    own = bool(step.proposes) or proposing_plugin(step.uses or "")
    return own or any(map(_may_propose, inner.values()))
