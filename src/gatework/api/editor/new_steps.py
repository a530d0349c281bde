"""Adds a step to a workflow's text, joined to the steps before it so that it runs as it is."""

import re
from itertools import takewhile

from gatework.api.editor.drafts import Draft, path_to
from gatework.api.editor.edits import take_from_input, unused_name
from gatework.api.editor.step_values import Value, given_by, steps_before, values_for
from gatework.api.editor.yaml_edit import set_value
from gatework.flow import Step, parse_workflow
from gatework.flow.graph import build_graph
from gatework.flow.workflow import Where
from gatework.plugins.policy.grants import proposing_plugin
from gatework.plugins.registry.listing import agents_for_users, cards_in
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.step_shapes import (
    ASK,
    Argument,
    card_arguments,
    card_asked,
    input_argument,
    plugin_arguments,
)
from gatework.plugins.registry.workflows import workflow_files
from gatework.plugins.upstream_failures import CHECK
from gatework.system.files import read_text
from gatework.types import Json, Phrase, Refused, say

# Words that expressions or a repeat's result already use.
_KEPT = {"inputs", "item", "feedback", "run", "states", "range", "loop", "self", "round", "rounds"}
_KEPT |= {"previous", "true", "false", "none", "and", "or", "not", "in", "is", "if", "else"}
_KEPT |= {"edited"}
_EMPTY: dict[str, Json] = {"list": [], "paths": [], "mapping": {}, "number": 1, "boolean": False}
_READ, _WRITE = "sources.read", "files.write"
_RESULT = ("outputs", "result")
_TASK = Phrase("Summarise the text in a few plain sentences.", "用几句平实的话总结这段文字。")
_NOT_INSTALLED = Phrase(
    "No such plugin, agent or workflow is installed: {name!r}.",
    "没有安装这个插件、智能体或工作流：{name!r}。",
)


def add_step(draft: Draft, after: str, kind: str, name: str) -> tuple[str, str]:
    """Return the text with a step after the one at that path, or else last; and the step's path."""
    before = draft.step(after) or next(reversed(draft.workflow.steps.values()), None)
    text, where = add_blank_step(
        draft.text, draft.data, before.where if before else (), draft.registry, kind, name
    )
    draft = draft.rewritten(text)
    step = draft.step(path_to(where))
    assert step is not None
    for key, argument in _arguments(draft.registry, step.workflow, step.uses).items():
        place, wanted = (*where, "with", key), argument.shape.kind
        if argument.required and wanted in ("path", "paths", "folder"):
            draft = draft.rewritten(_with_place(draft, place, wanted))
    values = values_for(draft, step)
    text = _spliced(draft, before, step) if before else draft.text
    for keys, value in _likely(draft, step, values).items():
        text = set_value(text, (*where, "with", *keys), value)
    return _with_result(draft, text, step, values), path_to(where)


def add_blank_step(
    text: str, data: Json, before: Where, registry: Registry, kind: str, name: str
) -> tuple[str, Where]:
    """The new step follows the one at `before` and `needs` it. Its values are empty.

    One that proposes also needs the checks above it. `join: all` is written even for one need, so
    that a name added later is no alternative.
    """
    body, arguments = _blank(registry, kind, name)
    if before:
        checks = _checks_above(data, before) if proposing_plugin(name) else []
        body |= {"needs": [*checks, before[-1]], "join": "all"}
    if arguments:
        body["with"] = arguments
    stem = re.sub(r"\W", "_", name.rpartition(".")[2])
    where = (*(before[:-1] or ("steps",)), unused_name(stem, _KEPT | _names(data)))
    return set_value(text, where, body, after=str(before[-1]) if before else ""), where


def _spliced(draft: Draft, before: Step, step: Step) -> str:
    """What followed `before` follows the new step too, so that a check put between is a gate."""
    text, earlier = draft.text, {one.name for one in steps_before(draft, step)}
    around = draft.step(path_to(step.where[:-2]))
    siblings = around.steps if around else draft.workflow.steps
    nodes = build_graph(siblings).nodes
    for one in siblings.values():
        if one.name in (*earlier, step.name):
            continue
        # Alternatives stay as they are: one more would be no condition.
        if one.shown_join != "any" and before.name in nodes[one.name].after:
            text = set_value(text, (*one.where, "needs"), [*one.needs, step.name], before="with")
            text = set_value(text, (*one.where, "join"), "all", after="needs")
    return text


def _names(body: Json) -> set[str]:
    steps = body.get("steps") if isinstance(body, dict) else None
    return set(steps).union(*map(_names, steps.values())) if isinstance(steps, dict) else set()


