"""Finds faults in what steps are given: an empty path, a field that an agent lacks.

A workflow that can succeed must start. So a fault is an error only if every run would fail by it,
and is otherwise a warning.
"""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from gatework.agents import Card
from gatework.flow import Step, Workflow, is_template
from gatework.flow.expression_types import BadExpression, KeyPath
from gatework.flow.expressions import key_paths, plain_path, references, templates_in
from gatework.flow.graph import Graph, graph_of
from gatework.flow.workflow import Where, line_of, suggest
from gatework.plugins.registry.plugins import Registry, is_general
from gatework.plugins.registry.step_shapes import (
    Shape,
    card_arguments,
    card_asked,
    is_closed,
    plugin_arguments,
    result_of,
)
from gatework.types import Json, Phrase, Problem, say

_READ = "sources.read"
_EMPTY_PATH = Phrase(
    "The {name!r} of {step!r} is an empty path. Fill it in, or take it from an input.",
    "{step!r} 的 {name!r} 是空路径。请填写，或从输入中获取。",
)
_RELATIVE = Phrase(
    "The {name!r} of {step!r} is a relative path, and a run can be resumed from any folder. "
    "Give a full path, or take it from an input of type path or folder.",
    "{step!r} 的 {name!r} 是相对路径，而运行可能从任意文件夹继续。"
    "请给出完整路径，或从 path、folder 类型的输入中获取。",
)
_NOT_A_LIST = Phrase(
    "The {name!r} of {step!r} must be a list, and {path} is text. "
    "Write {path} | sentences, or [{path}], between the braces.",
    "{step!r} 的 {name!r} 必须是列表，而 {path} 是文本。"
    "请在花括号内写 {path} | sentences 或 [{path}]。",
)
_NOTHING_ASKED = Phrase(
    "{agent} is given nothing to do. Fill in its 'input'.",
    "没有给 {agent} 任何任务。请填写它的 'input'。",
)
_NOT_TAKEN = Phrase(
    "{agent} takes no field {name!r}. {remedy}", "{agent} 不接受字段 {name!r}。{remedy}"
)
_LACKING = Phrase(
    "{agent} needs {names}. Add that under 'input'.", "{agent} 需要 {names}。请加在 'input' 下。"
)
_ONLY_TEXT = Phrase(
    "{agent} answers in plain text, which has no field {key!r}. Write {path} alone.",
    "{agent} 以纯文本作答，其中没有字段 {key!r}。请只写 {path}。",
)
_NOT_GIVEN = Phrase(
    "{giver} gives no field {key!r} in {path}. {remedy}",
    "{giver} 的 {path} 中没有字段 {key!r}。{remedy}",
)


@dataclass(frozen=True)
class _Fault:
    """If it is `fatal`, the step fails whenever it runs."""

    where: Where
    code: str
    message: Phrase
    fatal: bool


def value_problems(workflow: Workflow, registry: Registry, *, sure: bool = True) -> list[Problem]:
    """Return errors and warnings, here and in what it calls. `sure` says that it is always run."""
    problems: list[Problem] = []

    def note(fault: _Fault, always: bool) -> None:
        line, warning = line_of(workflow.lines, fault.where), not (always and fault.fatal)
        problems.append(Problem(workflow.file, line, fault.code, say(fault.message), warning))

    def walk(graph: Graph, outer: Mapping[str, Step], sure: bool) -> None:
        steps = {**outer, **{name: node.step for name, node in graph.nodes.items()}}
        decisive = _decisive(graph) if sure else set()
        for name, node in graph.nodes.items():
            step = node.step
            for fault in _step_faults(step, steps, registry):
                note(fault, name in decisive)
            if step.called:
                problems.extend(value_problems(step.called, registry, sure=name in decisive))
            elif node.inner:
                walk(node.inner, steps, False)

    walk(graph_of(workflow), {}, sure)
    for section, entries in (("outputs", workflow.outputs), ("views", workflow.views)):
        for name, computed in entries.items():
            where = (section, name, "with") if computed.uses else (section, name)
            for fault in _read_faults(computed.value, where, workflow.steps, registry):
                note(fault, False)
    errors = {(one.file, one.line, one.message) for one in problems if not one.warning}
    return [
        one
        for one in dict.fromkeys(problems)
        if not (one.warning and (one.file, one.line, one.message) in errors)
    ]


def _decisive(graph: Graph) -> set[str]:
    """Name the steps that every successful run has got through."""
    for node in graph.nodes.values():
        alone = {name for join in node.joins if len(join) == 1 for name in join}
        if node.after - node.required - alone:
            return set()  # It has a way round a failure.
    conditional = [name for name, node in graph.nodes.items() if node.step.when is not True]
    return set(graph.nodes) - {*conditional, *graph.downstream(conditional)}


