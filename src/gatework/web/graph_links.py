"""Why one step comes after another: the edges of one graph, as they are drawn. All pure."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from gatework.flow.expression_types import BadExpression
from gatework.flow.expressions import references, templates_in
from gatework.flow.graph import Graph, Node
from gatework.types import Json

# The end of a repeat's round, where its condition is read. No step can have this name.
UNTIL = "<until>"


@dataclass(frozen=True)
class Link:
    """`source` may be a step of an enclosing graph.

    `kind` is `when`, `each` or `until` if that part reads the source, `inner` if only steps inside
    the target do, and else `plain`. The target can run though an `optional` source did not succeed.
    An `implied` link says nothing that a longer way from the source does not.
    """

    source: str
    target: str
    kind: str
    optional: bool = False
    implied: bool = False


def links_of(graph: Graph, until: Json = None) -> list[Link]:
    """Return every edge. `until` is the condition of the repeat that holds these steps."""

    @cache
    def rests_on(name: str) -> frozenset[str]:
        """The steps that must have succeeded if this one has."""
        direct = _required(graph.nodes[name]) if name in graph.nodes else frozenset()
        return direct.union(*map(rests_on, direct))

    links = []
    for name, node in graph.nodes.items():
        required = _required(node)
        for source, kind in _sources(node):
            optional = kind != "inner" and source not in required
            implied = kind == "plain" and any(source in rests_on(one) for one in required)
            links.append(Link(source, name, kind, optional, implied))
    return links + [Link(name, UNTIL, "until") for name in graph.nodes if name in _names(until)]


def _sources(node: Node) -> Iterator[tuple[str, str]]:
    step = node.step
    parts = {"when": step.when, "each": step.each, "until": step.repeat and step.repeat.until}
    for source in sorted(node.after):
        yield source, next((kind for kind in parts if source in _names(parts[kind])), "plain")
    if node.inner:
        for source in sorted(node.inner.outside.keys() - node.after - {step.name}):
            yield source, "inner"


def _required(node: Node) -> frozenset[str]:
    return node.required.union(*(join for join in node.joins if len(join) == 1))


def _names(value: Json) -> set[str]:
    found: set[str] = set()
    for _, template in templates_in(value):
        # The editor draws text that still has faults.
        with suppress(BadExpression):
            found |= {one.name for one in references(template)}
    return found