def _checks_above(data: Json, where: Where) -> list[str]:
    """Name the checks that stand before the step at `where`, in the same list."""
    for key in where[:-1]:
        data = data[key]
    above = takewhile(lambda name: name != where[-1], data)
    return [one for one in above if isinstance(data[one], dict) and data[one].get("uses") == CHECK]


def _blank(registry: Registry, kind: str, name: str) -> tuple[dict[str, Json], dict[str, Json]]:
    """Return a step's first keys, and an empty value for each argument that it must have."""
    if (kind, name) == ("plugin", ASK):
        # The built-in ones come last, and take any task.
        kind, name = "agent", next(reversed(agents_for_users(registry)))
    if kind == "agent" and (card := cards_in(registry).get(name)):
        given = _empty(card_arguments(card))
        return {"uses": ASK, "owner": name}, {"agent": name, "input": given or ""}
    if kind == "plugin" and name in registry:
        gate = {"require_supported": True} if name == CHECK else {}
        return {"uses": name}, _empty(_arguments(registry, None, name)) | gate
    if kind == "workflow" and name in workflow_files(registry.skills):
        return {"workflow": name}, _empty(_arguments(registry, name, None))
    raise Refused(_NOT_INSTALLED.fill(name=name), code="unknown-plugin")


def _arguments(registry: Registry, workflow: str | None, uses: str | None) -> dict[str, Argument]:
    if uses:
        return plugin_arguments(registry.plugin(uses))
    file = workflow_files(registry.skills)[str(workflow)]
    inputs = parse_workflow(read_text(file), str(file)).inputs
    return {name: input_argument(one) for name, one in inputs.items()}


def _empty(arguments: dict[str, Argument]) -> dict[str, Json]:
    return {
        name: next(iter(one.shape.choices), _EMPTY.get(one.shape.kind, ""))
        for name, one in arguments.items()
        if one.required
    }


def _with_place(draft: Draft, where: Where, kind: str) -> str:
    """A path comes from an input: one that nothing uses yet, or else a new one."""
    for name, one in draft.workflow.inputs.items():
        named = f"inputs.{name}"
        if one.type == kind and name.isidentifier() and named not in draft.text:
            return set_value(draft.text, where, "{{ " + named + " }}")
    return take_from_input(draft, where, kind)


def _likely(draft: Draft, step: Step, values: list[Value]) -> dict[Where, Json]:
    """Return what a step is most likely meant to be given, by its place under `with`."""
    texts = _texts(values)
    likely: dict[Where, Json] = {}
    if card := card_asked(step, draft.registry):
        needed = [name for name, one in card_arguments(card).items() if one.required]
        if not card_arguments(card):
            likely["input", "task"], needed = say(_TASK), ["text"]
        if texts and len(needed) == 1:
            likely["input", needed[0]] = texts[-1].written_for("text")
    elif step.uses == CHECK and texts:
        likely["claims",] = texts[-1].written_for("claims")
        # Nothing is checked against itself, nor against what a model wrote.
        others = [one for one in texts[:-1] if not (one.step and one.step.uses == ASK)]
        for source in others[-1:]:
            whole = source.path.replace(".document.text", ".document")
            likely["against",] = Value(whole, "any").written_for("any")
    elif step.uses == _READ:
        # Or else the next step would fail on a missing text, and not say why it is missing.
        likely["required",] = True
    elif step.uses == _WRITE:
        likely["path",] = f"{draft.workflow.name}.md"
        if texts:
            likely["text",] = texts[-1].written_for("text")
    return likely


def _texts(values: list[Value]) -> list[Value]:
    """Return the inputs that are text, then the main text of each step that makes one."""
    main: dict[str, Value] = {}
    for one in values:
        if one.step and one.step.called and one.path.endswith(".text"):
            main[one.step.name] = Value(one.path, "text", step=one.step)
        elif not (one.step and one.step.uses == _WRITE):
            main.setdefault(one.step.name if one.step else one.path, one)
    return [one for one in main.values() if one.kind == "text"]


def _with_result(draft: Draft, text: str, step: Step, earlier: list[Value]) -> str:
    """The output `result` follows the latest text, until the user gives it another value."""
    made = _texts(given_by(step, draft.registry))
    if not made or step is not next(reversed(draft.workflow.steps.values())):
        return text
    latest = [one.written_for("any") for one in _texts(earlier)[-1:]]
    if not draft.workflow.outputs or draft.value(_RESULT) in latest:
        return set_value(text, _RESULT, made[0].written_for("any"), after="steps")
    return text
