"""Finds a workflow by name or by file, joins it to those that it calls, and checks it."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from gatework.flow import Workflow, check, link, parse_workflow
from gatework.flow.workflow import line_of, suggest
from gatework.plugins.policy.grants import grant_problems
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import BUILT_IN, Skill
from gatework.plugins.registry.value_checks import value_problems
from gatework.system.files import read_text
from gatework.types import Phrase, Problem, Refused, say

# What a new workflow or card may be called. It becomes a file name, on Windows too.
NEW_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z][a-z0-9-]{0,47}")
_UNKNOWN = Phrase(
    "There is no workflow or file {name!r}. Installed: {names}.",
    "没有名为 {name!r} 的工作流或文件。已安装：{names}。",
)
_NOT_IN_SKILL = Phrase(
    "{name!r} is no installed workflow, nor a YAML file of this skill. {remedy}",
    "{name!r} 既不是已安装的工作流，也不是本技能中的 YAML 文件。{remedy}",
)
_NO_SETTING = Phrase(
    "There is no setting {name!r}. {remedy} A skill's own is written skills.NAME.KEY.",
    "没有 {name!r} 这项设置。{remedy}技能自己的设置写作 skills.技能名.键。",
)


def workflow_files(skills: Sequence[Skill]) -> dict[str, Path]:
    """Return the skills' workflows by name. An earlier skill's hides a later one's."""
    return {file.stem: file for skill in reversed(skills) for file in skill.workflows()}


def find_workflow(name_or_file: str | Path, skills: Sequence[Skill], folder: Path) -> Path:
    """A name comes before a file, whose path starts in `folder`."""
    files = workflow_files(skills)
    typed = os.path.expanduser(name_or_file)  # noqa: PTH111 - Path raises for `~name.yaml`
    file = files.get(str(name_or_file)) or (folder / typed).absolute()
    if not os.path.isfile(file):  # noqa: PTH113 - Path raises on a name that is too long.
        words = _UNKNOWN.fill(name=str(name_or_file), names=", ".join(sorted(files)))
        raise Refused(words, code="unknown-workflow")
    return file


def load_workflow(
    text: str, file: Path, skills: Sequence[Skill], *, draft: bool = False
) -> Workflow:
    """Return a workflow with all that it calls, or raise `InvalidWorkflow`.

    A called name is looked for in the caller's skill first, and a file beside the caller. Where
    one built-in calls another, the user's copy of that is taken.

    A `draft` came from a browser or a model and is not on disk, so it reaches no file outside its
    skill; with a relative `file` it has no skill, and calls by name alone.
    """

    def find(name: str, caller: str) -> Workflow:
        if draft and name == file.stem and file.is_absolute():
            return parse_workflow(text, str(file))
        if draft and caller == str(file):
            called = _within_skill(name, file, skills)
        else:
            own = Skill.around(Path(caller))
            called = find_workflow(name, [own, *skills], Path(caller).parent)
            if is_built_in(Path(caller)) and is_built_in(called):
                called = workflow_files(skills).get(called.stem, called)
        if draft and called.resolve() == file.resolve():
            return parse_workflow(text, str(file))
        return parse_workflow(read_text(called), str(called.resolve()))

    return link(parse_workflow(text, str(file)), find)


def problems_in(
    workflow: Workflow,
    registry: Registry,
    setting_names: Collection[str],
    new_cards: Mapping[str, str] = {},
) -> list[Problem]:
    """Return all that would keep a workflow from starting."""
    return [
        *check(workflow, registry),
        *grant_problems(workflow, registry, new_cards),
        *_unknown_settings(workflow, setting_names),
        *(one for one in value_problems(workflow, registry) if not one.warning),
    ]


def warnings_in(workflow: Workflow, registry: Registry) -> list[Problem]:
    """Return what looks wrong, but need not make a run fail."""
    return [one for one in value_problems(workflow, registry) if one.warning]


def is_built_in(file: Path) -> bool:
    return file.resolve().is_relative_to(BUILT_IN.resolve())


def _within_skill(name: str, caller: Path, skills: Sequence[Skill]) -> Path:
    own = [Skill.around(caller)] if caller.is_absolute() else []
    files = workflow_files([*own, *skills])
    if name in files:
        return files[name]
    file = Path(os.path.normpath(caller.parent / name))
    if file in files.values() or any(_is_yaml_in(skill.folder, file) for skill in own):
        return file
    words = _NOT_IN_SKILL.fill(name=name, remedy=suggest(name, files))
    raise Refused(words, code="unknown-workflow")


def _is_yaml_in(folder: Path, file: Path) -> bool:
    # The spelling is judged first, so that no path outside is looked at.
    return (
        file.is_relative_to(folder)
        and file.suffix in (".yaml", ".yml")
        and os.path.isfile(file)  # noqa: PTH113
        and file.resolve().is_relative_to(folder.resolve())
    )


def _unknown_settings(workflow: Workflow, names: Collection[str]) -> Iterator[Problem]:
    for input, declared in workflow.inputs.items():
        name = declared.setting
        if name and name not in names and not name.startswith("skills."):
            line = line_of(workflow.lines, ("inputs", input, "setting"))
            message = say(_NO_SETTING, name=name, remedy=suggest(name, names))
            yield Problem(workflow.file, line, "unknown-setting", message)
