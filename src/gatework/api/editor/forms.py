"""The fields of a step, or of the workflow itself, as a form shows them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from gatework.api.editor.drafts import Draft, path_to
from gatework.api.editor.step_values import Value, given_by, steps_before, values_for
from gatework.api.editor.yaml_edit import inline
from gatework.flow import Step, is_template
from gatework.flow.workflow import FITS, Where, line_of
from gatework.plugins.builtin.descriptions import FREE_FIELDS, GENERAL_STEPS
from gatework.plugins.registry.listing import agents_for_users, first_line
from gatework.plugins.registry.skills import translated_for
from gatework.plugins.registry.step_shapes import (
    ASK,
    Argument,
    Shape,
    card_arguments,
    card_asked,
    input_argument,
    plugin_arguments,
)
from gatework.plugins.upstream_failures import CHECK
from gatework.types import Json, Phrase

_CONTROLS = {
    "list": "lines",
    "paths": "lines",
    "claims": "lines",
    "mapping": "data",
    "number": "number",
    "boolean": "boolean",
}
_ABOUT = {
    "when": Phrase("It is skipped if this is false or empty.", "此值为假或为空时跳过该步骤。"),
    "needs": Phrase(
        "Steps to wait for, besides those whose results it uses.",
        "除了用到其结果的步骤，还要等待哪些步骤。",
    ),
    "each": Phrase("The list to go through.", "要逐项处理的列表。"),
    "description": Phrase("What this workflow does.", "这个工作流做什么。"),
    "ask": Phrase("The question that the start form shows.", "启动表单上显示的问题。"),
    "default": Phrase("Without one, it must be given.", "不设默认值则必须填写。"),
}


@dataclass(frozen=True)
class Field:
    """`control` says how `typed` is read: as text, lines, data, number or boolean.

    `values` are what can be put in, each with its expression for this field.
    """

    where: Where
    kind: str
    control: str
    typed: str
    required: bool = False
    about: Phrase | str = ""
    default: str = ""
    choices: tuple[str, ...] = ()
    values: list[tuple[Value, str]] = field(default_factory=list)


@dataclass(frozen=True)
class StepForm:
    step: Step
    path: str
    line: int
    title: Phrase | str
    about: Phrase | str
    fields: list[Field]
    conditions: list[Field]
    gives: list[Value]


@dataclass(frozen=True)
class WorkflowForm:
    description: Field
    inputs: dict[str, list[Field]]
    outputs: list[Field]
    steps: int


def step_form(draft: Draft, step: Step) -> StepForm:
    values = values_for(draft, step)
    title, about = _named(draft, step)
    fields = [
        _field(draft, (*step.where, *where), argument, values, hint)
        for where, argument, hint in _arguments(draft, step)
    ]
    when = _field(draft, (*step.where, "when"), Argument(Shape()), values, _ABOUT["when"])
    if not isinstance(draft.value(when.where), str):
        when = replace(when, control="data")
    needs = _field(draft, (*step.where, "needs"), Argument(Shape("list")), [], _ABOUT["needs"])
    earlier = [(Value(one.name, "text"), one.name) for one in steps_before(draft, step)]
    return StepForm(
        step,
        path_to(step.where),
        line_of(draft.workflow.lines, step.where),
        title,
        about,
        fields,
        [when, replace(needs, kind="steps", values=earlier)],
        given_by(step, draft.registry),
    )


def workflow_form(draft: Draft) -> WorkflowForm:
    def own(where: Where, shape: Shape) -> Field:
        return _field(draft, where, Argument(shape), [], _ABOUT.get(str(where[-1]), ""))

    inputs = {
        name: [
            replace(own(("inputs", name, "type"), Shape("text", choices=(*FITS,))), typed=one.type),
            own(("inputs", name, "ask"), Shape("text")),
            own(("inputs", name, "default"), input_argument(one).shape),
        ]
        for name, one in draft.workflow.inputs.items()
    }
    values = values_for(draft, None)
    outputs = [
        _field(draft, ("outputs", name), Argument(Shape(), required=True), values)
        for name in draft.workflow.outputs
    ]
    description = own(("description",), Shape("text"))
    return WorkflowForm(description, inputs, outputs, len(draft.workflow.steps))


def _named(draft: Draft, step: Step) -> tuple[Phrase | str, Phrase | str]:
    if step.called:
        return step.called.name, translated_for(step.called.file, step.called.description)
    if step.uses in GENERAL_STEPS:
        return GENERAL_STEPS[step.uses].title, GENERAL_STEPS[step.uses].about
    if step.uses and step.uses in draft.registry:
        return "", first_line(draft.registry.plugin(step.uses))
    return "", ""


def _arguments(draft: Draft, step: Step) -> Iterator[tuple[Where, Argument, Phrase | str]]:
    """Yield each field's place within the step, what it takes, and its hint."""
    known: dict[str, Argument] = {}
    hints: Mapping[str, Phrase | str] = {}
    if step.each is not None:
        yield ("each",), Argument(Shape("list"), required=True), _ABOUT["each"]
    elif called := step.called:
        known = {name: input_argument(one) for name, one in called.inputs.items()}
        hints = {name: translated_for(called.file, one.about) for name, one in known.items()}
    elif step.uses and step.uses in draft.registry:
        known = plugin_arguments(draft.registry.plugin(step.uses))
        hints = GENERAL_STEPS[step.uses].takes if step.uses in GENERAL_STEPS else {}
    if step.uses == CHECK:
        known["claims"] = Argument(Shape("claims"), required=True)
    if step.uses == ASK:
        agents = tuple(agents_for_users(draft.registry))
        known["agent"] = Argument(Shape("text", choices=agents), required=True)
    for name, argument in _with_strays(known, step.arguments).items():
        if (step.uses, name) == (ASK, "input") and (fields := _agent_fields(draft, step)):
            for key, one in fields.items():
                yield ("with", name, key), one, one.about or FREE_FIELDS.get(key, "")
        else:
            yield ("with", name), argument, hints.get(name, "")


