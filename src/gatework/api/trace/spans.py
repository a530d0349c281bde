"""A run as a tree: steps, items, conversations, turns, tool calls and proposals."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, TypeAlias

from gatework.agents import ConversationRecord, ToolRecord
from gatework.effects import Decision, Proposal
from gatework.flow import RunRecord, StepRecord
from gatework.runtime.home import Home
from gatework.types import Json

Kind: TypeAlias = Literal["run", "step", "item", "conversation", "turn", "tool", "proposal", "rest"]
USAGE = ("model_calls", "cached_calls", "input_tokens", "output_tokens")


@dataclass(eq=False)
class Span:
    """Times are seconds since the epoch. `id` is the same whenever the tree is built.

    `facts` hold names and counts only. Whatever a user, a source or a model wrote is `content`.
    """

    kind: Kind
    id: str
    name: str
    state: str
    started: float
    ended: float
    facts: dict[str, Json] = field(default_factory=dict)
    content: dict[str, Json] = field(default_factory=dict)
    children: list["Span"] = field(default_factory=list)

    def walk(self, above: tuple["Span", ...] = ()) -> Iterator[tuple["Span", ...]]:
        """Yield the path to this span and to each one below it."""
        yield (*above, self)
        for child in self.children:
            yield from child.walk((*above, self))

    @property
    def usage(self) -> dict[str, int]:
        turns = [path[-1].facts for path in self.walk() if path[-1].kind == "turn"]
        return {name: sum(turn[name] for turn in turns) for name in USAGE}

    def as_json(self) -> dict[str, Json]:
        return {
            "kind": self.kind,
            "id": self.id,
            "name": self.name,
            "state": self.state,
            "started": datetime.fromtimestamp(self.started, UTC).isoformat(),
            "duration_ms": round((self.ended - self.started) * 1000),
            "usage": self.usage,
            **{name: value for name, value in self.facts.items() if name not in USAGE},
            # Each request repeats the last one, so together they would dwarf the rest.
            **{name: value for name, value in self.content.items() if name != "request"},
            "children": [child.as_json() for child in self.children],
        }


def tree_of(home: Home, run: str) -> Span:
    proposals = home.proposals.of_run(run)
    return run_tree(
        home.find_run(run),
        home.runs.steps(run),
        home.conversations.conversations(run),
        proposals,
        {one.id: home.proposals.decisions(one.id) for one in proposals},
    )


def run_tree(
    run: RunRecord,
    steps: Sequence[StepRecord],
    conversations: Sequence[ConversationRecord],
    proposals: Sequence[Proposal],
    decisions: Mapping[str, Sequence[Decision]],
) -> Span:
    """A step that ran again, after a wait or a failure, appears once for each time."""
    began = _seconds(run.created)
    root = Span("run", run.id, run.workflow, run.status, began, _seconds(run.updated))
    root.content = {"inputs": run.inputs, "error": run.error}
    frames, times = {"": root}, defaultdict[str, list[Span]](list)
    holders: set[str] = set()

    def add(step: StepRecord) -> Span:
        opened = times[step.key][-1:]
        if opened and step.key in holders and step.state in ("done", "failed"):
            # A repeat or a called workflow is recorded as it opens, and again as it ends.
            [span] = opened
            span.state, span.ended, span.content = step.state, step.ended, {"error": step.error}
            return span
        if step.items:
            holders.add(step.key)
        frame, _, name = step.key.rpartition(".")
        span = Span("step", f"{step.key}#{step.number}", name, step.state, step.started, step.ended)
        span.facts, span.content = {"key": step.key}, {"error": step.error}
        frames.get(frame, root).children.append(span)
        times[step.key].append(span)
        for index, item in enumerate(step.items):
            key = f"{step.key}[{index}]"
            frames[key] = Span(
                "item", f"{span.id}[{index}]", f"[{index}]", "", step.ended, step.ended
            )
            frames[key].content = {"source": _source(item)}
            span.children.append(frames[key])
        return span

    def step_at(key: str, moment: float) -> Span:
        ran = next((span for span in times[key] if span.ended >= moment), None)
        return ran or add(StepRecord(-1, key, "unfinished", moment, max(moment, root.ended)))

    for step in steps:
        add(step)
    for record, span in conversation_trees(conversations):
        step_at(record.step, _seconds(record.created)).children.append(span)
    for proposal in proposals:
        made = step_at(proposal.step, began)
        span = Span("proposal", proposal.id, proposal.id, proposal.state, made.ended, made.ended)
        span.facts = {"subject": proposal.draft.subject}
        span.content = {"title": proposal.draft.title}
        if relayed := [one.by.relayed for one in decisions[proposal.id] if one.by.relayed]:
            span.content["relayed"] = relayed[-1]
        made.children.append(span)
    _stretch(root)
    return root


def conversation_trees(
    records: Iterable[ConversationRecord],
) -> list[tuple[ConversationRecord, Span]]:
    """Return the conversations that have no parent here, the others hung under their turns."""
    spans = [(record, _conversation(record)) for record in records]
    turns = {turn.id: turn for _, span in spans for turn in span.children}
    tops = []
    for record, span in spans:
        if turn := turns.get(f"{record.parent}/{record.parent_turn}"):
            turn.children.append(span)
        else:
            tops.append((record, span))
    return tops


def _conversation(record: ConversationRecord) -> Span:
    began, state = _seconds(record.created), record.turns[-1].outcome
    top = Span("conversation", record.id, record.agent, state, began, began)
    top.facts = {"model": record.model, "parent": record.parent, "parent_turn": record.parent_turn}
    for turn in record.turns:
        id, ended = f"{record.id}/{turn.number}", _seconds(turn.created)
        span = Span(
            "turn", id, str(turn.number), turn.outcome, ended - turn.duration_ms / 1000, ended
        )
        counts = (int(not turn.cached), int(turn.cached), turn.input_tokens, turn.output_tokens)
        span.facts = {"model": record.model, **dict(zip(USAGE, counts, strict=True))}
        span.content = {
            "request": turn.request,
            "text": turn.response.text,
            "calls": [vars(call) for call in turn.response.calls],
        }
        span.children = [_tool(f"{id}/{index}", call) for index, call in enumerate(turn.calls)]
        top.children.append(span)
    _stretch(top)
    return top


def _tool(id: str, call: ToolRecord) -> Span:
    ended, state = _seconds(call.created), "failed" if call.result.failed else "done"
    span = Span("tool", id, call.name, state, ended - call.duration_ms / 1000, ended)
    span.content = {"arguments": call.arguments, "result": call.result.text}
    return span


def _stretch(span: Span) -> None:
    """Make whatever only holds others span them. A turn's time stays the model's own."""
    for child in span.children:
        _stretch(child)
    if span.children and span.kind != "turn":
        below = [path[-1] for path in span.walk()][span.kind == "item" :]
        span.started = min(one.started for one in below)
        span.ended = max(one.ended for one in below)


def _source(item: Json) -> str:
    if isinstance(item, dict) and "location" in item:
        return str(item["location"])
    text = item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
    return text if len(text) <= 200 else f"{text[:200]}…"


def _seconds(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp()
