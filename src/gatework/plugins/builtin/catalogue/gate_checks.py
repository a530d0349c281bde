"""Holds a new workflow to saying which steps are gates, where a default would let work through."""

from collections.abc import Iterator

from gatework.flow import Step
from gatework.flow.graph import Graph
from gatework.plugins.policy.grants import proposing_plugin
from gatework.plugins.upstream_failures import CHECK
from gatework.types import Phrase, say

_UNSAID_JOIN = Phrase(
    "{name!r} needs several steps. Write 'join: all', so that it runs only if all succeed, "
    "or 'join: any' if they are alternatives.",
    "{name!r} 依赖多个步骤。若须全部成功才运行，请写 'join: all'；"
    "若它们互为备选，请写 'join: any'。",
)
_UNSAID_GATE = Phrase(
    "{name!r} succeeds even if it refuses every claim. Give it 'require_supported: true', "
    "or false if a later step leaves the refused claims out or reports them.",
    "即使否决了所有论断，{name!r} 也会成功。请给它加上 'require_supported: true'；"
    "如果后面的步骤会剔除或报告被否决的论断，则写 false。",
)
_IDLE_GATE = Phrase(
    "Nothing waits for {name!r}, so it stops nothing. Add it to the 'needs' of {other!r}.",
    "没有步骤等待 {name!r}，它拦不住任何东西。请把它加入 {other!r} 的 'needs'。",
)


def gate_faults(graph: Graph, effects: bool = False) -> Iterator[tuple[Step, str]]:
    """`effects` says that a step around these may propose."""
    proposers = [name for name, node in graph.nodes.items() if _may_propose(node.step)]
    effects = effects or bool(proposers)
    for name, node in graph.nodes.items():
        step = node.step
        if step.shown_join and not step.join:
            yield step, say(_UNSAID_JOIN, name=name)
        if step.uses == CHECK and effects:
            later = [one for one in proposers if name not in graph.downstream([one])]
            if "require_supported" not in step.arguments:
                yield step, say(_UNSAID_GATE, name=name)
            elif step.arguments["require_supported"] and later and not graph.dependants[name]:
                yield step, say(_IDLE_GATE, name=name, other=later[0])
        if node.inner and not step.called:
            yield from gate_faults(node.inner, effects)


def _may_propose(step: Step) -> bool:
    inner = step.called.steps if step.called else step.steps
    own = bool(step.proposes) or proposing_plugin(step.uses or "")
    return own or any(map(_may_propose, inner.values()))
