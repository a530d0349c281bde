"""All that Temporal sees: run ids, the names of steps, machines and skills, states and counts.

Workers of two versions may exchange these, so a new field needs a default.
"""

import base64
import json
import zlib
from dataclasses import dataclass, field

from gatework.flow.graph import Graph, Node
from gatework.flow.scheduler import Event, Scheduler
from gatework.flow.workflow import Retry, Step
from gatework.types import Json

WORKFLOW = "gatework.run"
SIGNAL = "look"
WORKFLOW_QUEUE = "gatework"
MOST_ATTEMPTS = 5


def queue_of(skill: str, machine: str = "") -> str:
    """Return the queue of a skill's steps: those that run anywhere, or those of one machine."""
    return f"gatework/steps/{skill}@{machine}" if machine else f"gatework/steps/{skill}"


@dataclass(frozen=True)
class Standing:
    """The scheduler after the first `length` events of the run's journal.

    `local` has the steps that are known to need the run's own machine.
    """

    scheduler: str
    length: int
    machine: str
    skill: str
    stopped: bool = False
    local: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Due:
    """A step that was due after `length` events. Any later event of its own ends that."""

    run: str
    key: str
    length: int


@dataclass(frozen=True)
class News:
    """The journal's events from number `first`, and its whole `length`.

    A step that is `local`, or must `pause_seconds`, says so. If it was not run, it is `put_off`.
    """

    first: int
    events: list[Event]
    length: int
    stopped: bool
    local: bool = False
    put_off: bool = False
    pause_seconds: float = 0


def packed(scheduler: Scheduler) -> str:
    text = json.dumps([_outline(scheduler.top.graph), scheduler.snapshot()], separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()


def unpacked(text: str) -> Scheduler:
    outline, snapshot = json.loads(zlib.decompress(base64.b64decode(text)))
    return Scheduler(_graph(outline), snapshot)


def _outline(graph: Graph) -> Json:
    """Return the graph without its plugins, expressions and literal values."""
    nodes = {
        name: {
            "after": sorted(node.after),
            "required": sorted(node.required),
            "joins": [sorted(join) for join in node.joins],
            "needs": node.step.needs,
            "list": node.step.each is not None,
            "back_to": node.step.back_to,
            "max_sent_back": node.step.max_sent_back,
            "inner": _outline(node.inner) if node.inner else None,
        }
        for name, node in graph.nodes.items()
    }
    return {"nodes": nodes, "dependants": graph.dependants}


def _graph(outline: Json) -> Graph:
    dependants = {name: [*map(tuple, paths)] for name, paths in outline["dependants"].items()}
    graph = Graph({}, dependants, {})
    for name, node in outline["nodes"].items():
        step = Step(
            name=name,
            where=(),
            uses=None,
            arguments={},
            needs=tuple(node["needs"]),
            when=True,
            each=[] if node["list"] else None,
            limit=None,
            steps={},
            back_to=node["back_to"],
            max_sent_back=node["max_sent_back"],
            retry=Retry(),
            timeout_seconds=None,
            repeat=None,
            workflow=None,
        )
        after, required = frozenset(node["after"]), frozenset(node["required"])
        inner = _graph(node["inner"]) if node["inner"] else None
        joins = tuple(map(frozenset, node.get("joins", ())))
        made = Node(step, len(graph.nodes), after, required, joins, frozenset(), inner)
        # A history that release 0.1.0 began must replay as it went.
        graph.nodes[name] = made if "joins" in node else made.lenient()
    return graph
