"""A workflow's unsaved text, read as far as the form needs. It may still have faults."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gatework.api.editor.workflow_files import open_file, refuse_unreadable
from gatework.api.editor.yaml_edit import set_value
from gatework.flow import InvalidWorkflow, Step, Workflow, parse_workflow
from gatework.flow.workflow import Where
from gatework.flow.yaml_file import read_yaml
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import Skill
from gatework.plugins.registry.workflows import load_workflow
from gatework.runtime.home import Home
from gatework.types import Json


@dataclass(frozen=True)
class Draft:
    text: str
    data: dict[str, Json]
    workflow: Workflow
    registry: Registry

    def step(self, path: str) -> Step | None:
        """Return the step at a path such as `study.read`, or the one that calls it."""
        found, steps = None, self.workflow.steps
        for name in path.split("."):
            if name not in steps:
                break
            found, steps = steps[name], steps[name].steps
        return found

    def step_on(self, line: int) -> Step | None:
        above = (where for where, at in self.workflow.lines.items() if at <= line)
        where = max(above, key=lambda one: (self.workflow.lines[one], len(one)), default=())
        around = [one for one in self.workflow.all_steps() if where[: len(one.where)] == one.where]
        return around[-1] if around else None

    def value(self, where: Where) -> Json:
        found: Json = self.data
        for key in where:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def rewritten(self, text: str) -> "Draft":
        return _read(text, Path(self.workflow.file), self.registry)


def read_draft(home: Home, name: str, text: str) -> Draft:
    """Raise `InvalidWorkflow` if the text has not even the shape of a workflow."""
    refuse_unreadable(text)
    target = open_file(home, name, new=True).target
    return _read(text, target, home.catalogue.registry(Skill.around(target)))


def path_to(where: Where) -> str:
    """Return `study.read` for the place of that step."""
    return ".".join(map(str, where[1::2]))


def _read(text: str, file: Path, registry: Registry) -> Draft:
    data = read_yaml(text, str(file))[0]
    if isinstance(data, dict) and data and not data.get("steps"):
        # A new workflow has no step yet, which the parser would refuse.
        filled = set_value(text, ("steps", "none_yet"), {"uses": "core.value"})
        return Draft(text, data, replace(parse_workflow(filled, str(file)), steps={}), registry)
    workflow = parse_workflow(text, str(file))
    with suppress(InvalidWorkflow):  # A call that cannot be followed is listed among the errors.
        workflow = load_workflow(text, file, registry.skills, draft=True)
    return Draft(text, data, workflow, registry)
