"""What the form does to a workflow's text. Each function returns the new text."""

import re
from itertools import count

from gatework.api.editor.drafts import Draft, path_to
from gatework.api.editor.yaml_edit import remove, set_value
from gatework.flow import InvalidWorkflow, is_template
from gatework.flow.expressions import plain_path
from gatework.flow.workflow import Where
from gatework.flow.yaml_file import read_yaml
from gatework.types import Json, Phrase, Refused

_EMPTY: dict[str, Json] = {"lines": [], "data": {}}
_LONE = re.compile(r"\{\{(?:(?!\}\}).)*\}\}|\{%.*%\}", re.DOTALL)
_INPUT_TYPES = {"list": "json", "mapping": "json", "any": "text", "claims": "json"}
# A folder below the working folder is one that the console lets a run write to.
_FOLDER = "output"
_NOT_A_NUMBER = Phrase(
    "{typed!r} is not a number. Type one, or choose a value.",
    "{typed!r} 不是数字。请输入数字，或选择一个值。",
)
_BAD_NAME = Phrase(
    "{name!r} cannot be the name. Use letters, digits and _, starting with a letter.",
    "{name!r} 不能用作名称。请以字母开头，使用字母、数字和下划线。",
)
_TAKEN = Phrase(
    "{name!r} is there already. Choose another name.", "{name!r} 已存在。请换一个名称。"
)


def fill(draft: Draft, where: Where, control: str, typed: str, *, required: bool = False) -> str:
    """Write what was typed into a field. An optional one that is left blank is taken out."""
    text, owner = draft.text, where[:-1]
    if typed.strip():
        text = set_value(text, where, _meant(typed, control), after="" if owner else "name")
    elif required:
        text = set_value(text, where, _EMPTY.get(control, ""))
    else:
        text = remove(text, where)
    step = draft.step(path_to(owner))
    if step and where == (*step.where, "needs") and not typed.strip():
        text = remove(text, (*owner, "join"))
    if step and where == (*step.where, "with", "agent") and step.owner:
        text = set_value(text, (*step.where, "owner"), typed)
    return _sound(draft, text)


def declare(draft: Draft, section: str, name: str, type: str = "text") -> str:
    """Add an input of this type, or an output."""
    if not name.isidentifier():
        raise Refused(_BAD_NAME.fill(name=name), code="bad-name")
    if name in (draft.value((section,)) or {}):
        raise Refused(_TAKEN.fill(name=name), code="name-taken")
    if section == "outputs":
        return _sound(draft, set_value(draft.text, (section, name), "", after="steps"))
    body = {"type": type} | ({"default": _FOLDER} if type == "folder" else {})
    before = "" if draft.value(("inputs",)) else "steps"
    return _sound(draft, set_value(draft.text, ("inputs", name), body, before=before))


def take_from_input(draft: Draft, where: Where, kind: str) -> str:
    """Fill a field from a new input, which is named after it."""
    stem = re.sub(r"\W", "_", str(where[-1]))
    name = unused_name(stem, set(draft.workflow.inputs))
    text = declare(draft, "inputs", name, _INPUT_TYPES.get(kind, kind))
    return set_value(text, where, "{{ inputs." + name + " }}")


def delete(draft: Draft, where: Where) -> str:
    """Remove a step, an input or an output. Steps that needed a step now need what it did."""
    text, gone = draft.text, draft.step(path_to(where))
    if where[:1] == ("outputs",):
        text = remove(text, ("gives", *where[1:]))
    if gone and gone.where == where:
        for step in draft.workflow.all_steps():
            if gone.name in step.needs and step.where[: len(where) - 1] == where[:-1]:
                kept = (one for one in (*gone.needs, *step.needs) if one != gone.name)
                if needs := list(dict.fromkeys(kept)):
                    text = set_value(text, (*step.where, "needs"), needs)
                else:
                    text = remove(remove(text, (*step.where, "needs")), (*step.where, "join"))
        for name, output in draft.workflow.outputs.items():
            if isinstance(output.value, str) and plain_path(output.value)[:1] == [gone.name]:
                text = remove(remove(text, ("outputs", name)), ("gives", name))
    return _sound(draft, remove(text, where))


def unused_name(stem: str, taken: set[str]) -> str:
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(one for one in names if one not in taken)


def _meant(typed: str, control: str) -> Json:
    if control == "text":
        return typed
    if _LONE.fullmatch(typed.strip()):
        return typed.strip()
    if control == "lines":
        return [line.strip() for line in typed.split("\n") if line.strip()]
    try:
        value = read_yaml(typed, "")[0]
    except InvalidWorkflow as error:
        raise _in_words(error) from error
    if control == "number" and type(value) not in (int, float) and not is_template(value):
        raise Refused(_NOT_A_NUMBER.fill(typed=typed), code="wrong-type")
    return value


def _sound(draft: Draft, text: str) -> str:
    """The form must not make a text that it cannot show."""
    try:
        return draft.rewritten(text).text
    except InvalidWorkflow as error:
        raise _in_words(error) from error


def _in_words(error: InvalidWorkflow) -> Refused:
    return Refused(error.problems[0].message, code=error.problems[0].code)
