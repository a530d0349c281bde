"""The values that a step can be given: the inputs, and what earlier steps give."""

from collections.abc import Iterator
from dataclasses import dataclass

from gatework.api.editor.drafts import Draft
from gatework.flow import Step
from gatework.plugins.builtin.descriptions import GENERAL_STEPS
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import translated_for
from gatework.plugins.registry.step_shapes import Shape, input_argument, result_of
from gatework.types import Phrase

_ITEM = Phrase("The item of the list.", "列表中的当前条目。")
_EACH = Phrase("For each item, its steps' results.", "每个条目各步骤的结果。")
# For a field of one kind, the kinds of value that fit, and how each is written there.
_AS_IT_IS = "{}"
_PLACES = dict.fromkeys(("path", "folder", "text"), _AS_IT_IS)
_LISTS = dict.fromkeys(("list", "paths"), _AS_IT_IS)
_FITS = {
    "text": _PLACES
    | dict.fromkeys(("number", "boolean"), "{} | string")
    | dict.fromkeys(("list", "paths", "mapping"), "{} | tojson"),
    "path": _PLACES,
    "folder": _PLACES,
    "list": _LISTS | dict.fromkeys((*_PLACES, "number"), "[{}]"),
    "paths": _LISTS | dict.fromkeys(_PLACES, "[{}]"),
    "claims": {"list": _AS_IT_IS, "text": "{} | sentences"},
}


@dataclass(frozen=True)
class Value:
    """`path` is how an expression names it. `step` is None for an input or an item."""

    path: str
    kind: str
    about: Phrase | str = ""
    step: Step | None = None

    def written_for(self, kind: str) -> str:
        """Return the expression for a field of this kind, or "" if the value does not fit one."""
        exact = "any" in (kind, self.kind) or kind == self.kind
        form = _AS_IT_IS if exact else _FITS.get(kind, {}).get(self.kind)
        return "{{ " + form.format(self.path) + " }}" if form else ""


def values_for(draft: Draft, step: Step | None) -> list[Value]:
    """Return what `step` can read, in the file's order. The outputs, with None, can read all."""
    values = [
        Value(_path("inputs", name), input_argument(one).shape.kind, one.ask or one.description)
        for name, one in draft.workflow.inputs.items()
    ]
    for earlier in steps_before(draft, step):
        values += given_by(earlier, draft.registry)
    around = (one for one in draft.workflow.all_steps() if step and one.each is not None)
    if step and any(one.where == step.where[: len(one.where)] != step.where for one in around):
        values.append(Value("item", "any", _ITEM))
    return values


def steps_before(draft: Draft, step: Step | None) -> Iterator[Step]:
    steps = draft.workflow.steps
    for name in step.where[1::2] if step else [""]:
        for one in steps.values():
            if one.name == name:
                steps = one.steps
                break
            yield one


def given_by(step: Step, registry: Registry) -> list[Value]:
    """Return a step's results, the main one first."""
    if not step.name.isidentifier():
        return []  # No expression can name it.
    shape = result_of(step, registry)
    value = step.arguments.get("value")
    if step.uses == "core.value" and isinstance(value, str) and not value.lstrip().startswith("{{"):
        shape = Shape("text")
    about: dict[str, Phrase | str] = dict.fromkeys(shape.keys or [""], "")
    if step.each is not None:
        about = {"": _EACH}
    elif called := step.called:
        about = {key: translated_for(called.file, called.gives.get(key, "")) for key in about}
    elif step.uses in GENERAL_STEPS:
        about = dict(GENERAL_STEPS[step.uses].gives)
    values = []
    for key, words in about.items():
        keys, part = key.split(".") if key else [], shape
        for one in keys:
            part = part.keys.get(one, Shape())
        path = _path(step.name, *keys)
        values.append(Value(path, part.kind, words, step))
        if key == "output":
            values += [Value(_path(path, one), p.kind, "", step) for one, p in part.keys.items()]
    return values


def _path(name: str, *keys: str) -> str:
    return name + "".join(f".{key}" if key.isidentifier() else f"[{key!r}]" for key in keys)
