"""Finds what would go wrong in a run before it starts, each fault with its line."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from weakref import WeakSet

from gatework.flow import checks_messages as messages
from gatework.flow.expression_types import BadExpression, Reference
from gatework.flow.expressions import references, templates_in
from gatework.flow.graph import Graph, graph_of
from gatework.flow.jobs import given_keys
from gatework.flow.workflow import (
    Computed,
    InvalidWorkflow,
    Step,
    Where,
    Workflow,
    line_of,
    nearest,
    suggest,
)
from gatework.types import Json, Phrase, Problem, Refused, say

_ELSEWHERE = {
    "item": messages.ONLY_IN_EACH,
    "previous": messages.ONLY_IN_REPEAT,
    "round": messages.ONLY_IN_REPEAT,
    "feedback": messages.ONLY_IN_STEPS,
    "edited": messages.ONLY_IN_STEPS,
    "today": messages.ONLY_IN_KEY,
    "run": messages.ONLY_IN_RESULTS,
}
_VIEW_READ = re.compile(r"""(\w+)\.views\[['"](.+?)['"]\]""")
_IN_INFER = {"inputs", "settings", "home"}
_IN_REPEAT = {"previous", "round"}
_OF_REPEAT = {"rounds", "bound_hit"}
# Workflows that have passed, so that creating a run need not check them again.
_SOUND: WeakSet[Workflow] = WeakSet()


@dataclass(frozen=True)
class Signature:
    """A plugin's arguments, and the keys of its result if known. `open` takes any argument."""

    parameters: frozenset[str]
    required: frozenset[str]
    results: frozenset[str] | None = None
    open: bool = False


def check(workflow: Workflow, signatures: Mapping[str, Signature] | None) -> list[Problem]:
    """Return the workflow's faults in file order. Without signatures, plugins go unchecked."""
    checker = _Checker(workflow, signatures)
    checker.graph(graph_of(workflow), {}, {"inputs", "feedback", "edited"})
    names = {"inputs", "run", "states"}
    checker.expressions(workflow.title, ("title",), workflow.steps, names)
    checker.expressions(workflow.key, ("key",), {}, {"inputs", "today"})
    for name, declared in workflow.inputs.items():
        if declared.infer:
            checker.computed(declared.infer, ("inputs", name, "infer"), {}, _IN_INFER)
    for section, entries in (("outputs", workflow.outputs), ("views", workflow.views)):
        for name, computed in entries.items():
            checker.computed(computed, (section, name), workflow.steps, names)
    checker.descriptions()
    problems = sorted(checker.problems, key=lambda problem: problem.line)
    for called in dict.fromkeys(workflow.calls().values()):
        problems += check(called, signatures)
    if not problems:
        _SOUND.add(workflow)
    return list(dict.fromkeys(problems))


def refuse_unsound(workflow: Workflow) -> None:
    """Raise `InvalidWorkflow` if the graph cannot run."""
    if workflow not in _SOUND and (problems := check(workflow, None)):
        raise InvalidWorkflow(problems)


class _Checker:
    def __init__(self, workflow: Workflow, signatures: Mapping[str, Signature] | None) -> None:
        self._workflow = workflow
        self._signatures = signatures
        self._repeats: list[Step] = []
        self.problems: list[Problem] = []

    def _fault(self, where: Where, code: str, message: Phrase) -> None:
        line = line_of(self._workflow.lines, where)
        self.problems.append(Problem(self._workflow.file, line, code, say(message)))

    def descriptions(self) -> None:
        keys = given_keys(self._workflow)
        for name in self._workflow.gives.keys() - keys:
            message = messages.NOT_AN_OUTPUT.fill(name=name, remedy=suggest(name, keys))
            self._fault(("gives", name), "bad-reference", message)

    def graph(self, graph: Graph, outer: dict[str, Step], names: set[str]) -> None:
        steps = outer | {name: node.step for name, node in graph.nodes.items()}
        for name, node in graph.nodes.items():
            step = node.step
            if name in outer:
                self._fault(step.where, "bad-name", messages.NAME_TAKEN.fill(name=name))
            for index, need in enumerate(step.needs):
                if need not in steps:
                    remedy = suggest(need, steps.keys() - {name}, messages.ADD_STEP)
                    message = messages.UNKNOWN_NEED.fill(name=name, need=need, remedy=remedy)
                    self._fault((*step.where, "needs", index), "bad-reference", message)
            self.expressions(step.templates(), step.where, steps, names)
            if step.uses:
                self.call(step.uses, step.arguments, step.where)
            if step.back_to:
                self._back_to(graph, step, step.back_to)
            if step.workflow:
                self._workflow_call(step)
            elif node.inner and step.repeat:
                self._repeat(step, node.inner, steps, names | _IN_REPEAT)
            elif node.inner:
                self.graph(node.inner, steps, names | {"item"})
        self._cycle(graph)

    def _repeat(self, step: Step, inner: Graph, outer: dict[str, Step], names: set[str]) -> None:
        assert step.repeat is not None
        visible = outer | step.steps
        for name in sorted(_IN_REPEAT & visible.keys() | _OF_REPEAT & step.steps.keys()):
            message = messages.RESERVED_IN_REPEAT.fill(name=name)
            self._fault(visible[name].where, "bad-name", message)
        self._repeats.append(step)
        self.graph(inner, outer, names)
        self.expressions(step.repeat.until, (*step.where, "repeat", "until"), visible, names)
        self._repeats.pop()

    def _workflow_call(self, step: Step) -> None:
        if step.called is None:
            message = messages.NOT_LINKED.fill(name=step.workflow)
            self._fault((*step.where, "workflow"), "unknown-workflow", message)
            return
        inputs = step.called.inputs
        required = (
            name
            for name, one in inputs.items()
            if one.required and one.default is None and not (one.setting or one.infer)
        )
        signature = Signature(frozenset(inputs), frozenset(required))
        self._arguments(step.called.name, signature, step.arguments, step.where)
        for name, value in step.arguments.items():
            if name in inputs and not any(templates_in(value)):
                try:
                    inputs[name].passed(value)
                except Refused as error:
                    message = messages.WRONG_INPUT.fill(
                        name=name, workflow=step.called.name, fault=error
                    )
                    self._fault((*step.where, "with", name), "wrong-input", message)

    def _back_to(self, graph: Graph, step: Step, target: str) -> None:
        if target not in graph.nodes:
            remedy = suggest(target, graph.nodes, messages.SAME_LIST)
            message = messages.NO_STEP_BACK.fill(target=target, name=step.name, remedy=remedy)
        elif target != step.name and step.name not in graph.downstream([target]):
            message = messages.BACK_IN_VAIN.fill(name=step.name, target=target)
        else:
            return
        self._fault((*step.where, "on_reject", "back_to"), "bad-reference", message)

    def _cycle(self, graph: Graph) -> None:
        edges = {name: [path[0] for path in paths] for name, paths in graph.dependants.items()}
        try:
            TopologicalSorter(edges).prepare()
        except CycleError as error:
            ring = error.args[1]
            message = messages.CYCLE.fill(ring=" -> ".join(ring))
            self._fault(graph.nodes[ring[0]].step.where, "cycle", message)

    def computed(
        self, computed: Computed, where: Where, steps: Mapping[str, Step], names: set[str]
    ) -> None:
        if computed.uses:
            self.call(computed.uses, computed.value, where)
            where = (*where, "with")
        self.expressions(computed.value, where, steps, names)

    def call(self, uses: str, arguments: Mapping[str, Json], where: Where) -> None:
        if self._signatures is None:
            return
        signature = self._signatures.get(uses)
        if signature is None:
            remedy = suggest(uses, self._signatures, messages.INSTALL_SKILL)
            message = messages.UNKNOWN_PLUGIN.fill(name=uses, remedy=remedy)
            self._fault((*where, "uses"), "unknown-plugin", message)
            return
        self._arguments(uses, signature, arguments, where)

    def _arguments(
        self, uses: str, signature: Signature, arguments: Mapping[str, Json], where: Where
    ) -> None:
        unused = signature.parameters - arguments.keys()
        meant = set()
        for name in () if signature.open else arguments:
            if name not in signature.parameters:
                meant.add(nearest(name, unused))
                remedy = suggest(name, unused)
                message = messages.UNKNOWN_ARGUMENT.fill(uses=uses, name=name, remedy=remedy)
                self._fault((*where, "with", name), "unknown-argument", message)
        for name in sorted(signature.required - arguments.keys()):
            if name not in meant:
                message = messages.MISSING_ARGUMENT.fill(uses=uses, name=name)
                self._fault((*where, "with"), "missing-argument", message)

    def expressions(
        self, value: Json, where: Where, steps: Mapping[str, Step], names: set[str]
    ) -> None:
        for place, template in templates_in(value, where):
            try:
                for reference in references(template):
                    self._reference(reference, place, steps, names)
            except BadExpression as error:
                self._fault(place, error.code, error.words)
            for name, file in _VIEW_READ.findall(template):
                if name in steps and (called := steps[name].called):
                    self._view(called, file, place)

    def _view(self, called: Workflow, file: str, where: Where) -> None:
        # A view whose name has no extension makes several files, under names of its own.
        if called.views and file not in called.views and all("." in name for name in called.views):
            remedy = suggest(file, called.views)
            message = messages.NOT_A_VIEW.fill(workflow=called.name, file=file, remedy=remedy)
            self._fault(where, "bad-reference", message)

    def _reference(
        self, reference: Reference, where: Where, steps: Mapping[str, Step], names: set[str]
    ) -> None:
        name, key = reference.name, reference.key
        if name == "inputs" and key and key not in self._workflow.inputs:
            remedy = suggest(key, self._workflow.inputs, messages.DECLARE_INPUT)
            self._fault(
                where, "unknown-input", messages.UNKNOWN_INPUT.fill(name=key, remedy=remedy)
            )
        elif name not in steps and name not in names:
            remedy = _ELSEWHERE.get(name) or suggest(name, [*steps, *names])
            self._fault(
                where, "bad-reference", messages.UNKNOWN_NAME.fill(name=name, remedy=remedy)
            )
        elif name == "previous" and self._repeats:
            if key and key not in (known := self._repeats[-1].steps):
                message = messages.NOT_IN_PREVIOUS.fill(key=key, remedy=suggest(key, known))
                self._fault(where, "bad-reference", message)
        elif name in steps and key:
            self._result(steps[name], key, where)

    def _result(self, step: Step, key: str, where: Where) -> None:
        if step.each is not None:
            self._fault(where, "bad-reference", messages.IS_A_LIST.fill(name=step.name, key=key))
            return
        keys: Collection[str] | None = None
        if step.repeat:
            keys = {*step.steps, *_OF_REPEAT}
        elif step.called:
            keys = given_keys(step.called)
        elif step.uses and self._signatures is not None:
            signature = self._signatures.get(step.uses)
            keys = signature.results if signature else None
        if keys is not None and key not in keys:
            remedy = suggest(key, keys)
            message = messages.UNKNOWN_RESULT.fill(name=step.name, key=key, remedy=remedy)
            self._fault(where, "bad-reference", message)
