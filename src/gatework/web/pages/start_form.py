"""A workflow's inputs as a form: what each is called, its control, and which are folded away."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from gatework.flow import Input, Workflow
from gatework.plugins.registry.skills import translated_for
from gatework.runtime import Settings
from gatework.runtime.start.agent_cards import needs_model
from gatework.runtime.start.input_values import setting_named
from gatework.types import Json, say

# Where nothing is required, this many inputs stand for the rest.
_LEADING = 3
_SENTENCE_END = re.compile(r"\.(?:\s+|$)|。")
# A control that picks a day or a time needs no example of how to write one.
_EXAMPLE_DAY = re.compile(r"(?:, such as |，例?如 ?)\d{4}-\d\d-\d\d[\d:T+-]*")


@dataclass(frozen=True)
class Field:
    """`control` is the input's type, or `time` or `day`. `usual` is what an empty field gives."""

    name: str
    control: str
    label: str
    hint: str
    value: Json
    usual: Json
    needed: bool
    folded: bool


@dataclass(frozen=True)
class Form:
    """`swappable` names the two inputs whose files may have been taken for each other."""

    workflow: str
    fields: list[Field]
    swappable: list[str]
    needs_model: bool


def form_of(
    name: str,
    workflow: Workflow,
    settings: Settings,
    given: Mapping[str, Json],
    *,
    unsettled: Collection[str] = (),
    without: Collection[str] = (),
) -> Form:
    """An `unsettled` input must be filled in, though the workflow could do without it."""
    inputs = {key: one for key, one in workflow.inputs.items() if key not in without}
    shown = {*given, *unsettled, *_leading(workflow)}
    fields = []
    for key, one in inputs.items():
        control = _control(workflow, key, one)
        label, hint = _words(workflow, key, one, control)
        usual = setting_named(one.setting, settings)
        usual = one.default if usual in (None, "") else usual
        needed = key in unsettled or (one.required and not one.infer and usual is None)
        folded = not (needed or key in shown)
        fields.append(Field(key, control, label, hint, given.get(key), usual, needed, folded))
    return Form(name, fields, _swappable(fields), needs_model(workflow))


def _leading(workflow: Workflow) -> list[str]:
    """Return the inputs that most people fill in."""
    inputs = workflow.inputs
    names = [name for name, one in inputs.items() if one.required and not one.infer]
    if not names:
        own = (
            n for n, one in inputs.items() if not (one.setting or one.infer or one.type == "json")
        )
        names = [*own][:_LEADING] or [*inputs][:1]
    return [*names, workflow.triggers.time]


def _control(workflow: Workflow, name: str, one: Input) -> str:
    if name == workflow.triggers.time:
        return "time"
    return "day" if one.type == "text" and name == "date" else one.type


def _words(workflow: Workflow, name: str, one: Input, control: str) -> tuple[str, str]:
    """Return the label and the hint. With no question, the description's first sentence leads."""
    ask, about = (say(translated_for(workflow.file, words)) for words in (one.ask, one.description))
    if control in ("time", "day"):
        about = _EXAMPLE_DAY.sub("", about)
    if ask or not about:
        return ask or name.replace("_", " ").capitalize(), about
    first, *rest = _SENTENCE_END.split(about, maxsplit=1)
    return first, "".join(rest)


def _swappable(fields: list[Field]) -> list[str]:
    shown = [one for one in fields if not one.folded]
    single = [one for one in shown if one.control == "path"]
    pair = [*single, *(one for one in shown if one.control == "paths" and one.needed)][:2]
    return [one.name for one in fields if one in pair] if single and pair[1:] else []
