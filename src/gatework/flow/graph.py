"""A workflow's edges: all that the scheduler knows of it."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from functools import lru_cache

from gatework.flow.expression_types import BadExpression, Reference
from gatework.flow.expressions import references, templates_in
from gatework.flow.workflow import Step, Workflow
from gatework.types import Json


@dataclass(frozen=True)
class Node:
    """`after` names the steps that must end first, and `required` those that must succeed.

    Of each of `joins`, one step must succeed. All may name steps of an enclosing graph. `reads` is
    every name in its expressions.
    """

    step: Step
    position: int
    after: frozenset[str]
    required: frozenset[str]
    joins: tuple[frozenset[str], ...]
    reads: frozenset[str]
    inner: "Graph | None"

    def may_run(self, succeeded: Set[str]) -> bool:
        """Say whether to run rather than skip, once everything in `after` has ended."""
        return self.required <= succeeded and all(join & succeeded for join in self.joins)

    def lenient(self) -> "Node":
        """Return the node as release 0.1.0 saw it: with all that it waits for as one join."""
        joined = bool(self.step.needs) or len(self.after) > 1
        return replace(self, joins=(self.after,) if joined else ())


@dataclass(frozen=True)
class Graph:
    """The top-level steps, or those of one `each`, `repeat` or called workflow.

    `dependants` gives, for a step, the path from here to every step that comes after it.
    `outside` gives the same for the steps of enclosing graphs.
    """

    nodes: dict[str, Node]
    dependants: dict[str, list[tuple[str, ...]]]
    outside: dict[str, list[tuple[str, ...]]]

    def downstream(self, names: Iterable[str]) -> set[str]:
        """Return the steps of this graph that depend on any of `names`, however indirectly."""
        found: set[str] = set()
        todo = list(names)
        while todo:
            for first, *_ in self.dependants[todo.pop()]:
                if first not in found:
                    found.add(first)
                    todo.append(first)
        return found

    def redone(self, target: str) -> tuple[str, ...]:
        """Return `target`, then in file order the steps that going back to it would redo."""
        after = self.downstream([target])
        return (target, *sorted(after, key=lambda name: self.nodes[name].position))


@lru_cache(maxsize=32)
def graph_of(workflow: Workflow) -> Graph:
    return build_graph(workflow.steps)


def build_graph(steps: Mapping[str, Step], outer: Set[str] = frozenset()) -> Graph:
    """Draw edges from `needs` and references. What `check` would report draws none."""
    visible = {*outer, *steps}
    graph = Graph({}, {name: [] for name in steps}, {})
    for name, step in steps.items():
        read = _references([step.templates(), step.repeat and step.repeat.until])
        needs = frozenset(step.needs) & visible
        required = frozenset(found.name for found in read if not found.optional) & visible
        optional = frozenset(found.name for found in read if found.optional) & visible
        after = needs | required | optional
        # One reference with a default is no join: the default stands in.
        joins = [needs] * bool(needs) + [optional] * (len(optional - needs) > 1)
        inner = build_graph(step.steps, visible) if step.steps else None
        if step.called:
            inner = graph_of(step.called)
        graph.nodes[name] = Node(
            step=step,
            position=len(graph.nodes),
            after=after,
            required=required | needs if step.join == "all" else required,
            joins=tuple(joins),
            reads=frozenset(found.name for found in read),
            inner=inner,
        )
        edges: list[tuple[str, tuple[str, ...]]] = [(source, (name,)) for source in sorted(after)]
        for source, paths in inner.outside.items() if inner else ():
            edges += [(source, (name, *path)) for path in paths]
        for source, path in edges:
            (graph.dependants if source in steps else graph.outside).setdefault(source, []).append(
                path
            )
    return graph


def _references(value: Json) -> list[Reference]:
    found: list[Reference] = []
    for _, template in templates_in(value):
        try:
            found += references(template)
        except BadExpression:
            continue
    return found
