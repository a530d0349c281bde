"""A workflow as a Mermaid flowchart. Users' text appears only in labels, escaped."""

import re
from collections.abc import Iterator, Mapping
from itertools import count

from gatework.flow.graph import Graph, graph_of
from gatework.flow.workflow import Step, Workflow


def mermaid(workflow: Workflow) -> str:
    """Return the flowchart. Inner steps are boxed, and a called workflow is one node."""
    edges: list[str] = []
    nodes = list(_nodes(graph_of(workflow), {}, count(1), edges))
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in (*nodes, *edges))


def _nodes(
    graph: Graph, outer: Mapping[str, str], numbers: Iterator[int], edges: list[str]
) -> Iterator[str]:
    ids = {**outer, **{name: f"s{next(numbers)}" for name in graph.nodes}}
    for name, node in graph.nodes.items():
        step, own = node.step, ids[name]
        for source in sorted(node.after):
            joined = step.shown_join and source in step.needs
            edges.append(f"{ids[source]} {f'-- {step.shown_join} ' if joined else ''}--> {own}")
        if step.back_to in ids:
            edges.append(f"{own} -. rejected .-> {ids[step.back_to]}")
        label = _escaped(f"{name}: {_doing(step)}")
        if step.workflow:
            yield f'{own}[["{label}"]]'
        elif node.inner:
            yield f'subgraph {own} ["{label}"]'
            yield from (f"  {line}" for line in _nodes(node.inner, ids, numbers, edges))
            yield "end"
        else:
            yield f'{own}["{label}"]' if step.when is True else f'{own}{{{{"{label}"}}}}'


def _doing(step: Step) -> str:
    if step.repeat:
        return f"repeat, max {step.repeat.max}"
    return step.uses or step.workflow or "each"


def _escaped(text: str) -> str:
    # Mermaid strips the last ';' of what looks like a style, unless a space follows the colon.
    return re.sub(r"[^\w .,:-]|:(?! )", lambda match: f"#{ord(match[0])};", text)
