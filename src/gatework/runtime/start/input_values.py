"""Finds each input: as given, else from the settings, else by inference, else by default."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from gatework.flow import Computed, Input, Workflow, evaluate, inputs_read
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import Skill, translated_for
from gatework.runtime.settings import Settings
from gatework.runtime.start.input_types import converted
from gatework.types import GateworkError, Json, Phrase, Refused, Wait, derive_id, say

_WHAT = Phrase("What is {name}? {description}", "请提供 {name}。{description}")
_NOT_SET = Phrase(
    "A step calls {workflow}, which needs {name}. Pass it under 'with', or set {setting} in "
    "gatework.toml.",
    "有步骤调用 {workflow}，而它需要 {name}。请在 'with' 下传入，或在 gatework.toml 中设置 "
    "{setting}。",
)
_CANNOT_INFER = Phrase(
    "{uses} cannot infer an input. Use a plain function without `ctx`.",
    "{uses} 不能用来推断输入。请使用不带 `ctx` 的普通函数。",
)


@dataclass(frozen=True)
class Collected:
    """`origins` says where each value came from. `unsettled` inputs may still change."""

    inputs: dict[str, Json]
    origins: dict[str, str]
    unsettled: set[str]

    @property
    def missing(self) -> list[str]:
        return [name for name, origin in self.origins.items() if origin == "missing"]


def stated(workflow: Workflow, given: Mapping[str, Json], settings: Settings) -> Collected:
    """Return what is known without inference. `given` is converted already."""
    inputs, origins, unsettled = dict.fromkeys(workflow.inputs), {}, set()
    for name, declared in workflow.inputs.items():
        if name in given:
            inputs[name], origins[name] = given[name], "given"
        elif preset := _preset(name, declared, settings):
            inputs[name], origins[name] = preset
        elif declared.infer or declared.required:
            unsettled.add(name)
    return Collected(inputs, origins, unsettled)


def presets(workflow: Workflow, settings: Settings) -> dict[str, dict[str, Json]]:
    """Return what settings and defaults give the workflows that it calls, by their files."""
    found: dict[str, dict[str, Json]] = {}
    for step in workflow.all_steps():
        if called := step.called:
            found |= presets(called, settings)
            found[called.file] = dict(_presets_for(called, step.arguments, settings))
    return found


def _presets_for(
    called: Workflow, passed: Collection[str], settings: Settings
) -> Iterator[tuple[str, Json]]:
    for name, one in called.inputs.items():
        try:
            preset = _preset(name, one, settings)
        except Refused:
            # The step's own value will most likely take its place.
            if name in passed:
                continue
            raise
        if preset:
            yield name, preset[0]
        elif one.required and not one.infer and name not in passed:
            raise Refused(_NOT_SET.fill(workflow=called.name, name=name, setting=one.setting))


def _preset(name: str, declared: Input, settings: Settings) -> tuple[Json, str] | None:
    if (value := setting_named(declared.setting, settings)) not in (None, ""):
        return converted(name, declared.type, value), "setting"
    if declared.default is not None and not declared.infer:
        return _default(name, declared), "default"
    return None


def completed(
    workflow: Workflow, known: Collected, settings: Settings, registry: Registry
) -> Collected:
    """Infer all that can be. Only what no other answer could settle is left `missing`."""
    inputs, origins = dict(known.inputs), dict(known.origins)
    left = {name: one for name, one in workflow.inputs.items() if name in known.unsettled}
    scope = {"inputs": inputs, "home": str(settings.home)}
    scope["settings"] = dict(settings.of_skill(Skill.around(Path(workflow.file)).name))
    while True:
        before = len(left)
        for name, one in list(left.items()):
            if one.infer is None:
                continue
            awaited = inputs_read(one.infer.value, workflow) & left.keys() - {name}
            if (value := _infer(one.infer, scope, registry, early=bool(awaited))) not in (None, ""):
                inputs[name], origins[name] = converted(name, one.type, value), "inferred"
                del left[name]
        if len(left) < before:
            continue
        missing = [name for name, one in left.items() if not one.infer]
        if missing or not left:
            break
        # One at a time, since each may let another be inferred.
        name = min(left, key=lambda n: len(_awaited(workflow, n) & left.keys()))
        one = left[name]
        if one.default is not None:
            inputs[name], origins[name] = _default(name, one), "default"
        elif one.required:
            missing = [name]
            break
        del left[name]
    return Collected(inputs, origins | dict.fromkeys(missing, "missing"), set(left))


def _default(name: str, declared: Input) -> Json:
    """Unlike what is typed, a default is JSON already, and may be an empty list of paths."""
    if declared.type == "json" or (declared.type == "paths" and declared.default == []):
        return declared.default
    return converted(name, declared.type, declared.default)


def _awaited(workflow: Workflow, name: str) -> set[str]:
    infer = workflow.inputs[name].infer
    return inputs_read(infer.value, workflow) - {name} if infer else set()


def _infer(how: Computed, scope: Mapping[str, Json], registry: Registry, *, early: bool) -> Json:
    """If it is `early`, an input that it reads is not known yet."""
    if not how.uses:
        return None if early else evaluate(how.value, scope, partial=True)
    plugin = registry.plugin(how.uses)
    if not plugin.pure:
        raise Refused(_CANNOT_INFER.fill(uses=how.uses))
    try:
        return plugin.compute(evaluate(how.value, scope, partial=True))
    except GateworkError as error:
        if early and error.code == "wrong-argument":
            return None
        raise


def setting_named(name: str, settings: Settings) -> Json:
    if not name.startswith("skills."):
        return getattr(settings, name, None) or None
    skill, *keys = name.split(".")[1:]
    value: Json = settings.of_skill(skill)
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def question(run: str, workflow: Workflow, name: str) -> Wait:
    """Return the wait that asks for an input, in the workflow's own words if it has some."""
    one = workflow.inputs[name]
    words = translated_for(workflow.file, one.ask or one.description)
    title = say(words) if one.ask else say(_WHAT, name=name, description=words).strip()
    detail = {"choices": [], "group": "", "input": name, "type": one.type}
    return Wait(question_id(run, name), run, "question", title, detail)


def question_id(run: str, name: str) -> str:
    return derive_id("input", run, name, length=10)