def _agent_fields(draft: Draft, step: Step) -> dict[str, Argument]:
    """Return nothing if the agent is unknown, or is given its input whole."""
    card, given = card_asked(step, draft.registry), step.arguments.get("input") or {}
    if not card or not isinstance(given, dict):
        return {}
    free = {name: Argument(Shape(), required=name == "task") for name in FREE_FIELDS}
    return _with_strays(card_arguments(card) or free, given)


def _with_strays(known: dict[str, Argument], given: Mapping[str, Json]) -> dict[str, Argument]:
    """What is written but not known is shown too, so that it can be cleared."""
    return known | {name: Argument(Shape()) for name in given if name not in known}


def _field(
    draft: Draft, where: Where, argument: Argument, values: list[Value], about: Phrase | str = ""
) -> Field:
    kind, value = argument.shape.kind, draft.value(where)
    control = _control(kind, value)
    choices = ("true", "false") if control == "boolean" else argument.shape.choices
    fitting = [(one, written) for one in values if (written := one.written_for(kind))]
    default = "" if argument.default in (None, (), []) else _typed(argument.default, control)
    return Field(
        where,
        kind,
        control,
        _typed(value, control),
        argument.required,
        about,
        default,
        choices,
        [] if choices else fitting,
    )


def _control(kind: str, value: Json) -> str:
    usual = _CONTROLS.get(kind, "text")
    if usual == "lines" and isinstance(value, list):
        plain = all(isinstance(one, str) and one == one.strip() and one for one in value)
        # A lone expression on one line would be read as the whole list.
        lone = len(value) == 1 and is_template(value[0])
        return usual if plain and not lone and "\n" not in "".join(value) else "data"
    return "data" if usual == "text" and not isinstance(value, str | None) else usual


def _typed(value: Json, control: str) -> str:
    if value is None or value == {}:
        return ""
    if isinstance(value, str):
        return value
    if control == "lines" and isinstance(value, list | tuple):
        return "\n".join(map(str, value))
    return inline(value) if isinstance(value, dict | list | int | float) else str(value)