def _step_faults(step: Step, steps: Mapping[str, Step], registry: Registry) -> Iterator[_Fault]:
    yield from _read_faults(step.templates(), step.where, steps, registry)
    if step.uses and is_general(step.uses) and step.uses in registry:
        for name, argument in plugin_arguments(registry.plugin(step.uses)).items():
            if name in step.arguments:
                yield from _path_faults(step, name, argument.shape.kind)
                if argument.shape.kind in ("list", "paths"):
                    yield from _list_faults(step, name, steps, registry)
    if (card := card_asked(step, registry)) and "input" in step.arguments:
        yield from _input_faults(card, step.arguments["input"], (*step.where, "with", "input"))


def _path_faults(step: Step, name: str, kind: str) -> Iterator[_Fault]:
    value, where = step.arguments[name], (*step.where, "with", name)
    inside = (step.uses, name) in (("files.write", "path"), ("template.render", "file"))
    if kind not in ("path", "paths", "folder") and not inside:
        return
    # The sources' plugins report what they cannot read, and do not fail.
    reports = str(step.uses).startswith("sources.")
    if value == [] and name == "exclude":
        return
    for path in (value or [""]) if isinstance(value, list) else [value]:
        if not isinstance(path, str) or is_template(path):
            continue
        if not path.strip():
            message = _EMPTY_PATH.fill(name=name, step=step.name)
            yield _Fault(where, "empty-path", message, fatal=not (path or reports))
        elif not (inside or reports or Path(os.path.expanduser(path)).is_absolute()):  # noqa: PTH111
            # It may be a full path on the machine that runs the step.
            message = _RELATIVE.fill(name=name, step=step.name)
            yield _Fault(where, "relative-path", message, fatal=False)


def _list_faults(
    step: Step, name: str, steps: Mapping[str, Step], registry: Registry
) -> Iterator[_Fault]:
    value = step.arguments[name]
    keys = plain_path(value) if isinstance(value, str) else []
    if not keys or keys[0] not in steps or not is_general(steps[keys[0]].uses or ""):
        return
    shape = result_of(steps[keys[0]], registry)
    for key in keys[1:]:
        shape = shape.keys.get(key, Shape())
    if shape.kind == "text":
        message = _NOT_A_LIST.fill(name=name, step=step.name, path=".".join(keys))
        yield _Fault((*step.where, "with", name), "wrong-argument", message, fatal=True)


def _input_faults(card: Card, given: Json, where: Where) -> Iterator[_Fault]:
    fields = card_arguments(card)
    required = [name for name, one in fields.items() if one.required]
    if isinstance(given, str) and not given.strip():
        yield _Fault(where, "missing-field", _NOTHING_ASKED.fill(agent=card.name), fatal=True)
        return
    # Words stand for an agent's one field, and JSON for all of them.
    if isinstance(given, str) and "{" not in given and len(required) > 1:
        given = {}
    if not isinstance(given, dict):
        return
    unused = fields.keys() - given.keys()
    for name in given if card.input.get("properties") else ():
        if name not in fields:
            message = _NOT_TAKEN.fill(agent=card.name, name=name, remedy=suggest(name, unused))
            yield _Fault((*where, name), "unknown-field", message, is_closed(card.input))
    if lacking := [name for name in required if name not in given]:
        message = _LACKING.fill(agent=card.name, names=", ".join(map(repr, lacking)))
        yield _Fault(where, "missing-field", message, fatal=True)


def _read_faults(
    value: Json, where: Where, steps: Mapping[str, Step], registry: Registry
) -> Iterator[_Fault]:
    def names_general(name: str) -> bool:
        return name in steps and is_general(steps[name].uses or "")

    for place, template in templates_in(value, where):
        try:
            if not any(names_general(one.name) for one in references(template)):
                continue
        except BadExpression:
            continue  # `check` has said so.
        for path in key_paths(template):
            if names_general(path.keys[0]):
                yield from _key_faults(path, steps[path.keys[0]], place, registry)


def _key_faults(path: KeyPath, step: Step, where: Where, registry: Registry) -> Iterator[_Fault]:
    if len(path.keys) < 3:
        return  # `check` has looked at the first key.
    if (step.uses, path.keys[1], step.arguments.get("source")) == (_READ, "document", ""):
        message = _EMPTY_PATH.fill(name="source", step=step.name)
        if path.always:
            yield _Fault((*step.where, "with", "source"), "empty-path", message, fatal=True)
    card = card_asked(step, registry)
    shape = result_of(step, registry).keys.get(path.keys[1], Shape())
    for depth, key in enumerate(path.keys[2:], 2):
        read = ".".join(path.keys[:depth])
        if card and not card.output and path.keys[1] == "output":
            message = _ONLY_TEXT.fill(agent=card.name, key=key, path=read)
        elif shape.keys and key not in shape.keys:
            giver, remedy = card.name if card else step.uses, suggest(key, shape.keys)
            message = _NOT_GIVEN.fill(giver=giver, key=key, path=read, remedy=remedy)
        else:
            shape = shape.keys.get(key, Shape())
            continue
        yield _Fault(where, "unknown-field", message, shape.closed and path.always)
        return
